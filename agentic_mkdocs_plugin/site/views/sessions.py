from dataclasses import replace
from functools import partial

from ...world.sessions import Passage, Session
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
from . import session_filter

SESSIONS_A_PAGE = 100


def pages(context: SiteContext) -> Pages:
    if context.world.session_in:
        yield section(
            context.language.gettext("Sessions"), "sessions/", partial(_section, context), "sessions.html"
        )


def _section(context: SiteContext, index: Page) -> Pages:
    sessions = context.world.session_in
    index = replace(index, withheld=all(document.withheld for document in sessions))
    yield Branch((index.path, f"{index.url}page-", session_filter.URL), partial(_list, context, index))
    yield from in_sequence(
        list(sessions)[::-1],
        partial(document_crumb, context),
        lambda d: _session_page(context, sessions[d], index),
    )


def _list(context: SiteContext, index: Page) -> Pages:
    files = {session_filter.URL: partial(session_filter.script, context)}
    index = replace(index, context={**index.context, "choices": session_filter.choices(context)}, files=files)
    return paginate(index, context.world.sessions, SESSIONS_A_PAGE)


def _session_page(context: SiteContext, session: Session, index: Page) -> Page:
    document, _ = session.document, context.language.gettext
    contents = [Heading(_("Computed verdict"), "computed_verdict")] if session.verdict else []
    contents += contents_of([p.blocks[0] for p in session.parts if isinstance(p, Passage) and p.blocks])
    csv_link = partial(session_link, context, session)
    page = document_page(context, document, "session.html", index.below, session=session, csv_link=csv_link)
    return replace(page, contents=contents)
