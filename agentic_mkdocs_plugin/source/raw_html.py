"""The harmless HTML that a world may use. Any other tag is text."""

import html
import re
from collections.abc import Iterator

from .obsidian import target_id
from .tree import Node, RichNode

VOID_TAGS = frozenset({"br", "hr", "img", "wbr"})
HARMLESS_TAGS = VOID_TAGS | {
    "a", "abbr", "b", "blockquote", "caption", "code", "dd", "del", "details", "div", "dl", "dt", "em",
    "h1", "h2", "h3", "h4", "h5", "h6", "i", "ins", "kbd", "li", "mark", "ol", "p", "s", "small", "span",
    "strong", "sub", "summary", "sup", "table", "tbody", "td", "tfoot", "th", "thead", "tr", "u", "ul",
}  # fmt: skip
PLAYERS = ("audio", "video")
MEDIA_TAGS = frozenset({*PLAYERS, "picture", "source"})
HARMLESS_ATTRIBUTES = ("align", "alt", "colspan", "height", "open", "rowspan", "start", "title", "width")
_KNOWN_ATTRIBUTES = {*HARMLESS_ATTRIBUTES, "class", "href", "id", "name", "src", "srcset", "style"}
_SWITCHES = {
    "allowfullscreen", "autoplay", "controls", "download", "loop", "markdown", "muted", "nowrap", "open",
    "playsinline", "reversed",
}  # fmt: skip
"""The attributes that take no value."""

TAG = re.compile(r"<(/?)([A-Za-z][A-Za-z0-9]*+)((?:\s(?:\"[^\"<]*+\"|'[^'<]*+'|[^<>\"'])*+)?/?)>")
_ATTRIBUTE = re.compile(r"([\w:-]++)(?:\s*+=\s*+(?:\"([^\"]*)\"|'([^']*)'|([^\s\"']+)))?")
_CLOSING = re.compile(r"</([A-Za-z][A-Za-z0-9]*)")


class Tags:
    """Tells markup from placeholders in one file: a `<table>` that is never closed is a word."""

    def __init__(self, text: str) -> None:
        self._closed = {name.lower() for name in _CLOSING.findall(text)}
        self.closes_a_player = not self._closed.isdisjoint(PLAYERS)

    def is_markup(self, tag: re.Match[str]) -> bool:
        name = tag[2].lower()
        if name not in HARMLESS_TAGS and name not in MEDIA_TAGS:
            return False
        written = _ATTRIBUTE.findall(tag[3])
        # In `a <i et j=3 donc k> 2` the words are a sentence, which a tag would swallow.
        words = _ATTRIBUTE.sub(lambda each: "" if "=" in each[0] else each[0], tag[3]).lower()
        if not _SWITCHES.issuperset(words.strip(" /\n").split()):
            return False
        if "=" in tag[3] and any(key.lower() in _KNOWN_ATTRIBUTES for key, *_ in written):
            return True
        return name in VOID_TAGS or name in self._closed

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
    attributes = attributes_of(tag[3])
    name = attributes.get("id") or (attributes.get("name") if tag[2].lower() == "a" else "")
    return RichNode(
        "tag", tag[1] + tag[2].lower(), attributes=attributes, target=target_id(name) if name else ""
    )


def read_players(block: Node) -> None:
    """Puts into each `<video>` or `<audio>` what stands before its closing tag."""
    done: list[Node] = []
    opener: int | None = None
    for node in block.children:
        if node.kind == "tag" and node.value in PLAYERS:
            opener = len(done)
        elif node.kind == "tag" and node.value[1:] in PLAYERS and opener is not None:
            done[opener].children, done[opener + 1 :], opener = done[opener + 1 :], [], None
            continue
        done.append(node)
    block.children = done


def attributes_of(written: str) -> dict[str, str]:
    return {name.lower(): html.unescape("".join(values)) for name, *values in _ATTRIBUTE.findall(written)}
