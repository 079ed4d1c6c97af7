"""Reads Obsidian's additions in a block that is already parsed: callouts, highlights and picture sizes.

Their signs stay in the tree as `markup` nodes, which no page shows.
"""

import re

from .tree import Node

_CALLOUT = re.compile(r"\[!([\w -]{1,40})(?:\|[^\]]{0,80})?\]([+-]?) *")
_HIGHLIGHT_SIGN = re.compile(r"((?<!=)==(?!=))")
_HIGHLIGHT_START = re.compile(r"==(?<![=A-Za-z0-9]==)[^\s=>]")
_SIZE = re.compile(r"(?:^|\|) *(\d{1,4})(?:x(\d{1,4}))? *$")


def read_callout(quote: Node) -> None:
    """`> [!tip]- Title` gives the quote its type, and a first paragraph that holds only the title."""
    first, *others = quote.children or [quote]
    opening = first.children[0] if first.kind == "paragraph" and first.children else None
    if not opening or opening.kind != "text" or not (sign := _CALLOUT.match(opening.value)):
        return
    inlines = [Node("text", opening.value[sign.end() :]), *first.children[1:]]
    end = next((n for n, node in enumerate(inlines) if node.kind == "break"), len(inlines))
    title = Node("paragraph", "", inlines[:end], first.line)
    first.children, first.line = inlines[end + 1 :], first.line + 1
    quote.value, quote.attributes = sign[1], {"titled": "yes", "fold": sign[2]}
    quote.children = [title, *([first] if first.children or first.target else []), *others]


def may_hold_highlights(text: str) -> bool:
    return "=" in text and bool(_HIGHLIGHT_START.search(text))


def with_highlights(inlines: list[Node]) -> list[Node]:
    """`==text==`, but neither `a == b` nor `a==b`."""
    if sum(node.value.count("==") for node in inlines if node.kind == "text") < 2:
        return inlines
    parts = [part for node in inlines for part in _split(node)]
    done: list[Node] = []
    opener: int | None = None
    for index, node in enumerate(parts):
        if node.kind == "text" and node.value == "==":
            before, after = _edge(parts, index - 1, -1), _edge(parts, index + 1, 0)
            if opener is not None and not before.isspace() and not _is_latin(after):
                done[opener:] = [Node("highlight", "", done[opener + 1 :])]
                opener = None
                continue
            if not _is_latin(before) and not after.isspace() and after != ">":
                opener = len(done)
        done.append(node)
    return done if any(node.kind == "highlight" for node in done) else inlines


def _split(node: Node) -> list[Node]:
    if node.kind != "text":
        return [node]
    return [Node("text", part) for part in _HIGHLIGHT_SIGN.split(node.value) if part]


def _edge(parts: list[Node], index: int, side: int) -> str:
    """The first or last character of a part; a space at either end of a line."""
    if not 0 <= index < len(parts) or parts[index].kind == "break":
        return " "
    return parts[index].value[side] if parts[index].kind == "text" else "*"


def _is_latin(character: str) -> bool:
    """Chinese and Japanese put no space around a highlight."""
    return character.isascii() and character.isalnum()


def read_size(image: Node) -> None:
    """`![[a.png|120]]` and `![view|120x80](a.png)`. In `![2026](a.png)` the number is the description."""
    last = image.children[-1] if image.children else None
    size = _SIZE.search(last.value) if last and last.kind == "text" else None
    if last and size and (image.get("embed") or size[0].startswith("|")):
        image.children = [*image.children[:-1], Node("text", last.value[: size.start()])]
        image.attributes = {**(image.attributes or {}), "width": size[1], "height": size[2] or ""}
