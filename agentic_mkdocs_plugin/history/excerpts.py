"""Cuts from long streams the entries that did not change, so that those are never parsed."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Mapping

WORTH_CUTTING = 8_000
"""In bytes: a shorter stream is parsed whole."""
_DATE = rb"[*`]{0,2}\[ ?(?:\d{4}-\d|\d\d?/\d)"
_STARTS = [
    re.compile(rb"\n(?=%b)" % start)
    for start in (rb"#{1,6} " + _DATE, rb"[-*+] " + _DATE, rb"#{1,6} \W{0,3}\d{4}-\d\d-\d\d")
]
"""The line feed before an entry, in each form. Where a stream has two, the later one may be a quotation."""
_LONGEST_START = 20
Pair = tuple[bytes, bytes]


def excerpts(pairs: Mapping[str, Pair]) -> dict[str, Pair]:
    """Each stream's old and new text, less the entries that both hold or that went to another of them."""
    if all(len(old) + len(new) < WORTH_CUTTING for old, new in pairs.values()):
        return dict(pairs)
    cut = {path: _around_the_difference(*pair) for path, pair in pairs.items()}

    def may_go(index: int, pieces: list[bytes]) -> bool:
        """The first and last entries stay, as their neighbours' ends depend on them. So do headings."""
        return 1 < index < len(pieces) - 1 and b"\n#" not in pieces[index] and _is_closed(pieces[index])

    def movable(side: int) -> Counter[bytes]:
        files = (each[side] for each in cut.values())
        return Counter(piece for pieces in files for n, piece in enumerate(pieces) if may_go(n, pieces))

    def text(pieces: list[bytes], common: Counter[bytes]) -> bytes:
        kept = []
        for index, piece in enumerate(pieces):
            if common[piece] and may_go(index, pieces):
                common[piece] -= 1
            else:
                kept.append(piece)
        return b"\n".join(kept)

    before = movable(0) & movable(1)
    after = before.copy()
    return {path: (text(old, before), text(new, after)) for path, (old, new) in cut.items()}


def _around_the_difference(old: bytes, new: bytes) -> tuple[list[bytes], list[bytes]]:
    """Of each text, what precedes its entries, then those that differ, with one more on either side."""
    form = next((each for each in _STARTS if each.search(old or new)), None)
    if not form or b"\0" in old or b"\0" in new:  # UTF-16 cannot be cut at a line feed.
        return [old], [new]
    old_opening, new_opening = (form.split(text, 1)[0] for text in (old, new))
    was, now = old[len(old_opening) :], new[len(new_opening) :]
    size, view = min(len(was), len(now)), memoryview(was)
    start = _longest(size, lambda length: now.startswith(view[:length]))
    end = _longest(size - start, lambda length: now.endswith(view[len(was) - length :]))
    start, passed = max(0, start - _LONGEST_START), 0
    while start and passed < 2:
        start = max(0, was.rfind(b"\n", 0, start))
        passed += bool(form.match(was, start))
    following = form.search(was, len(was) - end)
    following = following and form.search(was, following.end())
    end = len(was) - following.start() if following else 0
    old_pieces = [old_opening, *form.split(was[start : len(was) - end])[1:]]
    new_pieces = [new_opening, *form.split(now[start : len(now) - end])[1:]]
    if all(map(_is_closed, (was[:start], *old_pieces, *new_pieces))):
        return old_pieces, new_pieces
    return [old], [new]


def _is_closed(text: bytes) -> bool:
    """A comment that stays open hides the entries after it."""
    opened = text.count(b"<!--")
    return not (opened and opened != text.count(b"-->")) and not text.count(b"%%") % 2


def _longest(most: int, holds: Callable[[int], bool]) -> int:
    return bisect_left(range(1, most + 1), True, key=lambda length: not holds(length))
