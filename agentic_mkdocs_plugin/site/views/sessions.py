from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ...world.sessions import Passage, Session
from ..pages import Heading, Page, contents_of, document_page, in_sequence, paginate
from ..stage import Stage

SESSIONS_A_PAGE = 100


def pages(stage: Stage) -> Iterator[Page]:
    sessions, _ = stage.world.sessions, stage.language.gettext
    if not sessions:
        return
    index = Page(
        "sessions/", _("Sessions"), "sessions.html", withheld=all(s.document.withheld for s in sessions)
    )
    yield from paginate(index, sessions, SESSIONS_A_PAGE)
    yield from in_sequence([_session_page(stage, session, index) for session in reversed(sessions)])


def _session_page(stage: Stage, session: Session, index: Page) -> Page:
    document, _ = session.document, stage.language.gettext
    contents = [Heading(_("Computed verdict"), "computed_verdict")] if session.verdict else []
    contents += contents_of([p.blocks[0] for p in session.parts if isinstance(p, Passage) and p.blocks])
    return replace(
        document_page(stage, document, "session.html", index.below, session=session), contents=contents
    )
