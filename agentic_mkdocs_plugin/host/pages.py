"""Our pages, in the form that MkDocs and other plugins expect, and their place in its navigation."""

import traceback
import weakref
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from html import escape
from pathlib import Path

import jinja2
import markupsafe
import material  # type: ignore[import-untyped]
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page as MkDocsPage
from mkdocs.structure.toc import AnchorLink, TableOfContents

from ..findings import UserError
from ..site.language import THEME
from ..site.pages import Crumb, Heading, Page
from ..site.site import Site

_TITLE_ID = "page_title"


class WorldPage(MkDocsPage):
    """Material writes titles into HTML as they are, so they are escaped here; front matter stays out."""

    def __init__(
        self, site: Site, crumb: Crumb, config: MkDocsConfig, world_page: Page | None = None
    ) -> None:
        file = File.generated(config, f"{crumb.url}index.md", content="", inclusion=InclusionLevel.NOT_IN_NAV)
        super().__init__(escape(crumb.label), file, config)
        self.update_date = ""
        self.belong_to(site)
        self._world_page = world_page

    def belong_to(self, site: Site) -> None:
        """Weakly, as a preview keeps the navigation's pages from one site to the next."""
        self._site: Site = weakref.proxy(site)

    @property
    def world_page(self) -> Page:
        """Found on first use: the navigation needs only a section's label and URL."""
        page = self._world_page or self._site.page_at(self.file.dest_uri)
        assert page
        return page

    def read_source(self, config: MkDocsConfig) -> None:
        page = self.world_page
        hidden = ["path", "footer"]
        if "navigation.tabs" in config.theme["features"] and not page.sidebar:
            hidden.append("navigation")
        if len(page.contents) < 2:
            hidden.append("toc")
        self.markdown = ""
        self.meta = {"title": escape(page.label), "description": escape(page.description), "hide": hidden}
        if page.url == self._site.context.url_map.home:
            del self.meta["title"]  # Material then gives a home page the site's name alone.

    def render(self, config: MkDocsConfig, files: Files) -> None:
        try:
            self.content = content_of(self._site, self.world_page)
        except UserError as error:
            raise PluginError(str(error)) from error
        self.toc = table_of_contents(self.world_page.contents)


def content_of(site: Site, page: Page) -> str:
    """The inside of the page's `<article>`, with a target for the skip link."""
    with template_errors(f"agentic/{page.template}"):
        html = site.render(page)
    if "<h1>" in html:
        return html.replace("<h1>", f'<h1 id="{_TITLE_ID}">', 1)
    return f'<span id="{_TITLE_ID}"></span>{html}'


@contextmanager
def template_errors(template: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        frames = (frame for frame in traceback.extract_tb(error.__traceback__) if _is_a_users(frame.filename))
        places = [f"{frame.filename}:{frame.lineno}" for frame in frames]
        if not places and not isinstance(error, jinja2.TemplateError):
            raise
        problem = getattr(error, "message", None) or error
        raise UserError(f"{places[-1] if places else template}: {problem}. Mend the template.") from error


def _is_a_users(file: str) -> bool:
    return file.endswith(".html") and not any(map(Path(file).is_relative_to, (THEME, *material.__path__)))


def table_of_contents(headings: Sequence[Heading]) -> TableOfContents:
    """Material's skip link leads to the first item, and a first-level one is left out of the list shown."""
    above = [AnchorLink("", _TITLE_ID, 1)]
    for heading in headings:
        while len(above) > 1 and above[-1].level >= heading.level:
            above.pop()
        link = AnchorLink(contents_label(heading), heading.anchor, heading.level)
        above[-1].children.append(link)
        above.append(link)
    return TableOfContents(above[:1])


def contents_label(heading: Heading) -> str:
    """Spelt as Material spells it again in an `aria-label`."""
    return str(markupsafe.escape(" ".join(heading.label.split())))


def named_in(nav: object, title: object = None) -> dict[str, object]:
    """The paths that a user's `nav` option names, each with its title where it has one."""
    if isinstance(nav, str):
        return {nav.removeprefix("./").removeprefix("/"): title}
    untitled = [(None, item) for item in nav] if isinstance(nav, list) else []
    items = nav.items() if isinstance(nav, dict) else untitled
    return {path: given for name, item in items for path, given in named_in(item, name).items()}


def named_pages(site: Site, config: MkDocsConfig) -> list[Page]:
    """The world's pages that the user's `nav` names."""
    found = (site.page_at(f"{path.removesuffix('.md')}.html") for path in named_in(config.nav))
    return [page for page in found if page]


def add_pages(
    site: Site, config: MkDocsConfig, files: Files, taken: Collection[str], *, every: bool
) -> dict[str, WorldPage]:
    """Makes every page known to MkDocs, or only those of the navigation."""
    titles = named_in(config.nav)
    wanted: dict[Crumb, Page | None] = dict.fromkeys(site.sections)
    if every:
        wanted |= {page.crumb: page for page in site.pages.values()}
    else:
        wanted |= dict.fromkeys(page.crumb for page in named_pages(site, config))
    pages = {
        crumb.url: WorldPage(site, crumb, config, page)
        for crumb, page in wanted.items()
        if f"{crumb.url}index.html" not in taken
    }
    for page in pages.values():
        page.title = titles.get(page.file.src_uri) or page.title
        if unused := files.get_file_from_path(page.file.src_uri):
            files.remove(unused)
        files.append(page.file)
    return pages


def add_sections(nav: Navigation, site: Site, pages: Mapping[str, WorldPage], config: MkDocsConfig) -> None:
    """Our home first and our sections before the user's pages, unless their `nav` places them."""
    placed = {id(page) for page in nav.pages}
    sections = [pages[section.url] for section in site.sections if section.url in pages]
    added = [page for page in sections if id(page) not in placed]
    position = next((n + 1 for n, item in enumerate(nav.items) if item is nav.homepage), 0)
    nav.items[position:position] = added
    nav.pages += added
    in_nav = {id(page) for page in nav.pages}
    for page in pages.values():
        if id(page) not in in_nav:
            put_under_its_section(page, pages)
    if home := pages.get(site.context.url_map.home):
        _ = site.context.language.gettext
        usual = _("The world") if site.context.home_url else _("Home")
        home.title = named_in(config.nav).get(home.file.src_uri) or usual
        nav.homepage = nav.homepage or home


def put_under_its_section(page: WorldPage, pages: Mapping[str, WorldPage]) -> None:
    if page.world_page.trail:
        page.parent = pages.get(page.world_page.trail[0].url)  # type: ignore[assignment]
