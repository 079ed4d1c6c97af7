"""Moves each footnote to its calls, so that it follows an entry to whatever page shows it."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from operator import attrgetter

from .tree import Node, walk


def with_footnotes_attached(blocks: list[Node], find_boundaries: Callable[[], Sequence[int]]) -> list[Node]:
    """`find_boundaries` gives the lines where voices or entries start, as each may reuse a label."""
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
