"""Parses a world's Markdown into a tree: GitHub's Markdown, with the exceptions that docs/format.md lists."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate
from operator import attrgetter
from typing import Any, NamedTuple

from ..findings import Finding, Report
from . import marks, obsidian
from .comments import without_comments
from .dialect import Dialect, events
from .marks import unmarked
from .names import slug
from .open_markup import close_open_markup
from .raw_html import Tags, read_players
from .sources import Source
from .tree import Node, NodeKind, Nodes, plain, walk

MAX_DEPTH = 220
"""Deeper containers are flattened into their parent. A level of a list takes two."""

_CONTAINERS: dict[str, NodeKind] = {
    "Paragraph": "paragraph", "Heading": "heading", "BlockQuote": "quote", "CodeBlock": "code_block",
    "HtmlBlock": "html", "List": "list", "Item": "item", "Table": "table", "TableHead": "row",
    "TableRow": "row", "TableCell": "cell", "FootnoteDefinition": "footnote", "Emphasis": "emphasis",
    "Strong": "strong", "Strikethrough": "strike", "Link": "link", "Image": "image",
}  # fmt: skip
_NOTHING_TO_CLOSE = frozenset({"strong", "emphasis", "link", "list"})
_OWN_BLOCK = marks.OWN_BLOCK.encode()
# Markup that may open or close something in another entry.
_FAR_REACHING = re.compile(r"<|-->|%%|```|~~~|\$\$|\\[\[\]]|\[\^|\]:")


def parse(text: str, first_line: int, dialect: Dialect, report: Report) -> list[Node]:
    text = without_comments(text, first_line, dialect, report, split_lists=True)
    tags = Tags(text)
    if dialect.has_entries:
        text = marks.bullet_bare_stamps(text, dialect)
    text = marks.keep_wikilinks_whole(marks.keep_formulas(marks.keep_bare_urls(text), dialect.boundary))
    text = marks.keep_unused_definitions(marks.keep_placeholders(text, tags))
    added: list[int] = []
    if dialect.boundary:
        text, added = close_open_markup(text, first_line, dialect.boundary, report)
    return _Builder(text, first_line, added, tags).blocks(dialect.boundary)


class _Builder:
    def __init__(self, text: str, first_line: int, added_lines: list[int], tags: Tags) -> None:
        self._text = text
        self._data = text.encode()
        self._line_starts = [0, *accumulate([len(line) + 1 for line in self._data.split(b"\n")[:-1]])]
        self._first_line = first_line
        self._added_lines = added_lines
        self._tags = tags
        self._open: list[tuple[Node, list[Node]]] = []
        self._siblings: list[Node] = []
        self._anchors: Counter[str] = Counter()
        self._last_cell_end = 0
        self._has_footnotes = False
        self._unmarked: Callable[[str], str] = unmarked if marks.may_have_marks(self._data) else str
        # A pass runs only in a file that may need it, and there only on the blocks that hold its sign.
        self._passes = [(sign, obsidian.read_spans) for sign in obsidian.span_signs(text)]
        self._passes += [(b"</", read_players)] if tags.closes_a_player else []
        self._may_name_blocks = obsidian.may_name_blocks(text)
        self._targets: set[str] = set()

    def blocks(self, boundary: re.Pattern[str] | None) -> list[Node]:
        flattened = 0
        for action, name, detail, start, end in events(self._text):
            if name == "Text" or name == "Html":
                self._siblings.append(Node("text", self._unmarked(detail)))
            elif action == "Leaf":
                self._leaf(name, detail, start)
            elif action == "Start" and len(self._open) >= MAX_DEPTH:
                flattened += 1
                self._siblings.append(Node("text", " "))
            elif action == "Start":
                self._open.append((self._container(name, detail, start), self._siblings))
                self._siblings = []
            elif flattened:
                flattened -= 1
                self._siblings.append(Node("text", " "))
            else:
                self._close(start, end)
        if self._has_footnotes:
            return with_footnotes_attached(self._siblings, lambda: self._lines_matching(boundary))
        return self._siblings

    def _lines_matching(self, boundary: re.Pattern[str] | None) -> list[int]:
        lines = zip(self._line_starts, self._text.split("\n"), strict=True)
        return [self._line(start) for start, line in lines if boundary and boundary.match(unmarked(line))]

    def _line(self, position: int) -> int:
        index = bisect_right(self._line_starts, position) - 1
        return self._first_line + index - (bisect_left(self._added_lines, index) if self._added_lines else 0)

    def _leaf(self, name: str, detail: Any, start: int) -> None:
        add = self._siblings.append
        if name == "Code":
            formula = detail.startswith(marks.FORMULA) and marks.formula_in(detail)
            add(Node("math" if formula else "code", formula or self._unmarked(detail), (), self._line(start)))
        elif name == "InlineHtml":
            self._siblings += self._raw(unmarked(detail))
        elif name == "Rule":
            add(Node("rule", self._data[start : start + 4].lstrip()[:1].decode(), line=self._line(start)))
        elif name == "TaskListMarker":
            add(Node("task", "x" if detail else " "))
        elif name == "FootnoteReference":
            add(Node("footnote_call", detail, line=self._line(start)))
        else:
            add(Node("break", line=self._line(start) + 1))

    def _raw(self, html: str) -> list[Node]:
        nodes = list(self._tags.nodes(html))
        for node in nodes:
            self._name(node, node.target)
        return nodes

    def _name(self, node: Node, target: str) -> None:
        """The first place keeps a name that is given twice."""
        node.target = "" if target in self._targets else target
        self._targets.add(target)

    def _container(self, name: str, detail: Any, start: int) -> Node:
        node = Node(_CONTAINERS[name], "", (), self._line(start))
        if detail is None and name != "Item":
            return node
        if name == "Heading":
            node.level = int(detail["level"][1])
        elif name == "Item":
            # The parser's range may start on the line feed before an indented item.
            start += self._data.startswith(b"\n", start)
            node.line = self._line(start)
            if self._data[self._line_starts[bisect_right(self._line_starts, start) - 1]] in b" \t":
                node.attributes = {"indented": "yes"}
        elif name == "Link" or name == "Image":
            scheme = "mailto:" if detail["link_type"] == "Email" else ""
            node.value = scheme + unmarked(detail["dest_url"])
            node.attributes = {"title": unmarked(detail["title"])}
            if isinstance(detail["link_type"], dict):
                node.value = node.value.removesuffix("\\")  # `[[a\|b]]`, as a table needs it.
                if name == "Link":
                    node.kind = "wikilink"
                else:
                    node.attributes = {"embed": "yes"}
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
        kind = node.kind
        if kind == "code_block":
            node.value = self._unmarked(plain(children))
            return
        if kind == "html":
            children = self._raw(unmarked(plain(children)))
        node.children = tuple(children)  # Half the size of a short list.
        for sign, read in self._passes:
            if self._data.find(sign, start, end) >= 0:
                read(node)
        if kind in _NOTHING_TO_CLOSE:
            return
        if kind == "heading":
            self._close_heading(node, start, end)
        elif kind == "quote" and not node.value:
            obsidian.read_callout(node)
        elif kind == "item" and children:
            obsidian.read_task(node)
        elif kind == "image":
            obsidian.read_size(node)
        elif kind == "cell":
            self._last_cell_end = end
        elif kind == "row" and children:
            # GitHub drops the cells beyond the header's; here they join the last one.
            surplus = self._data[self._last_cell_end : end].decode().strip("| \t\n")
            if surplus:
                children[-1].children = [*children[-1].children, Node("text", f" | {unmarked(surplus)}")]
        if self._may_name_blocks and (name := obsidian.take_name(node)):
            # Alone in its paragraph, a name is that of the table, list or quotation above.
            is_alone = kind == "paragraph" and plain(node.children) in ("", name) and len(self._siblings) > 1
            named = self._siblings[-2] if is_alone and not self._siblings[-2].target else node
            self._name(named, obsidian.target_id(name))

    def _close_heading(self, node: Node, start: int, end: int) -> None:
        if self._data.startswith(_OWN_BLOCK, start):
            node.kind, node.level = "paragraph", 0
            if not plain(node.children).strip():
                self._siblings.pop()
            return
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


def with_footnotes_attached(blocks: list[Node], find_boundaries: Callable[[], Sequence[int]]) -> list[Node]:
    """Moves each footnote to its calls, so that it follows an entry to whatever page shows it.

    `find_boundaries` gives the lines where voices or entries start, as each may reuse a label.
    """
    notes: defaultdict[str, list[Node]] = defaultdict(list)
    calls: defaultdict[str, list[Node]] = defaultdict(list)
    for block in blocks:
        if block.kind == "footnote":
            notes[block.value.casefold()].append(block)
    for node in walk([block for block in blocks if block.kind != "footnote"]):
        if node.kind == "footnote_call":
            calls[node.value.casefold()].append(node)
    boundaries = find_boundaries() if any(len(same) > 1 for same in notes.values()) else ()
    for label, same in notes.items():
        _attach(calls[label], same, boundaries)
    moved = {call.footnote for same in calls.values() for call in same}
    return [block for block in blocks if block not in moved]


def _attach(calls: list[Node], notes: list[Node], boundaries: Sequence[int]) -> None:
    """A call takes the next note of its own part; else the next one of a part that does not call it."""
    by_part: defaultdict[int, list[Node]] = defaultdict(list)
    for note in notes:
        by_part[bisect_right(boundaries, note.line)].append(note)
    calling = {bisect_right(boundaries, call.line) for call in calls}
    shared = [note for part, own in by_part.items() if part not in calling or len(notes) == 1 for note in own]
    for call in calls:
        if choice := by_part.get(bisect_right(boundaries, call.line)) or shared:
            following = bisect_left(choice, call.line, key=attrgetter("line"))
            call.footnote = choice[min(following, len(choice) - 1)]


class Parsed(NamedTuple):
    title: Node | None
    blocks: Nodes
    findings: Sequence[Finding]


def parse_appended(old: Source, parsed: Parsed, line: int, new: Source, dialect: Dialect) -> Parsed | None:
    """Parses only the end of a stream that has grown; None where the rest could read differently.

    `line` is where the last entry of `old` starts. All above it is taken from `parsed`.
    """
    old_text, new_text = old.body or "", new.body or ""
    old_tail = "\n".join(old_text.split("\n")[line - old.body_line :])
    head = old_text[: len(old_text) - len(old_tail)]
    tail = new_text[len(head) :]
    if old.body_line != new.body_line or not new_text.startswith(head) or "]:" in head:
        return None
    if not tail.startswith(old_tail.partition("\n")[0]) or not (
        dialect.boundary and dialect.boundary.match(tail)
    ):
        return None
    if _FAR_REACHING.search(old_tail + tail):
        return None
    findings = [finding for finding in parsed.findings if finding.line < line]
    added = parse(tail, line, dialect, Report(new.path, findings))
    kept = [block for block in parsed.blocks if block.line < line]
    anchors = {block.value for block in (*kept, *filter(None, [parsed.title])) if block.kind == "heading"}
    if any(node.kind == "heading" and node.value in anchors for node in walk(added)):
        return None  # A repeated heading is numbered.
    if kept and kept[-1].kind == "list" and kept[-1].children[-1].line >= line:
        if added[0].kind != "list" or _is_loose(added[0]) != _is_loose(kept[-1]):
            return None
        items = [item for item in kept[-1].children if item.line < line]
        kept[-1] = kept[-1].holding([*items, *added.pop(0).children])
    return Parsed(parsed.title, [*kept, *added], findings)


def _is_loose(items: Node) -> bool:
    """One blank line between two items wraps the text of every item in a paragraph."""
    return any(child.kind == "paragraph" for child in items.children[0].children)
