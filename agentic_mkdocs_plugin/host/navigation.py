"""Puts our sections into MkDocs' navigation."""

from __future__ import annotations

from collections.abc import Mapping

from mkdocs.structure.nav import Navigation

from ..site.site import Site
from .world_page import WorldPage


def add_sections(nav: Navigation, site: Site, pages: Mapping[str, WorldPage], home_label: str) -> None:
    """Our home first and our sections before the user's pages, unless their `nav` places them."""
    placed = {id(page) for page in nav.pages}
    sections = [pages[section.url] for section in site.sections if section.url in pages]
    added = [page for page in sections if id(page) not in placed]
    position = next((n + 1 for n, item in enumerate(nav.items) if item is nav.homepage), 0)
    nav.items[position:position] = added
    nav.pages += added
    for page in pages.values():
        if page.ours.trail:
            page.parent = pages.get(page.ours.trail[0].url)  # type: ignore[assignment]
    if home := pages.get(site.stage.atlas.home):
        home.title = home_label
        nav.homepage = nav.homepage or home
