from dataclasses import replace
from functools import partial

from ...layouts.kinds import Kind
from ...world.agents import Agent
from ...world.documents import Document
from ..context import SiteContext
from ..pages import Crumb, Heading, Page, Pages, contents_of, in_sequence, paginate, section

CARDS_A_PAGE = 240


def pages(context: SiteContext) -> Pages:
    if context.world.agents:
        label = context.language.gettext("Agents")
        yield section(label, "agents/", partial(_section, context), "agents.html", "map/", "guilds/")


def _section(context: SiteContext, roster: Page) -> Pages:
    world, _ = context.world, context.language.gettext
    roster = replace(roster, withheld=all(agent.withheld for agent in world.agents))
    members = [(guild, agent) for guild in world.guilds.values() for agent in guild.members]
    yield from paginate(roster, [*members, *((None, a) for a in world.agents if not a.guilds)], CARDS_A_PAGE)
    yield from in_sequence(
        world.agents,
        lambda a: Crumb(a.label, context.url_map.agent(a)),
        lambda a: _agent_page(context, a, roster),
    )
    yield Page("map/", _("Map of the world"), "map.html", trail=roster.below, withheld=roster.withheld)
    if world.guilds:
        index = Page("guilds/", _("Guilds"), "guilds.html", trail=roster.below)
        yield index
        for guild in world.guilds.values():
            withheld = all(agent.withheld for agent in guild.members)
            label = _("Guild %(name)s") % {"name": guild.name}
            page = Page(
                context.url_map.guild(guild), label, "guild.html", {"guild": guild}, withheld=withheld
            )
            yield from paginate(page.under(index), guild.members, CARDS_A_PAGE)


def trail_below(context: SiteContext, agent: Agent) -> tuple[Crumb, ...]:
    return Crumb(context.language.gettext("Agents"), "agents/"), Crumb(
        agent.label, context.url_map.agent(agent)
    )


def _agent_page(context: SiteContext, agent: Agent, roster: Page) -> Page:
    _ = context.language.gettext
    by_kind = _rest_by_kind(agent)
    contents = contents_of(agent.identity.body) if agent.identity else []
    if by_kind:
        contents.append(Heading(_("In its pack"), "agent_pack"))
    variables = {"agent": agent, "by_kind": by_kind, "shelves": by_kind}  # Users' templates know the last.
    url = context.url_map.agent(agent)
    return Page(
        url,
        agent.label,
        "agent.html",
        variables,
        roster.below,
        contents,
        agent.identity,
        agent.withheld,
        subject=agent,
    )


def _rest_by_kind(agent: Agent) -> dict[Kind, list[Document]]:
    """The rest of a pack, by kind: mail and versions newest first."""
    elsewhere = {agent.identity, agent.evolution, *(regard.document for regard in agent.regards)}
    rest = sorted((d for d in agent.documents if d not in elsewhere), key=lambda document: document.order)
    by_kind = {kind: [document for document in rest if document.kind is kind] for kind in Kind}
    for kind in (Kind.MAIL, Kind.VERSION):
        by_kind[kind].sort(key=lambda document: document.date.order, reverse=True)
    return {kind: documents for kind, documents in by_kind.items() if documents}
