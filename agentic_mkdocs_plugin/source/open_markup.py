"""Ends the markup that would swallow a voice or an entry."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..findings import Report
from .engine import events
from .marks import ENDS_A_LIST, unmarked

_FENCE = re.compile(r" {0,3}(`{3,}|~{3,})(.*)")
_HEADING = re.compile(r" {0,3}#{1,6}[ \t]")
_MAY_SWALLOW = re.compile(r"\n(?: {0,3}<| {1,3}#)")


@dataclass(frozen=True)
class _Repair:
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
    done: list[str] = []
    added: list[int] = []
    rest = text.split("\n")
    while repairs := list(_repairs(rest, boundary)):
        offset, position = first_line + len(done) - len(added), 0
        for repair in repairs:
            if repair.unclosed_fence is not None:
                message = "this code fence is never closed; it ends at the next voice or entry. Close it."
                report("unclosed-fence", offset + repair.unclosed_fence, message)
            done += rest[position : repair.before]
            added += range(len(done), len(done) + len(repair.insert))
            done += repair.insert
            position = repair.before
        rest = rest[position:]
    return "\n".join(done + rest), added


def _repairs(lines: list[str], boundary: re.Pattern[str]) -> Iterator[_Repair]:
    """The repairs up to the first that may change how the rest parses."""
    text = "\n".join(lines)
    data = text.encode()
    depth = position = index = 0
    for action, name, detail, start, end in events(text):
        depth += (action == "Start") - (action == "End")
        if action != "Start" or name not in ("CodeBlock", "HtmlBlock", "Heading"):
            continue
        index, position = index + data.count(b"\n", position, start), start
        last = index + data.count(b"\n", start, end - 1)
        if name == "Heading":
            if depth > 1 and _HEADING.match(lines[index]) and boundary.match(lines[index]):
                yield _Repair(index, ENDS_A_LIST)
        elif name == "HtmlBlock":
            has_repairs = False
            for inner in range(index + 1, last + 1):
                if _HEADING.match(lines[inner]) or boundary.match(unmarked(lines[inner])):
                    yield _Repair(inner, ("",))
                    has_repairs = True
                elif has_repairs and _FENCE.match(lines[inner]):
                    return
        elif detail != "Indented" and depth == 1 and (repair := _fence_repair(lines, index, last, boundary)):
            yield repair
            return


def _fence_repair(lines: list[str], first: int, last: int, boundary: re.Pattern[str]) -> _Repair | None:
    opening = _FENCE.match(lines[first])
    swallowed = next((n for n in range(first + 1, last + 1) if boundary.match(unmarked(lines[n]))), None)
    if not opening or swallowed is None:
        return None
    marker = opening[1]

    def info(index: int) -> str | None:
        fence = _FENCE.match(lines[index])
        return fence[2].strip() if fence and fence[1].startswith(marker) and "`" not in fence[2] else None

    def is_paired_further() -> bool:
        """Whether the closing fence opens a block of its own, and leaves no later fence alone."""
        rest = range(last + 1, len(lines))
        end = next((n for n in rest if info(n) is not None or boundary.match(unmarked(lines[n]))), None)
        if end is None or info(end) != "" or not lines[last + 1].strip("- "):
            return False
        return sum(info(n) is not None for n in rest) % 2 == 1

    # The parser may have closed it with a fence that belongs to a later, well-formed block.
    if info(last) == "" and not any(info(n) for n in range(swallowed, last)) and not is_paired_further():
        return None
    return _Repair(swallowed, (marker,), unclosed_fence=first)
