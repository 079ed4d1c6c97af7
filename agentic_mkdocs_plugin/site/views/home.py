"""The ways in: the home page, `attention/`, which it sums up for the founder, and `search/`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import accumulate, chain, dropwhile, islice, takewhile

from ...layouts.kinds import Kind
from ...source.tree import Nodes, plain, without_outer_rules
from ...world.entries import TURNING_LEVELS
from ..attention import Attention
from ..context import SiteContext
from ..pages import Branch, Crumb, Page, Pages, paginate, section
from .changes import days_by_page

ROWS_OF_A_GROUP = 8
ROWS_A_PAGE = 200
README_OPENING = 600
"""In characters."""


def pages(context: SiteContext) -> Pages:
    home, _ = context.world.home, context.language.gettext
    crumb = Crumb(home.label if home else _("Home"), context.url_map.home)
    yield Branch(f"{crumb.url}index.html", partial(_home, context, crumb), crumb)
    if context.is_private:
        yield section(_("Attention"), "attention/", partial(_attention, context), "attention.html")


def _home(context: SiteContext, crumb: Crumb) -> Pages:
    """It is the first page of a preview, so it reads no more of the world than it shows."""
    world = context.world
    events = world.feed or world.timeline
    entries = chain((event.entry for event in events), (e for s in world.streams.values() for e in s.entries))
    decisions = list(islice((each for each in world.decisions if not each.is_retired), 6))
    shown = {each.entry for each in decisions}
    variables = {
        "attention": Attention(context).groups() if context.is_private and not context.is_partial else None,
        "has_changes": context.has_story,
        "readme_start": _opening(world.readme.body) if world.readme and not world.home else (),
        "members": [agent for agent in world.agents if not agent.is_alumnus],
        "home": world.home,
        "readme": world.shallowest("readme"),
        "verdicts": list(islice((s for s in world.session_in.values() if s.verdict), 5)),
        "decisions": decisions,
        "events": list(islice((event for event in events if event.entry not in shown), 5)),
        "regard_count": sum(len(agent.regards) for agent in world.agents),
        "has_turns": any(entry.level in TURNING_LEVELS for entry in entries),
        "documents": list(islice((d for d in context.front_documents if d not in world.decision_in), 8)),
    }
    yield Page(crumb.url, crumb.label, "home.html", variables, document=world.home)


def _opening(blocks: Nodes) -> Nodes:
    """A README's first words, up to its next heading."""
    start = list(takewhile(lambda b: b.kind != "heading", dropwhile(lambda b: b.kind == "heading", blocks)))
    lengths = accumulate(len(plain([block])) for block in start)
    return without_outer_rules(start[: max(1, sum(length <= README_OPENING for length in lengths))])


def _attention(context: SiteContext, page: Page) -> Iterator[Page]:
    groups, days = Attention(context).groups(), next(days_by_page(context))
    variables = {
        "groups": groups,
        "limit": ROWS_OF_A_GROUP,
        "status": context.world.status,
        "days": days,
        "latest_days": 2 if days and len(days[0].lines) <= ROWS_OF_A_GROUP // 2 else 1,
    }
    yield replace(page, context=variables, withheld=True)
    for group in groups:
        if len(group.matters) > ROWS_OF_A_GROUP:
            whole = Page(f"{page.url}{group.name}/", group.title, "attention_group.html", withheld=True)
            yield from paginate(whole.under(page), group.matters, ROWS_A_PAGE)


def search_page(context: SiteContext) -> Pages:
    if context.has_search:
        present, _ = {document.kind for document in context.world.documents}, context.language.gettext
        variables = {"kinds": [kind for kind in Kind if kind in present or kind is Kind.DOCUMENT]}
        yield Page("search/", _("Search"), "search.html", variables, [Crumb(_("Home"), context.url_map.home)])
