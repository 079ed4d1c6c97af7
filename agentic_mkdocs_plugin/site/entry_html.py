"""Renders entries. A world has many, and few differ in more than their time and their text."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from html import escape
from typing import Any

import jinja2
from markupsafe import Markup

from ..world.documents import Document
from ..world.entries import Entry
from ..world.timeline import Event
from .mould import Mould, hole
from .prose import Prose
from .stage import Stage

_HOLES = ("anchor", "permalink", "iso", "written", "title", "body")


class EntryHtml:
    def __init__(self, stage: Stage, prose: Prose, environment: jinja2.Environment) -> None:
        self._stage = stage
        self._prose = prose
        self._environment = environment
        self._mould = cache(self._make_mould)
        self._rendered: dict[Entry, Markup] = {}

    def of(self, entry: Entry) -> Markup:
        """An entry shows in several timelines, and is rendered once."""
        if entry not in self._rendered:
            self._rendered[entry] = Markup(self._render(entry))
        return self._rendered[entry]

    def of_events(self, events: Iterable[Event]) -> Markup:
        return Markup("".join([self.of(event.entry) for event in events]))

    def forget(self) -> None:
        self._rendered.clear()

    def _render(self, entry: Entry) -> str:
        atlas, document, moment = self._stage.atlas, entry.document, entry.moment
        mould = self._mould(document, entry.author, entry.level, bool(entry.title), bool(moment.at))
        return mould.filled(
            (
                atlas.anchor(entry),
                atlas.href(atlas.permalink(entry)),
                moment.iso or "",
                moment.written if moment.at else escape(moment.written),
                self._prose.inline(entry.title, document) if entry.title else "",
                self._prose.blocks(entry.body, document, 4, ids=False),
            )
        )

    def _make_mould(
        self, document: Document, author: str, level: str, has_title: bool, is_dated: bool
    ) -> Mould:
        holes = {name: hole(number) for number, name in enumerate(_HOLES)}
        own = holes | ({} if has_title else {"title": ""}) | ({} if is_dated else {"iso": ""})
        module: Any = self._environment.get_template("agentic/parts/entry.html").module
        return Mould(module.entry(document, author, level, **own))
