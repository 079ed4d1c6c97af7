from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

from ...layouts.kinds import Kind
from ...source.names import slug
from ...source.tree import Nodes, one_line
from ...world.abilities import skill_name
from ...world.agents import Agent
from ...world.assembly import World
from ...world.documents import Document
from ...world.entries import Entry
from ...world.seats import SIGNING_FIELDS, seats_without_a_pack, signed_as
from ...world.streams import newest_first
from ...world.timeline import Event
from ..addresses import urls
from ..context import SiteContext
from ..pages import Branch, Crumb, Heading, Page, Pages, contents_of, in_sequence, paginate, section

CARDS_A_PAGE = 240
LATEST_ENTRIES = 5
ROWS_A_PAGE = 100
_BySeat = Mapping[str, Sequence[Entry]]


def pages(context: SiteContext) -> Pages:
    if context.world.agents:
        label = context.language.gettext("Agents")
        yield section(label, "agents/", partial(_section, context), "agents.html", "map/", "guilds/")
    if context.world.skills.files:
        yield section(context.language.gettext("Skills"), "skills/", partial(_skills, context), "skills.html")
    yield Branch("seats/", partial(_seats, context))


def users_of_skills(world: World) -> dict[Document, list[Agent]]:
    found: dict[Document, list[Agent]] = {skill: [] for skill in world.skills.files}
    for agent in world.agents:
        for skill in filter(None, agent.skills.values()):
            found[skill].append(agent)
    return found


def _skills(context: SiteContext, page: Page) -> Pages:
    skills = [(skill_name(skill), skill, users) for skill, users in users_of_skills(context.world).items()]
    withheld = all(skill.withheld for skill in context.world.skills.files)
    return paginate(replace(page, withheld=withheld), skills, ROWS_A_PAGE)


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
    if world.has_map:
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
    own = context.world.events_of.get(agent.slug, ())
    events = own[:LATEST_ENTRIES]
    if agent.soul:
        contents.append(Heading(_("Soul"), "soul"))
    if events:
        contents.append(Heading(_("Latest entries"), "agent_entries"))
    if by_kind:
        contents.append(Heading(_("In its pack"), "agent_pack"))
    title = () if is_ours else _title_beyond_the_card(agent)
    variables = {"agent": agent, "by_kind": by_kind, "events": events, "title": title}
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


def _seats(context: SiteContext) -> Pages:
    """A page of what it wrote, for each seat that has no pack."""
    entries_in = cache(partial(_entries_by_seat, context.world))
    for seat, documents in seats_without_a_pack(context.world).items():
        url = f"seats/{urls.segment(seat)}/"
        yield Branch(url, partial(_seat, context, seat, url, documents, entries_in))


def _entries_by_seat(world: World, document: Document) -> _BySeat:
    found = defaultdict(list)
    for entry in world.streams[document].entries if document in world.streams else ():
        found[world.handles.seat(entry.author)].append(entry)
    return found


def _seat(
    context: SiteContext,
    seat: str,
    url: str,
    documents: list[Document],
    entries_in: Callable[[Document], _BySeat],
) -> Pages:
    world, _ = context.world, context.language.gettext
    signed = [
        document
        for document in documents
        if any(
            world.handles.seat(name) == seat for key in SIGNING_FIELDS for name in signed_as(document, key)
        )
    ]
    signed.sort(key=lambda document: document.last_change.order, reverse=True)
    events = newest_first(Event([entry]) for d in documents for entry in entries_in(d).get(seat, ()))
    parent = Crumb(_("Agents"), "agents/") if world.agents else Crumb(_("Documents"), "files/")
    page = Page(url, f"@{seat}", "seat.html", trail=[parent], withheld=True)
    return paginate(page, [*signed, *events], ROWS_A_PAGE)
