"""The anchor of each entry: its time and author, and never its file's name, which a rotation changes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, cached_property

from ..layouts.kinds import Kind
from ..source.names import short_hash, slug
from ..source.tree import one_line
from ..world.agents import slug_of
from ..world.assembly import World
from ..world.documents import Document
from ..world.entries import Entry


class Anchors:
    """An anchor starts with its family, such as `feed`, so each family is made unique on its own."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._anchors: dict[Entry, str] = {}

    def of(self, entry: Entry) -> str:
        if entry not in self._anchors:
            self._add(self._families[_family(entry.document)])
        return self._anchors[entry]

    @cached_property
    def _families(self) -> dict[str, list[Document]]:
        families = defaultdict(list)
        for document in (*self._world.streams, *self._world.whole_file_entries):
            families[_family(document)].append(document)
        return families

    def _add(self, family: Sequence[Document]) -> None:
        taken: set[str] = set()
        # What the public gets comes first, so that a permalink is the same for both audiences.
        for document in sorted(family, key=lambda document: document.withheld):
            for entry, anchor in self._plain(document):
                while anchor in taken:
                    anchor += f"-{short_hash(one_line([*entry.title, *entry.body]))}"
                    if anchor in taken:
                        anchor += f"-{entry.line}"
                taken.add(anchor)
                self._anchors[entry] = anchor

    def _plain(self, document: Document) -> Iterable[tuple[Entry, str]]:
        world = self._world
        entries = (
            world.streams[document].entries
            if document in world.streams
            else [world.whole_file_entries[document]]
        )
        zone = world.settings.entry_timezone
        return zip(
            entries,
            world.cache.get(document, "anchors", zone, lambda: _spelt(document, entries)),
            strict=True,
        )


def _family(document: Document) -> str:
    return slug(document.stem) if document.kind is Kind.REGISTER else document.kind


def _spelt(document: Document, entries: Sequence[Entry]) -> list[str]:
    family, owner = _family(document), slug_of(document.pack) if document.pack else ""

    @cache
    def suffix(author: str) -> str:
        names = slug(f"{author} {owner}" if owner != author else author)
        return names and f"-{names}"

    def when(entry: Entry) -> str:
        at = entry.moment.at
        if at is None:
            return slug(entry.moment.written)
        return at.isoformat()[:19].replace("-", "").replace(":", "").replace("T", "-")

    return [f"{family}_{when(entry)}{suffix(entry.author.removeprefix('@'))}" for entry in entries]
