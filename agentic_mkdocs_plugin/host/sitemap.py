"""The sitemap, dated by the world where MkDocs would date it by the clock."""

import gzip
from types import SimpleNamespace
from typing import Any

import jinja2
from mkdocs.commands.build import get_context
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation

from ..layouts.kinds import STREAM_KINDS
from ..site.pages import Page
from ..site.site import Site
from .world_page import WorldPage

PATHS = ("sitemap.xml", "sitemap.xml.gz")


def canonical_url(site: Site, page: Page) -> str:
    return site.context.site_url and site.context.site_url + site.context.url_map.address(page.url)


def files(
    site: Site, config: MkDocsConfig, known: Files, nav: Navigation, env: jinja2.Environment
) -> dict[str, bytes]:
    users_files = [file for file in known.documentation_pages() if not isinstance(file.page, WorldPage)]
    taken = {file.dest_uri for file in users_files}
    world_pages = [page for page in site.pages.values() if page.path not in taken] if config.site_url else []
    pages: list[Any] = [*users_files, *(_as_file(site, page) for page in world_pages)]
    xml = env.get_template(PATHS[0]).render(get_context(nav, pages, config, base_url=".")).encode()
    return dict(zip(PATHS, (xml, gzip.compress(xml, mtime=0)), strict=True))


def _as_file(site: Site, page: Page) -> SimpleNamespace:
    """What a sitemap's template reads of a file."""
    url, document, world = site.context.url_map.address(page.url), page.document, site.context.world
    day = document.last_change.day if document and document.kind not in STREAM_KINDS else None
    if page.url == site.context.url_map.home:
        day = world.newest_day
    fields = {"url": url, "title": page.label, "meta": {}, "update_date": day or ""}
    return SimpleNamespace(url=url, page=SimpleNamespace(canonical_url=canonical_url(site, page), **fields))
