from __future__ import annotations

from dataclasses import replace
from functools import partial

from ...world.sessions import Passage, Session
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
from ..stage import Stage

SESSIONS_A_PAGE = 100


def pages(stage: Stage) -> Pages:
    if stage.world.session_in:
        yield section(
            stage.language.gettext("Sessions"), "sessions/", partial(_section, stage), "sessions.html"
        )


def _section(stage: Stage, index: Page) -> Pages:
    sessions = stage.world.session_in
    index = replace(index, withheld=all(document.withheld for document in sessions))
    yield Branch(
        (index.path, f"{index.url}page-"), lambda: paginate(index, stage.world.sessions, SESSIONS_A_PAGE)
    )
    yield from in_sequence(
        list(sessions)[::-1],
        partial(document_crumb, stage),
        lambda d: _session_page(stage, sessions[d], index),
    )


def _session_page(stage: Stage, session: Session, index: Page) -> Page:
    document, _ = session.document, stage.language.gettext
    contents = [Heading(_("Computed verdict"), "computed_verdict")] if session.verdict else []
    contents += contents_of([p.blocks[0] for p in session.parts if isinstance(p, Passage) and p.blocks])
    return replace(
        document_page(stage, document, "session.html", index.below, session=session), contents=contents
    )
