"""A world's site: its pages, and the other files that go with them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from ..world.assembly import World
from . import urls
from .api import api_files
from .atlas import Atlas
from .attachments import inert_svg, served_suffix
from .language import Language
from .links import Links
from .pages import Page, Stage
from .prose import Prose
from .templating import environment
from .views import agents, files, home, protocols, regards, sessions, streams

_VIEWS = (home, agents, sessions, protocols, regards, streams, files)
"""In the order of the navigation."""


class Site:
    def __init__(
        self,
        world: World,
        *,
        name: str,
        language: Language,
        home_url: str = "",
        directory_urls: bool = True,
        overrides: Sequence[str] = (),
    ) -> None:
        self.world = world
        self.atlas = Atlas(world, home=home_url, directory_urls=directory_urls)
        self.prose = Prose(self.atlas, Links(world, self.atlas), language)
        self._stage = Stage(world, self.atlas, language)
        self._environment = environment(self._stage, self.prose, overrides, name)

    @cached_property
    def pages(self) -> dict[str, Page]:
        return {page.url: page for view in _VIEWS for page in view.pages(self._stage)}

    @property
    def sections(self) -> list[Page]:
        return [page for page in self.pages.values() if not page.trail]

    def render(self, page: Page) -> str:
        """The inside of the page's `<article>`."""
        return self.render_template(page.template, urls.way_to_root(page.url), page=page, **page.context)

    def render_template(self, name: str, root: str, /, **context: object) -> str:
        return self._environment.get_template(f"agentic/{name}").render(context).replace(urls.ROOT, root)

    def data_files(self) -> dict[str, str]:
        return api_files(self.world, self.atlas)

    def attachments(self) -> Iterator[tuple[str, Path]]:
        """The URL and the file of each attachment that the pages rendered so far link or embed."""
        for path in sorted(self.prose.attached):
            yield urls.attachment_url(path, served_suffix(path)), self.world.attachments[path]


def attachment_bytes(url: str, file: Path) -> bytes:
    return inert_svg(file.read_bytes()) if url.endswith(".svg") else file.read_bytes()
