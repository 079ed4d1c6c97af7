"""Parsed Markdown, and small ways to read and cut it. A table is read by the names of its columns."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, cast

from .names import letters

NodeKind = Literal[
    "paragraph", "heading", "quote", "code_block", "html", "rule", "list", "item", "table", "row", "cell",
    "footnote", "text", "code", "break", "emphasis", "strong", "strike", "link", "wikilink", "image", "tag",
    "task", "footnote_call", "rank", "math", "highlight", "field",
]  # fmt: skip
BLOCK_KINDS = frozenset(
    {"paragraph", "heading", "quote", "code_block", "html", "rule", "list", "item", "table", "footnote"}
)


@dataclass(slots=True, eq=False)
class Node:
    """One block or inline. Only the parser changes a node; readers make copies."""

    kind: NodeKind
    value: str = ""
    """The text of a leaf, the destination of a link, the anchor of a heading, the name of a tag,
    a formula as written, the character in a task's box."""
    children: Sequence[Node] = ()
    line: int = 0
    # Nine nodes in ten have none of these, so only a `RichNode` has room for them.
    level = 0
    attributes = cast("Mapping[str, str] | None", None)
    footnote = cast("Node | None", None)
    target = ""

    @property
    def is_separator(self) -> bool:
        """A `---`, which may close an entry; `***` never does."""
        return self.kind == "rule" and self.value == "-"

    @property
    def inlines(self) -> list[Node]:
        """A block's own text, without the blocks that it holds."""
        return [child for child in self.children if child.kind not in BLOCK_KINDS]

    @property
    def blocks(self) -> list[Node]:
        return [child for child in self.children if child.kind in BLOCK_KINDS]

    def get(self, attribute: str) -> str:
        return self.attributes.get(attribute, "") if self.attributes else ""

    def holding(self, children: Iterable[Node]) -> Node:
        return Node(self.kind, self.value, tuple(children), self.line)


@dataclass(slots=True, eq=False)
class RichNode(Node):
    level: int = 0
    """Of a heading."""
    attributes: Mapping[str, str] | None = None
    footnote: Node | None = None
    target: str = ""
    """The id of the name that its author gave it, for links."""

    def holding(self, children: Iterable[Node]) -> Node:
        return replace(self, children=tuple(children))


Nodes = Sequence[Node]


def walk(nodes: Nodes) -> Iterator[Node]:
    for node in nodes:
        yield node
        if node.children:
            yield from walk(node.children)


def plain(nodes: Nodes) -> str:
    """The text that a reader sees, with a line feed at each break and after each block."""
    return "".join([node.value if node.kind == "text" else _plain(node) for node in nodes])


def _plain(node: Node) -> str:
    if node.kind in ("text", "code", "code_block", "math"):
        return node.value
    if node.kind == "break":
        return "\n"
    if node.kind in BLOCK_KINDS or node.kind == "cell":
        return f"{plain(node.children)}\n"
    return plain(node.children)


def unstruck(inlines: Nodes) -> str:
    """The plain text, with spaces in the place of what is struck through."""

    def text(node: Node) -> str:
        if node.kind == "strike":
            return " " * len(_plain(node))
        return unstruck(node.children) if node.children else _plain(node)

    return "".join(map(text, inlines))


def one_line(nodes: Nodes) -> str:
    return " ".join(plain(nodes).split())


def cut(nodes: Nodes, start: int, end: int) -> list[Node]:
    """The inlines without the characters `start:end` of their plain text."""
    kept: list[Node] = []
    for index, node in enumerate(nodes):
        if end <= 0:
            return [*kept, *nodes[index:]]
        length = len(_plain(node))
        if start >= length or length == 0:
            kept.append(node)
        elif node.children:
            if children := cut(node.children, start, end):
                kept.append(node.holding(children))
        elif rest := node.value[: max(start, 0)] + node.value[end:]:
            kept.append(Node("text" if node.kind == "math" else node.kind, rest, line=node.line))
        start, end = start - length, end - length
    return kept


def part(nodes: Nodes, start: int, end: int) -> list[Node]:
    """The inlines that hold the characters `start:end` of their plain text."""
    return cut(cut(nodes, end, len(plain(nodes))), 0, start)


def trim(nodes: Nodes, characters: str) -> list[Node]:
    """The inlines without these characters at either end."""
    text = plain(nodes)
    if text.endswith(tuple(characters)):
        nodes = cut(nodes, len(text.rstrip(characters)), len(text))
    return cut(nodes, 0, len(text) - len(text.lstrip(characters)))


def lines(inlines: Nodes) -> list[list[Node]]:
    found: list[list[Node]] = [[]]
    for node in inlines:
        if node.kind == "break":
            found.append([])
        else:
            found[-1].append(node)
    return found


def join_lines(found: Iterable[Nodes]) -> list[Node]:
    return [node for line in found if line for node in (Node("break"), *line)][1:]


def without_outer_rules(blocks: Nodes) -> list[Node]:
    if not blocks or blocks[0].kind != "rule" != blocks[-1].kind:
        return list(blocks)
    kept = [index for index, block in enumerate(blocks) if block.kind != "rule"]
    return list(blocks[kept[0] : kept[-1] + 1]) if kept else []


def first_paragraph(blocks: Nodes) -> str:
    """Of the text itself, else of a quotation."""
    texts = (one_line([b]) for kind in ("paragraph", "quote") for b in blocks if b.kind == kind)
    return next(filter(None, texts), "")


def walk_with_lines(nodes: Nodes) -> Iterator[tuple[Node, int]]:
    """Every node, footnotes included, with its line: text has none of its own."""
    line = 1
    for node in walk(nodes):
        line = node.line or line
        yield node, line
        if node.footnote:
            yield from walk_with_lines([node.footnote])


@dataclass(frozen=True)
class Row:
    line: int
    cells: Nodes
    columns: Mapping[str, int]

    def __getitem__(self, role: str) -> Nodes:
        """The inlines of a cell; none where the table has no such column."""
        index = self.columns.get(role, len(self.cells))
        return self.cells[index].children if index < len(self.cells) else ()


def columns_of(header: Node, roles: Mapping[str, re.Pattern[str]]) -> dict[str, int]:
    """A column takes the first role that matches the start of its folded letters."""
    found: dict[str, int] = {}
    for index, cell in enumerate(header.children):
        name = letters(one_line(cell.children))
        if role := next((role for role, names in roles.items() if names.match(name)), None):
            found.setdefault(role, index)
    return found


def loose_rows(blocks: Nodes) -> Iterator[Node | None]:
    """The rows of every table, even of one that stray lines turned into prose; None where one ends."""
    for block in blocks:
        if block.kind == "table":
            yield None
            yield from block.children
        elif block.kind in ("paragraph", "item"):
            for number, line in enumerate(lines(block.inlines), block.line):
                text = plain(line).strip()
                if text.strip("|-: "):
                    yield Node("row", children=_cells(line), line=number) if text[0] == "|" else None
        else:
            yield None
        if block.kind in ("quote", "list", "item"):
            yield from loose_rows(block.blocks)


def _cells(line: Nodes) -> list[Node]:
    cells: list[list[Node]] = [[]]
    for node in line:
        first, *others = node.value.split("|") if node.kind == "text" else [""]
        cells[-1].append(Node("text", first) if others else node)
        cells += ([Node("text", text)] for text in others)
    return [Node("cell", children=trim(cell, " ")) for cell in cells[1:]]
