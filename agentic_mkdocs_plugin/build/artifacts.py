"""Every file of a site, as a path and a function that makes its bytes."""

from collections import deque
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple, Protocol

from ..findings import Finding
from ..privacy.attachments import served_bytes, served_suffix
from ..site.addresses import urls
from ..site.markdown.links import Links
from ..site.markdown.written_links import LINKING_KINDS, written_link
from ..site.pages import Page
from ..site.references import follow
from ..site.search.index import Index
from ..site.search.records import Record
from ..site.site import Site
from ..source.tree import walk
from ..world.assembly import World
from .reporting import report


class Artifact(NamedTuple):
    path: str
    make: Callable[[], bytes | None]
    """None for an attachment that cannot be read."""
    batch: str | None = None
    """Artifacts of one batch share some work, so one process makes them all."""


class Shell(Protocol):
    """Wraps a page's body in a theme."""

    def page(self, page: Page) -> bytes: ...

    def files(self) -> Mapping[str, Callable[[], bytes]]:
        """Those that the theme makes for the whole site: the sitemap."""

    def records(self) -> Iterator[Record]:
        """For search, the pages that are not the world's."""


@dataclass(frozen=True)
class Artifacts:
    """It holds only what its audience gets, so for the public nothing in it leads to a withheld file."""

    site: Site
    shell: Shell
    taken: Collection[str]

    def pages(self) -> list[Artifact]:
        return [self._page(page) for page in self.site.pages.values() if page.path not in self.taken]

    def data(self) -> list[Artifact]:
        own = (_text(path, make) for path, make in self.site.data_files().items() if path not in self.taken)
        return [*own, *(Artifact(path, make, "data") for path, make in self.shell.files().items())]

    def attachments(self, paths: Collection[str]) -> list[Artifact]:
        urls_of = {path: urls.attachment_url(path, served_suffix(path)) for path in sorted(paths)}
        return [Artifact(url, partial(self._attachment, path)) for path, url in urls_of.items()]

    def search(self) -> Iterator[Artifact]:
        """Indexes the whole site, as only then are its files known. Each must be made before the next."""
        if self.site.context.has_search:
            with closing(Index()) as index:
                deque(index.update(self.site.context, self.shell.records()), maxlen=0)
                yield from (Artifact(path, make) for path, make in index.files().items())

    def at(self, path: str) -> Artifact | None:
        """Finds one without making the others."""
        if path.startswith("attachments/"):
            return self._linked(path, self.site.prose.attached) or self._linked(path, self._attached)
        if page := self.site.page_at(path):
            return self._page(page)
        if text := self.site.data_at(path):
            return _text(path, text)
        make = self.shell.files().get(path)
        return Artifact(path, make) if make else None

    @cached_property
    def _attached(self) -> set[str]:
        return attachments_of(self.site.context.world)

    def _linked(self, url: str, paths: Collection[str]) -> Artifact | None:
        return next((each for each in self.attachments(paths) if each.path == url), None)

    def _page(self, page: Page) -> Artifact:
        return Artifact(page.path, partial(self.shell.page, page), page.month)

    def _attachment(self, path: str) -> bytes | None:
        world = self.site.context.world
        try:
            return served_bytes(path, world.attachments[path], world.settings)
        except OSError as error:
            message = (
                f"this file cannot be read ({error.strerror}), and is left out. Mend it, and build again."
            )
            report([Finding(path, 1, "unreadable-file", message)], world.settings)
            return None


def attachments_of(world: World) -> set[str]:
    """Those that its documents link or embed."""
    links = Links.within(world)
    targets = (
        follow(links, *link, document)
        for document in world.documents
        for node in walk([*filter(None, [document.title]), *document.body])
        if node.kind in LINKING_KINDS and (link := written_link(node))
    )
    return {target.attachment for target in targets if target and target.attachment}


def _text(path: str, make: Callable[[], str]) -> Artifact:
    return Artifact(path, lambda: make().encode(), "data")
