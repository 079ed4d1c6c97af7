"""Whether ballots that could not be read could change a result."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

from .binary import EXPRESSED, outcome_of

NO_SIDE = ""
"""No ballot, an abstention, or no first choice."""


class Doubt(NamedTuple):
    """One voter whose ballot may be another than the one counted."""

    counted: str
    """The score or the first choice that was counted for it, or NO_SIDE."""
    others: Collection[str] | None
    """What else it may have meant; None for anything."""


def is_outcome_certain(counts: Mapping[str, int], doubts: Sequence[Doubt]) -> bool:
    """Tries the best and the worst case for each score."""

    def outcome(pick: Callable[..., str], side: str) -> str:
        tally = Counter(counts)
        for doubt in doubts:
            possible = (doubt.counted, *((NO_SIDE, *EXPRESSED) if doubt.others is None else doubt.others))
            tally[doubt.counted] -= 1
            tally[pick(possible, key=lambda score: 1 if score == side else -(score in EXPRESSED))] += 1
        return outcome_of(tally)

    return all(outcome(pick, side) == outcome_of(counts) for pick in (min, max) for side in EXPRESSED)


def are_winners_certain(first: Mapping[str, int], doubts: Sequence[Doubt]) -> bool:
    """Compares the fewest first choices that a winner may have with the most that each rival may have."""
    best = max(first.values(), default=0)
    winners = {option for option, count in first.items() if count == best}
    lost, gained = Counter[str](), Counter[str]()
    unknown = [doubt.counted for doubt in doubts if doubt.others is None]
    for doubt in doubts:
        others = set(doubt.others or ()) - {doubt.counted}
        lost[doubt.counted] += doubt.others is None or bool(others)
        gained.update(others - {NO_SIDE})
    if len(winners) != 1 and (unknown or any(lost[option] or gained[option] for option in winners)):
        return False
    if not winners:
        return not gained
    fewest = min(best - lost[option] for option in winners)
    # An unknown ballot may also go to an option that no one else names.
    rivals = [len(unknown)]
    rivals += (
        first.get(option, 0) + gained[option] + len(unknown) - unknown.count(option)
        for option in {*first, *gained} - winners
    )
    return fewest > max(rivals)
