"""The roster, the skills, the regards, and the pages of each agent, guild and seat."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import chain, groupby, islice

from ...layouts.kinds import Kind
from ...source.names import slug
from ...source.tree import Nodes, one_line
from ...world.agents import Agent, skill_name
from ...world.assembly import World
from ...world.documents import Document
from ...world.regards import Regard
from ..addresses import urls
from ..context import SiteContext
from ..pages import Branch, Crumb, Heading, Page, Pages, contents_of, in_sequence, paginate, section

CARDS_A_PAGE = 240
LATEST_ENTRIES = 5
ROWS_A_PAGE = 100
SUBJECT_ROWS_A_PAGE = 40


def pages(context: SiteContext) -> Pages:
    _ = context.language.gettext
    if context.world.agents:
        yield section(_("Agents"), "agents/", partial(_section, context), "agents.html", "map/", "guilds/")
    if context.world.skills.files:
        yield section(_("Skills"), "skills/", partial(_skills, context), "skills.html")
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
            url, label = context.url_map.guild(guild), _("Guild %(name)s") % {"name": guild.name}
            page = Page(url, label, "guild.html", {"guild": guild}, withheld=withheld)
            yield from paginate(page.under(index), guild.members, CARDS_A_PAGE)


def trail_below(context: SiteContext, agent: Agent) -> tuple[Crumb, ...]:
    roster = Crumb(context.language.gettext("Agents"), "agents/")
    return roster, Crumb(agent.label, context.url_map.agent(agent))


def _agent_page(context: SiteContext, agent: Agent, roster: Page) -> Page:
    world, _ = context.world, context.language.gettext
    by_kind = _rest_by_kind(agent)
    contents = contents_of(agent.identity.body) if agent.identity else []
    is_ours = not agent.identity or agent.identity.place.is_in_our_format
    decisions = [] if context.is_partial else world.decisions_of.get(agent.slug, [])[:LATEST_ENTRIES]
    decided = {decision.entry for decision in decisions}
    own = () if context.is_partial else world.events_of.get(agent.slug, ())
    events = list(islice((event for event in own if decided.isdisjoint(event.copies)), LATEST_ENTRIES))
    sections = (
        (agent.soul, Heading(_("Soul"), "soul")),
        (decisions, Heading(_("Latest decisions"), "agent_decisions")),
        (events, Heading(_("Latest entries"), "agent_entries")),
        (by_kind, Heading(_("In its pack"), "agent_pack")),
    )
    contents += (heading for content, heading in sections if content)
    title = () if is_ours else _title_beyond_the_card(agent)
    variables = {"agent": agent, "by_kind": by_kind, "events": events, "decisions": decisions, "title": title}
    page = Page(context.url_map.agent(agent), agent.label, "agent.html", variables, roster.below, contents)
    return replace(page, document=agent.identity, withheld=agent.withheld, subject=agent)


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
    for seat in sorted(context.world.seats_without_a_pack):
        url = f"seats/{urls.segment(seat)}/"
        yield Branch(url, partial(_seat, context, seat, url))


def _seat(context: SiteContext, seat: str, url: str) -> Pages:
    """What a seat that has no pack wrote."""
    world, _ = context.world, context.language.gettext
    signed = [document for document in world.documents if seat in map(world.handles.seat, document.signers)]
    signed.sort(key=lambda document: document.last_change.order, reverse=True)
    events = (event for event in world.events_of.get(seat, ()) if event.entry.document in world.streams)
    parent = Crumb(_("Agents"), "agents/") if world.agents else Crumb(_("Documents"), "files/")
    page = Page(url, f"@{seat}", "seat.html", trail=[parent], withheld=True)
    return paginate(page, [*signed, *events], ROWS_A_PAGE)


def regard_pages(context: SiteContext) -> Pages:
    agents, _ = context.world.agents, context.language.gettext
    if any(agent.regards for agent in agents):
        yield section(_("Regards"), "regards/", partial(_regards, context), "regards.html")
    for agent in agents:
        yield Branch(context.url_map.regards(agent), partial(_regards_of, context, agent))


def _regards(context: SiteContext, index: Page) -> Pages:
    world = context.world
    everyone = (regard for agent in world.agents for regard in agent.regards)
    yield replace(index, withheld=_withheld(everyone))
    for subject, views in world.subjects.items():
        url, label = context.url_map.subject(subject), context.language.subject(subject)
        withheld = _withheld(chain.from_iterable(views.values()))
        page = Page(url, label, "subject.html", {"subject": subject}, index.below, withheld=withheld)
        yield from paginate(page, list(views.items()), SUBJECT_ROWS_A_PAGE)


def _regards_of(context: SiteContext, agent: Agent) -> Pages:
    language, subjects = context.language, []
    for subject, regards in groupby(agent.regards, key=lambda regard: regard.subject):
        heading = Heading(language.subject(subject), f"subject_{urls.segment(subject)}")
        subjects.append((heading, subject, list(regards)))
    if subjects:
        label = language.gettext("Regards of %(agent)s") % {"agent": agent.label}
        variables, trail = {"agent": agent, "subjects": subjects}, trail_below(context, agent)
        page = Page(context.url_map.regards(agent), label, "agent_regards.html", variables, trail)
        yield replace(page, withheld=_withheld(agent.regards))


def _withheld(regards: Iterable[Regard]) -> bool:
    return all(regard.document.withheld for regard in regards)
