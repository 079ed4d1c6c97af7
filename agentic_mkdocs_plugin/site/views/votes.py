"""Voting records, for the world and for each agent."""

from dataclasses import replace
from functools import partial

from ...world.agents import Agent
from ..context import SiteContext
from ..exports.ballots import voter_files
from ..pages import Branch, Crumb, Page, Pages, paginate
from .agents import trail_below

BALLOTS_A_PAGE = 150
LARGEST_WHOLE_GRID = 40
COLUMNS_A_PAGE = 15
MAX_CELLS = 400 * 400
"""Past it, only the most active have a column: the grid grows with the square of the voters."""


def pages(context: SiteContext) -> Pages:
    if context.world.has_ballots:
        yield Branch("votes/", partial(_world_record, context))
        for agent in context.world.agents:
            yield Branch(context.url_map.votes(agent), partial(_agent_record, context, agent))


def _world_record(context: SiteContext) -> Pages:
    votes, _ = context.world.votes, context.language.gettext
    voters = list(votes.ballots)
    is_whole = len(voters) <= LARGEST_WHOLE_GRID
    page = Page(
        "votes/",
        _("Voting records"),
        "votes.html",
        {"votes": votes, "voters": sorted(voters if is_whole else voters[:COLUMNS_A_PAGE])},
        [Crumb(_("Sessions"), "sessions/")],
        withheld=all(session.document.withheld for session in votes.sessions),
    )
    yield page
    if not is_whole:
        label = _("Who agrees with whom")
        grid = replace(page, url="votes/agreement/", label=label, template="agreement.html", trail=page.below)
        columns = max(COLUMNS_A_PAGE, MAX_CELLS // len(voters))
        yield from paginate(grid, sorted(voters[:columns]), COLUMNS_A_PAGE)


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
            files=voter_files(context, context.url_map.votes(agent), ballots),
        )
        yield from paginate(page, ballots, BALLOTS_A_PAGE)
