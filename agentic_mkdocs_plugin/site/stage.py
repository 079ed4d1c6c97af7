"""What every view works from."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from ..world.assembly import World
from ..world.documents import Document
from .atlas import Atlas
from .language import Language
from .links import Links
from .references import References


@dataclass(frozen=True)
class Stage:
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

    @cached_property
    def atlas(self) -> Atlas:
        return Atlas(self.world, home=self.home_url, directory_urls=self.directory_urls)

    @cached_property
    def links(self) -> Links:
        return Links(self.world, self.atlas)

    @cached_property
    def references(self) -> References:
        return References(self.world, self.atlas, self.links)

    @cached_property
    def front_documents(self) -> list[Document]:
        """The documents that no section shows, those nearest the root first."""
        plain = (d for folder in self.atlas.folders.values() for d in folder if self.atlas.has_plain_page(d))
        return sorted(plain, key=lambda document: (document.path.count("/"), document.order))
