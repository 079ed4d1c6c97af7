from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import chain, groupby

from ...world.agents import Agent
from ...world.regards import Regard
from .. import urls
from ..pages import Branch, Heading, Page, Pages, paginate, section
from ..stage import Stage
from .agents import trail_below

AGENTS_A_PAGE = 40


def pages(stage: Stage) -> Pages:
    agents = stage.world.agents
    if any(agent.regards for agent in agents):
        yield section(stage.language.gettext("Regards"), "regards/", partial(_section, stage), "regards.html")
    yield from (Branch(stage.atlas.regards(agent), partial(_agent_page, stage, agent)) for agent in agents)


def _section(stage: Stage, index: Page) -> Pages:
    world = stage.world
    everyone = (regard for agent in world.agents for regard in agent.regards)
    yield replace(index, withheld=_withheld(everyone))
    for subject, views in world.subjects.items():
        page = Page(
            stage.atlas.subject(subject),
            stage.language.subject(subject),
            "subject.html",
            {"subject": subject},
            index.below,
            withheld=_withheld(chain.from_iterable(views.values())),
        )
        yield from paginate(page, list(views.items()), AGENTS_A_PAGE)


def _agent_page(stage: Stage, agent: Agent) -> Pages:
    if not agent.regards:
        return
    _ = stage.language.gettext
    subjects = [
        (Heading(stage.language.subject(subject), f"subject_{urls.segment(subject)}"), subject, list(regards))
        for subject, regards in groupby(agent.regards, key=lambda regard: regard.subject)
    ]
    yield Page(
        stage.atlas.regards(agent),
        _("Regards of %(agent)s") % {"agent": agent.label},
        "agent_regards.html",
        {"agent": agent, "subjects": subjects},
        trail_below(stage, agent),
        withheld=_withheld(agent.regards),
    )


def _withheld(regards: Iterable[Regard]) -> bool:
    return all(regard.document.withheld for regard in regards)
