"""One of our pages, in the form that MkDocs and other plugins expect."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape

import jinja2
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page as MkDocsPage
from mkdocs.structure.toc import AnchorLink, TableOfContents

from ..site.pages import Heading, Page
from ..site.site import Site


class WorldPage(MkDocsPage):
    """Material writes titles into HTML as they are, so they are escaped here; front matter stays out."""

    def __init__(self, site: Site, page: Page, config: MkDocsConfig) -> None:
        file = File.generated(config, f"{page.url}index.md", content="", inclusion=InclusionLevel.NOT_IN_NAV)
        super().__init__(escape(page.label), file, config)
        self.ours = page
        self._site = site

    def read_source(self, config: MkDocsConfig) -> None:
        page = self.ours
        hidden = ["path", "footer"]
        if "navigation.tabs" in config.theme["features"]:
            hidden.append("navigation")
        if len(page.contents) < 2:
            hidden.append("toc")
        self.markdown = ""
        self.meta = {"title": escape(page.label), "description": escape(page.description), "hide": hidden}

    def render(self, config: MkDocsConfig, files: Files) -> None:
        try:
            self.content = self._site.render(self.ours)
        except jinja2.TemplateError as error:
            line = getattr(error, "lineno", None)
            where = f"{getattr(error, 'filename', '')}:{line}" if line else f"agentic/{self.ours.template}"
            raise PluginError(f"{where}: {error.message}. Mend the template.") from error
        self.toc = _table_of_contents(self.ours.contents)


def _table_of_contents(headings: Sequence[Heading]) -> TableOfContents:
    links: list[AnchorLink] = []
    for heading in headings:
        is_nested = links and heading.level > links[-1].level
        link = AnchorLink(escape(heading.label), heading.anchor, heading.level)
        (links[-1].children if is_nested else links).append(link)
    return TableOfContents(links)
