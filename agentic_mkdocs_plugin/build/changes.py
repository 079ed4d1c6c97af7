"""The story that `agentic-site changes` prints: the site's, from a given start and without its bounds."""

import re
from collections.abc import Callable, Iterator

from ..findings import UserError
from ..git.log import SHALLOW, Commit
from ..git.process import ask
from ..git.repository import NO_COMMIT, Repository
from ..grouping import grouped
from ..history.story import Bounds, News, Story, folded, tell
from ..site.language import Language
from ..site.news_lines import NAMED, NewsLine, lines_of
from ..source.times import read_time
from ..world.assembly import World
from .build import Build


def story_since(build: Build, since: str) -> Story:
    if not build.settings.history:
        raise UserError("The option `history` is off. Remove `history: false` from mkdocs.yml.")
    repository = Repository.of(build.root)
    if not repository:
        raise UserError(f"{build.root} is in no git repository, so it has no changes to tell.")
    if repository.is_shallow:
        raise UserError(SHALLOW)
    is_wanted = _from(since, repository, build)
    return tell(build.past, build.world, Bounds(), is_wanted) if build.past else Story()


def _from(since: str, repository: Repository, build: Build) -> Callable[[Commit], bool]:
    if start := repository.resolve(since):
        later = set((ask(repository.top, "rev-list", f"{start}..HEAD", "--") or "").split())
        return lambda commit: commit.id in later
    if at := read_time(since, build.settings.timezone).at:
        return lambda commit: commit.time >= at.timestamp()
    raise UserError(f"--since '{since}' {NO_COMMIT}")


def as_text(story: Story, world: World) -> Iterator[str]:
    language = Language("en")
    for day in story.days:
        yield day.day or "Not committed yet"
        for line in lines_of(day.news, world, language):
            yield f"  {line}  [{line.news.source}]"
            yield from (f"    {each.name}" for each in line.entries)
    if not story.days:
        yield "Nothing changed."


def as_markdown(story: Story, world: World) -> Iterator[str]:
    """A digest of the whole period: what concerns everyone, each agent's work, then the other files."""
    days = sorted(day.day for day in story.days if day.day)
    yield " ".join(["# Changes", " to ".join(dict.fromkeys(days[:1] + days[-1:]))]).strip()
    every = (news for day in story.days for news in day.news)
    in_any_file = (news._replace(source="", label="") if news.entries else news for news in every)
    lines = lines_of(folded(in_any_file), world, Language("en"))
    sections = grouped((_section(line.news), line) for line in lines)
    for title in sorted(sections):
        yield from ("", f"## {_escaped(title)}", "") if title else ("",)
        yield from _digest(sections[title])
    if not sections:
        yield from ("", "Nothing changed.")


def _section(news: News) -> str:
    is_shared = news.item in ("agent", "session", "protocol")
    return "" if is_shared else f"@{news.agent}" if news.agent else "Other files"


def _digest(lines: list[NewsLine]) -> Iterator[str]:
    """Files to which one thing happened share a line."""
    named = [line._replace(label=line.news.label) for line in lines]
    alike = grouped((line.event if line.news.item == "file" else id(line), line) for line in named)
    for first, *others in alike.values():
        more = f" and {len(others) + 1 - NAMED} more" * (len(others) >= NAMED)
        labels = "; ".join(line.label for line in (first, *others)[:NAMED]) + more
        text = f"{first.event} ({len(others) + 1}): {labels}" if others else str(first)
        yield f"- {_escaped(first.event if first.entries else text)}"
        yield from (f"  - {_escaped(each.name)}" for each in first.entries)


def _escaped(text: str) -> str:
    """So that a world's words make no link, picture, tag or list."""
    return re.sub(r"[\\`*_\[\]<>&~|$#]|^[-+]|(?<=^\d)[.)]|(?<=^\d\d)[.)]", r"\\\g<0>", text)


def as_data(story: Story) -> list[dict[str, str]]:
    """What happened on several days is listed once."""
    every = (news for day in story.days for news in day.news)
    rows = dict.fromkeys((n.change, n.kind if n.item == "file" else n.item, n.source, n.label) for n in every)
    return [dict(zip(("change", "kind", "source", "label"), row, strict=True)) for row in rows]
