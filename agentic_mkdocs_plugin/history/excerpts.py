"""Cuts from long streams and registers the entries that did not change, so that those are never parsed."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Mapping

_START = re.compile(rb"\n(?=(?:[-*+] |#{1,6} )\W{0,3}(?:\d{4}-\d|\d\d?/\d|P-\d))")
"""The line feed before an entry or a protocol."""
_LONGEST_START = 20
Pair = tuple[bytes, bytes]


def opening(text: bytes) -> bytes:
    """The front matter, and all else that comes before the first entry."""
    after_front_matter = text.find(b"\n---", 3) if text.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"---") else 0
    start = _START.search(text, max(after_front_matter, 0))
    return text[: start.start()] if start else text


def without_common_entries(pairs: Mapping[str, Pair]) -> dict[str, Pair]:
    """An entry that went from one file to another, as in a rotation, is cut from both."""
    openings = {path: (opening(old), opening(new)) for path, (old, new) in pairs.items()}
    entries = {
        path: _differing(old[len(openings[path][0]) :], new[len(openings[path][1]) :])
        for path, (old, new) in pairs.items()
    }
    before, after = (Counter(entry.strip() for each in entries.values() for entry in each[n]) for n in (0, 1))

    def texts(side: int) -> list[bytes]:
        common, found = before & after, []
        for path, each in entries.items():
            kept = [openings[path][side]]
            for entry in each[side]:
                common[entry.strip()] -= 1
                kept += [entry] if common[entry.strip()] < 0 else ()
            found.append(b"\n".join(kept))
        return found

    return dict(zip(pairs, zip(texts(0), texts(1), strict=True), strict=True))


def _differing(old: bytes, new: bytes) -> tuple[list[bytes], list[bytes]]:
    """The entries of each, less those with which both start or end. It is quick on megabytes."""
    size, view = min(len(old), len(new)), memoryview(old)
    start = _longest(size, lambda length: new.startswith(view[:length]))
    end = _longest(size - start, lambda length: new.endswith(view[len(old) - length :]))
    start = max(0, start - _LONGEST_START)
    while start and not _START.match(old, start):
        start = max(0, old.rfind(b"\n", 0, start))
    following = _START.search(old, len(old) - end)
    end = len(old) - following.start() if following else 0
    return _entries(old[start : len(old) - end]), _entries(new[start : len(new) - end])


def _entries(text: bytes) -> list[bytes]:
    return list(filter(None, _START.split(text)))


def _longest(most: int, holds: Callable[[int], bool]) -> int:
    return bisect_left(range(1, most + 1), True, key=lambda length: not holds(length))
