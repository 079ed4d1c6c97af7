"""Wires MkDocs' events to the objects that do the work."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from html import escape, unescape
from pathlib import Path
from typing import Any, Literal, NamedTuple
from urllib.parse import urlsplit

import jinja2
from mkdocs.commands.build import build as mkdocs_build
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from ..build import guards
from ..build.artifacts import Artifacts
from ..build.build import Build
from ..build.output import write_manifest
from ..build.reporting import announce, log, report
from ..build.request import Request
from ..build.writer import write_site
from ..findings import UserError
from ..preview.watching import Relay
from ..privacy import credentials
from ..settings import Audience
from ..site import urls
from ..site.context import SiteContext
from ..site.templating import compiled_templates
from ..site.url_map import UNDATED
from ..workers import collect_everything, default_workers, without_collecting
from ..world.parse_cache import ParseCache
from . import docs_dir
from .docs_links import DocsLinks
from .navigation import add_pages, add_sections
from .options import Options
from .page_extras import PageExtras
from .past_config import config_files
from .shell import MaterialShell
from .source_links import source_links
from .theme_setup import set_up_theme, silence_other_search
from .world_page import WorldPage, template_errors


class Built(NamedTuple):
    build: Build
    artifacts: Artifacts | None
    """Set where they were not written, for a preview to ask for."""


class _Abort(Abort):
    def show(self, *args: object, **kwargs: object) -> None:
        """Logs the message, where the base class would print it to standard output."""
        log.error(self.message)


@contextmanager
def _user_errors_abort() -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise _Abort(str(error)) from None


class AgenticPlugin(BasePlugin[Options]):
    def __init__(self) -> None:
        self._command, self._dirty, self._is_first_build = "build", False, True
        self._request = Request()
        self._cache: ParseCache | None = None
        self._relay: Relay | None = None

    def run(self, config: MkDocsConfig, request: Request, serve_url: str | None = None) -> Built:
        """Has MkDocs build the site for one of our commands."""
        self._request = request
        try:
            with template_errors("main.html"):
                mkdocs_build(config, serve_url=serve_url)
            return Built(self._build, self._artifacts if self._is_on_demand else None)
        except Abort as abort:
            raise UserError(abort.message) from None
        finally:
            self._request = Request()
            # MkDocs keeps this object for the next build, and must not keep a whole site with it.
            for name in ("_build", "_artifacts", "_site", "_extras", "_pages", "_nav", "_docs_links"):
                vars(self).pop(name, None)

    def world_root(self, config: MkDocsConfig, request: Request) -> Path:
        if request.world:
            return request.world.resolve()
        if self.config.world is None:
            raise UserError("The agentic plugin needs its `world` option: the folder of the Markdown files.")
        return (Path(config.config_file_path).parent / Path(self.config.world).expanduser()).resolve()

    def make_build(self, config: MkDocsConfig, request: Request, default_audience: Audience) -> Build:
        settings, root = self.config.settings(default_audience), self.world_root(config, request)
        redact = settings.redact if request.redact is None else request.redact
        settings = replace(settings, audience=request.audience or settings.audience, redact=redact)
        settings = replace(settings, layout=request.layout or settings.layout)
        skipped = {Path(config.site_dir).resolve(), *filter(None, [docs_dir.own_folder(config, root)])}
        cache = self._cache or ParseCache()
        return Build(root, settings, skipped, cache, config=config_files(config), on_demand=request.on_demand)

    @property
    def _is_on_demand(self) -> bool:
        return self._request.on_demand and self._is_alone

    def on_startup(self, *, command: Literal["build", "gh-deploy", "serve"], dirty: bool) -> None:
        self._command, self._dirty, self._is_first_build = command, dirty, True
        self._cache = ParseCache() if command == "serve" else None

    def on_config(self, config: MkDocsConfig) -> None:
        with _user_errors_abort():
            host, port = config.dev_addr
            is_local_preview = self._command == "serve" and guards.is_loopback(host)
            self._build = self.make_build(config, self._request, "private" if is_local_preview else "public")
            guards.check_command(self._command, self._dirty, self._build.settings.audience)
            guards.check_site_dir(Path(config.site_dir).resolve(), self._build.root)
            if self._command == "serve" and self._is_first_build:
                guards.check_port(host, port)
            self._is_first_build = False
            if self._command == "serve" and not self._request.on_demand:
                self._relay = self._relay or Relay()
                self._relay.watcher.watch([self._build.root], self._build.skipped)
            with without_collecting():
                layout = self._build.world.layout
            self._language = set_up_theme(config, layout.language, self._request.language)
        self._has_search = self.config.search if self._request.search is None else self._request.search
        if self._has_search:
            silence_other_search(config)
        # Another plugin may need to see every page, so only without one do ours skip MkDocs' slow loop.
        self._is_alone = all(each is self or _is_disabled(each) for each in config.plugins.values())
        self._docs_links = DocsLinks(self._build.root, config.validation.links.not_found)
        config.markdown_extensions.append(self._docs_links)  # type: ignore[arg-type]

    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        build = self._build
        if self._command == "serve" and not self._is_on_demand:
            collect_everything()
        with _user_errors_abort(), without_collecting():
            world = build.world
            if not self._is_on_demand:
                report(build.findings, build.settings)
        announce(build.survey.layout)
        if not world.documents:
            log.warning("Every file of the world is withheld or unreadable, so its site is empty.")
        if self._request.named_by_world:
            config.site_name = escape(world.name or self._language.gettext("A world of agents"))

    # Before other plugins, so that none of them sees a file of the world.
    @event_priority(100)
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        build, archived, self._variables = self._build, "", dict[str, Any]()
        docs_dir.remove_world_files(files, config, build.root)
        if build.settings.audience == "public":
            docs_dir.remove_withheld_pages(files, docs_dir.docs_dir_of(files, config, build.root))
        # We render the theme's sitemap ourselves, so MkDocs took its template for a static file.
        if (sitemap := files.get_file_from_path("sitemap.xml")) and sitemap.src_dir != config.docs_dir:
            files.remove(sitemap)
        if self._request.archive_date:
            date = self._request.archive_date(build.world)
            archived = date.date().isoformat() if date else UNDATED
            self._variables["build_date_utc"] = (date or datetime.fromtimestamp(0, UTC)).astimezone(UTC)
        included = {file.dest_uri: file for file in files if file.inclusion.is_included()}
        context = SiteContext(
            build.world,
            self._language,
            unescape(config.site_name),
            site_url=config.site_url or "",
            home_url="world/" if "index.html" in included else "",
            directory_urls=config.use_directory_urls,
            has_search=self._has_search,
            archived=archived,
            source_url=None if archived else source_links(config, build),
        )
        self._site = build.site(context, [config.theme.custom_dir] if config.theme.custom_dir else [])
        self._extras = PageExtras(self._site, config)
        self._taken = docs_dir.taken_paths(self._site, included)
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
                file.page.update_date = ""  # MkDocs sets today, which would change the bytes each day.
        if self._is_alone:
            env.bytecode_cache = compiled_templates("theme")
        shell = MaterialShell(
            self._site, self._extras, config, files, self._nav, env, self._pages, self._variables
        )
        build = self._build
        self._artifacts = build.artifacts(self._site, shell, self._taken)
        if build.settings.audience == "public" and not self._is_on_demand:
            # The checks have not seen an attachment that only a page of docs_dir links.
            with _user_errors_abort():
                for path in self._site.prose.attached - build.public_attachments:
                    on_disk = build.world.attachments[path]
                    report(credentials.in_attachment(path, on_disk, build.settings), build.settings)

    def on_page_context(self, context: Any, /, *, page: Page, config: MkDocsConfig, nav: Navigation) -> None:
        context.update(self._variables)

    def on_template_context(self, context: Any, /, *, template_name: str, config: MkDocsConfig) -> None:
        context.update(self._variables)
        if template_name == "404.html":
            root = _absolute_root(config)
            html = self._site.render_template("not_found.html", root, sections=self._site.sections)
            context["agentic_not_found"] = html

    @event_priority(50)
    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        return self._extras.around(output, urls.way_to_root(page.url), page)

    @event_priority(50)
    def on_post_template(self, output_content: str, /, *, template_name: str, config: MkDocsConfig) -> str:
        if template_name != "404.html":
            return output_content
        return self._extras.around(output_content, _absolute_root(config), None)

    @event_priority(100)
    def _write(self, *, config: MkDocsConfig) -> None:
        if not self._is_on_demand:
            with _user_errors_abort(), without_collecting():
                workers = self._request.workers or self.config.workers or default_workers()
                write_site(self._artifacts, config.site_dir, workers, with_pages=self._is_alone)

    @event_priority(-100)
    def _list_files(self, *, config: MkDocsConfig) -> None:
        if not self._dirty and not self._request.on_demand:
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
        self._relay = self._cache = None


def _is_disabled(plugin: object) -> bool:
    return isinstance(plugin, BasePlugin) and plugin.config.get("enabled") is False


def _absolute_root(config: MkDocsConfig) -> str:
    """A 404 page is served at any depth, so its links cannot be relative."""
    return urlsplit(config.site_url or "/").path
