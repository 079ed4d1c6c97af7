from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain, groupby

from ...world.agents import Agent
from ...world.regards import Regard
from .. import urls
from ..pages import Heading, Page, paginate
from ..stage import Stage
from .agents import trail_below

AGENTS_A_PAGE = 40


def pages(stage: Stage) -> Iterator[Page]:
    world, _ = stage.world, stage.language.gettext
    if not world.subjects:
        return
    everyone = (regard for agent in world.agents for regard in agent.regards)
    index = Page("regards/", _("Regards"), "regards.html", withheld=_withheld(everyone))
    yield index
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
    yield from (_agent_page(stage, agent) for agent in world.agents if agent.regards)


def _agent_page(stage: Stage, agent: Agent) -> Page:
    _ = stage.language.gettext
    subjects = [
        (Heading(stage.language.subject(subject), f"subject_{urls.segment(subject)}"), subject, list(regards))
        for subject, regards in groupby(agent.regards, key=lambda regard: regard.subject)
    ]
    return Page(
        stage.atlas.regards(agent),
        _("Regards of %(agent)s") % {"agent": agent.label},
        "agent_regards.html",
        {"agent": agent, "subjects": subjects},
        trail_below(stage, agent),
        withheld=_withheld(agent.regards),
    )


def _withheld(regards: Iterable[Regard]) -> bool:
    return all(regard.document.withheld for regard in regards)
