"""An entry of a stream may move or be reformatted, but never be changed or removed."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import chain, dropwhile, islice
from typing import NamedTuple

from ...git.log import Change, LoggedCommit
from ...layouts.kinds import STREAM_KINDS, Kind
from ...source.tree import Node, lines, plain
from ...world.assembly import World
from ...world.entries import Entry
from .past import Past, Words, words
from .problem import Breach

_KINDS = (STREAM_KINDS - {Kind.SCRATCHPAD}) | {Kind.RELATIONAL}
_FRONT_MATTER = re.compile(rb"---\r?\n\w+:.*?\n---\r?\n", re.DOTALL)
_FOOTER = re.compile(r"\W*mis à jour par\b", re.IGNORECASE)
_OLD_FORM = re.compile(r"^Observation ?:", re.MULTILINE)
_ENTRIES_OF_MARGIN = 2


class _Content(NamedTuple):
    entry: Entry
    author: str
    text: Words

    def survives_as(self, new: _Content) -> bool:
        """The format has old entries gain an author, and has their multi-field form cut down."""
        old = self.entry
        if self.author not in ("", new.author) or old.level not in ("", new.entry.level):
            return False
        if self.text == new.text:
            return True
        if not _OLD_FORM.search(plain(old.body)) or _OLD_FORM.search(plain(new.entry.body)):
            return False
        remaining = iter(self.text)
        return bool(new.entry.body) and all(word in remaining for word in new.text)


class AppendOnly:
    def __init__(self, past: Past) -> None:
        self._past = past

    def breaches(self, commit: LoggedCommit) -> Iterator[Breach]:
        for change in commit.changes:
            kind = self._past.kind(change.path)
            if kind not in _KINDS or not change.old or self._is_plainly_kept(change, kind):
                continue
            lost = self._lost(self._entries(change.path, change.old), self._entries(change.path, change.new))
            if lost:
                lost = self._lost(lost, self._moved(commit, change, kind))
            if lost and kind is Kind.FEED:
                lost = self._lost(lost, self._rotated)
            if lost:
                others = f" and {len(lost) - 1} more" if len(lost) > 1 else ""
                predicate = f"changes or removes the entry of {lost[0].moment.written}{others}."
                remedy = "Restore it, and append a correction."
                yield Breach("append-only", change.path, lost[0].line, f"{predicate} {remedy}")

    def _entries(self, path: str, blob: str) -> list[Entry]:
        return _entries_of(self._past.world(path, blob))

    def _moved(self, commit: LoggedCommit, origin: Change, kind: Kind) -> Iterator[Entry]:
        """The entries that the commit adds to other streams of that kind."""
        for change in commit.changes:
            if change is not origin and change.new and self._past.kind(change.path) is kind:
                yield from self._lost(
                    *(self._entries(change.path, blob) for blob in (change.new, change.old))
                )

    @cached_property
    def _rotated(self) -> list[Entry]:
        """A rotation may take two commits, or go to a folder that git ignores."""
        streams = self._past.today.streams
        current = f"{self._past.today.layout.feed}.md"
        files = (d for d in streams if d.kind is Kind.FEED and not d.path.lower().endswith(current))
        return [entry for document in files for entry in streams[document].entries]

    def _lost(self, old: Iterable[Entry], new: Iterable[Entry]) -> list[Entry]:
        """An exact duplicate may go, as its text stays."""
        by_time: defaultdict[object, list[Entry]] = defaultdict(list)
        for entry in new:
            by_time[entry.moment.at or entry.moment.written].append(entry)
        contents = {}

        def survives(entry: Entry) -> bool:
            time, content = entry.moment.at or entry.moment.written, self._content(entry)
            if time not in contents:
                contents[time] = list(map(self._content, by_time[time]))
            return any(map(content.survives_as, contents[time]))

        return [entry for entry in old if not survives(entry)]

    def _content(self, entry: Entry) -> _Content:
        # A heading that closes an entry, such as a month's, is about those that follow.
        body = list(dropwhile(lambda block: block.kind in ("heading", "rule"), reversed(entry.body)))[::-1]
        text = [words(entry.title), *map(_without_footer, body)]
        return _Content(entry, self._past.today.handles.seat(entry.author), tuple(chain.from_iterable(text)))

    def _is_plainly_kept(self, change: Change, kind: Kind) -> bool:
        """Parses only the entries around what differs: a long stream changes in every other commit."""
        old, new = (_body(self._past.content(blob)) for blob in (change.old, change.new))
        boundary = kind.dialect.boundary
        assert boundary
        if new.startswith(old) and (old.endswith(b"\n") or new.startswith((b"\r", b"\n"), len(old))):
            return True
        if b"\0" in old or b"\0" in new:
            return False  # UTF-16 cannot be cut at a line feed.
        same_start, same_end = _common_ends(old, new)

        def margin(line_starts: Iterable[int], default: int) -> int:
            openings = (start for start in line_starts if _opens_an_entry(old, start, boundary))
            return next(islice(openings, _ENTRIES_OF_MARGIN - 1, None), default)

        start = margin(_line_starts_before(old, same_start), 0)
        tail = len(old) - margin(_line_starts_after(old, len(old) - same_end), len(old))
        around = (self._past.alone(change.path, data[start : len(data) - tail]) for data in (old, new))
        return not self._lost(*map(_entries_of, around))


def _entries_of(world: World) -> list[Entry]:
    return [entry for stream in world.streams.values() for entry in stream.entries]


def _without_footer(block: Node) -> Words:
    if block.kind != "paragraph":
        return words([block])
    return tuple(
        word for line in lines(block.children) if not _FOOTER.match(plain(line)) for word in words(line)
    )


def _body(data: bytes) -> bytes:
    front_matter = _FRONT_MATTER.match(data)
    return data[front_matter.end() :] if front_matter else data


def _common_ends(old: bytes, new: bytes) -> tuple[int, int]:
    """How many bytes both start with, and how many more they end with."""

    def longest(most: int, piece: Callable[[bytes, int, int], bytes]) -> int:
        low = 0
        while low < most:
            middle = (low + most + 1) // 2
            is_same = piece(old, low, middle) == piece(new, low, middle)
            low, most = (middle, most) if is_same else (low, middle - 1)
        return low

    shorter = min(len(old), len(new))
    start = longest(shorter, lambda data, near, far: data[near:far])
    return start, longest(shorter - start, lambda data, near, far: data[len(data) - far : len(data) - near])


def _opens_an_entry(data: bytes, start: int, boundary: re.Pattern[str]) -> bool:
    return bool(boundary.match(data[start : start + 120].decode(errors="replace")))


def _line_starts_before(data: bytes, position: int) -> Iterator[int]:
    while (position := data.rfind(b"\n", 0, position)) >= 0:
        yield position + 1


def _line_starts_after(data: bytes, position: int) -> Iterator[int]:
    while position := data.find(b"\n", position) + 1:
        yield position
