"""Goes back through a world's states. It reads an old text once, and none that today's world has read."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

from ..git.log import Edit
from ..layouts.kinds import Kind
from ..layouts.layout import Place
from ..privacy.selection import Selection
from ..source.sources import Source, source_from
from ..source.times import NEVER
from ..world.agents import group_packs
from ..world.assembly import World, final_places
from ..world.documents import Document
from ..world.protocols import gather_protocols
from .compare import Change, changes
from .excerpts import excerpts
from .git_history import GitHistory
from .record import items

_Text = str | bytes
"""The id of a blob that is read whole, or else what is read in its place."""


class Difference(NamedTuple):
    before: World
    after: World
    changes: Sequence[Change]
    edits: Mapping[str, Edit]
    """By the path that is shown."""
    moves: Mapping[str, str]
    was_there: Callable[[str], bool]


class _PartOfAState(World):
    """The files on which one day's changes depend, and of its protocols only those with these numbers."""

    def __init__(
        self, today: World, documents: list[Document], numbers: set[int], read: Callable[[Document], Any]
    ) -> None:
        self.settings, self.layout, self.cache = today.settings, today.layout, today.cache
        self.handles, self._read = today.handles, read
        self.documents, self._packs = documents, group_packs(documents)
        stated = (each for document in self.of_kind(Kind.PROTOCOL) for each in read(document))
        self.protocols = gather_protocols(each for each in stated if each.number in numbers)

    def read(self, document: Document) -> Any:
        return self._read(document)


class Rewind:
    def __init__(self, past: GitHistory, today: World, most_bytes: int) -> None:
        self._past, self._today, self._most_bytes = past, today, most_bytes
        self.blobs = past.newest_texts()
        """The state that it has reached: the blob of each path."""
        self._of_today = {document.path: document for document in today.documents}
        conventions = (root.convention for root in today.layout.roots)
        self._team_files = tuple(f"{each.team_file}.md" for each in conventions if each.team_file)
        self._place, self._group = cache(past.place), cache(self._group_of)
        recent = lru_cache(maxsize=4096)
        self._source, self._document = recent(self._source_of), recent(self._document_of)
        self._read = recent(today.read)

    def undo(self, edits: Sequence[Edit]) -> Difference:
        by_path = {self._past.shown.get(edit.path, edit.path): edit for edit in edits}
        texts, groups = self._texts(edits), {self._group(edit.path) for edit in edits}
        new = self._documents({e.path: texts[e.path][1] for e in edits if e.new}, groups)
        for edit in edits:
            self.blobs[edit.path] = edit.old
            if not edit.old:
                del self.blobs[edit.path]
        old = self._documents({e.path: texts[e.path][0] for e in edits if e.old}, groups)
        registers = (each for each in (*old, *new) if each.kind is Kind.PROTOCOL and each.path in by_path)
        numbers = {statement.number for document in registers for statement in self._read(document)}
        before, after = (_PartOfAState(self._today, side, numbers, self._read) for side in (old, new))
        moves = {edit.origin.path: path for path, edit in by_path.items() if edit.origin and not edit.old}
        found = changes(list(items(before, by_path)), list(items(after, by_path)), moves)
        return Difference(before, after, found, by_path, moves, self._is_there)

    def _is_there(self, shown: str) -> bool:
        return self._past.given.real_paths.get(shown, shown) in self.blobs

    def _texts(self, edits: Iterable[Edit]) -> dict[str, tuple[_Text, _Text]]:
        """The old and the new. Of a long stream only an excerpt, and of any other long file a stand-in."""
        read, kinds = self._past.work.read, {edit: self._place(edit.path).kind for edit in edits}
        whole = {edit.path: (read(edit.path, edit.old), read(edit.path, edit.new)) for edit in kinds}
        texts = dict(whole)
        for kind in {kind for kind in kinds.values() if kind.dialect.has_entries}:
            texts |= excerpts({edit.path: whole[edit.path] for edit in kinds if kinds[edit] is kind})
        found: dict[str, tuple[_Text, _Text]] = {}
        for edit, kind in kinds.items():
            pair = texts[edit.path]
            if sum(map(len, pair)) > self._most_bytes and kind is not Kind.PROTOCOL:
                pair = b"", self._past.shown.get(edit.path, edit.path).encode()
            found[edit.path] = (edit.old, edit.new) if pair == whole[edit.path] else pair
        return found

    def _group_of(self, path: str) -> str | None:
        """A protocol's page comes from all the files that state it, and an agent's from its pack and team."""
        if path.lower().endswith(self._team_files):
            return "/team"
        return "/protocols" if self._place(path).kind is Kind.PROTOCOL else self._place(path).pack

    def _documents(self, edited: Mapping[str, _Text], groups: set[str | None]) -> list[Document]:
        texts, stand_ins = dict(edited), {}
        for path, blob in self.blobs.items():
            group = self._group(path)
            if group and (group in groups or "/team" in groups or group == "/team") and path not in edited:
                if (kind := self._place(path).kind) is Kind.IDENTITY or group.startswith("/"):
                    texts[path] = blob
                else:  # Only the kinds of its files tell whether a pack is an agent's.
                    stand_ins[group, kind] = path
        texts |= dict.fromkeys(stand_ins.values(), b"")
        sources = {path: self._source(path, texts[path]) for path in sorted(texts)}
        places = {source.path: self._place(path) for path, source in sources.items()}
        places = final_places(Selection(self._today.layout, tuple(sources.values()), places, {}, frozenset()))
        return [self._document(path, texts[path], places[source.path]) for path, source in sources.items()]

    def _source_of(self, path: str, text: _Text) -> Source:
        past = self._past
        return past.as_shown(
            past.work.source(path, text) if isinstance(text, str) else source_from(path, text)
        )

    def _document_of(self, path: str, text: _Text, place: Place) -> Document:
        source = self._source(path, text)
        today = self._of_today.get(source.path)
        if today and (today.source, today.place) == (source, place):
            return today
        return Document(source, place, False, NEVER, self._today.settings.timezone)
