"""Voting records: who voted what, who dissents, and who agrees with whom."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..verdicts.binary import EXPRESSED, BinaryVerdict
from .ballots import option_key
from .sessions import Session, Voice


@dataclass(frozen=True, slots=True)
class Ballot:
    session: Session
    voice: Voice
    dissents: bool


class Agreement(NamedTuple):
    voter: str
    same: int
    shared: int
    """The sessions in which both voted."""

    @property
    def rate(self) -> float:
        return self.same / self.shared if self.shared else 0


class Votes:
    def __init__(self, sessions: Sequence[Session]) -> None:
        self.sessions = [session for session in sessions if session.verdict and session.verdict.ballots]
        ballots: defaultdict[str, list[Ballot]] = defaultdict(list)
        # One bit for each session and for each position in one, so that agreement is a count of bits.
        self._attended: defaultdict[str, int] = defaultdict(int)
        self._positions: defaultdict[str, int] = defaultdict(int)
        bits: dict[tuple[int, Hashable], int] = {}
        for number, session in enumerate(self.sessions):
            dissenters = set(session.verdict.dissenters if session.verdict else ())
            for voice in session.counted:
                ballots[voice.voter].append(Ballot(session, voice, voice.voter in dissenters))
                self._attended[voice.voter] |= 1 << number
                self._positions[voice.voter] |= 1 << bits.setdefault(
                    (number, _position(session, voice)), len(bits)
                )
        self.ballots = dict(sorted(ballots.items(), key=lambda item: (-len(item[1]), item[0])))
        """For each voter, the most active first, its ballots, the newest first."""

    def agreement(self, voter: str, other: str) -> Agreement:
        same = (self._positions[voter] & self._positions[other]).bit_count()
        return Agreement(other, same, (self._attended[voter] & self._attended[other]).bit_count())

    def extremes(self, voter: str, size: int) -> tuple[list[Agreement], list[Agreement]]:
        """Those it agrees with most, and least. At equal rates, more shared sessions come first."""
        every = [a for other in self.ballots if other != voter and (a := self.agreement(voter, other)).shared]
        most = sorted(every, key=lambda a: (-a.rate, -a.shared, a.voter))[: min(size, (len(every) + 1) // 2)]
        rest = (agreement for agreement in every if agreement not in most)
        return most, sorted(rest, key=lambda a: (a.rate, -a.shared, a.voter))[:size]

    def closest(self) -> list[Session]:
        """By the lead of the first side over the second, as a share of all sides."""
        return [
            session for _, session in sorted(self._contested(), key=lambda c: (c[0][0] - c[0][1]) / sum(c[0]))
        ]

    def most_divided(self) -> list[Session]:
        """By the share of the first side."""
        return [session for _, session in sorted(self._contested(), key=lambda c: c[0][0] / sum(c[0]))]

    def _contested(self) -> list[tuple[list[int], Session]]:
        return [(sizes, session) for session in self.sessions if len(sizes := _sides(session)) > 1]


def by_guild(session: Session, guild_of: dict[str, str]) -> dict[str, Counter[str]]:
    """For each guild, its ballots by score or by first choice; "" stands for no guild, or no first choice."""
    verdict = session.verdict
    chosen = {voter: side for side, voters in (verdict.voters.items() if verdict else ()) for voter in voters}
    names: dict[str, str] = {}
    tallies: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for voice in session.counted:
        guild = voice.guild or guild_of.get(voice.voter, "")
        tallies[names.setdefault(option_key(guild), guild)][chosen.get(voice.voter, "")] += 1
    return dict(tallies)


def _position(session: Session, voice: Voice) -> Hashable:
    if session.type == "binary":
        return voice.score
    best = min(rank.number for rank in voice.ranks)
    return best, frozenset(option_key(rank.option) for rank in voice.ranks if rank.number == best)


def _sides(session: Session) -> list[int]:
    verdict = session.verdict
    if isinstance(verdict, BinaryVerdict):
        return sorted(filter(None, (verdict.counts[score] for score in EXPRESSED)), reverse=True)
    return list(verdict.first.values()) if verdict else []
