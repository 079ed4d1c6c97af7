"""A world's site: its pages, and the other files that go with them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property

from . import urls
from .attachments import served_suffix
from .exports import api, atom, ballots, cards, llms
from .pages import Page
from .prose import Prose
from .stage import Stage
from .templating import environment
from .views import (
    agents,
    citations,
    files,
    home,
    mail,
    protocols,
    regards,
    scribes,
    search,
    sessions,
    streams,
    votes,
)

_VIEWS = (home, agents, sessions, votes, protocols, regards, scribes, streams, mail, files, search)
"""In the order of the navigation."""
_EXPORTS = (api, atom, ballots, cards, llms)


class Site:
    def __init__(self, stage: Stage, overrides: Sequence[str] = (), extra_pages: Iterable[Page] = ()) -> None:
        """`overrides` are the folders that are searched for templates before ours."""
        self.stage = stage
        self._extra_pages = list(extra_pages)
        self.prose = Prose(stage.atlas, stage.links, stage.language)
        self._environment = environment(stage, self.prose, overrides)

    @cached_property
    def pages(self) -> dict[str, Page]:
        found = [page for view in _VIEWS for page in view.pages(self.stage)]
        found += [below for page in found for below in citations.pages_below(self.stage, page)]
        return {page.url: page for page in (*found, *self._extra_pages)}

    @property
    def sections(self) -> list[Page]:
        return [page for page in self.pages.values() if not page.trail]

    def render(self, page: Page) -> str:
        """The inside of the page's `<article>`."""
        return self.render_template(page.template, urls.way_to_root(page.url), page=page, **page.context)

    def render_template(self, name: str, root: str, /, **context: object) -> str:
        return self._environment.get_template(f"agentic/{name}").render(context).replace(urls.ROOT, root)

    def data_files(self) -> dict[str, str]:
        found = {url: text for export in _EXPORTS for url, text in export.files(self.stage).items()}
        return found | {url: make() for page in self.pages.values() for url, make in page.files.items()}

    def attachments(self) -> dict[str, str]:
        """The path and the URL of each attachment that the pages rendered so far link or embed."""
        return {path: urls.attachment_url(path, served_suffix(path)) for path in sorted(self.prose.attached)}
