"""Renders a world's parsed Markdown as HTML in which its text stays text."""

import re
from html import escape

from markupsafe import Markup

from ...source.tree import Nodes
from ...world.documents import Document
from ..addresses.url_map import UrlMap
from ..language import Language
from .blocks import BlockHtml
from .inlines import attribute
from .links import Links, Target

# Neither `10:100:30` nor `std::x::y` holds a shortcode.
_SHORTCODES = re.compile(r":(?<![\w:/]:)[a-z0-9_+-]++:(?::[a-z0-9_+-]++:)*+(?![\w:])")
# Neither `cli@0.8.2` nor `git@host.org:path` is an address.
_ADDRESS = re.compile(r"(?<![\w.+/-])[\w.+-]++@(?!\dx\.)(?:[\w-]++\.)+[A-Za-z]++(?![\w-]|[.:/]\w)")
_INSIDE_AN_ADDRESS = re.compile(r"@(?<=\S@)")


class Prose:
    def __init__(self, url_map: UrlMap, links: Links, language: Language) -> None:
        self.url_map = url_map
        self.links = links
        self.language = language
        self.attached: set[str] = set()
        """The attachments that the pages rendered so far link or embed."""

    def blocks(self, nodes: Nodes, origin: Document | None, top: int = 2, *, ids: bool = True) -> Markup:
        """`top` is the highest heading level that the place on the page allows."""
        prefix = self.url_map.id_prefix(origin) if ids and origin else None
        return Markup(BlockHtml(self, origin, prefix).blocks(nodes, top))

    def inline(self, nodes: Nodes, origin: Document | None) -> Markup:
        return Markup(BlockHtml(self, origin, None).inline(nodes))

    def text(self, text: str) -> Markup:
        """Plain text, with its handles and protocol numbers linked."""
        return Markup(self.linked(text))

    def linked(self, text: str) -> str:
        html, position = "", 0
        for start, end, target in self.links.mentions(text):
            before = self._with_addresses(text[position:start])
            html += f"{before}{self.opening(target)}{escape(text[start:end])}</a>"
            position = end
        return html + self._with_addresses(text[position:])

    def unlinked(self, text: str) -> str:
        return escape(_SHORTCODES.sub(_emoji, text) if ":" in text else text, False)

    def href(self, target: Target) -> str:
        if target.attachment:
            self.attached.add(target.attachment)
        return target.url if target.is_external else self.url_map.href(target.url)

    def opening(self, target: Target, title: str = "") -> str:
        return f'<a href="{escape(self.href(target))}"{attribute("title", title)}>'

    def _with_addresses(self, text: str) -> str:
        if ":" not in text and "@" not in text:
            return escape(text, False)
        html = self.unlinked(text)
        if "@" in html and _INSIDE_AN_ADDRESS.search(html):
            return _ADDRESS.sub(r'<a href="mailto:\g<0>">\g<0></a>', html)
        return html


def _emoji(shortcodes: re.Match[str]) -> str:
    import emoji

    return emoji.emojize(shortcodes[0], language="alias")
