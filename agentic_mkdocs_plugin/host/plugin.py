"""Wires MkDocs' events to the objects that do the work."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

import click
import jinja2
from mkdocs.commands.build import build as mkdocs_build
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from ..build import guards
from ..build.artifacts import Artifacts, save_in, write_site
from ..build.build import Build, Caches, Request
from ..build.output import write_manifest
from ..build.reporting import log, report
from ..findings import UserError
from ..preview.watching import Relay
from ..privacy.attachments import PublicFile
from ..settings import Audience
from ..site.addresses import urls
from ..site.templating import compiled_templates
from ..workers import collect_everything, default_workers, without_full_collections
from . import docs_dir
from .config_files import with_config_file
from .docs_links import DocsLinks
from .options import Options
from .page_extras import PageExtras
from .pages import WorldPage, add_pages, add_sections, template_errors
from .past_config import config_files
from .theme import WithoutIndents, hide_material, restore_material, set_up_theme, silence_other_search
from .world_site import MkDocsRun, SiteMaker

Built = tuple[Build, Artifacts | None, MkDocsRun | None]
"""The last two are set where nothing was written, as a preview will ask for each file."""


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
        self._cache: Caches | None = None
        self._relay: Relay | None = None

    def run(self, config: MkDocsConfig, request: Request, serve_url: str | None = None) -> Built:
        """Has MkDocs build the site for one of our commands."""
        self._request = request
        try:
            with template_errors("main.html"):
                mkdocs_build(config, serve_url=serve_url)
            return (
                (self._build, self._artifacts, self._run) if self._is_on_demand else (self._build, None, None)
            )
        except Abort as abort:
            raise UserError(abort.message) from None
        finally:
            self._request = Request()
            # MkDocs keeps this object for the next build, and must not keep a whole site with it.
            for name in ("_build", "_artifacts", "_site", "_extras", "_pages", "_nav", "_docs_links", "_run"):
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
        # The sources in an archive come without their commits.
        history = settings.history and not request.archive_date
        settings = replace(settings, layout=request.layout or settings.layout, history=history)
        settings = with_config_file(settings, config, root, is_a_copy=request.archive_date is not None)
        skipped = {Path(config.site_dir).resolve(), *filter(None, [docs_dir.own_folder(config, root)])}
        workers = request.workers or self.config.workers or default_workers()
        build = Build(root, settings, skipped, self._cache or Caches(), workers=workers, makes_a_site=True)
        return replace(build, config=config_files(config, root), on_demand=request.on_demand)

    def _audience(self, config: MkDocsConfig) -> Audience:
        is_local_preview = self._command == "serve" and guards.is_loopback(config.dev_addr.host)
        return "private" if is_local_preview else "public"

    @property
    def _is_on_demand(self) -> bool:
        return self._request.on_demand and self._is_alone

    def on_startup(self, *, command: Literal["build", "gh-deploy", "serve"], dirty: bool) -> None:
        if command == "serve" and self._cache:
            return  # Material's `group` starts its plugins again at each build.
        self._command = "gh-deploy" if _is_deploying() else command
        self._dirty, self._is_first_build = dirty, True
        self._cache = Caches() if command == "serve" else None

    def on_config(self, config: MkDocsConfig) -> None:
        with _user_errors_abort():
            self._build = self.make_build(config, self._request, self._audience(config))
            guards.check_command(self._command, self._dirty, self._build.settings.audience)
            guards.check_site_dir(Path(config.site_dir).resolve(), self._build.root)
            if self._command == "serve" and self._is_first_build:
                guards.check_port(*config.dev_addr)
            self._is_first_build = False
            if self._command == "serve" and not self._request.on_demand:
                self._relay = self._relay or Relay()
                root, included = self._build.root, self._build.settings.include
                self._relay.watcher.watch([root, *(root / path for path in included)], self._build.skipped)
            with without_full_collections():
                layout = self._build.world.layout
            language = set_up_theme(config, layout.language, self._request.language)
        has_search = self.config.search if self._request.search is None else self._request.search
        self._maker = SiteMaker(config, self._request, language, has_search)
        if has_search:
            silence_other_search(config)
        # Another plugin may need to see every page, so only without one do ours skip MkDocs' slow loop.
        self._is_alone = all(each is self or _is_idle(each) for each in config.plugins.values())
        self._docs_links = DocsLinks(self._build.root, config.validation.links.not_found)
        config.markdown_extensions.append(self._docs_links)  # type: ignore[arg-type]

    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        build = self._build
        if self._maker.has_search:
            silence_other_search(config)  # Again, for a plugin that was configured after ours.
        if self._command == "serve" and not self._is_on_demand:
            collect_everything()
        if not self._is_on_demand:
            with _user_errors_abort(), without_full_collections():
                report(build.findings, build.settings)
        self._maker.set_site_name(build)
        if self._is_alone:
            self._theme_folders = hide_material(config)

    # Before other plugins, so that none of them sees a file of the world.
    @event_priority(100)
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        if self._is_alone:
            restore_material(config, self._theme_folders, files)
        with _user_errors_abort():
            self._maker.remove_unpublished(files, self._build)
        # We render the theme's sitemap ourselves, so MkDocs took its template for a static file.
        if (sitemap := files.get_file_from_path("sitemap.xml")) and sitemap.src_dir != config.docs_dir:
            files.remove(sitemap)
        self._included = {file.dest_uri: file for file in files if file.inclusion.is_included()}
        self._variables = self._maker.variables(self._build)
        with _user_errors_abort():
            self._site = self._maker.site(self._build, has_users_home="index.html" in self._included)
        self._extras = PageExtras(self._site, config)
        taken = docs_dir.taken_paths(self._site, self._included)
        self._pages = add_pages(self._site, config, files, taken, every=not self._is_alone)

    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        add_sections(nav, self._site, self._pages, config)
        self._nav = nav
        for page in self._pages.values() if self._is_alone else ():
            files.remove(page.file)

    # Before Material's blog, which sets up the Markdown of a post's excerpt in this event.
    @event_priority(100)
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
        env.add_extension(WithoutIndents)
        if self._is_alone:
            env.loader = jinja2.FileSystemLoader(config.theme.dirs)  # MkDocs' own loader lacks Material.
            env.bytecode_cache = compiled_templates("theme-2")  # Count it up when `WithoutIndents` changes.
        build = self._build
        run = self._run = MkDocsRun(
            self._maker, files, self._nav, env, self._pages, self._docs_links, self._included
        )
        self._artifacts = run.artifacts(build, self._site)
        if self._is_on_demand:
            run.outline, self._docs_links.current = run.outline_of(self._site), None
        elif build.settings.audience == "public":
            # The checks have not seen an attachment that only a page of docs_dir links.
            with _user_errors_abort():
                for path in self._site.prose.attached - build.public_attachments:
                    on_disk = build.world.attachments[path]
                    report(PublicFile(path, on_disk, build.settings).findings, build.settings)

    def on_page_context(self, context: Any, /, *, page: Page, config: MkDocsConfig, nav: Navigation) -> None:
        context.update(self._variables)

    def on_template_context(self, context: Any, /, *, template_name: str, config: MkDocsConfig) -> None:
        context.update(self._variables)
        if template_name == "404.html":
            context["agentic_not_found"] = self._maker.not_found(self._site)

    @event_priority(50)
    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        if not isinstance(page, WorldPage):
            output = DocsLinks.finish(output, page)  # A blog's index shows the Markdown of other pages.
        return self._extras.around(output, urls.way_to_root(page.url), page)

    @event_priority(50)
    def on_post_template(self, output_content: str, /, *, template_name: str, config: MkDocsConfig) -> str:
        if template_name != "404.html":
            return output_content
        return self._extras.around(output_content, self._maker.absolute_root, None)

    @event_priority(100)
    def _write(self, *, config: MkDocsConfig) -> None:
        if not self._is_on_demand:
            with _user_errors_abort(), without_full_collections():
                save = self._request.save or partial(save_in, config.site_dir)
                write_site(self._artifacts, save, self._build.workers, with_pages=self._is_alone)

    @event_priority(-100)
    def _list_files(self, *, config: MkDocsConfig) -> None:
        if not self._dirty and not self._request.on_demand:
            write_manifest(Path(config.site_dir), self.config.ignore_rules)
            self._build.report_withheld()

    on_post_build = CombinedEvent(_write, _list_files)

    def on_serve(self, server: Any, /, *, config: MkDocsConfig, builder: Callable[..., object]) -> None:
        if self._relay:
            server.watch(self._relay.folder)
            if guards.is_loopback(config.dev_addr.host) and (app := server.get_app()):
                server.set_app(guards.for_localhost_only(app))

    def on_shutdown(self) -> None:
        if self._relay:
            self._relay.close()
        self._relay = self._cache = None


def _is_idle(plugin: object) -> bool:
    """Material's `group` only loads other plugins, which then stand beside it."""
    is_group = type(plugin).__module__ == "material.plugins.group.plugin"
    return is_group or (isinstance(plugin, BasePlugin) and plugin.config.get("enabled") is False)


def _is_deploying() -> bool:
    """Material's `group` tells its plugins `build` under `gh-deploy`, which would lift its guard."""
    context = click.get_current_context(silent=True)
    return context is not None and context.info_name == "gh-deploy"
