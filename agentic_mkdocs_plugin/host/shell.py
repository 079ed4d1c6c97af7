"""Wraps a page's body in Material, without going through MkDocs' loop over pages; and makes the sitemap."""

import gzip
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from html import escape
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from xml.etree.ElementTree import Element, SubElement, tostring

import jinja2
from mkdocs.commands.build import get_context
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation

from ..layouts.kinds import STREAM_KINDS
from ..site.addresses import urls
from ..site.pages import Heading, Page
from ..site.search.records import Record
from ..site.site import Site
from ..site.templating import HtmlSkeleton, hole
from .docs_dir import search_records
from .page_extras import PageExtras
from .pages import (
    WorldPage,
    content_of,
    contents_label,
    named_in,
    put_under_its_section,
    table_of_contents,
    template_errors,
)

MAX_URLS = 50_000
"""In one sitemap. Past that, `sitemap.xml` is an index of `sitemap-1.xml` and so on."""
_TITLE, _DESCRIPTION, _CANONICAL, _CONTENT, _HEAD, _SIDEBAR, _CONTENTS = range(7)
_CONTENTS_TEMPLATE = (
    '{% import "partials/language.html" as lang with context %}{% include "partials/toc.html" %}'
)


@dataclass
class MaterialShell:
    site: Site
    config: MkDocsConfig
    mkdocs_files: Files
    nav: Navigation
    env: jinja2.Environment
    known: Mapping[str, WorldPage]
    """The world's pages that are in MkDocs' navigation, by URL."""
    variables: Mapping[str, object]
    """They replace MkDocs' own in every template."""
    _skeletons: dict[Hashable, HtmlSkeleton]
    """By the shape of a page, or the levels of its headings. A preview keeps them with its run of MkDocs."""

    def __post_init__(self) -> None:
        self._extras = PageExtras(self.site, self.config)

    def page(self, page: Page) -> bytes:
        content = content_of(self.site, page)
        with template_errors("main.html"):
            is_plain = self._has_stock_theme and page.url not in self.known and "<h1" in content
            html = self._from_skeleton(page, content) if is_plain else self._rendered(page, content)
        return html.encode(errors="xmlcharrefreplace")

    def records(self) -> Iterator[Record]:
        return search_records(self.mkdocs_files)

    def sitemaps(self) -> Mapping[str, Callable[[], bytes]]:
        listed: list[Any] = [
            f for f in self.mkdocs_files.documentation_pages() if not isinstance(f.page, WorldPage)
        ]
        taken, site_url = {file.dest_uri for file in listed}, self.site.context.site_url
        listed += (page for page in (self.site.pages.values() if site_url else ()) if page.path not in taken)
        starts = range(0, len(listed), MAX_URLS) if site_url and len(listed) > MAX_URLS else ()
        parts = {
            f"sitemap-{n}.xml": partial(self._sitemap, listed[at : at + MAX_URLS])
            for n, at in enumerate(starts, 1)
        }
        index = Element("sitemapindex", xmlns="http://www.sitemaps.org/schemas/sitemap/0.9")
        for path in parts:
            SubElement(SubElement(index, "sitemap"), "loc").text = site_url + path
        main = cache(
            lambda: tostring(index, "UTF-8", xml_declaration=True) if parts else self._sitemap(listed)
        )
        return {"sitemap.xml": main, "sitemap.xml.gz": lambda: gzip.compress(main(), mtime=0), **parts}

    def _sitemap(self, listed: Sequence[Any]) -> bytes:
        files: list[Any] = [self._as_file(each) if isinstance(each, Page) else each for each in listed]
        context = get_context(self.nav, files, self.config, base_url=".")
        return self.env.get_template("sitemap.xml").render(context).encode()

    def _as_file(self, page: Page) -> SimpleNamespace:
        """What a sitemap's template reads of a file. The world dates it, where MkDocs would ask the clock."""
        document, url_map = page.document, self.site.context.url_map
        day = document.last_change.day if document and document.kind not in STREAM_KINDS else None
        day = self.site.context.world.newest.day if page.url == url_map.home else day
        url, fields = url_map.address(page.url), {"title": page.label, "meta": {}, "update_date": day or ""}
        return SimpleNamespace(
            url=url, page=SimpleNamespace(canonical_url=self._canonical_url(page), url=url, **fields)
        )

    def _canonical_url(self, page: Page) -> str:
        site_url = self.site.context.site_url
        return site_url and site_url + self.site.context.url_map.address(page.url)

    @cached_property
    def _has_stock_theme(self) -> bool:
        """A template of the user's may do anything with a page, so it cannot be rendered once for many."""
        theme = self.config.theme
        own = [
            file.relative_to(folder)
            for folder in filter(None, [theme.custom_dir])
            for file in Path(folder).rglob("*.html")
        ]
        return theme.name == "material" and all(file.parts[0] in ("agentic", "404.html") for file in own)

    def _mkdocs_page(self, page: Page) -> WorldPage:
        mkdocs_page = self.known.get(page.url)
        if mkdocs_page is None:
            mkdocs_page = WorldPage(self.site, page.crumb, self.config, page)
            put_under_its_section(mkdocs_page, self.known)
        mkdocs_page.read_source(self.config)
        return mkdocs_page

    def _rendered(self, page: Page, content: str) -> str:
        mkdocs_page = self._mkdocs_page(page)
        mkdocs_page.content, mkdocs_page.toc = content, table_of_contents(page.contents)
        html = self._through_theme(mkdocs_page)
        return self._extras.around(html, urls.way_to_root(page.url), mkdocs_page)

    def _through_theme(self, page: WorldPage) -> str:
        page.active = True
        context: Any = get_context(self.nav, self.mkdocs_files, self.config, page)
        try:
            return self.env.get_template("main.html").render(context | self.variables)
        finally:
            page.active = False

    def _from_skeleton(self, page: Page, content: str) -> str:
        description, root = page.description, urls.way_to_root(page.url)
        canonical = self._canonical_url(page)
        section = page.trail[0].url if page.trail else None
        shape = (
            root,
            self._shared_folder(page.url),
            section,
            bool(description),
            bool(page.sidebar),
            len(page.contents) < 2,
        )
        if shape not in self._skeletons:
            self._skeletons[shape] = self._skeleton(page, root)
        head = self._extras.head(root, page.label, description, canonical, page.subject)
        sidebar, contents = self._extras.sidebar(root, page), self._contents(page.contents)
        return self._skeletons[shape].filled(
            (escape(page.label), escape(description), canonical, content, head, sidebar, contents)
        )

    def _contents(self, headings: Sequence[Heading]) -> str:
        """Apart from the frame, as few pages have the same levels of headings."""
        levels = tuple(heading.level for heading in headings)
        if levels not in self._skeletons:
            holes = [Heading(hole(2 * n), hole(2 * n + 1), level) for n, level in enumerate(levels)]
            page = {"toc": table_of_contents(holes)}
            html = self._contents_template.render(page=page, config=self.config)
            self._skeletons[levels] = HtmlSkeleton(html)
        texts = [text for heading in headings for text in (contents_label(heading), heading.anchor)]
        return self._skeletons[levels].filled(texts)

    @cached_property
    def _contents_template(self) -> jinja2.Template:
        return self.env.from_string(_CONTENTS_TEMPLATE)

    def _skeleton(self, page: Page, root: str) -> HtmlSkeleton:
        mkdocs_page = self._mkdocs_page(page)
        mkdocs_page.title = mkdocs_page.meta["title"] = hole(_TITLE)
        mkdocs_page.meta["description"] = page.description and hole(_DESCRIPTION)
        mkdocs_page.canonical_url = mkdocs_page.canonical_url and hole(_CANONICAL)
        # Material adds a heading to a content that has none.
        mkdocs_page.content = f"{hole(_CONTENT)}<h1{hole(_CONTENT)}"
        marked = [Heading(hole(_CONTENTS), "")]
        mkdocs_page.toc = table_of_contents(marked)
        html = self._through_theme(mkdocs_page).replace(f"<h1{hole(_CONTENT)}", "")
        html = html.replace(self._contents(marked), hole(_CONTENTS))
        return HtmlSkeleton(self._extras.set_into(html, root, hole(_HEAD), hole(_SIDEBAR)))

    def _shared_folder(self, url: str) -> str:
        """The deepest folder that a page shares with a target of Material's relative links."""
        while url and url not in self._folders:
            url = url[: url.rfind("/", 0, -1) + 1]
        return url

    @cached_property
    def _folders(self) -> set[str]:
        targets = [file.dest_uri for file in self.mkdocs_files] + [
            *self.known,
            *named_in(self.config.nav),
            "assets/",
        ]
        return {target[: end + 1] for target in targets for end, char in enumerate(target) if char == "/"}
