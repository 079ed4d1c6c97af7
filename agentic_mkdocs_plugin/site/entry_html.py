"""Renders entries. The template runs once for each file, author and level; each entry fills in the result."""

import re
from collections.abc import Iterable
from functools import cache
from html import escape
from itertools import accumulate
from typing import Any

import jinja2
from markupsafe import Markup

from ..source.times import Moment
from ..source.tree import Nodes, plain, walk
from ..world.documents import Document
from ..world.entries import Entry
from ..world.messages import Reply
from ..world.timeline import Event
from .context import SiteContext
from .markdown.blocks import Prose
from .templating import HtmlSkeleton, hole

_HOLES = ("anchor", "permalink", "stamp", "title", "body")
_FOLD = '<details class="ag-more ag-rest"'
_OPENING = 400
"""In characters."""
_VALID_TIME = re.compile(r"\d{4}-\d\d-\d\d(?: \d\d:\d\d(?::\d\d)?)?", re.ASCII)


class EntryHtml:
    def __init__(self, context: SiteContext, prose: Prose, environment: jinja2.Environment) -> None:
        self._context = context
        self._prose = prose
        self._environment = environment
        self._skeleton = cache(self._make_skeleton)
        self.of = cache(self._render)
        """An entry shows in several timelines, and is rendered once."""

    def of_events(self, events: Iterable[Event], unfolded: bool = False) -> Markup:
        html = "".join([self._of_event(event) for event in events])
        return Markup(html.replace(_FOLD, f"{_FOLD} open") if unfolded else html)

    def _of_event(self, event: Event) -> str:
        html = self.of(event.entry)
        return str(html).replace('"ag-entry"', '"ag-entry ag-reply"', 1) if isinstance(event, Reply) else html

    def _render(self, entry: Entry) -> Markup:
        url_map, document = self._context.url_map, entry.document
        skeleton = self._skeleton(document, entry.author, entry.level, bool(entry.title))
        link = url_map.href(url_map.permalink(entry))
        title = self._prose.inline(entry.title, document) if entry.title else ""
        body = f"{self._banner(entry)}{self._body(entry)}"
        return Markup(skeleton.filled((url_map.anchor(entry), link, _stamp(entry.moment), title, body)))

    def _banner(self, entry: Entry) -> str:
        decision = self._context.world.decision_in.get(entry)
        if not (decision and decision.is_retired):
            return ""
        module: Any = self._environment.get_template("agentic/parts/documents.html").module
        return str(module.decision_banner(decision))

    def _body(self, entry: Entry) -> str:
        """Other layouts write entries that are pages long: a list shows their start, and folds the rest."""
        document, body = entry.document, entry.body
        shown = len(body) if document.place.is_in_our_format else _opening_blocks(body)
        opening = self._prose.blocks(body[:shown], document, 3, ids=False)
        if shown == len(body):
            return opening
        summary = escape(self._context.language.gettext("Read the rest"))
        rest = self._prose.blocks(body[shown:], document, 3, ids=False)
        return f"{opening}{_FOLD}><summary>{summary}</summary>{rest}</details>"

    def _make_skeleton(self, document: Document, author: str, level: str, has_title: bool) -> HtmlSkeleton:
        holes = {name: hole(number) for number, name in enumerate(_HOLES)}
        own = holes | ({} if has_title else {"title": ""})
        module: Any = self._environment.get_template("agentic/parts/entry.html").module
        return HtmlSkeleton(module.entry(document, author, level, **own))


def _opening_blocks(body: Nodes) -> int:
    """How many stay unfolded. An entry with footnotes stays whole, as it numbers them once."""
    lengths = list(accumulate(len(plain([block])) for block in body))
    if not body or lengths[-1] <= 2 * _OPENING or any(node.footnote for node in walk(body)):
        return len(body)
    ends = [count for count, block in enumerate(body, 1) if block.kind not in ("heading", "rule")]
    return max((count for count in ends if lengths[count - 1] <= _OPENING), default=ends[0] if ends else 0)


def _stamp(moment: Moment) -> str:
    if moment.at is None:
        return escape(moment.written)
    attribute = "" if _VALID_TIME.fullmatch(moment.written) else f' datetime="{moment.iso}"'
    return f"<time{attribute}>{moment.written}</time>"
