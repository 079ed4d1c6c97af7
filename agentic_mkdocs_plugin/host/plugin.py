"""Wires MkDocs' events to the objects that do the work."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape, unescape
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

import jinja2
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils.templates import TemplateContext

from ..checks.audit_page import audit_section
from ..checks.inspection import Inspection
from ..findings import Refusal
from ..site import urls
from ..site.site import Site
from ..site.stage import Stage
from ..site.templating import compiled_templates
from ..workers import collect_everything, default_workers, without_collecting
from ..world.assembly import World
from ..world.memory import Memory
from . import docs_dir, guards
from .attachments import check_for_leaks
from .config import Options
from .docs_links import DocsLinks
from .docs_privacy import withhold_flagged_pages
from .frame import Frame
from .navigation import add_pages, add_sections
from .output import write_manifest
from .printer import Printer
from .reporting import log, report
from .theme_setup import set_up_theme, silence_other_search
from .watching import Relay
from .world_page import WorldPage
from .writing import write_site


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
        self._memory: Memory | None = None
        self._relay: Relay | None = None
        self.named_by_world = False
        """Whether the site takes its name from the world: so it does with no `mkdocs.yml`."""
        self.archive_day: Callable[[World], str] | None = None
        """Set for a snapshot: the day that its pages show."""
        self.in_own_preview = False
        """Whether `agentic-site serve` is there to ask `printer` for each file."""
        self.inspection: Inspection
        self.printer: Printer

    @property
    def prints_on_request(self) -> bool:
        return self.in_own_preview and self._is_alone

    @property
    def workers(self) -> int:
        return self.config.workers or default_workers()

    def forget_site(self) -> None:
        for name in ("inspection", "printer", "_site", "_frame", "_pages", "_nav", "_docs_links"):
            vars(self).pop(name, None)

    def on_startup(self, *, command: Literal["build", "gh-deploy", "serve"], dirty: bool) -> None:
        self._command, self._dirty, self._is_first_build = command, dirty, True
        self._memory = Memory() if command == "serve" else None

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
        if self.config.search:
            silence_other_search(config)
        # Only when no other plugin could tell may our pages go round MkDocs' slow loop.
        self._is_alone = all(each is self or _is_disabled(each) for each in config.plugins.values())
        self._docs_links = DocsLinks(self._root, config.validation.links.not_found)
        config.markdown_extensions.append(self._docs_links)  # type: ignore[arg-type]

    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        if self._command == "serve" and not self.in_own_preview:
            self._relay = self._relay or Relay()
            self._relay.watcher.watch([self._root], self.skipped_folders(config))
        if self._command == "serve" and not self.prints_on_request:
            collect_everything()
        with _refusals_abort(), without_collecting():
            self.inspection = Inspection(
                self._root, self.skipped_folders(config), self._settings, self._memory
            )
            if not self.prints_on_request:
                report(self.inspection.findings, self._settings)
        world = self.inspection.world
        if not world.documents:
            log.warning("Every file of the world is withheld or unreadable, so its site is empty.")
        if self.named_by_world:
            config.site_name = escape(world.name or self._language.gettext("A world of agents"))

    # Before other plugins, so that none of them sees a file of the world.
    @event_priority(100)
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        docs_dir.remove_world_files(files, config, self._root)
        if self._settings.audience == "public":
            withhold_flagged_pages(files, config, self._root)
        theirs = {file.dest_uri: file for file in files if file.inclusion.is_included()}
        world = self.inspection.world
        stage = Stage(
            world,
            self._language,
            unescape(config.site_name),
            site_url=config.site_url or "",
            home_url="world/" if "index.html" in theirs else "",
            directory_urls=config.use_directory_urls,
            has_search=self.config.search,
            archived=self.archive_day(world) if self.archive_day else "",
        )
        overrides = [config.theme.custom_dir] if config.theme.custom_dir else []
        self._site = Site(stage, overrides, audit_section(stage, self.inspection))
        self._frame = Frame(self._site, config)
        self._taken = docs_dir.taken_paths(self._site, theirs)
        self._pages = add_pages(self._site, config, files, self._taken, every=not self._is_alone)

    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        add_sections(nav, self._site, self._pages, config)
        self._nav = nav
        for page in self._pages.values() if self._is_alone else ():
            files.remove(page.file)

    @event_priority(-100)
    def on_page_markdown(self, markdown: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> None:
        self._docs_links.current = (self._site, page, files)

    @event_priority(100)
    def on_page_content(self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        return html if isinstance(page, WorldPage) else DocsLinks.finish(html, page)

    @event_priority(-100)
    def on_env(self, env: jinja2.Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        for file in files.documentation_pages():
            if file.page:
                file.page.update_date = ""  # MkDocs took it from the clock.
        if self._is_alone:
            env.bytecode_cache = compiled_templates("theme")
        self.printer = Printer(self._site, self._frame, config, files, self._nav, env, self._pages)
        if not self.prints_on_request:
            with _refusals_abort():
                check_for_leaks(self._site.prose.attached, self.inspection)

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

    @event_priority(100)
    def _write(self, *, config: MkDocsConfig) -> None:
        if not self.prints_on_request:
            with _refusals_abort(), without_collecting():
                write_site(self.printer, self._taken, self.workers, with_pages=self._is_alone)

    @event_priority(-100)
    def _list_files(self, *, config: MkDocsConfig) -> None:
        if not self._dirty and not self.in_own_preview:
            write_manifest(Path(config.site_dir))

    on_post_build = CombinedEvent(_write, _list_files)

    def on_serve(
        self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Callable[..., object]
    ) -> None:
        if self._relay:
            server.watch(self._relay.folder)

    def on_shutdown(self) -> None:
        if self._relay:
            self._relay.close()
        self._relay = self._memory = None


def _is_disabled(plugin: object) -> bool:
    return isinstance(plugin, BasePlugin) and plugin.config.get("enabled") is False


def _absolute_root(config: MkDocsConfig) -> str:
    """A 404 page is served at any depth, so its links cannot be relative."""
    return urlsplit(config.site_url or "/").path
