"""Pure functions from ballots to results, and whether unknown ballots could change a result."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

EXPRESSED = ("pour", "nuance", "contre")
SCORES = (*EXPRESSED, "abstention")
NO_SIDE = ""
"""No ballot, an abstention, or no first choice."""


class Doubt(NamedTuple):
    """One voter whose ballot may be another than the one counted."""

    counted: str
    """The score or the first choice that was counted for it, or NO_SIDE."""
    others: Collection[str] | None
    """What else it may have meant; None for anything."""


@dataclass(frozen=True)
class BinaryVerdict:
    voters: Mapping[str, tuple[str, ...]]
    """For each of the four scores, who gave it."""

    @cached_property
    def counts(self) -> dict[str, int]:
        return {score: len(self.voters[score]) for score in SCORES}

    @property
    def ballots(self) -> int:
        return sum(self.counts.values())

    @property
    def expressed(self) -> int:
        return self.ballots - self.counts["abstention"]

    @property
    def outcome(self) -> str:
        return outcome_of(self.counts)

    @property
    def dissenters(self) -> tuple[str, ...]:
        if self.outcome not in EXPRESSED:
            return ()
        return tuple(sorted(v for score in EXPRESSED if score != self.outcome for v in self.voters[score]))

    def is_certain(self, doubts: Sequence[Doubt]) -> bool:
        return is_outcome_certain(self.counts, doubts)


def outcome_of(counts: Mapping[str, int]) -> str:
    """The score with more than half of the expressed ballots, else `split`, or `none` without any."""
    expressed = sum(counts[score] for score in EXPRESSED)
    majority = (score for score in EXPRESSED if 2 * counts[score] > expressed)
    return next(majority, "split" if expressed else "none")


def count_binary(ballots: Mapping[str, str]) -> BinaryVerdict:
    """`ballots` maps each voter to one of SCORES."""
    return BinaryVerdict(
        {
            score: tuple(sorted(voter for voter, given in ballots.items() if given == score))
            for score in SCORES
        }
    )


Ranks = Mapping[str, int]
"""One ballot: the rank of each option that it names. Ranks may be equal."""


@dataclass(frozen=True)
class RankingVerdict:
    """First choices decide; Borda and Condorcet cross-check."""

    ballots: int
    options: tuple[str, ...]
    """By first choices, then Borda points, then name."""
    voters: Mapping[str, tuple[str, ...]]
    """For each option, whose first choice it is."""
    borda: Mapping[str, int]
    pairwise: Mapping[str, Mapping[str, int]]
    """`[a][b]`: the ballots that prefer a to b."""

    @cached_property
    def first(self) -> dict[str, int]:
        return {option: len(self.voters[option]) for option in self.options if self.voters[option]}

    @cached_property
    def winners(self) -> tuple[str, ...]:
        return _leaders(self.first)

    @property
    def borda_winners(self) -> tuple[str, ...]:
        return _leaders(self.borda)

    @property
    def condorcet(self) -> str | None:
        for option, against in self.pairwise.items():
            if all(wins > self.pairwise[other][option] for other, wins in against.items()):
                return option
        return None

    @property
    def dissenters(self) -> tuple[str, ...]:
        losers = set(self.options).difference(self.winners)
        return tuple(sorted(voter for option in losers for voter in self.voters[option]))

    def is_certain(self, doubts: Sequence[Doubt]) -> bool:
        return are_winners_certain(self.first, doubts)


def first_choice(ranks: Ranks) -> str | None:
    firsts = [option for option, rank in ranks.items() if rank == 1]
    return firsts[0] if len(firsts) == 1 else None


def count_ranking(ballots: Mapping[str, Ranks]) -> RankingVerdict:
    ranked = Counter(option for ranks in ballots.values() for option in ranks)
    # A ballot that ranks an option prefers it to every other, but for those that it ranks no lower.
    pairwise = {a: {b: ranked[a] for b in sorted(ranked) if b != a} for a in sorted(ranked)}
    voters: dict[str, list[str]] = {option: [] for option in pairwise}
    for voter, ranks in sorted(ballots.items()):
        if choice := first_choice(ranks):
            voters[choice].append(voter)
        for a, rank in ranks.items():
            for b, other_rank in ranks.items():
                if b != a and other_rank <= rank:
                    pairwise[a][b] -= 1
    borda = {option: sum(wins.values()) for option, wins in pairwise.items()}
    options = tuple(sorted(pairwise, key=lambda option: (-len(voters[option]), -borda[option], option)))
    return RankingVerdict(len(ballots), options, {o: tuple(v) for o, v in voters.items()}, borda, pairwise)


def _leaders(scores: Mapping[str, int]) -> tuple[str, ...]:
    best = max(scores.values(), default=0)
    return tuple(sorted(option for option, score in scores.items() if score == best))


Verdict = BinaryVerdict | RankingVerdict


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


def doubts_of_twins(pairs: Sequence[tuple[str, str]], verdict: Verdict) -> list[Doubt]:
    """The first choices that would move if each of these pairs were one option."""
    twins: dict[str, set[str]] = {}
    most = max(map(len, verdict.voters.values()), default=0)
    for pair in pairs:
        rarer, commoner = sorted(pair, key=lambda option: len(verdict.voters[option]))
        twins.setdefault(rarer, set()).add(commoner)
        twins.setdefault(commoner, set()).update(() if len(verdict.voters[commoner]) == most else (rarer,))
    return [Doubt(option, to) for option, to in twins.items() if to for _ in verdict.voters[option]]
