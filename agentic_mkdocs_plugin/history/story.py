"""The world's story by day. Each day's files are compared as `diff` compares two snapshots."""

import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..git.revisions import Commit
from ..privacy.redaction import Redactor
from ..privacy.selection import Selection
from ..source.sources import Source
from ..source.times import Moment
from ..world.assembly import World
from .comparison import changes
from .days import Days, Edit
from .excerpts import without_common_entries
from .news import News, Teller
from .old_files import OldFiles
from .past import Past
from .record import Item, items, with_equal_redactions

_WORTH_CUTTING = 8_000
"""In bytes: a shorter stream is parsed whole."""


class Bounds(NamedTuple):
    days: int = sys.maxsize
    files: int = sys.maxsize
    """In all. A file counts once a day, and once more for each 250 kB."""
    parsed: int = sys.maxsize
    """In bytes. Where more of a file differs, it is only said to have changed."""


ON_THE_SITE = Bounds(days=30, files=300, parsed=150_000)


@dataclass(frozen=True)
class Day:
    day: str | None
    """None for what is not committed."""
    moment: Moment
    news: Sequence[News]


@dataclass(frozen=True)
class Story:
    days: Sequence[Day]
    """Newest first."""
    is_whole: bool


def tell(past: Past, world: World, bounds: Bounds, is_wanted: Callable[[Commit], bool] = bool) -> Story:
    told: list[Day] = []
    teller, left = Teller(world), bounds.files
    with past.reading() as old:
        for day, every in Days(past, old, is_wanted):
            edits, is_cut = [], False
            for edit in every:
                if is_cut := left <= 0 or len(told) >= bounds.days:
                    break
                left -= 1 + len(edit.new or b"") // 250_000
                edits.append(edit)
            news = [
                each for some in _each_file_once(edits) for each in _news(past, old, teller, some, bounds)
            ]
            if news:
                told.append(Day(day, past.moment(max(edit.time for edit in edits)), teller.joined(news)))
            if is_cut:
                return Story(told, is_whole=False)
    return Story(told, is_whole=True)


def _each_file_once(edits: Sequence[Edit]) -> list[list[Edit]]:
    """A file has two edits in a day where two branches changed it."""
    rounds: defaultdict[int, list[Edit]] = defaultdict(list)
    seen: Counter[str] = Counter()
    for edit in edits:
        rounds[seen[edit.path]].append(edit)
        seen[edit.path] += 1
    return list(rounds.values())


def _news(
    past: Past, reader: OldFiles, teller: Teller, edits: Sequence[Edit], bounds: Bounds
) -> Iterator[News]:
    texts = {edit.path: (edit.old or b"", edit.new or b"") for edit in edits if edit.old != edit.new}
    lists = {
        e.path: texts[e.path]
        for e in edits
        if e.path in texts and (e.kind.dialect.has_entries or e.kind == "protocol")
    }
    if any(len(old) + len(new) > _WORTH_CUTTING for old, new in lists.values()):
        texts |= without_common_entries(lists)
    before, after = dict[str, bytes](), dict[str, bytes]()
    for edit in (edit for edit in edits if edit.path in texts):
        old, new = texts[edit.path]
        if len(old) + len(new) > bounds.parsed:
            old, new = b"", past.shown.get(edit.path, "").encode()
        before |= {edit.path: old} if edit.old is not None else {}
        after |= {edit.path: new} if edit.new is not None else {}
    worlds = [
        _world_of(past, [reader.source_from(*each) for each in side.items()]) for side in (before, after)
    ]
    times = {past.shown.get(edit.path, edit.path): edit.time for edit in edits}
    told = teller.news(changes(*map(_items, worlds)), *worlds)
    return (replace(news, time=times[news.source]) for news in told)


def _world_of(past: Past, sources: Sequence[Source]) -> World:
    """Of these files alone, under the paths that the audience sees."""
    paths = [source.path for source in sources]
    if not past.is_private and past.settings.redact:
        sources = Redactor(past.settings.redact).sources(sources)
    shown = tuple(
        replace(source, path=past.shown.get(path, path), body=with_equal_redactions(source.body or ""))
        for path, source in zip(paths, sources, strict=True)
    )
    places = {past.shown.get(path, path): past.place(path) for path in paths}
    return World(Selection(past.given.layout, shown, places, {}, frozenset()), past.settings)


def _items(world: World) -> list[Item]:
    """An agent is born or changed with its identity, not with any other file of its pack."""
    known = {agent.slug for agent in world.agents if agent.identity}
    return [item for item in items(world) if item["item"] != "agent" or item["slug"] in known]
