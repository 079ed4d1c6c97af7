from dataclasses import replace
from functools import partial
from itertools import islice

from ...layouts.kinds import Kind
from ...source.names import slug
from ...source.tree import Nodes, one_line
from ...world.agents import Agent
from ...world.documents import Document
from ..context import SiteContext
from ..pages import Crumb, Heading, Page, Pages, contents_of, in_sequence, paginate, section

CARDS_A_PAGE = 240
LATEST_ENTRIES = 5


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
    is_ours = not agent.identity or agent.identity.place.is_in_our_format
    own = (
        event
        for event in (() if is_ours else context.world.timeline)
        if context.world.seat_of(event.entry) == agent.slug
    )
    events = list(islice(own, LATEST_ENTRIES))
    if agent.soul:
        contents.append(Heading(_("Soul"), "soul"))
    if events:
        contents.append(Heading(_("Latest entries"), "agent_entries"))
    if by_kind:
        contents.append(Heading(_("In its pack"), "agent_pack"))
    variables: dict[str, object] = {"agent": agent, "by_kind": by_kind}
    variables |= {"events": events, "title": () if is_ours else _title_beyond_the_card(agent)}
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


def _title_beyond_the_card(agent: Agent) -> Nodes:
    """The identity's own title, unless it has only the name, the role and a template's words."""
    title = agent.identity.title if agent.identity else None
    shown = f"{agent.label} {agent.field('full_name')} identity soul md charter who am i you are"
    says_more = title and set(slug(one_line(title.children)).split("-")) - set(slug(shown).split("-"))
    return title.children if title and says_more else ()


def _rest_by_kind(agent: Agent) -> dict[Kind, list[Document]]:
    """The rest of a pack, by kind: what is dated newest first."""
    elsewhere = {agent.identity, agent.soul, agent.evolution, *(regard.document for regard in agent.regards)}
    rest = sorted((d for d in agent.documents if d not in elsewhere), key=lambda document: document.order)
    by_kind = {kind: [document for document in rest if document.kind is kind] for kind in Kind}
    for kind in (Kind.MAIL, Kind.VERSION, Kind.JOURNAL):
        by_kind[kind].sort(key=lambda document: document.date.order, reverse=True)
    return {kind: documents for kind, documents in by_kind.items() if documents}
