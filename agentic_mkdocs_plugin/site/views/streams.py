"""The feed, each stream's own pages, and the merged timeline, whose days hold the permalinks."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...source.kinds import STREAM_KINDS, Kind
from ...world.documents import Document
from ...world.streams import newest_first
from ...world.timeline import Event
from ..atlas import UNDATED
from ..pages import Crumb, Page, Stage, in_sequence, paginate
from .agents import trail_below

ENTRIES_A_PAGE = 100


class Month(NamedTuple):
    key: str | None
    url: str
    size: int


def pages(stage: Stage) -> Iterator[Page]:
    world, atlas, _ = stage.world, stage.atlas, stage.language.gettext
    files = [document for document in world.streams if document.kind in STREAM_KINDS]
    feeds = [document for document in files if document.kind is Kind.FEED]
    main = next((document for document in feeds if atlas.document(document) == "feed/"), None)
    feed = Page("feed/", _("Feed"), "stream.html", document=main, withheld=all(d.withheld for d in feeds))
    if feeds:
        yield from _listing(stage, feed, world.feed, [d for d in feeds if d is not main], by_month=True)

    timeline = Page(
        "timeline/", _("Timeline"), "stream.html", withheld=all(e.withheld for e in world.timeline)
    )
    if world.timeline or files:
        registers = [document for document in files if document.kind is not Kind.FEED and not document.pack]
        yield from _listing(stage, timeline, world.timeline, registers, by_month=True)
        yield from _days(stage, timeline)

    for document in files:
        if document is not main:
            owner = world.owner_of.get(document)
            trail = (
                trail_below(stage, owner)
                if owner
                else (feed if document.kind is Kind.FEED else timeline).below
            )
            page = Page(
                atlas.document(document),
                document.label,
                "stream.html",
                {},
                trail,
                (),
                document,
                document.withheld,
            )
            events = newest_first(Event([entry]) for entry in world.streams[document].entries)
            yield from _listing(stage, page, events, (), by_month=len(events) > ENTRIES_A_PAGE)


def _grouped(events: Sequence[Event], key: Callable[[Event], str | None]) -> dict[str | None, list[Event]]:
    """Newest first, the undated last."""
    groups: dict[str | None, list[Event]] = {}
    for event in events:
        groups.setdefault(key(event), []).append(event)
    return {name: groups[name] for name in sorted(groups, key=lambda name: name or "", reverse=True)}


def _month(event: Event) -> str | None:
    return event.moment.month


def _listing(
    stage: Stage, page: Page, events: Sequence[Event], related: Sequence[Document], *, by_month: bool
) -> Iterator[Page]:
    """A first page with the latest entries and, `by_month`, the pages of each month."""
    groups = _grouped(events, _month) if by_month else {}
    months = [
        Month(key, f"{page.url}{key or f'month-{UNDATED}'}/", len(found)) for key, found in groups.items()
    ]
    older = _month(events[ENTRIES_A_PAGE]) if len(events) > ENTRIES_A_PAGE else False
    context = {
        "total": len(events),
        "months": months,
        "related": related,
        "groups": _grouped(events[:ENTRIES_A_PAGE], _month),
        "older": next((month for month in months if month.key == older), None),
    }
    yield replace(page, context=context)
    monthly = [
        Page(
            month.url,
            f"{page.label} — {stage.language.month(month.key)}",
            "month.html",
            {"month": month, "months": months},
            page.below,
            withheld=all(event.withheld for event in groups[month.key]),
        )
        for month in reversed(months)
    ]
    for month, each in zip(reversed(months), in_sequence(monthly), strict=True):
        yield from paginate(each, groups[month.key], ENTRIES_A_PAGE)


def _days(stage: Stage, timeline: Page) -> Iterator[Page]:
    def day_page(day: str | None, events: list[Event]) -> Page:
        month = [Crumb(stage.language.month(day[:7]), f"{timeline.url}{day[:7]}/")] if day else []
        url, withheld = stage.atlas.day(events[0].entry), all(event.withheld for event in events)
        return Page(
            url,
            stage.language.day(day),
            "day.html",
            {"events": events},
            (*timeline.below, *month),
            withheld=withheld,
        )

    days = _grouped(stage.world.timeline, lambda event: event.moment.day)
    return in_sequence([day_page(day, events) for day, events in reversed(days.items())])
