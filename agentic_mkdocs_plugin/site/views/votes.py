"""Voting records, for the world and for each agent."""

from functools import partial

from ...world.agents import Agent
from ..context import SiteContext
from ..pages import Branch, Crumb, Page, Pages, paginate
from .agents import trail_below

BALLOTS_A_PAGE = 150
VOTERS_ON_THE_MAP = 16


def pages(context: SiteContext) -> Pages:
    if context.world.has_ballots:
        yield Branch("votes/", partial(_world_record, context))
        yield from (
            Branch(context.url_map.votes(a), partial(_agent_record, context, a)) for a in context.world.agents
        )


def _world_record(context: SiteContext) -> Pages:
    votes, _ = context.world.votes, context.language.gettext
    variables = {"votes": votes, "voters": sorted(list(votes.ballots)[:VOTERS_ON_THE_MAP])}
    withheld = all(session.document.withheld for session in votes.sessions)
    yield Page(
        "votes/",
        _("Voting records"),
        "votes.html",
        variables,
        [Crumb(_("Sessions"), "sessions/")],
        withheld=withheld,
    )


def _agent_record(context: SiteContext, agent: Agent) -> Pages:
    votes, _ = context.world.votes, context.language.gettext
    if ballots := votes.ballots.get(agent.slug):
        page = Page(
            context.url_map.votes(agent),
            _("Votes of %(agent)s") % {"agent": agent.label},
            "agent_votes.html",
            {"agent": agent, "votes": votes, "ballots": ballots},
            trail_below(context, agent),
            withheld=agent.withheld or all(ballot.session.document.withheld for ballot in ballots),
        )
        yield from paginate(page, ballots, BALLOTS_A_PAGE)
