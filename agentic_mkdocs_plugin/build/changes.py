"""The story that `agentic-site changes` prints: the site's, from a given start and without its bounds."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

from ..findings import UserError, printable
from ..git.log import DEEPEN, Commit
from ..git.process import ask
from ..git.repository import Repository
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
        raise UserError(printable(f"{build.root} is in no git repository, so it has no changes to tell."))
    if repository.is_shallow:
        raise UserError(f"This clone is shallow, so its past is unknown. {DEEPEN}")
    is_wanted = _from(since, repository, build)
    return tell(build.past, build.world, Bounds(), is_wanted) if build.past else Story()


def _from(since: str, repository: Repository, build: Build) -> Callable[[Commit], bool]:
    if start := repository.resolve(since):
        later = set((ask(repository.top, "rev-list", f"{start}..HEAD", "--") or "").split())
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
        for line in lines_of(day.news, world, language):
            yield f"  {line}  [{line.news.source}]"
            yield from (f"    {each.name}" for each in line.entries)
    if not story.days:
        yield "Nothing changed."


def as_markdown(story: Story, world: World) -> Iterator[str]:
    """A digest of the whole period: what concerns everyone, each agent's work, then the other files."""
    days = sorted(day.day for day in story.days if day.day)
    yield " ".join(["# Changes", " to ".join(dict.fromkeys(days[:1] + days[-1:]))]).strip()
    sections: dict[str, list[NewsLine]] = defaultdict(list)
    every = (news for day in story.days for news in day.news)
    in_any_file = (replace(news, source="", label="") if news.entries else news for news in every)
    for line in lines_of(folded(in_any_file), world, Language("en")):
        is_shared = line.news.item in ("agent", "session", "protocol")
        sections["" if is_shared else f"@{line.news.agent}" if line.news.agent else "Other files"].append(
            line
        )
    for title in sorted(sections):
        yield from ("", f"## {_as_text(title)}", "") if title else ("",)
        yield from _digest(sections[title])
    if not sections:
        yield from ("", "Nothing changed.")


def _digest(lines: list[NewsLine]) -> Iterator[str]:
    """Files to which one thing happened share a line."""
    alike: dict[object, list[NewsLine]] = defaultdict(list)
    for line in lines:
        alike[line.event if line.news.item == "file" else id(line)].append(
            line._replace(label=line.news.label)
        )
    for first, *others in alike.values():
        more = f" and {len(others) + 1 - NAMED} more" * (len(others) >= NAMED)
        labels = "; ".join(line.label for line in (first, *others)[:NAMED]) + more
        text = f"{first.event} ({len(others) + 1}): {labels}" if others else str(first)
        yield f"- {_as_text(first.event if first.entries else text)}"
        yield from (f"  - {_as_text(each.name)}" for each in first.entries)


def _as_text(text: str) -> str:
    """So that a world's words make no link, picture, tag or list."""
    return re.sub(r"[\\`*_\[\]<>&~|$#]|^[-+]|(?<=^\d)[.)]|(?<=^\d\d)[.)]", r"\\\g<0>", text)


def as_json(story: Story) -> str:
    """What happened on several days is listed once."""
    rows = dict.fromkeys(_row(news) for day in story.days for news in day.news)
    return json.dumps(
        [dict(zip(("change", "kind", "source", "label"), row, strict=True)) for row in rows], indent=1
    )


def _row(news: News) -> tuple[str, str, str, str]:
    return news.change, news.kind if news.item == "file" else news.item, news.source, news.label
