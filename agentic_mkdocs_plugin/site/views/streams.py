"""Lists of events: the feed, each stream, the mail, and the timeline, whose days hold the permalinks.

A month is cut into pages from its oldest entry, and its pages say nothing of other months but their
neighbours' names. So a new entry changes one page, or at most its month, and a publication uploads little.
"""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby, pairwise, zip_longest
from typing import NamedTuple

from ...grouping import grouped
from ...layouts.kinds import STREAM_KINDS, Kind
from ...source.names import natural_order
from ...world.chat import Reply, in_threads
from ...world.documents import Document
from ...world.entries import LEVELS, TURNING_LEVELS
from ...world.streams import newest_first
from ...world.timeline import Event
from ..addresses import urls
from ..addresses.url_map import UNDATED
from ..context import SiteContext
from ..pages import Branch, Crumb, Page, Pager, Pages, document_page, in_sequence, paginate, section
from .agents import trail_below

CONVERSATIONS_A_PAGE = 200
LETTERS_A_PAGE = 50
ENTRIES_A_PAGE = 100


class Month(NamedTuple):
    key: str | None
    url: str
    size: int


class _Part(NamedTuple):
    """One page of a month."""

    month: Month
    pager: Pager
    url: str
    events: Sequence[Event]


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
    feed = replace(page, context=variables, document=main, withheld=all(each.withheld for each in feeds))
    return _listing(context, feed, context.world.feed, by_month=True)


def _streams(context: SiteContext, files: Sequence[Document]) -> Pages:
    homes = {document: context.url_map.document(document) for document in files}
    return (Branch(url, partial(_stream, context, d)) for d, url in homes.items() if url != "feed/")


def _stream(context: SiteContext, document: Document) -> Pages:
    world, _ = context.world, context.language.gettext
    above = Crumb(_("Feed"), "feed/") if document.kind is Kind.FEED else Crumb(_("Timeline"), "timeline/")
    owner = world.owner_of.get(document)
    page = document_page(context, document, "stream.html", trail_below(context, owner) if owner else [above])
    return _listing(context, page, newest_first(Event([entry]) for entry in world.streams[document].entries))


def _timeline(context: SiteContext, registers: Sequence[Document], page: Page) -> Pages:
    events, _ = context.world.timeline, context.language.gettext
    turns = [event for event in events if event.entry.level in TURNING_LEVELS]
    variables = {"registers": registers, "turns": len(turns)}
    timeline = replace(page, context=variables, withheld=_withheld(events))
    yield from _listing(context, timeline, events, by_month=True)
    if turns:
        label = _("Pivots and founding moments")
        pivots = Page("timeline/pivots/", label, "stream.html", trail=page.below, withheld=_withheld(turns))
        yield Branch(pivots.url, partial(_listing, context, pivots, turns))

    def crumb(found: Sequence[Event]) -> Crumb:
        return Crumb(context.language.day(found[0].moment.day), context.url_map.day(found[0].entry))

    def day_page(found: Sequence[Event]) -> Page:
        (label, url), month = crumb(found), found[0].moment.month
        above = [Crumb(context.language.month(month), f"{timeline.url}{month}/")] if month else []
        trail = (*timeline.below, *above)
        return Page(url, label, "day.html", {"events": found}, trail, withheld=_withheld(found), batch=month)

    days = _by_period(events, lambda event: event.moment.day)
    yield from in_sequence(list(days.values())[::-1], crumb, day_page)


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


def _by_period(events: Sequence[Event], key: Callable[[Event], str | None]) -> dict[str | None, list[Event]]:
    """Newest first, the undated last."""
    groups = grouped((key(event), event) for event in events)
    return {name: groups[name] for name in sorted(groups, key=lambda name: name or "", reverse=True)}


def _listing(context: SiteContext, page: Page, events: Sequence[Event], *, by_month: bool = False) -> Pages:
    """The latest on a first page. A long list also gets pages by month, and an index for the filters."""
    is_long = len(events) > ENTRIES_A_PAGE
    groups = _by_period(events, lambda event: event.moment.month)
    if page.document and page.document.kind is Kind.CHAT:
        chat = context.world.chat
        if not is_long:  # With no page for each month, a reply may join its prompt in an earlier one.
            own = {reply: asked for reply, asked in chat.prompt_of.items() if asked.document is page.document}
            groups = _by_period(events, lambda event: own.get(event.entry, event.entry).moment.month)
        groups = {key: in_threads(found, chat) for key, found in groups.items()}
    months = [
        Month(key, f"{page.url}{key or f'month-{UNDATED}'}/", len(found)) for key, found in groups.items()
    ]
    parts = [part for month in months for part in _parts(month, groups[month.key])]
    latest = _latest(parts)
    index = f"{page.url}filter.json" if is_long else None
    authors = {(event.entry.document, event.entry.author) for event in events}
    seats = sorted({context.world.seat_in(*author) for author in authors} - {""})
    seats.sort(key=natural_order)
    levels = {event.entry.level for event in events}
    variables = {
        **page.context,
        "total": len(events),
        "months": months if is_long or by_month else [],
        "groups": {
            month.key: [event for part in some for event in part.events]
            for month, some in groupby(latest, lambda part: part.month)
        },
        "older": parts[len(latest)] if len(latest) < len(parts) else None,
        "seats": seats,
        "levels": [level for level in LEVELS if level in levels],
        "filter_index": index,
    }
    files = {index: lambda: _filter_index(context, parts, seats)} if index else {}
    yield replace(page, context=variables, files=files)
    if is_long or by_month:
        yield from _month_pages(context, page, parts, index)


def _parts(month: Month, events: Sequence[Event]) -> list[_Part]:
    """Newest first. A reply stays on the page of its prompt."""

    def start(older: int) -> int:
        cuts = range(month.size - older, min(month.size, month.size - older + ENTRIES_A_PAGE))
        return next((cut for cut in cuts if not isinstance(events[cut], Reply)), month.size - older)

    cuts = [0, *map(start, range(ENTRIES_A_PAGE, month.size, ENTRIES_A_PAGE)[::-1]), month.size]
    every = [urls.numbered(month.url, number) for number in range(1, len(cuts))]
    return [
        _Part(month, Pager(number, every), every[number - 1], events[begin:end])
        for number, (begin, end) in enumerate(pairwise(cuts), 1)
    ]


def _latest(parts: Sequence[_Part]) -> Sequence[_Part]:
    """The first page shows whole pages of months, so that "Older entries" repeats none of its own."""
    shown = 0
    for count, part in enumerate(parts):
        if shown >= ENTRIES_A_PAGE // 2 and shown + len(part.events) > ENTRIES_A_PAGE:
            return parts[:count]
        shown += len(part.events)
    return parts


def _month_pages(context: SiteContext, page: Page, parts: Sequence[_Part], index: str | None) -> Pages:
    months = dict.fromkeys(part.month for part in parts)
    crumbs = {m: Crumb(f"{page.label} — {context.language.month(m.key)}", m.url) for m in months}
    earlier, later = dict(pairwise(crumbs.values())), dict(pairwise(reversed(crumbs.values())))
    for (month, pager, url, events), older in zip_longest(parts, parts[1:]):
        variables = {"month": month, "items": events, "pager": pager, "older": older, "filter_index": index}
        crumb = crumbs[month]
        bare = Page(url, crumb.label, "month.html", variables, page.below, withheld=_withheld(events))
        yield replace(bare, previous=earlier.get(crumb), next=later.get(crumb), batch=month.key)


def _filter_index(context: SiteContext, parts: Sequence[_Part], seats: Sequence[str]) -> str:
    """For each page, whose entries it holds and at which level, so that a filter fetches few."""
    levels = ("", *LEVELS)
    codes = {seat: number * len(levels) for number, seat in enumerate(("", *seats))}
    pages = [
        {
            "url": context.url_map.address(part.url),
            "month": part.month.key or UNDATED,
            "entries": [
                codes[context.world.seat_of(event.entry)] + levels.index(event.entry.level)
                for event in part.events
            ],
        }
        for part in parts
    ]
    return json.dumps({"agents": list(codes), "levels": levels, "pages": pages}, separators=(",", ":"))
