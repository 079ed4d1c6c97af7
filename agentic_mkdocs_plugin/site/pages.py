"""What a view yields: descriptions of pages, which are rendered later."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import NamedTuple, TypeVar

from ..source.tree import Nodes, first_paragraph, one_line
from ..world.documents import Document
from ..world.protocols import Protocol
from .addresses import urls
from .context import SiteContext
from .references import Subject

_Item = TypeVar("_Item")
DATA_BATCH = "data"
"""That of the feeds and the exports."""


class Crumb(NamedTuple):
    label: str
    url: str


class Heading(NamedTuple):
    label: str
    anchor: str
    level: int = 2


class Excerpt(NamedTuple):
    """A run of neighbours out of a list that may be long."""

    crumbs: Sequence[Crumb]
    has_more_before: bool
    has_more_after: bool


class Sidebar(NamedTuple):
    folder: Crumb
    pages: Excerpt
    subfolders: Excerpt
    parent: Crumb | None
    siblings: Excerpt
    """The parent's folders, this one among them."""


@dataclass(frozen=True)
class Page:
    url: str
    label: str
    template: str
    context: Mapping[str, object] = field(default_factory=dict)
    trail: Sequence[Crumb] = ()
    """The pages above it; the first is its section. A section's own page has none."""
    contents: Sequence[Heading] = ()
    document: Document | None = None
    """The file that it shows, where there is one."""
    withheld: bool = False
    """Whether the public would not get this page."""
    previous: Crumb | None = None
    next: Crumb | None = None
    subject: Subject | None = None
    """What other pages may cite."""
    files: Mapping[str, Callable[[], str]] = field(default_factory=dict)
    """The data that its scripts load, by URL."""
    batch: str | None = None
    """One process makes all the files of a batch, such as a month's, and so does their shared work once."""
    sidebar: Callable[[], Sidebar] | None = None

    @property
    def path(self) -> str:
        return f"{self.url}index.html"

    @property
    def crumb(self) -> Crumb:
        return Crumb(self.label, self.url)

    @property
    def below(self) -> tuple[Crumb, ...]:
        """The trail of the pages under this one."""
        return (*self.trail, self.crumb)

    @property
    def description(self) -> str:
        text = self.document.summary if self.document else ""
        if not text and isinstance(self.subject, Protocol):
            text = first_paragraph(self.subject.best.body)
        return shortened(text, 200) or " › ".join(crumb.label for crumb in self.below)

    def under(self, parent: Page) -> Page:
        return replace(self, trail=parent.below)


@dataclass(eq=False)
class Branch:
    """Pages that are made only when one of them is asked for."""

    under: str | tuple[str, ...]
    """The prefix, or prefixes, of the paths of all its pages."""
    make: Callable[[], Iterable[Page | Branch]]
    section: Crumb | None = None
    """The section's own page, where it is among them."""

    @cached_property
    def items(self) -> list[Page | Branch]:
        return list(self.make())


Pages = Iterator[Page | Branch]


def section(
    label: str, url: str, make: Callable[[Page], Iterable[Page | Branch]], template: str, *also_under: str
) -> Branch:
    """`make` gets the section's bare page, and yields it whole with all that is below."""
    return Branch((url, *also_under), lambda: make(Page(url, label, template)), Crumb(label, url))


def document_page(
    context: SiteContext, document: Document, template: str, trail: Sequence[Crumb], **variables: object
) -> Page:
    url, contents = context.url_map.document(document), contents_of(context.url_map.blocks_at_home(document))
    page = Page(url, document.label, template, variables, trail, contents, document, document.withheld)
    return replace(page, subject=document)


class Pager(NamedTuple):
    number: int
    urls: Sequence[str]


def paginate(page: Page, items: Sequence[object], size: int) -> Iterator[Page]:
    """`page` once for every `size` items, with `items` and `pager` in its context."""
    starts = range(0, max(1, len(items)), size)
    every = [urls.numbered(page.url, number) for number in range(1, len(starts) + 1)]
    for number, start in enumerate(starts, 1):
        variables = {**page.context, "items": items[start : start + size], "pager": Pager(number, every)}
        trail = page.trail if number == 1 else page.trail or page.below
        yield replace(page, url=every[number - 1], context=variables, trail=trail)


def in_sequence(
    items: Sequence[_Item], crumb: Callable[[_Item], Crumb], page: Callable[[_Item], Page]
) -> Iterator[Branch]:
    """A page for each item, with links to its neighbours."""
    crumbs = list(map(crumb, items))

    def make(n: int) -> list[Page]:
        before, after = crumbs[n - 1] if n else None, crumbs[n + 1] if n + 1 < len(crumbs) else None
        return [replace(page(items[n]), previous=before, next=after)]

    return (Branch(each.url, partial(make, n)) for n, each in enumerate(crumbs))


def document_crumb(context: SiteContext, document: Document) -> Crumb:
    return Crumb(document.label, context.url_map.document(document))


def contents_of(blocks: Nodes) -> list[Heading]:
    """Two levels of headings, and above them any first-level heading that is not the page's title."""
    headings = [block for block in blocks if block.kind == "heading"]
    top = min((heading.level for heading in headings), default=2)
    last = min((heading.level for heading in headings if heading.level > 1), default=2) + 1
    return [Heading(one_line(h.children), h.value, h.level - top + 2) for h in headings if h.level <= last]


def shortened(text: str, length: int) -> str:
    text = " ".join(text[: 4 * length].split())
    return text if len(text) <= length else f"{text[:length].rsplit(' ', 1)[0]}…"
