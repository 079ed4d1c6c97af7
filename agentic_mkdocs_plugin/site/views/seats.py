"""A page of what it wrote, for each seat that has no pack."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial

from ...world.assembly import World
from ...world.documents import Document
from ...world.entries import Entry
from ...world.seats import SIGNING_FIELDS, seats_without_a_pack, signed_as
from ...world.streams import newest_first
from ...world.timeline import Event
from ..addresses import urls
from ..context import SiteContext
from ..pages import Branch, Crumb, Page, Pages, paginate

ROWS_A_PAGE = 100
_BySeat = Mapping[str, Sequence[Entry]]


def pages(context: SiteContext) -> Pages:
    yield Branch("seats/", partial(_seats, context))


def _seats(context: SiteContext) -> Pages:
    entries_in = cache(partial(_entries_by_seat, context.world))
    for seat, documents in seats_without_a_pack(context.world).items():
        url = f"seats/{urls.segment(seat)}/"
        yield Branch(url, partial(_seat, context, seat, url, documents, entries_in))


def _entries_by_seat(world: World, document: Document) -> _BySeat:
    found = defaultdict(list)
    for entry in world.streams[document].entries if document in world.streams else ():
        found[world.handles.seat(entry.author)].append(entry)
    return found


def _seat(
    context: SiteContext,
    seat: str,
    url: str,
    documents: list[Document],
    entries_in: Callable[[Document], _BySeat],
) -> Pages:
    world, _ = context.world, context.language.gettext
    signed = [
        document
        for document in documents
        if any(
            world.handles.seat(name) == seat for key in SIGNING_FIELDS for name in signed_as(document, key)
        )
    ]
    signed.sort(key=lambda document: document.last_change.order, reverse=True)
    events = newest_first(Event([entry]) for d in documents for entry in entries_in(d).get(seat, ()))
    parent = Crumb(_("Agents"), "agents/") if world.agents else Crumb(_("Documents"), "files/")
    page = Page(url, f"@{seat}", "seat.html", trail=[parent], withheld=True)
    return paginate(page, [*signed, *events], ROWS_A_PAGE)
