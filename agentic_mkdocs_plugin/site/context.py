"""The world, and the settings of its site, as every view gets them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from ..world.assembly import World
from ..world.documents import Document
from .language import Language
from .links import Links
from .references import References
from .url_map import UrlMap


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
        plain = (
            d for folder in self.url_map.folders.values() for d in folder if self.url_map.has_plain_page(d)
        )
        return sorted(plain, key=lambda document: (document.path.count("/"), document.order))
