"""Parses only the end of a stream that has grown. Where the rest could read differently, it declines."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..findings import Finding, Report
from .dialect import Dialect
from .markdown import parse
from .sources import Source
from .tree import Node, Nodes, walk

# Markup that may open or close something in another entry.
_FAR_REACHING = re.compile(r"<|-->|%%|```|~~~|\$\$|\[\^|\]:")


class Parsed(NamedTuple):
    title: Node | None
    blocks: Nodes
    findings: Sequence[Finding]


def parse_appended(old: Source, parsed: Parsed, line: int, new: Source, dialect: Dialect) -> Parsed | None:
    """`line` is where the last entry of `old` starts. All above it is taken from `parsed`."""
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
