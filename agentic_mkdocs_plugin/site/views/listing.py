"""A list of events: its latest on a first page, all of them by month, and an index for its filters."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...source.names import natural_order
from ...world.entries import LEVELS
from ...world.timeline import Event
from .. import urls
from ..context import SiteContext
from ..pages import Crumb, Page, paginate
from ..url_map import UNDATED

ENTRIES_A_PAGE = 100


class Month(NamedTuple):
    key: str | None
    url: str
    size: int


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
    groups = grouped(events, _month) if is_long or always_by_month else {}
    months = [
        Month(key, f"{page.url}{key or f'month-{UNDATED}'}/", len(found)) for key, found in groups.items()
    ]
    authors = {(event.entry.document, event.entry.author) for event in events}
    seats = sorted(
        {context.world.seat_in(*author) for author in authors} - {""}, key=lambda s: (natural_order(s), s)
    )
    levels = {event.entry.level for event in events}
    variables = {
        **page.context,
        "total": len(events),
        "months": months,
        "groups": grouped(events[:ENTRIES_A_PAGE], _month),
        "older": next(m for m in months if m.key == _month(events[ENTRIES_A_PAGE])) if is_long else None,
        "seats": seats,
        "levels": [level for level in LEVELS if level in levels],
    }
    index = (
        {f"{page.url}filter.json": lambda: _filter_index(context, months, groups, seats)} if is_long else {}
    )
    yield replace(page, context=variables, files=index)

    def crumb(month: Month) -> Crumb:
        return Crumb(f"{page.label} — {context.language.month(month.key)}", month.url)

    for number, month in enumerate(months):
        monthly = Page(
            month.url,
            crumb(month).label,
            "month.html",
            {"month": month, "months": months},
            page.below,
            withheld=all(event.withheld for event in groups[month.key]),
            previous=crumb(months[number + 1]) if number + 1 < len(months) else None,
            next=crumb(months[number - 1]) if number else None,
            month=month.key,
        )
        yield from paginate(monthly, groups[month.key], ENTRIES_A_PAGE)


def _month(event: Event) -> str | None:
    return event.moment.month


def _filter_index(
    context: SiteContext, months: Sequence[Month], groups: dict[str | None, list[Event]], seats: Sequence[str]
) -> str:
    """For each page, whose entries it holds and at which level, so that a filter fetches few."""
    levels = ("", *LEVELS)
    codes = {seat: number * len(levels) for number, seat in enumerate(("", *seats))}
    pages = [
        {
            "url": context.url_map.address(urls.numbered(month.url, start // ENTRIES_A_PAGE + 1)),
            "entries": [
                codes[context.world.seat_of(event.entry)] + levels.index(event.entry.level)
                for event in groups[month.key][start : start + ENTRIES_A_PAGE]
            ],
        }
        for month in months
        for start in range(0, month.size, ENTRIES_A_PAGE)
    ]
    return json.dumps({"agents": list(codes), "levels": levels, "pages": pages}, separators=(",", ":"))
