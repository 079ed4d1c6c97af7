"""A page of what it wrote, for each seat that has no pack."""

from functools import partial

from ...world.documents import Document
from ...world.seats import SIGNING_FIELDS, seats_without_a_pack, signed_as
from ...world.streams import newest_first
from ...world.timeline import Event
from .. import urls
from ..context import SiteContext
from ..pages import Branch, Crumb, Page, Pages, paginate

ROWS_A_PAGE = 100


def pages(context: SiteContext) -> Pages:
    yield Branch("seats/", partial(_seats, context))


def _seats(context: SiteContext) -> Pages:
    for seat, documents in seats_without_a_pack(context.world).items():
        url = f"seats/{urls.segment(seat)}/"
        yield Branch(url, partial(_seat, context, seat, url, documents))


def _seat(context: SiteContext, seat: str, url: str, documents: list[Document]) -> Pages:
    world, _ = context.world, context.language.gettext
    signed = [
        document
        for document in documents
        if any(
            world.handles.seat(name) == seat for key in SIGNING_FIELDS for name in signed_as(document, key)
        )
    ]
    signed.sort(key=lambda document: document.last_change.order, reverse=True)
    entries = (entry for d in documents if d in world.streams for entry in world.streams[d].entries)
    events = newest_first(Event([entry]) for entry in entries if world.handles.seat(entry.author) == seat)
    parent = Crumb(_("Agents"), "agents/") if world.agents else Crumb(_("Documents"), "files/")
    page = Page(url, f"@{seat}", "seat.html", trail=[parent], withheld=True)
    return paginate(page, [*signed, *events], ROWS_A_PAGE)
