"""Reads a file as it was, with the readers that read it today."""

from __future__ import annotations

import re
from functools import cache, lru_cache

from ...audience.selection import Selection
from ...findings import Report
from ...source.decoding import NotText, decode
from ...source.front_matter import split_front_matter
from ...source.kinds import Kind, Place, is_markdown, locate
from ...source.names import caseless
from ...source.sources import Source
from ...source.tree import Nodes, plain
from ...world.assembly import World
from ...world.documents import Document
from ...world.memory import Memory
from .history import History

# Emoji and signs are meaning; punctuation, like markup, is form.
_WORD = re.compile(r"\w+|[^\w\s.,;:!?…'’\"«»“”()\[\]*`|·—–\ufe0f-]")
Words = tuple[str, ...]


def words(nodes: Nodes) -> Words:
    """What a reformatting leaves as it is."""
    return tuple(_WORD.findall(caseless(plain(nodes))))


class Past:
    def __init__(self, history: History, world: World) -> None:
        self.content = history.content
        self.today = world
        self._kinds = {document.path: document.kind for document in world.documents}
        self.place = cache(locate)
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
        try:
            text = decode(data)
        except NotText:
            text = ""
        split = split_front_matter(text, Report(path, []))
        place = Place(self.kind(path) or Kind.DOCUMENT, frozenset(), self.place(path).packs)
        source = Source(path, place, split.fields, split.body, split.body_line, split.readable, ())
        return World(Selection((source,), {}, frozenset()), self.today.settings, Memory())
