"""The harmless HTML that a world may use. Any other tag is text."""

import html
import re
from collections.abc import Iterator

from .tree import Node

VOID_TAGS = frozenset({"br", "hr", "img", "wbr"})
HARMLESS_TAGS = VOID_TAGS | {
    "a", "abbr", "b", "blockquote", "caption", "code", "dd", "del", "details", "div", "dl", "dt", "em",
    "h1", "h2", "h3", "h4", "h5", "h6", "i", "ins", "kbd", "li", "mark", "ol", "p", "s", "small", "span",
    "strong", "sub", "summary", "sup", "table", "tbody", "td", "tfoot", "th", "thead", "tr", "u", "ul",
}  # fmt: skip
HARMLESS_ATTRIBUTES = ("align", "alt", "colspan", "height", "open", "rowspan", "start", "title", "width")

TAG = re.compile(r"<(/?)([A-Za-z][A-Za-z0-9]*+)((?:\s(?:\"[^\"<]*+\"|'[^'<]*+'|[^<>\"'])*+)?/?)>")
_ATTRIBUTE = re.compile(r"([\w:-]++)(?:\s*+=\s*+(?:\"([^\"]*)\"|'([^']*)'|([^\s\"']+)))?")
_CLOSING = re.compile(r"</([A-Za-z][A-Za-z0-9]*)")


class Tags:
    """Tells markup from placeholders in one file: a `<table>` that is never closed is a word."""

    def __init__(self, text: str) -> None:
        self._closed = {name.lower() for name in _CLOSING.findall(text)}

    def is_markup(self, tag: re.Match[str]) -> bool:
        name = tag[2].lower()
        if name not in HARMLESS_TAGS:
            return False
        if "=" in tag[3]:
            return True
        has_words = tag[3].strip(" /\n").lower() not in ("", "open")
        return not has_words and (name in VOID_TAGS or name in self._closed)

    def nodes(self, raw: str) -> Iterator[Node]:
        position = 0
        for tag in TAG.finditer(raw):
            if self.is_markup(tag):
                if tag.start() > position:
                    yield Node("text", html.unescape(raw[position : tag.start()]))
                yield _tag_node(tag)
                position = tag.end()
        if position < len(raw):
            yield Node("text", html.unescape(raw[position:]))


def _tag_node(tag: re.Match[str]) -> Node:
    if tag[2].lower() == "br":
        return Node("break")
    return Node("tag", tag[1] + tag[2].lower(), attributes=attributes_of(tag[3]))


def attributes_of(written: str) -> dict[str, str]:
    return {name.lower(): html.unescape("".join(values)) for name, *values in _ATTRIBUTE.findall(written)}
