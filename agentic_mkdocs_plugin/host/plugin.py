"""Wires MkDocs' events to the objects that do the work."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape, unescape
from itertools import chain
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

import jinja2
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils.templates import TemplateContext

from ..checks.audit_page import audit_pages
from ..checks.inspection import Inspection, inspect
from ..findings import Refusal
from ..site import urls
from ..site.search.indexer import Indexer
from ..site.search.records import world_records
from ..site.site import Site
from ..site.stage import Stage
from ..world.assembly import World
from . import docs_dir, guards
from .attachments import add_attachments, generated
from .config import Options
from .docs_links import DocsLinks
from .frame import Frame
from .navigation import add_sections
from .output import write_manifest
from .reporting import log, report
from .sitemap import date_pages
from .theme_setup import set_up_theme, silence_other_search
from .world_page import WorldPage


class _Abort(Abort):
    def show(self, *args: object, **kwargs: object) -> None:
        """MkDocs' own writes to standard output."""
        log.error(self.message)


@contextmanager
def _refusals_abort() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise _Abort(str(refusal)) from None


class AgenticPlugin(BasePlugin[Options]):
    def __init__(self) -> None:
        self._command, self._dirty, self._is_first_build = "build", False, True
        self._indexer: Indexer | None = None
        self.named_by_world = False
        """Whether the site takes its name from the world: so it does with no `mkdocs.yml`."""
        self.archive_day: Callable[[World], str] | None = None
        """Set for a snapshot: the day that its pages show."""

    @property
    def inspection(self) -> Inspection:
        """What the last build read."""
        return self._inspection

    def on_startup(self, *, command: Literal["build", "gh-deploy", "serve"], dirty: bool) -> None:
        self._command, self._dirty, self._is_first_build = command, dirty, True

    def world_root(self, config: MkDocsConfig) -> Path:
        if self.config.world is None:
            raise Refusal("The agentic plugin needs its `world` option: the folder of the Markdown files.")
        return (Path(config.config_file_path).parent / Path(self.config.world).expanduser()).resolve()

    def skipped_folders(self, config: MkDocsConfig) -> set[Path]:
        own = docs_dir.own_folder(config, self.world_root(config))
        return {Path(config.site_dir).resolve(), *filter(None, [own])}

    def on_config(self, config: MkDocsConfig) -> None:
        with _refusals_abort():
            host, port = config.dev_addr
            is_local_preview = self._command == "serve" and guards.is_loopback(host)
            self._settings = self.config.settings("private" if is_local_preview else "public")
            self._root = self.world_root(config)
            guards.check_command(self._command, self._dirty, self._settings.audience)
            guards.check_site_dir(Path(config.site_dir).resolve(), self._root)
            if self._command == "serve" and self._is_first_build:
                guards.check_port(host, port)
            self._is_first_build = False
            self._language = set_up_theme(config)
        self._indexer = None
        if self.config.search:
            silence_other_search(config)
        self._docs_links = DocsLinks(self._root, config.validation.links.not_found)
        config.markdown_extensions.append(self._docs_links)  # type: ignore[arg-type]

    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        with _refusals_abort():
            self._inspection = inspect(self._root, self.skipped_folders(config), self._settings)
            self._world = self._inspection.world
            report(self._inspection.findings, self._settings)
        if not self._world.documents:
            log.warning("Every file of the world is withheld or unreadable, so its site is empty.")
        if self.named_by_world:
            config.site_name = escape(self._world.name or self._language.gettext("A world of agents"))

    # Before other plugins, so that none of them sees a file of the world.
    @event_priority(100)
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        docs_dir.remove_world_files(files, config, self._root)
        theirs = {file.dest_uri: file for file in files if file.inclusion.is_included()}
        stage = Stage(
            self._world,
            self._language,
            unescape(config.site_name),
            site_url=config.site_url or "",
            home_url="world/" if "index.html" in theirs else "",
            directory_urls=config.use_directory_urls,
            has_search=self.config.search,
            archived=self.archive_day(self._world) if self.archive_day else "",
        )
        overrides = [config.theme.custom_dir] if config.theme.custom_dir else []
        self._site = Site(stage, overrides, audit_pages(stage, self._inspection))
        self._frame = Frame(self._site, config.site_description or "")
        self._pages = {url: WorldPage(self._site, page, config) for url, page in self._site.pages.items()}
        data = (generated(config, url, text.encode()) for url, text in self._site.data_files().items())
        for file in (*(page.file for page in self._pages.values()), *data):
            if taken := theirs.get(file.dest_uri):
                log.warning("%s takes the place of the world's %s. Rename it.", taken.src_uri, file.url)
                self._pages.pop(file.dest_uri.removesuffix("index.html"), None)
            else:
                if unused := files.get_file_from_path(file.src_uri):
                    files.remove(unused)
                files.append(file)

    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        _ = self._language.gettext
        add_sections(nav, self._site, self._pages, _("The world") if nav.homepage else _("Home"))

    @event_priority(-100)
    def on_page_markdown(self, markdown: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> None:
        self._docs_links.current = (self._site.prose, page, files)

    @event_priority(100)
    def on_page_content(self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        return html if isinstance(page, WorldPage) else DocsLinks.finish(html, page)

    def on_env(self, env: jinja2.Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        """Every page is rendered by now, so the attachments in use are known."""
        date_pages(files, self._world)
        with _refusals_abort():
            add_attachments(self._site, self._inspection, files, config)
            if self.config.search:
                records = chain(world_records(self._site.stage), docs_dir.search_records(files))
                self._indexer = Indexer(records, self._language.code)

    def on_template_context(
        self, context: TemplateContext, /, *, template_name: str, config: MkDocsConfig
    ) -> None:
        if template_name == "404.html":
            root = _absolute_root(config)
            html = self._site.render_template("not_found.html", root, sections=self._site.sections)
            context["agentic_not_found"] = html  # type: ignore[typeddict-unknown-key]

    @event_priority(50)
    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        return self._frame.around(output, urls.way_to_root(page.url), page)

    @event_priority(50)
    def on_post_template(self, output_content: str, /, *, template_name: str, config: MkDocsConfig) -> str:
        if template_name != "404.html":
            return output_content
        return self._frame.around(output_content, _absolute_root(config), None)

    @event_priority(-100)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        if self._indexer:
            with _refusals_abort():
                self._indexer.finish(Path(config.site_dir, "pagefind"))
        if not self._dirty:
            write_manifest(Path(config.site_dir))

    def on_serve(
        self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Callable[..., object]
    ) -> None:
        server.watch(str(self._root))

    def on_shutdown(self) -> None:
        if self._indexer:
            self._indexer.close()


def _absolute_root(config: MkDocsConfig) -> str:
    """A 404 page is served at any depth, so its links cannot be relative."""
    return urlsplit(config.site_url or "/").path
