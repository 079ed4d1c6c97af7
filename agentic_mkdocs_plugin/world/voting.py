"""Voting records: who voted what, who dissents, and who agrees with whom."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..source.names import fold
from ..verdicts import EXPRESSED, BinaryVerdict, sides_of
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

    @property
    def estimate(self) -> float:
        """The rate, drawn towards a half where few sessions are shared: 1 of 1 is less than 47 of 48."""
        return (self.same + 2) / (self.shared + 4)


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
                bit = bits.setdefault((number, _position(session, voice)), len(bits))
                self._positions[voice.voter] |= 1 << bit
        self.ballots = dict(sorted(ballots.items(), key=lambda item: (-len(item[1]), item[0])))
        """For each voter, the most active first, its ballots, the newest first."""

    def agreement(self, voter: str, other: str) -> Agreement:
        same = (self._positions[voter] & self._positions[other]).bit_count()
        return Agreement(other, same, (self._attended[voter] & self._attended[other]).bit_count())

    def agreements(self, voter: str, others: Sequence[str]) -> list[Agreement]:
        """A voter shares no session with itself."""
        return [self.agreement(voter, each) if each != voter else Agreement(voter, 0, 0) for each in others]

    def extremes(self, voter: str, size: int) -> tuple[list[Agreement], list[Agreement]]:
        """Those it agrees with most, and least. No one is in both."""
        every = [agreement for agreement in self.agreements(voter, list(self.ballots)) if agreement.shared]
        every.sort(key=lambda a: (-a.estimate, -a.shared, a.voter))
        most = every[: min(size, (len(every) + 1) // 2)]
        return most, sorted(every[len(most) :], key=lambda a: (a.estimate, -a.shared, a.voter))[:size]

    def closest(self) -> list[Session]:
        contested = (session for session in self.sessions if len(_sides(session)) > 1)
        return sorted(contested, key=lambda session: margin(session) or 0)

    def most_divided(self) -> list[Session]:
        """By the share of the first side."""
        contested = ((session, sizes) for session in self.sessions if len(sizes := _sides(session)) > 1)
        return [session for session, _ in sorted(contested, key=lambda each: each[1][0] / sum(each[1]))]


class Guilds:
    """A voice's guild: its heading's, else its voter's, under the spelling of the guild's page."""

    def __init__(self, guild_of: Mapping[str, str]) -> None:
        self._guild_of = guild_of
        self._spellings = {fold(guild): guild for guild in sorted(set(guild_of.values()))}

    def of(self, voice: Voice) -> str:
        guild = voice.guild or self._guild_of.get(voice.voter, "")
        return self._spellings.setdefault(fold(guild), guild)


def by_guild(session: Session, guild_of: Mapping[str, str]) -> dict[str, Counter[str]]:
    """For each guild, its ballots by score or by first choice; "" stands for no guild, or no first choice."""
    chosen, guilds = sides_of(session.verdict) if session.verdict else {}, Guilds(guild_of)
    tallies: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for voice in session.counted:
        tallies[guilds.of(voice)][chosen.get(voice.voter, "")] += 1
    return dict(tallies)


def margin(session: Session) -> float | None:
    """The lead of the first side over the second, as a share of all sides."""
    sizes = _sides(session)
    return (sizes[0] - sum(sizes[1:2])) / sum(sizes) if sizes else None


def _position(session: Session, voice: Voice) -> Hashable:
    if session.type == "binary":
        return voice.score
    best = min((rank.number for rank in voice.ranks), default=0)
    return best, frozenset(rank.option for rank in voice.ranks if rank.number == best)


def _sides(session: Session) -> list[int]:
    verdict = session.verdict
    if isinstance(verdict, BinaryVerdict):
        return sorted(filter(None, (verdict.counts[score] for score in EXPRESSED)), reverse=True)
    return list(verdict.first.values()) if verdict else []
