"""The Python API: a world as plain values, so that the readers behind it are free to change.

Every command imports this module, so it imports the readers only when it runs.
"""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from .findings import UserError

if TYPE_CHECKING:
    from .world import assembly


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


class WorldError(Exception):
    """A world that cannot be loaded. The message says what to do."""


def load(
    world: str | os.PathLike[str] | None = None,
    *,
    audience: Literal["public", "private"] = "public",
    config_file: str | os.PathLike[str] | None = None,
) -> World:
    """Reads what an audience gets of a world, with the configuration that `agentic-site` would use.

    Like a build, it refuses a public world that holds a credential.
    """
    from .host.project import Project

    if audience not in ("public", "private"):
        raise ValueError(f"The audience is 'public' or 'private', not {audience!r}.")
    folder, file = (None if each is None else Path(each) for each in (world, config_file))
    try:
        build = Project(folder, file).read(audience)
        for finding in build.findings if audience == "public" else ():
            if finding.rule == "credential":
                raise WorldError(str(finding))
        return _as_values(build.world)
    except (UserError, OSError) as error:
        raise WorldError(str(error)) from None


def _as_values(world: "assembly.World") -> World:
    from .site.exports.api import agent_fields, entry_fields, protocol_fields, session_fields
    from .source.tree import plain

    agents = (Agent(**agent_fields(a), source=a.identity.path if a.identity else None) for a in world.agents)
    protocols = world.protocols.values()
    entries = (event.entry for event in world.timeline if event.entry.document in world.streams)
    return World(
        audience=world.settings.audience,
        agents=tuple(agents),
        sessions=tuple(_session(**session_fields(session)) for session in world.sessions),
        protocols=tuple(Protocol(**protocol_fields(p), text=plain(p.best.body).strip()) for p in protocols),
        entries=tuple(Entry(**entry_fields(entry)) for entry in entries),
    )


def _session(verdict: dict[str, Any] | None, **fields: Any) -> Session:
    kind = BinaryVerdict if fields["type"] == "binary" else RankingVerdict
    return Session(**fields, verdict=kind(**verdict) if verdict else None)
