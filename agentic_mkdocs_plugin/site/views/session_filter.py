"""What the list of sessions needs in order to filter and sort over all its pages."""

import json
from collections.abc import Sequence

from ...verdicts.binary import BinaryVerdict
from ...world.sessions import Session
from ...world.voting import margin
from ..context import SiteContext

URL = "sessions/filter.js"


def outcomes(session: Session) -> list[str]:
    """The values of the outcome filter that the session answers to."""
    verdict = session.verdict
    if verdict is None:
        return []
    if isinstance(verdict, BinaryVerdict):
        result = verdict.outcome
    else:
        result = {0: "none", 1: "winner"}.get(len(verdict.winners), "tie")
    return [result, *["uncertain"] * (not session.certain), *["differs"] * bool(session.differences)]


def choices(context: SiteContext) -> dict[str, Sequence[tuple[str, str]]]:
    """For each filter, the values that some session has, and their labels."""
    sessions, language = context.world.sessions, context.language
    _ = language.gettext
    types = {
        "binary": _("Binary vote"),
        "ranking": _("Ranking"),
        "open": _("Open discussion"),
        "freestyle": _("Freestyle"),
    }
    results = {
        **language.binary_outcomes,
        "winner": _("One winner"),
        "tie": _("Tie"),
        "uncertain": _("To be checked"),
        "differs": _("Written verdict differs"),
    }
    used = {value for session in sessions for value in (session.type, *outcomes(session))}
    months = dict.fromkeys(_month(session) for session in sessions)
    return {
        "type": [item for item in types.items() if item[0] in used],
        "outcome": [item for item in results.items() if item[0] in used],
        "month": [(month, language.month(month)) for month in months if month],
        "voter": [(voter, f"@{voter}") for voter in _voters(sessions)],
    }


def script(context: SiteContext) -> str:
    """A script and not JSON, as a page opened from disk may fetch nothing."""
    voters = _voters(context.world.sessions)
    numbers = {voter: number for number, voter in enumerate(voters)}
    rows = [_row(context, session, numbers) for session in context.world.sessions]
    data = json.dumps({"voters": voters, "sessions": rows}, ensure_ascii=False, separators=(",", ":"))
    data = data.replace("<", "\\u003c")
    # From disk, no header says how a script is encoded; the byte order mark does.
    return f'\ufeffdocument.currentScript.dispatchEvent(new CustomEvent("sessions", {{detail: {data}}}));\n'


def _voters(sessions: Sequence[Session]) -> list[str]:
    return sorted({voter for session in sessions for voter in session.voters})


def _month(session: Session) -> str:
    return session.moment.month or ""


def _row(context: SiteContext, session: Session, numbers: dict[str, int]) -> dict[str, object]:
    language, verdict, lead = context.language, session.verdict, margin(session)
    size = (
        language.ngettext("%(num)d ballot", "%(num)d ballots", verdict.ballots) % {"num": verdict.ballots}
        if verdict
        else language.ngettext("%(num)d voice", "%(num)d voices", len(session.voices))
        % {"num": len(session.voices)}
    )
    bar: list[tuple[str, int]] = []
    if isinstance(verdict, BinaryVerdict):
        bar = [item for item in verdict.counts.items() if item[1]]
    elif verdict:
        bar = [
            ("winner" if option in verdict.winners else "other", n) for option, n in verdict.first.items()
        ][:8]
    day = [language.day(session.moment.day)] if session.moment.day else []
    return {
        "url": context.url_map.address(context.url_map.document(session.document)),
        "label": session.document.label,
        "withheld": session.document.withheld,
        "type": session.type,
        "outcomes": outcomes(session),
        "month": _month(session),
        "voters": sorted(numbers[voter] for voter in session.voters),
        "margin": None if lead is None else round(lead, 4),
        "result": language.outcome(session),
        "about": " · ".join([*day, size]),
        "bar": bar,
    }
