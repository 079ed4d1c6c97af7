"""Reads Obsidian's additions, and the names that authors give to places, in a parsed block."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from .fields import Value, as_text
from .names import short_hash, slug
from .tree import Node, RichNode

_CALLOUT = re.compile(r"\[!([\w -]{1,40})(?:\|[^\]]{0,80})?\]([+-]?) *")
_SIZE = re.compile(r"(?:^|\|) *(\d{1,4})(?:x(\d{1,4}))? *$")
_TASK = re.compile(r"\[([^\s\d\]])\] ")
# Neither `a == b` nor `a==b` opens one. Chinese and Japanese put no space around a highlight.
_HIGHLIGHT = r"==(?<![=A-Za-z0-9]==)(?![\s=>])"
_IN_BRACKETS = r"(?:[^\[\]]|\[[^\[\]]*+\])++"
_KEY = r"\w[\w /-]{0,60}(?<! ):: ++"
# Neither `^[a-z]` nor `^[ab]+` is a footnote, and `(std::vector)` is no field.
_SPAN = re.compile(
    rf"{_HIGHLIGHT}((?s:(?!{_HIGHLIGHT}).)+?)(?<![\s=])==(?![=A-Za-z0-9])"
    rf"|\^\[(?!\^|\w-\w|[^\s\[\]]*+\][+*{{$?])({_IN_BRACKETS})\]"
    rf"|\[{_KEY}({_IN_BRACKETS})\]|\({_KEY}((?:[^()]|\([^()]*+\))++)\)"
)
_LINK_IN_A_PROPERTY = re.compile(r"\[\[([^\[\]|]+)(?:\|([^\[\]]+))?\]\]|\[([^\[\]]+)\]\(([^()\s]+)\)")
# Classes may follow a braced name, but no word: `{#each items}` is a template's text.
_NAME_AT_THE_END = re.compile(
    r"(?:^| )(?:(\^[A-Za-z0-9-]{1,80})|\{:? ?#([^\s{}]{1,200})(?: \.[\w-]{1,40}){0,4} ?\})$"
)
_BLOCK_NAME = re.compile(r"\^[A-Za-z0-9-]++[ #]*+$", re.MULTILINE)
_BRACED_NAME = re.compile(r"\{:? ?#")
_LONGEST = 410
# `^C` and `^18` are as likely to be text, so they stay on the page.
_MAY_BE_TEXT = re.compile(r"\^(?:..?|\d{3,5})")


def span_signs(text: str) -> list[bytes]:
    """The signs of the blocks that `read_spans` must see in this file."""
    signs = {b"==": "=" in text and re.search(_HIGHLIGHT, text), b"^[": "^" in text, b":: ": ":: " in text}
    return [sign for sign, is_there in signs.items() if is_there]


def read_callout(quote: RichNode) -> None:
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


def read_task(item: Node) -> None:
    """Any character in a box is a state. Its text stays in the node, as `[A]` may name an option."""
    block = item.children[0] if item.children[0].kind == "paragraph" and item.children[0].children else item
    first = block.children[0]
    if first.kind == "text" and (box := _TASK.match(first.value)):
        task = Node("task", box[1], [Node("text", box[0])])
        block.children = [task, Node("text", first.value[box.end() :]), *block.children[1:]]


def read_spans(block: Node) -> None:
    """`==text==`, `^[a footnote]`, and Dataview's `[key:: value]` and `(key:: value)`."""
    # Any node but a text counts as one character, so that a span may hold it.
    units: list[Any] = [u for node in block.children for u in (node.value if node.kind == "text" else [node])]
    text = "".join(u if isinstance(u, str) else "\n" if u.kind == "break" else "*" for u in units)

    def as_written(start: int, end: int) -> Iterator[Node]:
        for kind, run in groupby(units[start:end], type):
            parts = list(run)
            yield from [Node("text", "".join(parts))] if kind is str else parts

    def read(start: int, end: int) -> Iterator[Node]:
        for span in _SPAN.finditer(text, start, end):
            yield from as_written(start, span.start())
            inner, start = span.span(span.lastindex or 0), span.end()
            opener, inside = text[span.start() : inner[0]], list(read(*inner))
            if opener == "==":
                yield Node("highlight", "", inside)
            elif opener == "^[":
                line = block.line + text.count("\n", 0, span.start())
                yield RichNode("footnote_call", line=line, footnote=Node("footnote", "", inside, line))
            else:  # Its signs stay, as a page does not show every key and a snapshot's record must.
                yield Node("field", opener, [Node("text", opener), *inside, Node("text", span[0][-1])])
        yield from as_written(start, end)

    block.children = list(read(0, len(text)))


def read_size(image: RichNode) -> None:
    """`![[a.png|120]]` and `![view|120x80](a.png)`. In `![2026](a.png)` the number is the description."""
    last = image.children[-1] if image.children else None
    size = _SIZE.search(last.value) if last and last.kind == "text" else None
    if last and size and (image.get("embed") or size[0].startswith("|")):
        image.children = [*image.children[:-1], Node("text", last.value[: size.start()])]
        image.attributes = {**(image.attributes or {}), "width": size[1], "height": size[2] or ""}


def property_nodes(value: Value) -> list[Node]:
    """A value of the front matter as text, with its links."""
    if isinstance(value, tuple):
        # YAML reads an unquoted `[[note]]` as a list in a list.
        if len(value) == 1 and isinstance(value[0], tuple) and all(isinstance(v, str) for v in value[0]):
            return property_nodes(f"[[{as_text(value)}]]")
        return [node for item in value for node in (Node("text", ", "), *property_nodes(item))][1:]
    text, nodes, position = as_text(value), [], 0
    for link in _LINK_IN_A_PROPERTY.finditer(text):
        label = [Node("text", link[2] or link[1] or link[3])]
        nodes += [Node("text", text[position : link.start()])]
        nodes += [Node("wikilink", link[1], label) if link[1] else Node("link", link[4], label)]
        position = link.end()
    return [*nodes, Node("text", text[position:])]


def target_id(name: str) -> str:
    """Its id on a page. The ids of headings have no underscore, and the site's own start otherwise."""
    family, name = ("block", name[1:]) if name.startswith("^") else ("to", name)
    return f"{family}_{slug(name)[:80] or short_hash(name)}"


def may_name_blocks(text: str) -> bool:
    return bool(("^" in text and _BLOCK_NAME.search(text)) or ("{" in text and _BRACED_NAME.search(text)))


def take_name(block: Node) -> str:
    """The name that ends a heading, a paragraph or an item. It is taken out of the text."""
    children = list(block.children) if block.kind in ("paragraph", "item", "heading") else []
    end = next((n for n, child in enumerate(children) if child.kind == "list"), len(children))
    last = children[end - 1] if end else None
    if not last or last.kind != "text":
        return ""
    named = _NAME_AT_THE_END.search(last.value, max(0, len(last.value) - _LONGEST))
    if not named:
        return ""
    if not _MAY_BE_TEXT.fullmatch(named[1] or ""):
        rest = last.value[: named.start()]
        children[end - 1 : end] = [Node("text", rest)] if rest else []
        block.children = children
    return named[1] or named[2]
