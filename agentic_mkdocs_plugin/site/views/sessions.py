"""The sessions, and what their list needs in order to filter and sort over all its pages."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ...verdicts import BinaryVerdict
from ...world.sessions import Passage, Session
from ...world.voting import margin
from ..context import SiteContext
from ..exports.ballots import session_link
from ..pages import (
    Branch,
    Heading,
    Page,
    Pages,
    contents_of,
    document_crumb,
    document_page,
    in_sequence,
    paginate,
    section,
)

SESSIONS_A_PAGE = 100
FILTER_URL = "sessions/filter.js"


def pages(context: SiteContext) -> Pages:
    if context.world.session_in:
        label = context.language.gettext("Sessions")
        yield section(label, "sessions/", partial(_section, context), "sessions.html")


def _section(context: SiteContext, index: Page) -> Pages:
    sessions = context.world.session_in
    index = replace(index, withheld=all(document.withheld for document in sessions))
    yield Branch((index.path, f"{index.url}page-", FILTER_URL), partial(_list, context, index))
    yield from in_sequence(
        list(sessions)[::-1],
        partial(document_crumb, context),
        lambda d: _session_page(context, sessions[d], index),
    )


def _list(context: SiteContext, index: Page) -> Pages:
    files = {FILTER_URL: partial(_filter_script, context)}
    index = replace(index, context={**index.context, "choices": _choices(context)}, files=files)
    return paginate(index, context.world.sessions, SESSIONS_A_PAGE)


def _session_page(context: SiteContext, session: Session, index: Page) -> Page:
    document, _ = session.document, context.language.gettext
    contents = [Heading(_("Computed verdict"), "computed_verdict")] if session.verdict else []
    contents += contents_of([p.blocks[0] for p in session.parts if isinstance(p, Passage) and p.blocks])
    csv_link = partial(session_link, context, session)
    page = document_page(context, document, "session.html", index.below, session=session, csv_link=csv_link)
    return replace(page, contents=contents)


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


def _choices(context: SiteContext) -> dict[str, Sequence[tuple[str, str]]]:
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
    months = dict.fromkeys(session.moment.month for session in sessions)
    return {
        "type": [item for item in types.items() if item[0] in used],
        "outcome": [item for item in results.items() if item[0] in used],
        "month": [(month, language.month(month)) for month in months if month],
        "voter": [(voter, f"@{voter}") for voter in _voters(sessions)],
    }


def _filter_script(context: SiteContext) -> str:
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


def _row(context: SiteContext, session: Session, numbers: dict[str, int]) -> dict[str, object]:
    language, verdict, lead = context.language, session.verdict, margin(session)
    _ = language.gettext
    size = language.ngettext("%(num)d voice", "%(num)d voices", count := len(session.voices))
    bar: list[tuple[str, int]] = []
    if verdict:
        size = language.ngettext("%(num)d ballot", "%(num)d ballots", count := verdict.ballots)
    if isinstance(verdict, BinaryVerdict):
        bar = [item for item in verdict.counts.items() if item[1]]
    elif verdict:
        bar = [("winner" if name in verdict.winners else "other", n) for name, n in verdict.first.items()]
    day = [language.day(session.moment.day)] if session.moment.day else []
    return {
        "url": context.url_map.address(context.url_map.document(session.document)),
        "label": session.document.label,
        "withheld": session.document.withheld,
        "type": session.type,
        "outcomes": outcomes(session),
        "month": session.moment.month or "",
        "voters": sorted(numbers[voter] for voter in session.voters),
        "margin": None if lead is None else round(lead, 4),
        "lead": "" if lead is None else _("margin %(share)s%%") % {"share": round(100 * lead)},
        "result": language.outcome(session),
        "about": " · ".join([*day, size % {"num": count}]),
        "bar": bar[:8],
    }
