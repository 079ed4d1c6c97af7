"""Reads a file as it was, with the readers that read it today."""

import re
from functools import lru_cache

from ...git.blobs import Blobs
from ...layouts.kinds import Kind
from ...layouts.layout import Place
from ...privacy.selection import Selection
from ...source.names import caseless, is_markdown
from ...source.sources import source_from
from ...source.tree import Nodes, plain
from ...world.assembly import World
from ...world.documents import Document

# Emoji and signs are meaning; punctuation, like markup, is form.
_WORD = re.compile(r"\w+|[^\w\s.,;:!?…'’\"«»“”()\[\]*`|·—–\ufe0f-]")
Words = tuple[str, ...]


def words(nodes: Nodes) -> Words:
    """The words of a text without its case, punctuation and markup, to compare two versions by."""
    return tuple(_WORD.findall(caseless(plain(nodes))))


class Past:
    def __init__(self, blobs: Blobs, world: World) -> None:
        self.content = lru_cache(maxsize=64)(blobs.read)  # A change's new text is the next change's old one.
        self.today = world
        self._kinds = {document.path: document.kind for document in world.documents}
        self.place = world.layout.locate
        self.world = lru_cache(maxsize=16)(self._world)

    def kind(self, path: str) -> Kind | None:
        """Today's, which `section_type:` may have decided."""
        return self._kinds.get(path) or (self.place(path).kind if is_markdown(path) else None)

    def document(self, path: str, blob: str) -> Document:
        return self.world(path, blob).documents[0]

    def _world(self, path: str, blob: str) -> World:
        return self.alone(path, self.content(blob))

    def alone(self, path: str, data: bytes) -> World:
        """A world of that one file."""
        source, layout = source_from(path, data), self.today.layout
        place = Place(self.kind(path) or Kind.DOCUMENT, frozenset(), self.place(path).packs)
        return World(Selection(layout, (source,), {path: place}, {}, frozenset()), self.today.settings)
