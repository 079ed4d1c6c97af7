from __future__ import annotations

from dataclasses import replace
from functools import partial

from ...source.kinds import Kind
from ...world.agents import Agent
from ...world.documents import Document
from ..pages import Crumb, Heading, Page, Pages, contents_of, in_sequence, paginate, section
from ..stage import Stage

CARDS_A_PAGE = 240


def pages(stage: Stage) -> Pages:
    if stage.world.agents:
        label = stage.language.gettext("Agents")
        yield section(label, "agents/", partial(_section, stage), "agents.html", "map/", "guilds/")


def _section(stage: Stage, roster: Page) -> Pages:
    world, _ = stage.world, stage.language.gettext
    roster = replace(roster, withheld=all(agent.withheld for agent in world.agents))
    members = [(guild, agent) for guild in world.guilds.values() for agent in guild.members]
    yield from paginate(roster, [*members, *((None, a) for a in world.agents if not a.guilds)], CARDS_A_PAGE)
    yield from in_sequence(
        world.agents, lambda a: Crumb(a.label, stage.atlas.agent(a)), lambda a: _agent_page(stage, a, roster)
    )
    yield Page("map/", _("Map of the world"), "map.html", trail=roster.below, withheld=roster.withheld)
    if world.guilds:
        index = Page("guilds/", _("Guilds"), "guilds.html", trail=roster.below)
        yield index
        for guild in world.guilds.values():
            withheld = all(agent.withheld for agent in guild.members)
            label = _("Guild %(name)s") % {"name": guild.name}
            page = Page(stage.atlas.guild(guild), label, "guild.html", {"guild": guild}, withheld=withheld)
            yield from paginate(page.under(index), guild.members, CARDS_A_PAGE)


def trail_below(stage: Stage, agent: Agent) -> tuple[Crumb, ...]:
    return Crumb(stage.language.gettext("Agents"), "agents/"), Crumb(agent.label, stage.atlas.agent(agent))


def _agent_page(stage: Stage, agent: Agent, roster: Page) -> Page:
    _ = stage.language.gettext
    shelves = _shelves(agent)
    contents = contents_of(agent.identity.body) if agent.identity else []
    if shelves:
        contents.append(Heading(_("In its pack"), "agent_pack"))
    context = {"agent": agent, "shelves": shelves}
    url = stage.atlas.agent(agent)
    return Page(
        url,
        agent.label,
        "agent.html",
        context,
        roster.below,
        contents,
        agent.identity,
        agent.withheld,
        subject=agent,
    )


def _shelves(agent: Agent) -> dict[Kind, list[Document]]:
    """The rest of a pack, by kind: mail and versions newest first."""
    elsewhere = {agent.identity, agent.evolution, *(regard.document for regard in agent.regards)}
    rest = sorted((d for d in agent.documents if d not in elsewhere), key=lambda document: document.order)
    shelves = {kind: [document for document in rest if document.kind is kind] for kind in Kind}
    for kind in (Kind.MAIL, Kind.VERSION):
        shelves[kind].sort(key=lambda document: document.date.order, reverse=True)
    return {kind: documents for kind, documents in shelves.items() if documents}
