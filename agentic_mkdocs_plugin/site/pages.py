"""A page as a lazy value: what a view yields, long before any HTML."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..source.tree import Nodes, first_paragraph, one_line
from ..world.documents import Document
from ..world.protocols import Protocol
from . import urls
from .references import Subject
from .stage import Stage


class Crumb(NamedTuple):
    label: str
    url: str


class Heading(NamedTuple):
    label: str
    anchor: str
    level: int = 2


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


def document_page(
    stage: Stage, document: Document, template: str, trail: Sequence[Crumb], **context: object
) -> Page:
    url, contents = stage.atlas.document(document), contents_of(stage.atlas.blocks_at_home(document))
    return Page(
        url, document.label, template, context, trail, contents, document, document.withheld, subject=document
    )


class Pager(NamedTuple):
    number: int
    urls: Sequence[str]


def paginate(page: Page, items: Sequence[object], size: int) -> Iterator[Page]:
    """`page` once for every `size` items, with `items` and `pager` in its context."""
    starts = range(0, max(1, len(items)), size)
    every = [urls.numbered(page.url, number) for number in range(1, len(starts) + 1)]
    for number, start in enumerate(starts, 1):
        context = {**page.context, "items": items[start : start + size], "pager": Pager(number, every)}
        trail = page.trail if number == 1 else page.trail or page.below
        yield replace(page, url=every[number - 1], context=context, trail=trail)


def in_sequence(pages: Sequence[Page]) -> Iterator[Page]:
    """Each page with links to its neighbours."""
    crumbs = [None, *(page.crumb for page in pages), None]
    return (replace(page, previous=crumbs[n], next=crumbs[n + 2]) for n, page in enumerate(pages))


def contents_of(blocks: Nodes) -> list[Heading]:
    headings = [block for block in blocks if block.kind == "heading"]
    top = min((heading.level for heading in headings), default=2)
    return [Heading(one_line(h.children), h.value, h.level - top + 2) for h in headings if h.level <= top + 1]


def shortened(text: str, length: int) -> str:
    text = " ".join(text[: 4 * length].split())
    return text if len(text) <= length else f"{text[:length].rsplit(' ', 1)[0]}…"
