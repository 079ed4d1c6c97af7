"""Reads a table by the names of its columns."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from .names import letters
from .tree import BLOCK_KINDS, Node, Nodes, lines, one_line, plain, trim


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
            inlines = [child for child in block.children if child.kind not in BLOCK_KINDS]
            for number, line in enumerate(lines(inlines), block.line):
                text = plain(line).strip()
                if text.strip("|-: "):
                    yield Node("row", children=_cells(line), line=number) if text[0] == "|" else None
        else:
            yield None
        if block.kind in ("quote", "list", "item"):
            yield from loose_rows([child for child in block.children if child.kind in BLOCK_KINDS])


def _cells(line: Nodes) -> list[Node]:
    cells: list[list[Node]] = [[]]
    for node in line:
        first, *others = node.value.split("|") if node.kind == "text" else [""]
        cells[-1].append(Node("text", first) if others else node)
        cells += ([Node("text", text)] for text in others)
    return [Node("cell", children=trim(cell, " ")) for cell in cells[1:]]
