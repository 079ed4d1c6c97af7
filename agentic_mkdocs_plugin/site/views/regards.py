from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import chain, groupby

from ...world.agents import Agent
from ...world.regards import Regard
from ..addresses import urls
from ..context import SiteContext
from ..pages import Branch, Heading, Page, Pages, paginate, section
from .agents import trail_below

AGENTS_A_PAGE = 40


def pages(context: SiteContext) -> Pages:
    agents = context.world.agents
    if any(agent.regards for agent in agents):
        yield section(
            context.language.gettext("Regards"), "regards/", partial(_section, context), "regards.html"
        )
    yield from (
        Branch(context.url_map.regards(agent), partial(_agent_page, context, agent)) for agent in agents
    )


def _section(context: SiteContext, index: Page) -> Pages:
    world = context.world
    everyone = (regard for agent in world.agents for regard in agent.regards)
    yield replace(index, withheld=_withheld(everyone))
    for subject, views in world.subjects.items():
        page = Page(
            context.url_map.subject(subject),
            context.language.subject(subject),
            "subject.html",
            {"subject": subject},
            index.below,
            withheld=_withheld(chain.from_iterable(views.values())),
        )
        yield from paginate(page, list(views.items()), AGENTS_A_PAGE)


def _agent_page(context: SiteContext, agent: Agent) -> Pages:
    if not agent.regards:
        return
    _ = context.language.gettext
    subjects = [
        (
            Heading(context.language.subject(subject), f"subject_{urls.segment(subject)}"),
            subject,
            list(regards),
        )
        for subject, regards in groupby(agent.regards, key=lambda regard: regard.subject)
    ]
    yield Page(
        context.url_map.regards(agent),
        _("Regards of %(agent)s") % {"agent": agent.label},
        "agent_regards.html",
        {"agent": agent, "subjects": subjects},
        trail_below(context, agent),
        withheld=_withheld(agent.regards),
    )


def _withheld(regards: Iterable[Regard]) -> bool:
    return all(regard.document.withheld for regard in regards)
