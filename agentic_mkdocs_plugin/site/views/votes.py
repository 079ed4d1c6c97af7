"""Voting records, for the world and for each agent."""

from __future__ import annotations

from collections.abc import Iterator

from ..pages import Crumb, Page, paginate
from ..stage import Stage
from .agents import trail_below

BALLOTS_A_PAGE = 150
VOTERS_ON_THE_MAP = 16


def pages(stage: Stage) -> Iterator[Page]:
    votes, _ = stage.world.votes, stage.language.gettext
    if not votes.sessions:
        return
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
    for agent in stage.world.agents:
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
