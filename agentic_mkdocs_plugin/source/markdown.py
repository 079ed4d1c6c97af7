"""Parses a world's Markdown into a tree: GitHub's Markdown, with the exceptions that docs/format.md lists."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from io import BytesIO
from itertools import accumulate
from operator import attrgetter
from typing import Any, NamedTuple, cast

from ..findings import Finding, Report
from . import marks, obsidian
from .comments import without_comments
from .dialect import Dialect, events
from .marks import unmarked
from .names import slug
from .open_markup import close_open_markup
from .raw_html import Tags, read_players
from .sources import Source
from .tree import Node, NodeKind, Nodes, RichNode, plain, walk

MAX_DEPTH = 220
"""Deeper containers are flattened into their parent. A level of a list takes two."""

_CONTAINERS: dict[str, NodeKind] = {
    "Paragraph": "paragraph", "Heading": "heading", "BlockQuote": "quote", "CodeBlock": "code_block",
    "HtmlBlock": "html", "List": "list", "Item": "item", "Table": "table", "TableHead": "row",
    "TableRow": "row", "TableCell": "cell", "FootnoteDefinition": "footnote", "Emphasis": "emphasis",
    "Strong": "strong", "Strikethrough": "strike", "Link": "link", "Image": "image",
}  # fmt: skip
_TO_FINISH = frozenset({"code_block", "html", "heading", "quote", "item", "image", "cell", "row"})
_INDENTED = {"indented": "yes"}
_SHORT = 24
_shared_text = lru_cache(maxsize=2**12)(partial(Node, "text"))
"""Most short texts are repeats, such as a voice's name. Nothing changes a text's node."""
_LINE_FEED = ord("\n")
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
        self._text, self._data, self._tags = text, text.encode(), tags
        self._first_line = first_line
        self._line_ends = list(accumulate(map(len, BytesIO(self._data))))[: text.count("\n")]
        for index in reversed(added_lines):  # They have no number of their own.
            del self._line_ends[index]
        self._anchors: dict[str, int] = {}
        self._last_cell_end = 0
        self._has_footnotes = False
        self._unmarked: Callable[[str], str] = unmarked if marks.UTF8_START in self._data else str
        # A pass runs only in a file that may need it, and there only on the blocks that hold its sign.
        self._passes = [(sign, obsidian.read_spans) for sign in obsidian.span_signs(text)]
        self._passes += [(b"</", read_players)] if tags.closes_a_player else []
        self._may_name_blocks = obsidian.may_name_blocks(text)
        self._targets: set[str] = set()

    def blocks(self, boundary: re.Pattern[str] | None) -> list[Node]:
        """This loop runs for every word or two of a world, so it makes no call that it can spare."""
        siblings, outer, flattened = list[Node](), list[list[Node]](), 0
        first_line, line_ends, as_written = self._first_line, self._line_ends, self._unmarked
        finishes_all = self._passes or self._may_name_blocks
        detail: Any
        for event, span in events(self._text):
            action, detail = (event, None) if type(event) is str else event.popitem()
            if action == "Text" or action == "Html":
                text = as_written(detail)
                siblings.append(_shared_text(text) if len(text) < _SHORT else Node("text", text))
            elif action == "Start" and len(outer) < MAX_DEPTH:
                name, detail = (detail, None) if type(detail) is str else detail.popitem()
                kind, line = _CONTAINERS[name], first_line + bisect_right(line_ends, span["start"])
                if kind == "item":
                    node = self._item(span["start"], line)
                elif detail is None and kind != "quote":
                    node = Node(kind, "", (), line)
                else:
                    node = self._described(RichNode(kind, "", (), line), detail)
                siblings.append(node)
                outer.append(siblings)
                siblings = []
            elif action == "End" and not flattened:
                children, siblings = tuple(siblings), outer.pop()  # Half the size of a short list.
                node = siblings[-1]
                node.children = children
                if finishes_all or node.kind in _TO_FINISH:
                    self._finish(node, siblings, span["start"], span["end"])
            elif action == "Start" or action == "End":
                flattened += 1 if action == "Start" else -1
                siblings.append(Node("text", " "))
            elif action == "InlineHtml":
                siblings += self._raw(unmarked(detail))
            else:
                siblings.append(self._leaf(action, detail, span["start"]))
        return _with_footnotes(siblings, self._lines_matching(boundary)) if self._has_footnotes else siblings

    def _lines_matching(self, boundary: re.Pattern[str] | None) -> list[int]:
        lines = self._data.split(b"\n")
        starts = zip(accumulate((len(line) + 1 for line in lines), initial=0), lines, strict=False)
        return [self._line(at) for at, line in starts if boundary and boundary.match(unmarked(line.decode()))]

    def _line(self, position: int) -> int:
        return self._first_line + bisect_right(self._line_ends, position)

    def _leaf(self, name: str, detail: Any, start: int) -> Node:
        line = self._line(start)
        if name == "Code":
            formula = detail.startswith(marks.FORMULA) and marks.formula_in(detail)
            return Node("math" if formula else "code", formula or self._unmarked(detail), (), line)
        if name == "Rule":
            return Node("rule", self._data[start : start + 4].lstrip()[:1].decode(), (), line)
        if name == "TaskListMarker":
            return Node("task", "x" if detail else " ")
        if name == "FootnoteReference":
            return RichNode("footnote_call", detail, (), line)
        return Node("break", "", (), line + 1)

    def _raw(self, html: str) -> list[Node]:
        return [self._named(node, node.target) if node.target else node for node in self._tags.nodes(html)]

    def _named(self, node: Node, target: str) -> Node:
        """The first place keeps a name that is given twice."""
        own = "" if target in self._targets else target
        self._targets.add(target)
        return RichNode(
            node.kind, node.value, node.children, node.line, node.level, node.attributes, None, own
        )

    def _item(self, start: int, line: int) -> Node:
        if self._data[start] == _LINE_FEED:  # The parser's range may start before an indented item.
            start, line = start + 1, self._line(start + 1)
        if self._data[self._data.rfind(b"\n", 0, start) + 1] in b" \t":
            return RichNode("item", "", (), line, 0, _INDENTED)
        return Node("item", "", (), line)

    def _described(self, node: RichNode, detail: Any) -> Node:
        kind = node.kind
        if kind == "heading":
            node.level = int(detail["level"][1])
        elif kind == "link" or kind == "image":
            scheme = "mailto:" if detail["link_type"] == "Email" else ""
            node.value = scheme + unmarked(detail["dest_url"])
            node.attributes = {"title": unmarked(detail["title"])}
            if isinstance(detail["link_type"], dict):
                node.value = node.value.removesuffix("\\")  # `[[a\|b]]`, as a table needs it.
                if kind == "link":
                    node.kind = "wikilink"
                else:
                    node.attributes = {"embed": "yes"}
        elif kind == "code_block":
            node.attributes = {"info": unmarked(detail["Fenced"])} if isinstance(detail, dict) else None
        elif detail is not None:
            node.value = " ".join(detail).lower() if kind == "table" else str(detail)
            self._has_footnotes |= kind == "footnote"
        return node

    def _finish(self, node: Node, siblings: list[Node], start: int, end: int) -> None:
        """`node` is the last of `siblings`."""
        kind, children, index = node.kind, node.children, len(siblings) - 1
        if kind == "code_block":
            node.value, node.children = self._unmarked(plain(children)), ()
            return
        if kind == "html":
            node.children = self._raw(unmarked(plain(children)))
        for sign, read in self._passes:
            if self._data.find(sign, start, end) >= 0:
                read(node)
        if kind == "heading":
            self._finish_heading(cast(RichNode, node), siblings, start, end)
        elif kind == "quote" and not node.value:
            obsidian.read_callout(cast(RichNode, node))
        elif kind == "item" and children:
            obsidian.read_task(node)
        elif kind == "image":
            obsidian.read_size(cast(RichNode, node))
        elif kind == "cell":
            self._last_cell_end = end
        elif kind == "row" and children:
            # GitHub drops the cells beyond the header's; here they join the last one.
            surplus = self._data[self._last_cell_end : end].decode().strip("| \t\n")
            if surplus:
                children[-1].children = [*children[-1].children, Node("text", f" | {unmarked(surplus)}")]
        if self._may_name_blocks and (name := obsidian.take_name(node)):
            # Alone in its paragraph, a name is that of the table, list or quotation above.
            is_alone = kind == "paragraph" and plain(node.children) in ("", name) and index > 0
            index -= is_alone and not siblings[index - 1].target
            siblings[index] = self._named(siblings[index], obsidian.target_id(name))

    def _finish_heading(self, node: RichNode, siblings: list[Node], start: int, end: int) -> None:
        if self._data.startswith(_OWN_BLOCK, start):
            node.kind, node.level = "paragraph", 0
            if not plain(node.children).strip():
                siblings.pop()
            return
        if node.level == 2 and b"\n" in self._data[start:end].rstrip():
            node.kind, node.level = "paragraph", 0
            siblings.append(Node("rule", "-", line=self._line(end - 1)))
            return
        base = anchor = slug(plain(node.children))[:80].rstrip("-") or "section"
        while anchor in self._anchors:
            anchor = f"{base}-{self._anchors[base]}"
            self._anchors[base] += 1
        self._anchors[anchor] = 1
        node.value = anchor


def _with_footnotes(blocks: list[Node], boundaries: Sequence[int]) -> list[Node]:
    """Moves each footnote to its calls, so that it follows an entry to whatever page shows it.

    `boundaries` are the lines where voices or entries start, as each may reuse a label.
    """
    notes: defaultdict[str, list[Node]] = defaultdict(list)
    calls: defaultdict[str, list[RichNode]] = defaultdict(list)
    for block in blocks:
        if block.kind == "footnote":
            notes[block.value.casefold()].append(block)
    for node in walk([block for block in blocks if block.kind != "footnote"]):
        if node.kind == "footnote_call":
            calls[node.value.casefold()].append(cast(RichNode, node))
    for label, same in notes.items():
        _attach(calls[label], same, boundaries)
    moved = {call.footnote for same in calls.values() for call in same}
    return [block for block in blocks if block not in moved]


def _attach(calls: list[RichNode], notes: list[Node], boundaries: Sequence[int]) -> None:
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
    before, after = old.utf8 or b"", new.utf8 or b""
    count = before.count(b"\n") + 1 - (line - old.body_line)
    last_lines = before.rsplit(b"\n", count)[-count:]
    head = before.removesuffix(b"\n".join(last_lines))
    if old.body_line != new.body_line or not after.startswith(head + last_lines[0]) or b"]:" in head:
        return None
    old_tail, tail = before[len(head) :].decode(), after[len(head) :].decode()
    if not (dialect.boundary and dialect.boundary.match(tail)) or _FAR_REACHING.search(old_tail + tail):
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
