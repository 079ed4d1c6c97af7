"""The world, and the settings of its site, as every view gets them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from ..findings import Finding
from ..history.git_history import GitHistory
from ..history.story import ON_THE_SITE, Story, tell
from ..world.assembly import World
from ..world.documents import Document
from .addresses.url_map import UrlMap
from .document_history import DocumentHistories
from .language import Language
from .markdown.links import Links
from .references import References

_QUICKLY_PARSED = 200_000
"""In characters."""


@dataclass(frozen=True)
class SiteContext:
    world: World
    language: Language
    name: str
    site_url: str = ""
    """Empty, or ending with `/`."""
    home_url: str = ""
    directory_urls: bool = True
    has_search: bool = False
    archived: str = ""
    """In a snapshot, its day: `2026-07-22`."""
    source_url: Callable[[Document], str] | None = None
    """A file's address on the repository's host; empty where it has none."""
    past: GitHistory | None = None
    told: Story | None = None
    """What a written public site gets in place of `past`."""
    findings: Callable[[], Sequence[Finding]] = list
    """Those of `check`, for the private audience."""
    on_demand: bool = False
    """Whether a preview asks for the pages one by one."""

    @property
    def is_private(self) -> bool:
        return self.world.settings.audience == "private"

    @cached_property
    def is_partial(self) -> bool:
        """Whether a preview has much left to parse. Its pages then leave out the lists that need it all."""
        unread = (d for d in self.world.documents if "parsed" not in vars(d) and not d.earlier)
        return self.on_demand and sum(d.source.length for d in unread) > _QUICKLY_PARSED

    @property
    def has_story(self) -> bool:
        return bool(self.past or self.told)

    @cached_property
    def story(self) -> Story:
        return tell(self.past, self.world, ON_THE_SITE) if self.past else self.told or Story()

    @cached_property
    def histories(self) -> DocumentHistories | None:
        return DocumentHistories(self.world, self.past, on_demand=self.on_demand) if self.is_private else None

    @cached_property
    def url_map(self) -> UrlMap:
        return UrlMap(self.world, home=self.home_url, directory_urls=self.directory_urls)

    @cached_property
    def links(self) -> Links:
        return Links(self.world, self.url_map)

    @cached_property
    def references(self) -> References:
        return References(self.world, self.url_map, self.links)

    @cached_property
    def front_documents(self) -> list[Document]:
        """The documents that no section shows, those nearest the root first."""
        every = chain.from_iterable(self.url_map.folders.values())
        listed = (d for d in every if self.url_map.has_plain_page(d) and not d.is_template)
        return sorted(listed, key=lambda document: (document.path.count("/"), document.order))
