"""Counted ballots as CSV: one row for a score, or for each option that it ranks."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from urllib.parse import quote

from ...world.sessions import Session, Voice
from ...world.voting import Ballot, Guilds
from ..context import SiteContext
from . import Files

URL = "votes/ballots.csv"
NAMES = {",": "ballots.csv", ";": "ballots-semicolon.csv"}
"""For each separator, its file. A French spreadsheet expects `;`."""

_COLUMNS = ("date", "session", "source", "type", "voter", "guild", "choice", "rank")
# A spreadsheet that expects the other separator also starts a cell after it, quoted or not.
_FORMULAS = {
    separator: re.compile(rf"(?:^|(?<=[{other}\t\r\n]))(?=[\s\"]*+[=+\-@＝＋－＠])")
    for separator, other in (",;", ";,")
}

_Cast = Callable[[], Iterable[tuple[Session, Sequence[Voice]]]]


def files(context: SiteContext) -> Files:
    world = context.world
    forms = _both_forms(context, "votes/", lambda: ((each, each.counted) for each in world.votes.sessions))
    return forms if world.has_ballots else {}


def voter_files(context: SiteContext, folder: str, ballots: Sequence[Ballot]) -> Files:
    return _both_forms(context, folder, lambda: ((ballot.session, [ballot.voice]) for ballot in ballots))


def session_link(context: SiteContext, session: Session, separator: str) -> str:
    """A `data:` URL, as two more files for each session would outnumber its pages."""
    table = _table(context, separator, lambda: [(session, session.counted)])
    # A table has few distinct characters, and `quote` takes each one in turn. The `%` must come first.
    for character in ("%", *set(table) - {"%"}):
        table = table.replace(character, quote(character, safe=",;:/@"))
    return f"data:text/csv;charset=utf-8,{table}"


def _both_forms(context: SiteContext, folder: str, cast: _Cast) -> Files:
    return {folder + name: partial(_table, context, separator, cast) for separator, name in NAMES.items()}


def _table(context: SiteContext, separator: str, cast: _Cast) -> str:
    guilds, cells = Guilds(context.world.first_guild_of), partial(_cells, separator)
    rows = [cells(*_COLUMNS)]
    for session, voices in cast():
        about = cells(session.moment.iso or "", session.document.label, session.document.path, session.type)
        for voice in voices:
            start = separator.join((about, cells(voice.voter, guilds.of(voice)), ""))
            ends = [cells(rank.option, str(rank.number)) for rank in voice.ranks]
            rows += [start + end for end in ends or [cells(voice.score or "abstention", "")]]
    # The byte order mark tells Excel that this is UTF-8.
    return "\ufeff" + "\r\n".join(rows) + "\r\n"


@lru_cache(maxsize=4096)
def _cells(separator: str, *texts: str) -> str:
    """A part of a row. An apostrophe stops a spreadsheet from reading a world's text as a formula."""
    row = io.StringIO()
    csv.writer(row, delimiter=separator).writerow(_FORMULAS[separator].sub("'", text) for text in texts)
    return row.getvalue().removesuffix("\r\n")
