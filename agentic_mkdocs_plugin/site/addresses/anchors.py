"""The anchor of each entry: its time and author, and never its file's name, which a rotation changes."""

import re
from collections.abc import Sequence
from datetime import tzinfo
from functools import cache, cached_property, partial

from ...grouping import grouped
from ...layouts.kinds import Kind
from ...source.names import short_hash, slug
from ...source.times import Moment, read_time
from ...source.tree import one_line
from ...world.assembly import World
from ...world.documents import Document, slug_of
from ...world.entries import Entry

_ROTATED = re.compile(r"\d{4}|archiv", re.IGNORECASE)


class Anchors:
    """An anchor starts with its family, such as `feed`, so each family is made unique on its own."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._anchors: dict[Entry, str] = {}
        self._aliases: dict[Entry, str] = {}

    def of(self, entry: Entry) -> str:
        if entry not in self._anchors:
            self._add(self._families[_family(entry.document)])
        return self._anchors[entry]

    def alias(self, entry: Entry) -> str:
        """Its other anchor, where it is the first of several entries with one time and author."""
        self.of(entry)
        return self._aliases.get(entry, "")

    @cached_property
    def _families(self) -> dict[str, list[Document]]:
        files = (*self._world.streams, *self._world.whole_file_entries)
        return grouped((_family(document), document) for document in files)

    def _add(self, family: Sequence[Document]) -> None:
        # What the public gets comes first, so that a permalink is the same for both audiences.
        files = sorted(family, key=lambda document: document.withheld)
        plain = {e: anchor for file in files for e, anchor in plain_anchors(self._world, file).items()}
        self._anchors |= plain
        for anchor, entries in grouped((anchor, entry) for entry, anchor in plain.items()).items():
            if len(entries) > 1:
                self._tell_apart(anchor, entries)

    def _tell_apart(self, plain: str, entries: Sequence[Entry]) -> None:
        """Each is named by its text, since a rotation changes which of them is read first.

        The one written first was once alone, so the plain anchor leads to it too.
        """
        hashes = {entry: short_hash(one_line([*entry.title, *entry.body])) for entry in entries}
        rivals = [entry for entry in entries if entry.document.withheld == entries[0].document.withheld]
        are_copies = len({hashes[entry] for entry in rivals}) == 1
        taken = {plain}
        for entry in entries[are_copies:]:
            anchor = plain
            while anchor in taken:
                anchor += f"-{hashes[entry]}"
                if anchor in taken:
                    anchor += f"-{entry.line}"
            taken.add(anchor)
            self._anchors[entry] = anchor
        if not are_copies:
            oldest = min(rivals, key=_rotated_first)
            self._aliases[oldest] = plain
            if _ROTATED.search(oldest.document.path):  # It will not move again.
                self._anchors[oldest], self._aliases[oldest] = plain, self._anchors[oldest]


def _family(document: Document) -> str:
    return slug(document.stem) if document.kind is Kind.REGISTER else document.kind


def _rotated_first(entry: Entry) -> tuple[bool, str]:
    """A rotation takes the oldest entries, to a file with a date or `archive` in its path."""
    path = entry.document.path
    return (False, path) if _ROTATED.search(path) else (True, "")


def _stated_time(entry: Entry, zone: tzinfo) -> Moment:
    """A letter's anchor follows its `date:`, even where the time in its name orders it."""
    if entry.document.kind is not Kind.MAIL:
        return entry.moment
    stated = read_time(entry.document.fields.text("date"), zone)
    return stated if stated.at else entry.moment


def plain_anchors(world: World, document: Document) -> dict[Entry, str]:
    """For each entry of a document, its anchor where no other entry has the same time and author."""
    if document not in world.streams:
        return _from_time_and_author(world, document, [world.whole_file_entries[document]])
    stream = world.streams[document]
    make = partial(_from_time_and_author, world, document, stream.entries)
    return world.cache.get(document, "anchors", stream, make)


def _from_time_and_author(world: World, document: Document, entries: Sequence[Entry]) -> dict[Entry, str]:
    family, owner = _family(document), slug_of(document.pack) if document.pack else ""

    @cache
    def suffix(author: str) -> str:
        names = slug(f"{author} {owner}" if owner != author else author)
        return names and f"-{names}"

    def when(entry: Entry) -> str:
        at = _stated_time(entry, world.settings.timezone).at
        if at is None:
            return slug(entry.moment.written)
        return f"{at.year:04}{at.month:02}{at.day:02}-{at.hour:02}{at.minute:02}{at.second:02}"

    return {entry: f"{family}_{when(entry)}{suffix(entry.author.removeprefix('@'))}" for entry in entries}
