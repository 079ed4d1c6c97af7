"""From the readers' world to the API's values."""

from typing import Any

from ..site.exports.api import verdict_fields
from ..source.tree import one_line, plain
from ..world.assembly import World
from ..world.sessions import Session
from . import values


def as_values(world: World) -> values.World:
    agents = (
        values.Agent(
            slug=agent.slug,
            label=agent.label,
            source=agent.identity.path if agent.identity else None,
            status=agent.status,
            role=agent.role,
            guilds=agent.guilds,
            regards=tuple(regard.document.path for regard in agent.regards),
        )
        for agent in world.agents
    )
    protocols = (
        values.Protocol(
            id=protocol.id,
            label=protocol.label,
            source=protocol.best.document.path,
            status=protocol.status or None,
            certain=protocol.certain,
            level=protocol.level or None,
            text=plain(protocol.best.body).strip(),
        )
        for protocol in world.protocols.values()
    )
    entries = (
        values.Entry(
            source=entry.document.path,
            line=entry.line,
            date=entry.moment.at,
            author=entry.author,
            level=entry.level or None,
            title=one_line(entry.title),
            text=plain(entry.body).strip(),
        )
        for entry in (event.entry for event in world.timeline)
        if entry.document in world.streams
    )
    return values.World(
        audience=world.settings.audience,
        agents=tuple(agents),
        sessions=tuple(map(_session, world.sessions)),
        protocols=tuple(protocols),
        entries=tuple(entries),
    )


def _session(session: Session) -> values.Session:
    kind: Any = values.BinaryVerdict if session.type == "binary" else values.RankingVerdict
    fields, document = verdict_fields(session), session.document
    return values.Session(
        source=document.path,
        label=document.label,
        date=session.moment.at,
        type=session.type,
        verdict=kind(**fields) if fields else None,
    )
