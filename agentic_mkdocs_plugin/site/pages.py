"""A page as a lazy value: what a view yields, long before any HTML."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..source.tree import Nodes, one_line
from ..world.assembly import World
from ..world.documents import Document
from . import urls
from .atlas import Atlas
from .language import Language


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

    @property
    def crumb(self) -> Crumb:
        return Crumb(self.label, self.url)

    @property
    def below(self) -> tuple[Crumb, ...]:
        """The trail of the pages under this one."""
        return (*self.trail, self.crumb)


@dataclass(frozen=True)
class Stage:
    """What every view works from."""

    world: World
    atlas: Atlas
    language: Language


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
