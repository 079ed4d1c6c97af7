"""Ends the markup that would swallow a voice or an entry."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from ..findings import Report
from .dialect import elements
from .marks import ENDS_A_LIST, unmarked

_FENCE = re.compile(r" {0,3}(`{3,}|~{3,})(.*)")
_HEADING = re.compile(r" {0,3}#{1,6}[ \t]")
_MAY_SWALLOW = re.compile(r"\n(?: {0,3}<| {1,3}#)")
_FIRST_WINDOW = 8


class _Repair(NamedTuple):
    before: int
    """The index of the line that must start a block."""
    insert: tuple[str, ...]
    unclosed_fence: int | None = None


def close_open_markup(
    text: str, first_line: int, boundary: re.Pattern[str], report: Report
) -> tuple[str, list[int]]:
    """The mended text, and the indexes of the lines that were added to it."""
    if "```" not in text and "~~~" not in text and not _MAY_SWALLOW.search(f"\n{text}"):
        return text, []
    lines = text.split("\n")
    done: list[str] = []
    added: list[int] = []
    position = 0
    for repair in _Mender(lines, boundary).repairs():
        if repair.unclosed_fence is not None:
            message = "this code fence is never closed; it ends at the next voice or entry. Close it."
            report("unclosed-fence", first_line + repair.unclosed_fence, message)
        done += lines[position : repair.before]
        added += range(len(done), len(done) + len(repair.insert))
        done += repair.insert
        position = repair.before
    return "\n".join(done + lines[position:]), added


class _Mender:
    def __init__(self, lines: list[str], boundary: re.Pattern[str]) -> None:
        self._lines = lines
        self._boundary = boundary
        self._fences_like = cache(self._find_fences_like)

    def repairs(self) -> Iterator[_Repair]:
        """After a repair the rest is parsed again, in a window that doubles: so the work stays linear."""
        start, window = 0, len(self._lines)
        while True:
            if repairs := list(self._repairs_in(start, start + window)):
                yield from repairs
                start, window = repairs[-1].before, _FIRST_WINDOW
            elif start + window < len(self._lines):
                window *= 2
            else:
                return

    def _repairs_in(self, index: int, stop: int) -> Iterator[_Repair]:
        """The repairs in these lines, up to the first that may change how the rest parses."""
        lines, boundary = self._lines, self._boundary
        text = "\n".join(lines[index:stop])
        data = text.encode()
        position = 0
        for name, detail, start, end, depth in elements(text):
            if name not in ("CodeBlock", "HtmlBlock", "Heading"):
                continue
            index, position = index + data.count(b"\n", position, start), start
            if name == "Heading":
                if depth and _HEADING.match(lines[index]) and boundary.match(lines[index]):
                    yield _Repair(index, ENDS_A_LIST)
            elif name == "HtmlBlock":
                has_repairs = False
                for inner in range(index + 1, index + data.count(b"\n", start, end - 1) + 1):
                    if _HEADING.match(lines[inner]) or boundary.match(unmarked(lines[inner])):
                        yield _Repair(inner, ("",))
                        has_repairs = True
                    elif has_repairs and _FENCE.match(lines[inner]):
                        return
            elif detail != "Indented" and not depth and (repair := self._fence_repair(index)):
                yield repair
                return

    def _fence_repair(self, first: int) -> _Repair | None:
        opening = _FENCE.match(self._lines[first])
        if not opening:
            return None
        bare, named = self._fences_like(opening[1])
        closing = self._next(bare, first + 1)
        swallowed = self._next(self._boundaries, first + 1)
        if swallowed >= closing:
            return None
        # The parser may have closed it with a fence that belongs to a later, well-formed block.
        if closing < self._next(named, swallowed) and not self._opens_a_block(closing, bare, named):
            return None
        return _Repair(swallowed, (opening[1],), unclosed_fence=first)

    def _opens_a_block(self, fence: int, bare: Sequence[int], named: Sequence[int]) -> bool:
        """Whether this fence pairs with the next one, and leaves no later fence alone."""
        after = fence + 1
        if self._next(bare, after) >= min(self._next(named, after), self._next(self._boundaries, after)):
            return False
        later = sum(len(fences) - bisect_left(fences, after) for fences in (bare, named))
        return later % 2 == 1 and bool(self._lines[after].strip("- "))

    def _next(self, indexes: Sequence[int], start: int) -> int:
        """The first of these lines from `start` on, else the end of the text."""
        found = bisect_left(indexes, start)
        return indexes[found] if found < len(indexes) else len(self._lines)

    @cached_property
    def _boundaries(self) -> list[int]:
        return [n for n, line in enumerate(self._lines) if self._boundary.match(unmarked(line))]

    @cached_property
    def _fences(self) -> list[tuple[int, re.Match[str]]]:
        return [(n, fence) for n, line in enumerate(self._lines) if (fence := _FENCE.match(line))]

    def _find_fences_like(self, marker: str) -> tuple[list[int], list[int]]:
        """The lines of the fences that are at least as long: those with no language, and those with one."""
        like = [(n, f[2].strip()) for n, f in self._fences if f[1].startswith(marker) and "`" not in f[2]]
        return [n for n, info in like if not info], [n for n, info in like if info]
