"""A question put to the vote."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

EXPRESSED = ("pour", "nuance", "contre")
SCORES = (*EXPRESSED, "abstention")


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
