"""What we add around a page's content: head tags, the search box and the private notice.

They are set in the finished page, as a user's `main.html` or header could leave out a block of ours.
"""

from __future__ import annotations

import re
from html import unescape

from mkdocs.structure.pages import Page

from ..site.exports.atom import agent_feed, world_feeds
from ..site.site import Site
from ..world.agents import Agent
from .world_page import WorldPage

_BODY = re.compile(r"<body\b[^>]*>")


class Frame:
    def __init__(self, site: Site, site_description: str) -> None:
        self._site = site
        self._site_description = site_description
        self._feeds = world_feeds(site.stage)

    def around(self, html: str, root: str, page: Page | None) -> str:
        stage, render = self._site.stage, self._site.render_template
        is_private = stage.world.settings.audience == "private"
        feeds = self._feeds
        if isinstance(page, WorldPage) and isinstance(agent := page.ours.subject, Agent):
            feeds = {agent_feed(stage, agent): agent.label, **feeds}
        head = render(
            "parts/head.html",
            root,
            title=unescape(str(page.meta.get("title") or page.title)) if page else "",
            description=unescape(str((page and page.meta.get("description")) or self._site_description)),
            url=page.canonical_url if page else "",
            feeds=feeds,
            is_private=is_private,
            has_open_graph='property="og:title"' in html,
        )
        html = html.replace("</head>", f"{head}</head>", 1)
        if stage.has_search and (header := html.find("md-header__inner")) > 0:
            end = html.find("</nav>", header)
            html = html[:end] + render("parts/search_box.html", root) + html[end:]
        notice = render("parts/private_notice.html", root) if is_private else ""
        if stage.archived:
            notice += render("parts/archive_notice.html", root, is_private=is_private)
        if notice:
            html = _BODY.sub(lambda body: body[0] + notice, html, count=1)
        return html
