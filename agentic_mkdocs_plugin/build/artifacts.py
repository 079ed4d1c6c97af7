"""Every file of a site, as a path and a function that makes its bytes; and the writing of them all."""

import os
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple, Protocol

from ..findings import Finding
from ..grouping import grouped
from ..privacy.attachments import served_bytes, served_suffix
from ..progress import progress
from ..site.addresses import urls
from ..site.markdown.links import Links, links_in
from ..site.pages import DATA_BATCH, Page
from ..site.search.index import Index
from ..site.search.records import Record
from ..site.site import Site
from ..workers import in_batches, in_parallel
from ..world.assembly import World
from .reporting import report

_FILES_A_TASK = 50
_Save = Callable[[str, bytes], None]


class Artifact(NamedTuple):
    path: str
    make: Callable[[], bytes | None]
    """None for an attachment that cannot be read."""
    batch: str | None = None
    """Artifacts of one batch share some work, so one process makes them all."""


class Shell(Protocol):
    """Wraps a page's body in a theme."""

    def page(self, page: Page) -> bytes: ...

    def sitemaps(self) -> Mapping[str, Callable[[], bytes]]: ...

    def records(self) -> Iterator[Record]:
        """For search, the pages that are not the world's."""


@dataclass(frozen=True)
class Artifacts:
    """It holds only what its audience gets, so for the public nothing in it leads to a withheld file."""

    site: Site
    shell: Shell
    taken: Collection[str] = ()
    """The paths at which the user has a file of their own."""

    def pages(self) -> list[Artifact]:
        return [self._page(page) for page in self.site.pages.values() if page.path not in self.taken]

    def data(self) -> list[Artifact]:
        own = (_text(path, make) for path, make in self.site.data_files().items() if path not in self.taken)
        return [*own, *(Artifact(path, make, DATA_BATCH) for path, make in self.shell.sitemaps().items())]

    def attachments(self, paths: Collection[str]) -> list[Artifact]:
        urls_of = {path: urls.attachment_url(path, served_suffix(path)) for path in sorted(paths)}
        return [Artifact(url, partial(self._attachment, path)) for path, url in urls_of.items()]

    def search(self) -> Iterator[Artifact]:
        """Indexes the whole site, as only then are its files known."""
        if self.site.context.has_search:
            index = Index()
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
        make = self.shell.sitemaps().get(path) if path.startswith("sitemap") else None
        return Artifact(path, make) if make else None

    @cached_property
    def _attached(self) -> set[str]:
        return attachments_of(self.site.context.world)

    def _linked(self, url: str, paths: Collection[str]) -> Artifact | None:
        return next((each for each in self.attachments(paths) if each.path == url), None)

    def _page(self, page: Page) -> Artifact:
        return Artifact(page.path, partial(self.shell.page, page), page.batch)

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
    targets = (links.follow(*link, d) for d in world.documents for _, _, link in links_in(d.whole))
    return {target.attachment for target in targets if target and target.attachment}


def _text(path: str, make: Callable[[], str]) -> Artifact:
    return Artifact(path, lambda: make().encode(), DATA_BATCH)


def write_site(artifacts: Artifacts, save: _Save, workers: int, *, with_pages: bool) -> None:
    """Without pages where MkDocs has written them."""
    site = artifacts.site
    # The search index is the longest task, so it starts while this process lists the pages.
    indexing = [partial(_write, site, save, artifacts.search())] if site.context.has_search else []
    # Build the timeline before forking: the search index and the pages both read it.
    site.context.world.timeline  # noqa: B018
    with in_parallel(indexing, workers) as indexed:
        every = [*artifacts.data(), *(artifacts.pages() if with_pages else ())]
        tasks = [partial(_write, site, save, batch) for batch in _batches(every)]
        with in_parallel(tasks, workers) as results:
            attached = site.prose.attached.union(*progress(results, "Writing", len(tasks)), *indexed)
    _write(site, save, artifacts.attachments(attached))


def save_in(folder: str, path: str, content: bytes) -> None:
    file = os.path.join(folder, path)
    os.makedirs(os.path.dirname(file), exist_ok=True)
    with open(file, "wb") as stream:
        stream.write(content)


def _batches(artifacts: Sequence[Artifact]) -> Iterator[list[Artifact]]:
    named = grouped((artifact.batch, artifact) for artifact in artifacts)
    others = named.pop(None, [])
    yield from named.values()
    yield from in_batches(others, lambda artifact: 1, _FILES_A_TASK)


def _write(site: Site, save: _Save, artifacts: Iterable[Artifact]) -> set[str]:
    """Returns the attachments that the pages made so far link."""
    for path, make, _ in artifacts:
        if (content := make()) is not None:
            save(path, content)
    site.entries.of.cache_clear()
    return site.prose.attached
