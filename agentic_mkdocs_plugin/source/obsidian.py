"""Reads Obsidian's additions, and the names that authors give to places, in a parsed block."""

import re
from collections.abc import Callable
from itertools import groupby

from .fields import Value, as_text
from .names import short_hash, slug
from .tree import Node, Nodes, plain

_CALLOUT = re.compile(r"\[!([\w -]{1,40})(?:\|[^\]]{0,80})?\]([+-]?) *")
_HIGHLIGHT_SIGN = re.compile(r"((?<!=)==(?!=))")
_HIGHLIGHT_START = re.compile(r"==(?<![=A-Za-z0-9]==)[^\s=>]")
_SIZE = re.compile(r"(?:^|\|) *(\d{1,4})(?:x(\d{1,4}))? *$")
_TASK = re.compile(r"\[([^\s\d\]])\] ")
# Neither `^[a-z]` nor `^[ab]+` is a footnote, and `(std::vector)` is no field.
_BRACKET = re.compile(r"(\^\[(?!\^|\w-\w|[^\s\]]*\][+*{$?])|[\[(]\w[\w /-]{0,60}(?<! ):: +|[\[\]()])")
_DEEPEST_BRACKET = 8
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


def passes_for(text: str) -> list[tuple[bytes, Callable[[Node], None]]]:
    """What a file may need: each reader, with the sign of the blocks that it must see."""
    has_highlights = "=" in text and _HIGHLIGHT_START.search(text)
    passes = [("^[", _read_brackets), (":: ", _read_brackets), ("==", _read_highlights)]
    return [
        (sign.encode(), read) for sign, read in passes if (has_highlights if sign == "==" else sign in text)
    ]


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


def read_task(item: Node) -> None:
    """Any character in a box is a state. Its text stays in the node, as `[A]` may name an option."""
    block = item.children[0] if item.children[0].kind == "paragraph" and item.children[0].children else item
    first = block.children[0]
    if first.kind == "text" and (box := _TASK.match(first.value)):
        task = Node("task", box[1], [Node("text", box[0])])
        block.children = [task, Node("text", first.value[box.end() :]), *block.children[1:]]


def _read_brackets(block: Node) -> None:
    """`^[a footnote]`, and Dataview's `[key:: value]` and `(key:: value)`, whose text stays in their node."""
    done: list[Node] = []
    openers: list[int] = []
    line = block.line
    for node in _split(block.children, _BRACKET):
        sign, line = node.value if node.kind == "text" else "", node.line or line
        done.append(node)
        if sign not in ("]", ")"):
            openers += [len(done) - 1] if _BRACKET.fullmatch(sign) else []
        elif openers and done[openers[-1]].value.startswith("(") == (sign == ")"):
            start = openers.pop()
            if len(done[start].value) > 1 and len(openers) < _DEEPEST_BRACKET and len(done) - start > 2:
                done[start:] = [_bracketed(done[start:], line)]
    block.children = _joined(done)


def _bracketed(parts: list[Node], line: int) -> Node:
    opener, *inside, closer = parts
    if opener.value != "^[":
        return Node("field", opener.value, [opener, *_joined(inside), closer])
    note = Node("footnote", "", [Node("paragraph", "", _joined(inside), line)], line)
    return Node("footnote_call", line=line, footnote=note)


def _read_highlights(block: Node) -> None:
    """`==text==`, but neither `a == b` nor `a==b`."""
    parts = _split(block.children, _HIGHLIGHT_SIGN)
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
    block.children = _joined(done)


def _split(nodes: Nodes, sign: re.Pattern[str]) -> list[Node]:
    """With each sign as a text of its own."""
    parts = ([Node("text", p) for p in sign.split(n.value) if p] if n.kind == "text" else [n] for n in nodes)
    return [part for each in parts for part in each]


def _joined(nodes: Nodes) -> list[Node]:
    runs = ((is_text, list(run)) for is_text, run in groupby(nodes, lambda node: node.kind == "text"))
    return [node for is_text, run in runs for node in ([Node("text", plain(run))] if is_text else run)]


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
