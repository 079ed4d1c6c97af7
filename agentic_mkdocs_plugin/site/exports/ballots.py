"""Every counted ballot as CSV: one row for a score, or for each option that it ranks."""

import csv
import io

from ...world.ballots import option_key
from ..context import SiteContext
from . import Files

URL = "votes/ballots.csv"
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def files(context: SiteContext) -> Files:
    return {URL: lambda: _table(context)} if context.world.has_ballots else {}


def _table(context: SiteContext) -> str:
    sessions = context.world.votes.sessions
    text = io.StringIO()
    # With every cell quoted, a spreadsheet that splits on `;` finds no formula inside one.
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow(("date", "session", "source", "type", "voter", "guild", "choice", "rank"))
    for session in sessions:
        about: tuple[str, ...] = (
            session.moment.iso or "",
            session.document.label,
            session.document.path,
            session.type,
        )
        about = tuple(map(_inert, about))
        spelling = {option_key(name): name for name in (session.verdict.voters if session.verdict else ())}
        for voice in session.counted:
            choices = [(voice.score, "")]
            if session.type == "ranking":
                choices = [(spelling[option_key(rank.option)], str(rank.number)) for rank in voice.ranks]
            for choice in dict.fromkeys(choices):
                writer.writerow((*about, *map(_inert, (voice.voter, voice.guild, *choice))))
    # The byte order mark tells Excel that this is UTF-8.
    return f"\ufeff{text.getvalue()}"


def _inert(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) else cell
