"""What `load` returns. A `source` is a path in the world."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, TypedDict


@dataclass(frozen=True, kw_only=True)
class Agent:
    slug: str
    label: str
    source: str | None
    """Its identity, where it has one."""
    status: str
    guilds: tuple[str, ...]
    regards: tuple[str, ...]
    """Their sources."""
    role: str = ""


class Uncounted(TypedDict):
    """What looks like a ballot and is not counted."""

    line: int
    reason: str


@dataclass(frozen=True, kw_only=True)
class BinaryVerdict:
    ballots: int
    dissenters: tuple[str, ...]
    matches_written: bool | None
    counts: Mapping[str, int]
    outcome: str
    """`pour`, `nuance`, `contre`, `split` or `none`."""
    certain: bool = True
    """False where the result is to be checked."""
    uncounted: tuple[Uncounted, ...] = ()


@dataclass(frozen=True, kw_only=True)
class RankingVerdict:
    ballots: int
    dissenters: tuple[str, ...]
    matches_written: bool | None
    first: Mapping[str, int]
    borda: Mapping[str, int]
    winners: tuple[str, ...]
    pairwise: Mapping[str, Mapping[str, int]]
    """`[a][b]`: the ballots that prefer a to b."""
    condorcet: str | None
    certain: bool = True
    """False where the result is to be checked."""
    uncounted: tuple[Uncounted, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Session:
    source: str
    label: str
    date: datetime | None
    type: str
    verdict: BinaryVerdict | RankingVerdict | None


@dataclass(frozen=True, kw_only=True)
class Protocol:
    id: str
    label: str
    source: str
    status: str | None
    certain: bool
    level: str | None
    text: str


@dataclass(frozen=True, kw_only=True)
class Entry:
    source: str
    line: int
    date: datetime | None
    author: str
    """As written, or empty."""
    level: str | None
    title: str
    text: str


@dataclass(frozen=True, kw_only=True)
class World:
    audience: Literal["public", "private"]
    agents: tuple[Agent, ...]
    sessions: tuple[Session, ...]
    """Newest first."""
    protocols: tuple[Protocol, ...]
    entries: tuple[Entry, ...]
    """Of every stream, newest first. An event that two files hold is here once."""
