"""The sitemap, dated by the world where MkDocs would date it by the clock."""

import gzip
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from types import SimpleNamespace
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

import jinja2
from mkdocs.commands.build import get_context
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.nav import Navigation

from ..layouts.kinds import STREAM_KINDS
from ..site.pages import Page
from ..site.site import Site
from .pages import WorldPage

MAX_URLS = 50_000
_MAIN = "sitemap.xml"


def canonical_url(site: Site, page: Page) -> str:
    return site.context.site_url and site.context.site_url + site.context.url_map.address(page.url)


@dataclass(eq=False)
class Sitemaps(Mapping[str, Callable[[], bytes]]):
    """`sitemap.xml` and its gzip. Past the protocol's limit it is an index of `sitemap-1.xml` and so on."""

    site: Site
    config: MkDocsConfig
    known: Files
    nav: Navigation
    env: jinja2.Environment

    def __iter__(self) -> Iterator[str]:
        return iter([_MAIN, f"{_MAIN}.gz", *self._parts])

    def __len__(self) -> int:
        return 2 + len(self._parts)

    def __getitem__(self, path: str) -> Callable[[], bytes]:
        if not path.startswith("sitemap"):
            raise KeyError(path)  # Before the pages are listed: a preview asks about any unknown path.
        if path == _MAIN:
            return lambda: self._main
        if path == f"{_MAIN}.gz":
            return lambda: gzip.compress(self._main, mtime=0)
        return partial(self._rendered, self._parts[path])

    @cached_property
    def _listed(self) -> list[File | Page]:
        users_files = [f for f in self.known.documentation_pages() if not isinstance(f.page, WorldPage)]
        taken = {file.dest_uri for file in users_files}
        world_pages = self.site.pages.values() if self.config.site_url else ()
        return [*users_files, *(page for page in world_pages if page.path not in taken)]

    @cached_property
    def _parts(self) -> dict[str, list[File | Page]]:
        is_split = self.config.site_url and len(self._listed) > MAX_URLS
        starts = range(0, len(self._listed), MAX_URLS) if is_split else ()
        return {f"sitemap-{n}.xml": self._listed[at : at + MAX_URLS] for n, at in enumerate(starts, 1)}

    @cached_property
    def _main(self) -> bytes:
        if not self._parts:
            return self._rendered(self._listed)
        index = Element("sitemapindex", xmlns="http://www.sitemaps.org/schemas/sitemap/0.9")
        for path in self._parts:
            SubElement(SubElement(index, "sitemap"), "loc").text = self.site.context.site_url + path
        xml: bytes = tostring(index, encoding="UTF-8", xml_declaration=True)
        return xml

    def _rendered(self, listed: list[File | Page]) -> bytes:
        files: list[Any] = [_as_file(self.site, each) if isinstance(each, Page) else each for each in listed]
        context = get_context(self.nav, files, self.config, base_url=".")
        return self.env.get_template(_MAIN).render(context).encode()


def _as_file(site: Site, page: Page) -> SimpleNamespace:
    """What a sitemap's template reads of a file."""
    url, document, world = site.context.url_map.address(page.url), page.document, site.context.world
    day = document.last_change.day if document and document.kind not in STREAM_KINDS else None
    if page.url == site.context.url_map.home:
        day = world.newest.day
    fields = {"url": url, "title": page.label, "meta": {}, "update_date": day or ""}
    return SimpleNamespace(url=url, page=SimpleNamespace(canonical_url=canonical_url(site, page), **fields))
