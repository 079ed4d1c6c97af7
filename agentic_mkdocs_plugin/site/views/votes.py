"""Voting records, for the world and for each agent."""

from __future__ import annotations

from functools import partial

from ...world.agents import Agent
from ..pages import Branch, Crumb, Page, Pages, paginate
from ..stage import Stage
from .agents import trail_below

BALLOTS_A_PAGE = 150
VOTERS_ON_THE_MAP = 16


def pages(stage: Stage) -> Pages:
    if stage.world.has_ballots:
        yield Branch("votes/", partial(_world_record, stage))
        yield from (
            Branch(stage.atlas.votes(a), partial(_agent_record, stage, a)) for a in stage.world.agents
        )


def _world_record(stage: Stage) -> Pages:
    votes, _ = stage.world.votes, stage.language.gettext
    context = {"votes": votes, "voters": sorted(list(votes.ballots)[:VOTERS_ON_THE_MAP])}
    withheld = all(session.document.withheld for session in votes.sessions)
    yield Page(
        "votes/",
        _("Voting records"),
        "votes.html",
        context,
        [Crumb(_("Sessions"), "sessions/")],
        withheld=withheld,
    )


def _agent_record(stage: Stage, agent: Agent) -> Pages:
    votes, _ = stage.world.votes, stage.language.gettext
    if ballots := votes.ballots.get(agent.slug):
        page = Page(
            stage.atlas.votes(agent),
            _("Votes of %(agent)s") % {"agent": agent.label},
            "agent_votes.html",
            {"agent": agent, "votes": votes, "ballots": ballots},
            trail_below(stage, agent),
            withheld=agent.withheld or all(ballot.session.document.withheld for ballot in ballots),
        )
        yield from paginate(page, ballots, BALLOTS_A_PAGE)
