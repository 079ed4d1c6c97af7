"""Drops HTML comments, wherever they start and end, and keeps every line's number."""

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
    code: list[int] = []
    indented: list[int] = []
    for action, name, detail, start, end in events(text):
        if name == "Code" or (name == "CodeBlock" and action == "Start"):
            (indented if name == "CodeBlock" and detail == "Indented" else code).extend((start, end))

    opener: int | None = None
    searched, is_across = 0, False
    for delimiter in _DELIMITER.finditer(data):
        start, end = delimiter.span()
        is_closer = delimiter[0] == b"-->"
        if bisect_right(code, start) % 2 or (not is_closer and bisect_right(indented, start) % 2):
            continue
        is_across |= bool(dialect.boundary and dialect.boundary.search(data[searched:start].decode()))
        searched = start
        # Across a voice or an entry, a second opener or an arrow shows that a comment was never closed.
        if not is_closer and (opener is None or is_across):
            opener, is_across = start, False
        elif is_closer and opener is not None:
            if not is_across or data[end : end + 1] in (b"\n", b""):
                yield opener, end
            opener = None
