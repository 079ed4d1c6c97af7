"""Renders entries. The template runs once for each file, author and level; each entry fills in the result."""

import re
from collections.abc import Iterable
from functools import cache
from html import escape
from typing import Any

import jinja2
from markupsafe import Markup

from ..source.times import Moment
from ..world.documents import Document
from ..world.entries import Entry
from ..world.timeline import Event
from .context import SiteContext
from .prose import Prose
from .skeleton import HtmlSkeleton, hole

_HOLES = ("anchor", "permalink", "stamp", "title", "body")
_VALID_TIME = re.compile(r"\d{4}-\d\d-\d\d(?: \d\d:\d\d(?::\d\d)?)?", re.ASCII)


class EntryHtml:
    def __init__(self, context: SiteContext, prose: Prose, environment: jinja2.Environment) -> None:
        self._context = context
        self._prose = prose
        self._environment = environment
        self._skeleton = cache(self._make_skeleton)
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
        url_map, document = self._context.url_map, entry.document
        skeleton = self._skeleton(document, entry.author, entry.level, bool(entry.title))
        return skeleton.filled(
            (
                url_map.anchor(entry),
                url_map.href(url_map.permalink(entry)),
                _stamp(entry.moment),
                self._prose.inline(entry.title, document) if entry.title else "",
                self._prose.blocks(entry.body, document, 4, ids=False),
            )
        )

    def _make_skeleton(self, document: Document, author: str, level: str, has_title: bool) -> HtmlSkeleton:
        holes = {name: hole(number) for number, name in enumerate(_HOLES)}
        own = holes | ({} if has_title else {"title": ""})
        module: Any = self._environment.get_template("agentic/parts/entry.html").module
        return HtmlSkeleton(module.entry(document, author, level, **own))


def _stamp(moment: Moment) -> str:
    if moment.at is None:
        return escape(moment.written)
    attribute = "" if _VALID_TIME.fullmatch(moment.written) else f' datetime="{moment.iso}"'
    return f"<time{attribute}>{moment.written}</time>"
