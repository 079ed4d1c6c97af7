"""Pure functions from ballots to results, and whether unknown ballots could change a result."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

EXPRESSED = ("pour", "nuance", "contre")
SCORES = (*EXPRESSED, "abstention")
NO_SIDE = ""
"""No ballot, or no first choice."""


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

    def is_certain(self, unknown: Collection[str]) -> bool:
        """`unknown` has, for each ballot that may be anything, the side that it was counted for."""
        known = Counter(self.counts) - Counter(unknown)
        # At the best and at the worst for any score, they all go the same way.
        return all(outcome_of(known + Counter({score: len(unknown)})) == self.outcome for score in SCORES)


def outcome_of(counts: Mapping[str, int]) -> str:
    """The score with more than half of the expressed ballots, else `split`, or `none` without any."""
    expressed = sum(counts[score] for score in EXPRESSED)
    majority = (score for score in EXPRESSED if 2 * counts[score] > expressed)
    return next(majority, "split" if expressed else "none")


def count_binary(ballots: Mapping[str, str]) -> BinaryVerdict:
    """`ballots` maps each voter to one of SCORES."""
    voters = sorted(ballots)
    return BinaryVerdict({score: tuple(v for v in voters if ballots[v] == score) for score in SCORES})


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

    def is_certain(self, unknown: Collection[str]) -> bool:
        """At worst they all go to the winner's nearest rival, which may be an option that no one names."""
        known = Counter(self.first) - Counter(unknown)
        rival = max((count for option, count in known.items() if option not in self.winners), default=0)
        return not unknown or (len(self.winners) == 1 and known[self.winners[0]] > rival + len(unknown))


def count_ranking(ballots: Mapping[str, Ranks]) -> RankingVerdict:
    ranked = Counter(option for ranks in ballots.values() for option in ranks)
    # A ballot that ranks an option prefers it to every other, but for those that it ranks no lower.
    pairwise = {a: {b: ranked[a] for b in sorted(ranked) if b != a} for a in sorted(ranked)}
    voters: dict[str, list[str]] = {option: [] for option in pairwise}
    for voter, ranks in sorted(ballots.items()):
        firsts = [option for option, rank in ranks.items() if rank == 1]
        if len(firsts) == 1:
            voters[firsts[0]].append(voter)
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


def sides_of(verdict: Verdict) -> dict[str, str]:
    """Each voter's score or first choice."""
    return {voter: side for side, voters in verdict.voters.items() for voter in voters}
