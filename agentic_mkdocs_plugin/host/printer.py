"""Makes the bytes of any one of our files, outside MkDocs' own loop over pages."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from pathlib import Path

import jinja2
from mkdocs.commands.build import get_context
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation

from ..site import urls
from ..site.mould import Mould, hole
from ..site.pages import Heading, Page
from ..site.site import Site
from . import sitemap
from .frame import Frame
from .navigation import named_in, put_under_its_section
from .world_page import WorldPage, contents_label, table_of_contents, template_errors

_TITLE, _DESCRIPTION, _CANONICAL, _CONTENT, _HEAD, _CONTENTS = range(6)


@dataclass
class Printer:
    site: Site
    frame: Frame
    config: MkDocsConfig
    files: Files
    nav: Navigation
    env: jinja2.Environment
    known: Mapping[str, WorldPage]
    """Those of our pages that MkDocs knows, by URL."""
    _moulds: dict[Hashable, Mould] = field(default_factory=dict)

    def page(self, page: Page) -> bytes:
        with template_errors(f"agentic/{page.template}"):
            content = self.site.render(page)
        with template_errors("main.html"):
            is_plain = self._has_stock_theme and page.url not in self.known and "<h1" in content
            html = self._moulded(page, content) if is_plain else self._rendered(page, content)
        return html.encode(errors="xmlcharrefreplace")

    def data_at(self, path: str) -> Callable[[], bytes] | None:
        if path in sitemap.PATHS:
            return lambda: self._sitemaps[path]
        make = self.site.data_at(path)
        return make and (lambda: make().encode())

    @cached_property
    def _sitemaps(self) -> dict[str, bytes]:
        return sitemap.files(self.site, self.config, self.files, self.nav, self.env)

    @cached_property
    def _has_stock_theme(self) -> bool:
        """A template of the user's may do anything with a page, so it cannot be rendered once for many."""
        theme = self.config.theme
        own = (
            [file.relative_to(theme.custom_dir) for file in Path(theme.custom_dir).rglob("*.html")]
            if theme.custom_dir
            else []
        )
        return theme.name == "material" and all(file.parts[0] in ("agentic", "404.html") for file in own)

    def _their_page(self, page: Page) -> WorldPage:
        theirs = self.known.get(page.url)
        if theirs is None:
            theirs = WorldPage(self.site, page.crumb, self.config, page)
            put_under_its_section(theirs, self.known)
        theirs.read_source(self.config)
        return theirs

    def _rendered(self, page: Page, content: str) -> str:
        theirs = self._their_page(page)
        theirs.content, theirs.toc = content, table_of_contents(page.contents)
        html = self._through_theme(theirs)
        return self.frame.around(html, urls.way_to_root(page.url), theirs)

    def _through_theme(self, page: WorldPage) -> str:
        page.active = True
        try:
            return self.env.get_template("main.html").render(
                get_context(self.nav, self.files, self.config, page)
            )
        finally:
            page.active = False

    def _moulded(self, page: Page, content: str) -> str:
        description, root = page.description, urls.way_to_root(page.url)
        canonical = sitemap.canonical_url(self.site, page)
        section = page.trail[0].url if page.trail else None
        shape = (
            root,
            self._shared_folder(page.url),
            section,
            bool(description),
            *(h.level for h in page.contents),
        )
        if shape not in self._moulds:
            self._moulds[shape] = self._mould(page, root)
        head = self.frame.head(root, page.label, description, canonical, page.subject)
        contents = [text for heading in page.contents for text in (contents_label(heading), heading.anchor)]
        return self._moulds[shape].filled(
            (escape(page.label), escape(description), canonical, content, head, *contents)
        )

    def _mould(self, page: Page, root: str) -> Mould:
        theirs = self._their_page(page)
        theirs.title = theirs.meta["title"] = hole(_TITLE)
        theirs.meta["description"] = page.description and hole(_DESCRIPTION)
        theirs.canonical_url = theirs.canonical_url and hole(_CANONICAL)
        # Material adds a heading to a content that has none.
        theirs.content = f"{hole(_CONTENT)}<h1{hole(_CONTENT)}"
        theirs.toc = table_of_contents(
            [
                Heading(hole(_CONTENTS + 2 * n), hole(_CONTENTS + 2 * n + 1), h.level)
                for n, h in enumerate(page.contents)
            ]
        )
        html = self._through_theme(theirs).replace(f"<h1{hole(_CONTENT)}", "")
        return Mould(self.frame.set_into(html, root, hole(_HEAD)))

    def _shared_folder(self, url: str) -> str:
        """Material's links take the shortest way, which depends on what a page shares with their targets."""
        while url and url not in self._folders:
            url = url[: url.rfind("/", 0, -1) + 1]
        return url

    @cached_property
    def _folders(self) -> set[str]:
        targets = [
            *(file.dest_uri for file in self.files),
            *self.known,
            *named_in(self.config.nav),
            "assets/",
        ]
        return {target[: end + 1] for target in targets for end, char in enumerate(target) if char == "/"}
