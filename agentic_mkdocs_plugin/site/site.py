"""A world's site: its pages, and the other files that go with them."""

import posixpath
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

from .addresses import urls
from .context import SiteContext
from .exports import Files, api, atom, ballots, redirects
from .markdown.blocks import Prose
from .pages import Branch, Crumb, Page, paginate
from .references import CITATIONS_A_PAGE, CITATIONS_ON_THE_PAGE
from .templating import EntryHtml, environment
from .views import agents, changes, files, home, protocols, scribes, sessions, streams, votes

_VIEWS: tuple[Callable[[SiteContext], Iterable[Page | Branch]], ...] = (
    home.pages,
    changes.pages,
    agents.pages,
    sessions.pages,
    votes.pages,
    protocols.pages,
    agents.regard_pages,
    scribes.pages,
    streams.pages,
    files.pages,
    home.search_page,
)
"""In the order of the navigation."""
_EXPORTS = (api, atom, ballots, changes)


class Site:
    def __init__(
        self, context: SiteContext, overrides: Sequence[str] = (), extra: Iterable[Branch] = ()
    ) -> None:
        """`overrides` are the folders that are searched for templates before ours."""
        self.context = context
        self.prose = Prose(context.url_map, context.links, context.language)
        self._environment = environment(context, self.prose, overrides)
        self.entries = EntryHtml(context, self.prose, self._environment)
        self._environment.globals.update(entry_html=self.entries.of, entries_html=self.entries.of_events)
        self._top: list[Page | Branch] = [*(item for view in _VIEWS for item in view(context)), *extra]

    @cached_property
    def pages(self) -> dict[str, Page]:
        return {page.url: page for page in self._pages_in(self._top, None)}

    @property
    def sections(self) -> list[Crumb]:
        found = (
            item.section if isinstance(item, Branch) else not item.trail and item.crumb for item in self._top
        )
        return [crumb for crumb in found if crumb]

    def page_at(self, path: str) -> Page | None:
        """The page whose file is `path`, found without making the others."""
        found = self._pages_in(self._top, path) if path.endswith("index.html") else ()
        return next((page for page in found if page.path == path), None)

    def data_at(self, path: str) -> Callable[[], str] | None:
        if path in self._exports:
            return self._exports[path]
        if path.startswith(api.ENTRIES):
            return api.entry_files(self.context).get(path)
        if path.endswith("index.html"):
            return None if self.page_at(path) else self._redirects.get(path)
        page = self.page_at(posixpath.join(posixpath.dirname(path), "index.html"))
        return page.files.get(path) if page else None

    def data_files(self) -> Files:
        of_pages = {url: make for page in self.pages.values() for url, make in page.files.items()}
        free = {
            p: make for p, make in self._redirects.items() if p.removesuffix("index.html") not in self.pages
        }
        return self._exports | api.entry_files(self.context) | of_pages | free

    @cached_property
    def _redirects(self) -> Files:
        return redirects.files(self.context)

    @cached_property
    def _exports(self) -> Files:
        return {url: make for export in _EXPORTS for url, make in export.files(self.context).items()}

    def _pages_in(self, items: Iterable[Page | Branch], near: str | None) -> Iterator[Page]:
        for item in items:
            if isinstance(item, Branch):
                if near is None or near.startswith(item.under):
                    yield from self._pages_in(item.items, near)
            else:
                yield item
                if near is None or near.startswith(f"{item.url}cited-by/"):
                    yield from self._cited_by(item)

    def _cited_by(self, page: Page) -> Iterator[Page]:
        """The whole list, for a page that shows only its start."""
        citations = self.context.references.to(page.subject) if page.subject else []
        if len(citations) > CITATIONS_ON_THE_PAGE:
            label = self.context.language.gettext("What cites %(label)s") % {"label": page.label}
            whole = Page(f"{page.url}cited-by/", label, "citations.html", withheld=page.withheld)
            yield from paginate(whole.under(page), citations, CITATIONS_A_PAGE)

    def render(self, page: Page) -> str:
        """The inside of the page's `<article>`."""
        return self.render_template(page.template, urls.way_to_root(page.url), page=page, **page.context)

    def render_template(self, name: str, root: str, /, **variables: object) -> str:
        return self._environment.get_template(f"agentic/{name}").render(variables).replace(urls.ROOT, root)
