"""What we add around a page's content: head tags, the search box, the sidebar and the private notice.

They are inserted into the finished HTML, as a user's `main.html` or header could drop a template block.
"""

import re
from html import unescape

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page as MkDocsPage

from ..site.exports.atom import agent_feed, world_feeds
from ..site.pages import Page
from ..site.site import Site
from ..world.agents import Agent
from .pages import WorldPage, template_errors

_BODY = re.compile(r"<body\b[^>]*>")
_NAVIGATION = re.compile(r"md-nav--primary.*?<ul\b[^>]*>", re.DOTALL)


class PageExtras:
    def __init__(self, site: Site, config: MkDocsConfig) -> None:
        self._site = site
        self._site_description = config.site_description or ""
        self._is_instant = "navigation.instant" in config.theme["features"]
        self._feeds = world_feeds(site.context)
        self._is_private = site.context.world.settings.audience == "private"

    def around(self, html: str, root: str, page: MkDocsPage | None) -> str:
        world_page = page.world_page if isinstance(page, WorldPage) else None
        title = page and (page.meta.get("title") or (None if page.is_homepage else page.title))
        head = self.head(
            root,
            unescape(str(title or "")) or (self._site.context.name if page else ""),
            unescape(str((page and page.meta.get("description")) or self._site_description)),
            (page and page.canonical_url) or "",
            world_page and world_page.subject,
            has_open_graph='property="og:title"' in html,
        )
        return self.set_into(html, root, head, self.sidebar(root, world_page) if world_page else "")

    def head(
        self, root: str, title: str, text: str, url: str, subject: object, has_open_graph: bool = False
    ) -> str:
        own = {agent_feed(self._site.context, subject): subject.label} if isinstance(subject, Agent) else {}
        texts = {"title": title, "description": text, "url": url, "feeds": own | self._feeds}
        flags = {
            "is_private": self._is_private,
            "is_instant": self._is_instant,
            "has_open_graph": has_open_graph,
        }
        return self._site.render_template("parts/head.html", root, **texts, **flags)

    def sidebar(self, root: str, page: Page) -> str:
        if not page.sidebar:
            return ""
        with template_errors("agentic/parts/sidebar.html"):
            return self._site.render_template(
                "parts/sidebar.html", root, sidebar=page.sidebar(), here=page.url
            )

    def set_into(self, html: str, root: str, head: str, sidebar: str) -> str:
        context, render = self._site.context, self._site.render_template
        if sidebar and (navigation := _NAVIGATION.search(html)):
            html = _inserted(html, navigation.end(), sidebar)
        top = render("parts/private_notice.html", root) if self._is_private else ""
        if context.archived:
            top += render("parts/archive_notice.html", root, is_private=self._is_private)
        if context.has_search:
            box = render("parts/search_box.html", root)
            if (end := _end_of_header(html)) > 0:
                html = _inserted(html, end, box)
            else:
                top += f'<div class="ag-search-bar">{box}</div>'
        if top and (body := _BODY.search(html)):
            html = _inserted(html, body.end(), top)
        return html.replace("</head>", f"{head}</head>", 1)


def _end_of_header(html: str) -> int:
    """Where Material's row of buttons ends. Negative where a user's header has no such row."""
    before_content = html.partition('data-md-component="container"')[0]
    start = before_content.find("md-header__inner")
    return before_content.find("</nav>", start) if start > 0 else -1


def _inserted(html: str, position: int, text: str) -> str:
    return f"{html[:position]}{text}{html[position:]}"
