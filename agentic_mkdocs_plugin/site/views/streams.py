"""The feed, each stream's own pages, the merged timeline, whose days hold the permalinks, and the mail."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ...layouts.kinds import STREAM_KINDS, Kind
from ...world.documents import Document
from ...world.streams import newest_first
from ...world.timeline import Event
from ..context import SiteContext
from ..pages import Branch, Crumb, Page, Pages, document_page, in_sequence, paginate, section
from .agents import trail_below
from .listing import grouped, listing

TURNING_LEVELS = ("pivot", "fondateur")
CONVERSATIONS_A_PAGE = 200
LETTERS_A_PAGE = 50


def pages(context: SiteContext) -> Pages:
    world, _ = context.world, context.language.gettext
    files = [document for document in world.documents if document.kind in STREAM_KINDS]
    feeds = [document for document in files if document.kind is Kind.FEED]
    if feeds:
        yield section(_("Feed"), "feed/", partial(_feed, context, feeds), "feed.html")
    if files or world.has_events:
        registers = [d for d in files if d.kind is not Kind.FEED and not d.pack]
        yield section(_("Timeline"), "timeline/", partial(_timeline, context, registers), "timeline.html")
    yield Branch(("streams/", "agents/"), partial(_streams, context, files))
    if world.of_kind(Kind.MAIL):
        yield section(_("Mail"), "mail/", partial(_mail, context), "mail.html")


def _feed(context: SiteContext, feeds: Sequence[Document], page: Page) -> Pages:
    main = next((document for document in feeds if context.url_map.document(document) == page.url), None)
    variables = {"rotations": [document for document in feeds if document is not main]}
    feed = replace(
        page, context=variables, document=main, withheld=all(document.withheld for document in feeds)
    )
    return listing(context, feed, context.world.feed, always_by_month=True)


def _streams(context: SiteContext, files: Sequence[Document]) -> Pages:
    urls = {document: context.url_map.document(document) for document in files}
    return (Branch(url, partial(_stream, context, d)) for d, url in urls.items() if url != "feed/")


def _stream(context: SiteContext, document: Document) -> Pages:
    world, _ = context.world, context.language.gettext
    above = Crumb(_("Feed"), "feed/") if document.kind is Kind.FEED else Crumb(_("Timeline"), "timeline/")
    owner = world.owner_of.get(document)
    page = document_page(context, document, "stream.html", trail_below(context, owner) if owner else [above])
    return listing(context, page, newest_first(Event([entry]) for entry in world.streams[document].entries))


def _timeline(context: SiteContext, registers: Sequence[Document], page: Page) -> Pages:
    events, _ = context.world.timeline, context.language.gettext
    turns = [event for event in events if event.entry.level in TURNING_LEVELS]
    timeline = replace(
        page, context={"registers": registers, "turns": len(turns)}, withheld=_withheld(events)
    )
    yield from listing(context, timeline, events, always_by_month=True)
    if turns:
        pivots = Page(
            "timeline/pivots/", _("Pivots and founding moments"), "stream.html", withheld=_withheld(turns)
        )
        yield Branch(pivots.url, partial(listing, context, pivots.under(timeline), turns))

    def crumb(found: Sequence[Event]) -> Crumb:
        return Crumb(context.language.day(found[0].moment.day), context.url_map.day(found[0].entry))

    def day_page(found: Sequence[Event]) -> Page:
        (label, url), month = crumb(found), found[0].moment.month
        above = [Crumb(context.language.month(month), f"{timeline.url}{month}/")] if month else []
        trail = (*timeline.below, *above)
        return Page(url, label, "day.html", {"events": found}, trail, withheld=_withheld(found), month=month)

    yield from in_sequence(
        list(grouped(events, lambda event: event.moment.day).values())[::-1], crumb, day_page
    )


def _mail(context: SiteContext, index: Page) -> Pages:
    threads = []
    for names, letters in context.world.conversations.items():
        url, label = context.url_map.conversation(names), " ↔ ".join(f"@{name}" for name in names)
        withheld = all(letter.document.withheld for letter in letters)
        threads.append((Page(url, label, "conversation.html", {"names": names}, withheld=withheld), letters))
    index = replace(index, withheld=all(page.withheld for page, _ in threads))
    yield from paginate(index, threads, CONVERSATIONS_A_PAGE)
    for page, letters in threads:
        yield from paginate(page.under(index), letters, LETTERS_A_PAGE)


def _withheld(events: Sequence[Event]) -> bool:
    return bool(events) and all(event.withheld for event in events)
