"""A session's blocks as lines of text, without what is plainly quoted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from ...source.tree import BLOCK_KINDS, Node, Nodes, plain

CODE, BOLD, END = "\ufde0", "\ufde1", "\ufde2"
"""In a line's `marked` text, these open a code span, open bold or italics, and close either."""
_MARK = re.compile(f"[{CODE}{BOLD}{END}]")
_QUOTED = re.compile(r"(?:[ \t]|[-*+][ \t]|\d{1,9}[.)][ \t])*+>")
_FENCE = re.compile(r"(?:[ \t>]|[-*+][ \t]|\d{1,9}[.)][ \t])*+(?:```|~~~)")
_VOICE_IN_CODE = re.compile(r"\A\s*+[^#\s].*?\n\n#{2,4} [^\w\n@]*@", re.DOTALL)


@dataclass(eq=False)
class Line:
    """A line of a paragraph, a heading, or a table's row with ` | ` between its cells."""

    number: int
    marked: str = ""
    codes: list[Node] = field(default_factory=list)
    is_heading: bool = False
    in_code: bool = False
    """In a code block that may be a slip, and not a quotation."""
    is_indented: bool = False
    """In a code block that has no fence."""
    rank: int = 0
    """The number of the list item that it opens."""

    @cached_property
    def text(self) -> str:
        return unmarked(self.marked)


def unmarked(text: str) -> str:
    return _MARK.sub("", text)


class Lines:
    """Reads the blocks of one file. Its text tells what the tree does not: where a `>` or a fence is."""

    def __init__(self, text: str, first_line: int) -> None:
        self._text = text
        self._first_line = first_line

    @cached_property
    def _written(self) -> list[str]:
        return self._text.split("\n")

    def _raw(self, number: int) -> str:
        index = number - self._first_line
        return self._written[index] if 0 <= index < len(self._written) else ""

    def of(self, blocks: Nodes) -> list[Line]:
        return [line for block in blocks for line in self._block(block) if line.marked.strip()]

    def _block(self, block: Node, rank: int = 0) -> Iterator[Line]:
        if block.kind == "code_block":
            yield from self._code(block)
        elif block.kind == "quote":
            # Markdown draws the line after a quotation into it, though it has no `>`.
            yield from (line for line in self.of(block.children) if not _QUOTED.match(self._raw(line.number)))
        elif block.kind == "table":
            for row in block.children:
                cells = [inline_lines(cell.children, row.line) for cell in row.children]
                marked = " | ".join(" · ".join(line.marked for line in cell) for cell in cells)
                yield Line(row.line, marked, [code for cell in cells for part in cell for code in part.codes])
        elif block.kind == "list":
            for index, item in enumerate(block.children):
                yield from self._block(item, int(block.value) + index if block.value else 0)
        else:
            found = inline_lines(
                [node for node in block.children if node.kind not in BLOCK_KINDS], block.line
            )
            found[0].rank, found[0].is_heading = rank, block.kind == "heading"
            yield from found
            for index, node in enumerate(block.children):
                if node.kind in BLOCK_KINDS:
                    yield from self._block(node, 0 if index else rank)
                elif node.footnote and block.kind != "footnote":
                    yield Line(node.footnote.line, " ".join(plain(node.footnote.children).split()))

    def _code(self, block: Node) -> Iterator[Line]:
        is_fenced = block.attributes is not None
        texts = block.value.removesuffix("\n").split("\n") if block.value else []
        end = block.line + len(texts) + 1
        if is_fenced and _FENCE.match(self._raw(end)):
            # Two fences that were each left open look like one block with a voice in its middle.
            opens_another = self._raw(end + 1).strip("-*_ ")[:1] not in ("", "#")
            if not (opens_another and _VOICE_IN_CODE.match(block.value)):
                return
        for number, text in enumerate(texts, block.line + is_fenced):
            marked = re.sub("`([^`]+)`", rf"{CODE}\1{END}", text)
            yield Line(number, marked, in_code=True, is_indented=not is_fenced)


def inline_lines(inlines: Nodes, number: int) -> list[Line]:
    if len(inlines) == 1 and inlines[0].kind == "text" and "\n" not in inlines[0].value:
        return [Line(number, " ".join(inlines[0].value.split()))]
    found = [Line(number)]
    parts: list[list[str]] = [[]]

    def add(nodes: Nodes) -> None:
        is_struck = False
        for node in nodes:
            if node.kind == "break":
                found.append(Line(node.line or found[-1].number))
                parts.append([])
            elif node.kind == "tag" and node.value.lstrip("/") in ("del", "s"):
                is_struck = not node.value.startswith("/")
            elif is_struck or node.kind == "strike":
                parts[-1].append(" ")
            elif node.kind == "text":
                first, *others = node.value.split("\n")  # Raw HTML keeps its line feeds.
                parts[-1].append(first)
                for other in others:
                    found.append(Line(found[-1].number + 1))
                    parts.append([other])
            elif node.kind == "code":
                parts[-1].append(f"{CODE}{node.value}{END}")
                found[-1].codes.append(node)
            elif node.kind in ("strong", "emphasis"):
                parts[-1].append(BOLD)
                add(node.children)
                parts[-1].append(END)
            else:
                add(node.children)

    add(inlines)
    for line, texts in zip(found, parts, strict=True):
        line.marked = " ".join("".join(texts).split())
    return found
