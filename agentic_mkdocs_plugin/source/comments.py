"""Drops what an author hid: HTML comments, `%% … %%` and hidden elements. Every line keeps its number."""

import re
from bisect import bisect_left

from ..findings import Report
from .dialect import Dialect
from .hidden_spans import HiddenSpans, may_hide_text
from .marks import OWN_BLOCK, keep_placeholders, unmarked
from .open_markup import close_open_markup
from .raw_html import Tags

_ITEM = rb"(?:[-*+]|\d{1,9}[.)])[ \t]"
_IN_A_LIST = re.compile(rb"[ \t]|" + _ITEM)
_BEFORE_A_LIST = re.compile(rb"\n++" + _ITEM)
_LIST_BREAK = b"\0"
"""Stands for a mark while the others are taken out. Decoding leaves no NUL in a text."""


def without_comments(
    text: str, first_line: int, dialect: Dialect, report: Report, *, split_lists: bool = False
) -> str:
    """With `split_lists`, an HTML comment between two lists leaves a mark that keeps them apart."""
    if not may_hide_text(text):
        return text
    marked = keep_placeholders(text, Tags(text), spare_comments=True)
    added: list[int] = []
    if dialect.boundary:  # Else a comment after a fence that is never closed would pass for code.
        marked, added = close_open_markup(marked, first_line, dialect.boundary, Report("", []))
    data = marked.encode()
    kept: list[bytes] = []
    position = index = 0
    for start, end, warning in HiddenSpans(marked, dialect.boundary).all():
        before = data[position:start]
        index += before.count(b"\n")
        if warning:
            report("hidden-by-comment", first_line + index - bisect_left(added, index), warning)
        may_split = split_lists and data.startswith(b"<!--", start)
        is_between_lists = may_split and _ends_with_a_list(before) and _BEFORE_A_LIST.match(data, end)
        breaks = data.count(b"\n", start, end)
        kept += [before, _LIST_BREAK if is_between_lists else b"", b"\n" * breaks]
        position, index = end, index + breaks
    if not kept:
        return text
    lines, dropped = unmarked(b"".join([*kept, data[position:]]).decode()).split("\n"), set(added)
    bare = "\n".join([line for number, line in enumerate(lines) if number not in dropped])
    return bare.replace(_LIST_BREAK.decode(), OWN_BLOCK)


def _ends_with_a_list(before: bytes) -> bool:
    return before.endswith(b"\n") and bool(_IN_A_LIST.match(before.rstrip(b"\n").rpartition(b"\n")[2]))
