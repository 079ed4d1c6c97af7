"""A list of events: its latest on a first page, all of them by month, and an index for its filters.

A month is cut into pages from its oldest entry, and its pages say nothing of other months but their
neighbours' names. So a new entry changes one page, or at most its month, and a publication uploads little.
"""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

from ...layouts.kinds import Kind
from ...source.names import natural_order
from ...world.entries import LEVELS
from ...world.messages import Reply, in_threads
from ...world.timeline import Event
from ..addresses import urls
from ..addresses.url_map import UNDATED
from ..context import SiteContext
from ..pages import Crumb, Page, Pager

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


def grouped(events: Sequence[Event], key: Callable[[Event], str | None]) -> dict[str | None, list[Event]]:
    """Newest first, the undated last."""
    groups: dict[str | None, list[Event]] = {}
    for event in events:
        groups.setdefault(key(event), []).append(event)
    return {name: groups[name] for name in sorted(groups, key=lambda name: name or "", reverse=True)}


def listing(
    context: SiteContext, page: Page, events: Sequence[Event], *, always_by_month: bool = False
) -> Iterator[Page]:
    is_long = len(events) > ENTRIES_A_PAGE
    groups = grouped(events, lambda event: event.moment.month)
    if page.document and page.document.kind is Kind.CHAT:
        chat = context.world.chat
        if not is_long:  # With no page for each month, a reply may join its prompt in an earlier one.
            own = {
                reply: prompt for reply, prompt in chat.prompt_of.items() if prompt.document is page.document
            }
            groups = grouped(events, lambda event: own.get(event.entry, event.entry).moment.month)
        groups = {key: in_threads(found, chat) for key, found in groups.items()}
    months = [
        Month(key, f"{page.url}{key or f'month-{UNDATED}'}/", len(found)) for key, found in groups.items()
    ]
    parts = [part for month in months for part in _parts(month, groups[month.key])]
    latest = _latest(parts)
    index = f"{page.url}filter.json" if is_long else None
    authors = {(event.entry.document, event.entry.author) for event in events}
    seats = sorted(
        {context.world.seat_in(*author) for author in authors} - {""}, key=lambda s: (natural_order(s), s)
    )
    levels = {event.entry.level for event in events}
    variables = {
        **page.context,
        "total": len(events),
        "months": months if is_long or always_by_month else [],
        "groups": {
            month.key: [event for part in some for event in part.events]
            for month, some in groupby(latest, lambda part: part.month)
        },
        "older": _older(parts, len(latest)),
        "seats": seats,
        "levels": [level for level in LEVELS if level in levels],
        "filter_index": index,
    }
    files = {index: lambda: _filter_index(context, parts, seats)} if index else {}
    yield replace(page, context=variables, files=files)
    if is_long or always_by_month:
        yield from _month_pages(context, page, months, parts, index)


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


def _older(parts: Sequence[_Part], index: int) -> Month | None:
    """A month, with the URL of its page that continues the list."""
    return parts[index].month._replace(url=parts[index].url) if index < len(parts) else None


def _month_pages(
    context: SiteContext, page: Page, months: Sequence[Month], parts: Sequence[_Part], index: str | None
) -> Iterator[Page]:
    crumbs = [Crumb(f"{page.label} — {context.language.month(month.key)}", month.url) for month in months]
    place = {month: number for number, month in enumerate(months)}
    for following, part in enumerate(parts, 1):
        month, number = part.month, place[part.month]
        variables = {
            "month": month,
            "months": months,
            "items": part.events,
            "pager": part.pager,
            "older": _older(parts, following),
            "filter_index": index,
        }
        yield Page(
            part.url,
            crumbs[number].label,
            "month.html",
            variables,
            page.below,
            withheld=all(event.withheld for event in part.events),
            previous=crumbs[number + 1] if number + 1 < len(months) else None,
            next=crumbs[number - 1] if number else None,
            month=month.key,
        )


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
