"""Drops HTML comments, wherever they start and end, and keeps every line's number."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator

from ..findings import Report
from .dialect import Dialect
from .engine import events
from .marks import keep_placeholders, unmarked
from .raw_html import Tags

_DELIMITER = re.compile(rb"(?<!\\)<!(?=--)|-->")


def without_comments(text: str, first_line: int, dialect: Dialect, report: Report) -> str:
    if "<!--" not in text or "-->" not in text:
        return text
    marked = keep_placeholders(text, Tags(text), spare_comments=True)
    data = marked.encode()
    kept: list[bytes] = []
    position, line = 0, first_line
    for start, end in _comments(marked, data, dialect):
        line += data.count(b"\n", position, start)
        comment = data[start:end]
        if dialect.boundary and dialect.boundary.search(comment.decode()):
            message = "this comment hides a voice or an entry. Close it earlier, or delete what it hides."
            report("hidden-by-comment", line, message)
        kept += [data[position:start], b"\n" * comment.count(b"\n")]
        line += comment.count(b"\n")
        position = end
    return unmarked(b"".join([*kept, data[position:]]).decode())


def _comments(text: str, data: bytes, dialect: Dialect) -> Iterator[tuple[int, int]]:
    code = [
        bound
        for action, name, _, start, end in events(text)
        if name == "Code" or (name == "CodeBlock" and action == "Start")
        for bound in (start, end)
    ]
    opener: int | None = None
    searched = 0
    for delimiter in _DELIMITER.finditer(data):
        if bisect_right(code, delimiter.start()) % 2:
            continue
        if delimiter[0] == b"-->":
            if opener is not None:
                yield opener, delimiter.end()
            opener = None
            continue
        # A second opener beyond a voice or an entry shows that the first was never closed.
        between = data[searched : delimiter.start()]
        if opener is None or (dialect.boundary and dialect.boundary.search(between.decode())):
            opener = delimiter.start()
        searched = delimiter.start()
