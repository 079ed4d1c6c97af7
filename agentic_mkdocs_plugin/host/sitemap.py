"""Dates pages by the world, where MkDocs would date them by the clock."""

from __future__ import annotations

from mkdocs.structure.files import Files

from ..world.assembly import World
from .world_page import WorldPage

# MkDocs stamps sitemap.xml.gz with the latest date, so one must exist, and fit in gzip's 32 bits.
_EARLIEST, _LATEST = "1970-01-01", "2106-01-01"


def date_pages(files: Files, world: World) -> None:
    moments = [*(event.moment for event in world.timeline), *(d.last_change for d in world.documents)]
    newest = max((day for moment in moments if (day := _usable(moment.day))), default=_EARLIEST)
    for file in files:
        if page := file.page:
            document = page.ours.document if isinstance(page, WorldPage) else None
            is_own = document and document not in world.streams
            page.update_date = _usable(document.last_change.day) if document and is_own else ""
            if file.dest_uri == "index.html":
                page.update_date = newest


def _usable(day: str | None) -> str:
    return day if day and _EARLIEST <= day <= _LATEST else ""
