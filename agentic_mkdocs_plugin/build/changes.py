"""The story that `agentic-site changes` prints: the site's, from a given start and without its bounds."""

import json
from collections.abc import Callable, Iterator

from ..findings import UserError, printable
from ..git.repository import Repository
from ..git.revisions import Commit
from ..history.news import News
from ..history.story import Bounds, Story, tell
from ..site.language import Language
from ..site.news_lines import lines_of
from ..source.times import read_time
from ..world.assembly import World
from .build import Build


def story_since(build: Build, since: str) -> Story:
    if not build.settings.history:
        raise UserError("The option `history` is off. Remove `history: false` from mkdocs.yml.")
    repository = Repository.of(build.root)
    if not repository:
        raise UserError(printable(f"{build.root} is in no git repository, so it has no changes to tell."))
    if repository.is_shallow:
        raise UserError("This clone is shallow, so its past is unknown. Run `git fetch --unshallow`.")
    is_wanted = _from(since, repository, build)
    return tell(build.past, build.world, Bounds(), is_wanted) if build.past else Story((), is_whole=True)


def _from(since: str, repository: Repository, build: Build) -> Callable[[Commit], bool]:
    if start := repository.commit(since):
        later = set(repository.ids_since(start))
        return lambda commit: commit.id in later
    if at := read_time(since, build.settings.timezone).at:
        return lambda commit: commit.time >= at.timestamp()
    raise UserError(
        printable(f"--since '{since}' is no commit and no date. Write v1.0, HEAD~3 or 2026-07-22.")
    )


def as_text(story: Story, world: World) -> Iterator[str]:
    language = Language("en")
    for day in story.days:
        yield day.day or "Not committed yet"
        yield from (f"  {line}  [{line.news.source}]" for line in lines_of(day, world, language))
    if not story.days:
        yield "Nothing changed."


def as_json(story: Story) -> str:
    """What happened on several days is listed once."""
    rows = dict.fromkeys(_row(news) for day in story.days for news in day.news)
    return json.dumps(
        [dict(zip(("change", "kind", "source", "label"), row, strict=True)) for row in rows], indent=1
    )


def _row(news: News) -> tuple[str, str, str, str]:
    return news.change, news.kind if news.item == "file" else news.item, news.source, news.label
