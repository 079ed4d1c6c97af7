"""Puts our sections into MkDocs' navigation."""

from collections.abc import Collection, Mapping

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation

from ..site.pages import Crumb, Page
from ..site.site import Site
from .world_page import WorldPage


def named_in(nav: object, title: object = None) -> dict[str, object]:
    """The paths that a user's `nav` option names, each with its title where it has one."""
    if isinstance(nav, str):
        return {nav.removeprefix("./").removeprefix("/"): title}
    items = (
        nav.items()
        if isinstance(nav, dict)
        else ((None, item) for item in nav)
        if isinstance(nav, list)
        else ()
    )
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
