"""Parses a world's Markdown into a tree: GitHub's Markdown, with the exceptions that docs/format.md lists."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable
from itertools import accumulate
from typing import Any

from ..findings import Report
from . import marks
from .comments import without_comments
from .dialect import Dialect
from .engine import events
from .marks import unmarked
from .names import slug
from .open_markup import close_open_markup
from .raw_html import Tags
from .tree import Node, NodeKind, plain, walk

MAX_DEPTH = 220
"""Deeper containers are flattened into their parent. A level of a list takes two."""

_CONTAINERS: dict[str, NodeKind] = {
    "Paragraph": "paragraph", "Heading": "heading", "BlockQuote": "quote", "CodeBlock": "code_block",
    "HtmlBlock": "html", "List": "list", "Item": "item", "Table": "table", "TableHead": "row",
    "TableRow": "row", "TableCell": "cell", "FootnoteDefinition": "footnote", "Emphasis": "emphasis",
    "Strong": "strong", "Strikethrough": "strike", "Link": "link", "Image": "image",
}  # fmt: skip
_QUOTED_LINE = re.compile(rb"(?:[ \t]|[-*+][ \t]|\d{1,9}[.)][ \t])*+>")
_INDENT = re.compile(rb"[ \t]*")


def parse(text: str, first_line: int, dialect: Dialect, report: Report) -> list[Node]:
    text = without_comments(text, first_line, dialect, report)
    tags = Tags(text)
    if dialect.has_entries:
        text = marks.bullet_bare_stamps(text, dialect)
    text = marks.keep_unused_definitions(marks.keep_placeholders(marks.keep_bare_urls(text), tags))
    added: list[int] = []
    if dialect.boundary:
        text, added = close_open_markup(text, first_line, dialect.boundary, report)
    return _Builder(text, first_line, added, tags).blocks()


class _Builder:
    def __init__(self, text: str, first_line: int, added_lines: list[int], tags: Tags) -> None:
        self._text = text
        self._data = text.encode()
        self._line_starts = [0, *accumulate(len(line) + 1 for line in self._data.split(b"\n")[:-1])]
        self._first_line = first_line
        self._added_lines = added_lines
        self._tags = tags
        self._open: list[tuple[Node, list[Node]]] = []
        self._siblings: list[Node] = []
        self._anchors: Counter[str] = Counter()
        self._last_cell_end = 0
        self._has_footnotes = False
        self._unmarked: Callable[[str], str] = unmarked if marks.has_marks(text) else str

    def blocks(self) -> list[Node]:
        flattened = 0
        for action, name, detail, start, end in events(self._text):
            if name == "Text" or name == "Html":
                self._siblings.append(Node("text", self._unmarked(detail)))
            elif action == "Leaf":
                self._leaf(name, detail, start)
            elif action == "Start" and len(self._open) >= MAX_DEPTH:
                flattened += 1
            elif action == "Start":
                self._open.append((self._container(name, detail, start), self._siblings))
                self._siblings = []
            elif flattened:
                flattened -= 1
                self._siblings.append(Node("text", " "))
            else:
                self._close(start, end)
        return _with_footnotes_attached(self._siblings) if self._has_footnotes else self._siblings

    def _line_start(self, position: int) -> int:
        return self._line_starts[bisect_right(self._line_starts, position) - 1]

    def _line(self, position: int) -> int:
        index = bisect_right(self._line_starts, position) - 1
        return self._first_line + index - bisect_left(self._added_lines, index)

    def _leaf(self, name: str, detail: Any, start: int) -> None:
        add = self._siblings.append
        if name == "Code":
            is_quoted = bool(_QUOTED_LINE.match(self._data, self._line_start(start)))
            add(Node("code", self._unmarked(detail), (), self._line(start), is_quoted))
        elif name == "InlineHtml":
            self._siblings += self._tags.nodes(unmarked(detail))
        elif name == "Rule":
            add(Node("rule", self._data[start : start + 4].lstrip()[:1].decode(), line=self._line(start)))
        elif name == "TaskListMarker":
            add(Node("task", level=detail))
        elif name == "FootnoteReference":
            add(Node("footnote_call", detail))
        else:
            add(Node("break", line=self._line(start) + 1))

    def _container(self, name: str, detail: Any, start: int) -> Node:
        node = Node(_CONTAINERS[name], "", (), self._line(start))
        if detail is None and name != "Item":
            return node
        if name == "Heading":
            node.level = int(detail["level"][1])
        elif name == "Item":
            # The parser's range may start on the line feed before an indented item.
            start += self._data.startswith(b"\n", start)
            indent = _INDENT.match(self._data, self._line_start(start))
            node.line, node.level = self._line(start), len(indent[0]) if indent else 0
        elif name == "Link" or name == "Image":
            scheme = "mailto:" if detail["link_type"] == "Email" else ""
            node.value = scheme + unmarked(detail["dest_url"])
            node.attributes = {"title": unmarked(detail["title"])}
            if name == "Link" and isinstance(detail["link_type"], dict):
                node.kind = "wikilink"
        elif name == "CodeBlock" and isinstance(detail, dict):
            node.attributes = {"info": unmarked(detail["Fenced"])}
        elif name == "Table":
            node.value = " ".join(detail).lower()
        elif name in ("BlockQuote", "List", "FootnoteDefinition") and detail is not None:
            node.value = str(detail)
            self._has_footnotes |= name == "FootnoteDefinition"
        return node

    def _close(self, start: int, end: int) -> None:
        children = self._siblings
        node, self._siblings = self._open.pop()
        self._siblings.append(node)
        node.children = children
        if node.kind == "code_block":
            node.value, node.children = plain(children), ()
        elif node.kind == "html":
            node.children = list(self._tags.nodes(plain(children)))
        elif node.kind == "heading":
            self._close_heading(node, start, end)
        elif node.kind == "cell":
            self._last_cell_end = end
        elif node.kind == "row" and children:
            # GitHub drops the cells beyond the header's; here they join the last one.
            surplus = self._data[self._last_cell_end : end].decode().strip("| \t\n")
            if surplus:
                children[-1].children = [*children[-1].children, Node("text", f" | {unmarked(surplus)}")]

    def _close_heading(self, node: Node, start: int, end: int) -> None:
        if node.level == 2 and b"\n" in self._data[start:end].rstrip():
            node.kind, node.level = "paragraph", 0
            self._siblings.append(Node("rule", "-", line=self._line(end - 1)))
            return
        base = anchor = slug(plain(node.children))[:80].rstrip("-") or "section"
        while self._anchors[anchor]:
            anchor = f"{base}-{self._anchors[base]}"
            self._anchors[base] += 1
        self._anchors[anchor] += 1
        node.value = anchor


def _with_footnotes_attached(blocks: list[Node]) -> list[Node]:
    """Moves each footnote to its calls, so that it follows an entry to whatever page shows it."""
    notes = {block.value.casefold(): block for block in reversed(blocks) if block.kind == "footnote"}
    moved = set()
    for node in walk([block for block in blocks if block.kind != "footnote"]):
        if node.kind == "footnote_call":
            node.footnote = notes.get(node.value.casefold())
            moved.add(node.footnote)
    return [block for block in blocks if block not in moved]
