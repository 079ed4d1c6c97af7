"""The feed, each stream's own pages, and the merged timeline, whose days hold the permalinks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...source.kinds import STREAM_KINDS, Kind
from ...world.documents import Document
from ...world.streams import newest_first
from ...world.timeline import Event
from ..pages import Crumb, Page, document_page, in_sequence
from ..stage import Stage
from .agents import trail_below
from .listing import grouped, listing

TURNING_LEVELS = ("pivot", "fondateur")


def pages(stage: Stage) -> Iterator[Page]:
    world, _ = stage.world, stage.language.gettext
    files = [document for document in world.streams if document.kind in STREAM_KINDS]
    feeds = [document for document in files if document.kind is Kind.FEED]
    main = next((document for document in feeds if stage.atlas.document(document) == "feed/"), None)
    if feeds:
        context = {"rotations": [document for document in feeds if document is not main]}
        withheld = all(document.withheld for document in feeds)
        feed = Page("feed/", _("Feed"), "feed.html", context, document=main, withheld=withheld)
        yield from listing(stage, feed, world.feed, always_by_month=True)
    if world.timeline or files:
        yield from _timeline(stage, [d for d in files if d.kind is not Kind.FEED and not d.pack])

    for document in files:
        if document is not main:
            section = (
                Crumb(_("Feed"), "feed/") if document.kind is Kind.FEED else Crumb(_("Timeline"), "timeline/")
            )
            owner = world.owner_of.get(document)
            page = document_page(
                stage, document, "stream.html", trail_below(stage, owner) if owner else [section]
            )
            yield from listing(stage, page, newest_first(Event([e]) for e in world.streams[document].entries))


def _timeline(stage: Stage, registers: Sequence[Document]) -> Iterator[Page]:
    events, _ = stage.world.timeline, stage.language.gettext
    turns = [event for event in events if event.entry.level in TURNING_LEVELS]
    context = {"registers": registers, "turns": len(turns)}
    timeline = Page("timeline/", _("Timeline"), "timeline.html", context, withheld=_withheld(events))
    yield from listing(stage, timeline, events, always_by_month=True)
    if turns:
        page = Page(
            "timeline/pivots/", _("Pivots and founding moments"), "stream.html", withheld=_withheld(turns)
        )
        yield from listing(stage, page.under(timeline), turns)

    days = []
    for day, found in reversed(grouped(events, lambda event: event.moment.day).items()):
        month = [Crumb(stage.language.month(day[:7]), f"{timeline.url}{day[:7]}/")] if day else []
        url, label, trail = (
            stage.atlas.day(found[0].entry),
            stage.language.day(day),
            (*timeline.below, *month),
        )
        days.append(Page(url, label, "day.html", {"events": found}, trail, withheld=_withheld(found)))
    yield from in_sequence(days)


def _withheld(events: Sequence[Event]) -> bool:
    return bool(events) and all(event.withheld for event in events)
