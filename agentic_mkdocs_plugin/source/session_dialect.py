"""A session's lines: those that give it its structure before parsing, and all of them as text after."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from .dialect import Dialect
from .marks import BOLD, CODE, END
from .names import fold
from .tree import BLOCK_KINDS, Node, Nodes, one_line

_VOICE = r"#{2,4}[ \t]+(?:[^\w\n@]*|[^\n@]{1,40}[(—–] ?)@"
_BOLD_VOICE = r"\*\*@[^\s*]+\*\*[^\w\n]*scoring"
_SESSION_HEADING = rf" {{0,3}}(?:{_VOICE}|{_BOLD_VOICE}|##[ \t]+[^\w\n]*(?i:guilde|verdict)\b)"

SESSION = Dialect(re.compile(f"^{_SESSION_HEADING}", re.MULTILINE))
_CONTAINERS = re.compile(r"(?:[ \t>]|[-*+][ \t]|(\d{1,9})[.)][ \t])*")


@dataclass(eq=False)
class Line:
    """A line of a paragraph, a heading, or a table's row with ` | ` between its cells."""

    number: int
    marked: str = ""
    codes: list[Node] = field(default_factory=list)
    block: str = "paragraph"
    cells: Sequence[str] = ()
    titles: Sequence[str] = ()
    """The cells of its table's first row."""
    is_quoted: bool = False
    rank: int | None = None
    """The number of the list item that it opens; 0 for a bullet."""

    @cached_property
    def text(self) -> str:
        return unmarked(self.marked)

    @cached_property
    def folded(self) -> str:
        return fold(self.text)

    @property
    def is_title(self) -> bool:
        return self.block == "heading" or (self.marked[:1], self.marked.rstrip(" :")[-1:]) == (BOLD, END)


def unmarked(text: str) -> str:
    return text.replace(CODE, "").replace(BOLD, "").replace(END, "")


def lines_in(blocks: Nodes, written: dict[int, str]) -> list[Line]:
    """Without struck text. The file as `written` tells where a `>` is, and an item's own number."""

    def opening(number: int) -> tuple[str, int]:
        found = _CONTAINERS.match(written.get(number, ""))
        return (found[0], int(found[1] or 0)) if found else ("", 0)

    def read(block: Node) -> Iterator[Line]:
        if block.kind == "code_block":
            # Code is a quotation, but a fence left open may have swallowed a voice's heading.
            texts = enumerate(block.value.split("\n"), block.line + (block.attributes is not None))
            yield from (Line(n, text, is_quoted=True) for n, text in texts if text.startswith("##"))
        elif block.kind == "table":
            titles: list[str] = []
            for row in block.children:
                parts = [_inline_lines(cell.children, row.line) for cell in row.children]
                cells = [" · ".join(line.marked for line in part) for part in parts]
                codes = [code for part in parts for line in part for code in line.codes]
                plain = list(map(unmarked, cells))
                yield Line(row.line, " | ".join(cells), codes, "row", plain, titles := titles or plain)
        elif block.kind == "list":
            numbers = [opening(item.line)[1] for item in block.children]
            is_lazy = set(numbers) == {1}  # "1. 2. 2." is a tie; "1. 1. 1." leaves the count to Markdown.
            for index, item in enumerate(block.children):
                for position, line in enumerate(lines_in([item], written)):
                    line.rank = line.rank if position else numbers[index] + index * is_lazy
                    yield line
        else:
            inlines = [node for node in block.children if node.kind not in BLOCK_KINDS]
            for line in _inline_lines(inlines, block.line):
                line.block = block.kind
                yield line
            for node in block.children:
                if node.kind in BLOCK_KINDS:
                    yield from read(node)
                elif node.footnote and block.kind != "footnote":
                    yield Line(node.footnote.line, one_line(node.footnote.children))

    found = [line for block in blocks for line in read(block) if line.marked.strip()]
    for line in found:
        line.is_quoted |= ">" in opening(line.number)[0]
    return found


def _inline_lines(inlines: Nodes, number: int) -> list[Line]:
    found = [Line(number)]

    def add(nodes: Nodes) -> None:
        is_struck = False
        for node in nodes:
            if node.kind == "break":
                found.append(Line(node.line or found[-1].number))
            elif node.kind == "tag" and node.value.lstrip("/") in ("del", "s"):
                is_struck = not node.value.startswith("/")
            elif is_struck or node.kind == "strike":
                found[-1].marked += " "
            elif node.kind == "text":
                for index, text in enumerate(node.value.split("\n")):  # Raw HTML keeps its line feeds.
                    found.extend([Line(found[-1].number + 1)] if index else ())
                    found[-1].marked += text
            elif node.kind == "code":
                found[-1].marked += f"{CODE}{node.value}{END}"
                found[-1].codes.append(node)
            else:
                is_bold = node.kind in ("strong", "emphasis")
                found[-1].marked += BOLD * is_bold
                add(node.children)
                found[-1].marked += END * is_bold

    add(inlines)
    for line in found:
        line.marked = " ".join(line.marked.split())
    return found
