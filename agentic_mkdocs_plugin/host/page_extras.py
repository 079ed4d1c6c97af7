"""What we add around a page's content: head tags, the search box and the private notice.

They are inserted into the finished HTML, as a user's `main.html` or header could drop a template block.
"""

import re
from html import unescape

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page

from ..site.exports.atom import agent_feed, world_feeds
from ..site.site import Site
from ..world.agents import Agent
from .world_page import WorldPage

_BODY = re.compile(r"<body\b[^>]*>")


class PageExtras:
    def __init__(self, site: Site, config: MkDocsConfig) -> None:
        self._site = site
        self._site_description = config.site_description or ""
        self._is_instant = "navigation.instant" in config.theme["features"]
        self._feeds = world_feeds(site.context)
        self._is_private = site.context.world.settings.audience == "private"

    def around(self, html: str, root: str, page: Page | None) -> str:
        head = self.head(
            root,
            unescape(str(page.meta.get("title") or page.title)) if page else "",
            unescape(str((page and page.meta.get("description")) or self._site_description)),
            (page and page.canonical_url) or "",
            page.world_page.subject if isinstance(page, WorldPage) else None,
            has_open_graph='property="og:title"' in html,
        )
        return self.set_into(html, root, head)

    def head(
        self,
        root: str,
        title: str,
        description: str,
        url: str,
        subject: object,
        *,
        has_open_graph: bool = False,
    ) -> str:
        own = {agent_feed(self._site.context, subject): subject.label} if isinstance(subject, Agent) else {}
        return self._site.render_template(
            "parts/head.html",
            root,
            title=title,
            description=description,
            url=url,
            feeds=own | self._feeds,
            is_private=self._is_private,
            has_open_graph=has_open_graph,
            is_instant=self._is_instant,
        )

    def set_into(self, html: str, root: str, head: str) -> str:
        context, render = self._site.context, self._site.render_template
        html = html.replace("</head>", f"{head}</head>", 1)
        if context.has_search and (header := html.find("md-header__inner")) > 0:
            end = html.find("</nav>", header)
            html = html[:end] + render("parts/search_box.html", root) + html[end:]
        notice = render("parts/private_notice.html", root) if self._is_private else ""
        if context.archived:
            notice += render("parts/archive_notice.html", root, is_private=self._is_private)
        return _BODY.sub(lambda body: body[0] + notice, html, count=1) if notice else html
