"""A choice among options: first choices decide; Borda and Condorcet cross-check."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

Ranks = Mapping[str, int]
"""One ballot: the rank of each option that it names. Ranks may be equal."""


@dataclass(frozen=True)
class RankingVerdict:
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
