"""Makes a world's site, with the settings of a MkDocs configuration, and for a preview makes it again."""

import os
import re
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from html import escape, unescape
from pathlib import Path
from urllib.parse import quote, urljoin, urlsplit

import jinja2
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, get_files
from mkdocs.structure.nav import Navigation

from ..build.artifacts import Artifacts
from ..build.build import Build, Request
from ..build.reporting import announce, log
from ..git.process import repository_of
from ..site.addresses.url_map import UNDATED
from ..site.context import SiteContext
from ..site.language import Language
from ..site.site import Site
from ..site.templating import HtmlSkeleton
from ..world.documents import Document
from . import docs_dir
from .docs_links import DocsLinks
from .page_extras import PageExtras
from .pages import WorldPage, named_pages
from .shell import MaterialShell
from .theme import as_written


@dataclass(frozen=True)
class SiteMaker:
    """It holds nothing of a world, so a preview keeps it from one build to the next."""

    config: MkDocsConfig
    request: Request
    language: Language
    has_search: bool

    def set_site_name(self, build: Build) -> None:
        """Also tells what was found: the layout, or that nothing is left to show."""
        announce(build.root, build.survey.layout)
        if not build.world.documents:
            log.warning("Every file of the world is withheld or unreadable, so its site is empty.")
        if self.request.named_by_world:
            self.config.site_name = escape(build.world.name or self.language.gettext("A world of agents"))

    def remove_unpublished(self, files: Files, build: Build) -> None:
        """Leaves to MkDocs only those files of `docs_dir` that are its own to publish."""
        config = self.config
        docs_dir.remove_world_files(files, config, build.root)
        if build.settings.audience == "public":
            docs_dir.apply_privacy(files, config, build)

    def site(self, build: Build, *, has_users_home: bool) -> Site:
        overrides = list(filter(None, [self.config.theme.custom_dir]))
        return build.site(self.context(build, has_users_home=has_users_home), overrides)

    def context(self, build: Build, *, has_users_home: bool) -> SiteContext:
        config, archived = self.config, ""
        if self.request.archive_date:
            date = self.request.archive_date(build.world)
            archived = date.date().isoformat() if date else UNDATED
        return SiteContext(
            build.world,
            self.language,
            unescape(config.site_name),
            site_url=config.site_url or "",
            home_url="world/" if has_users_home else "",
            directory_urls=config.use_directory_urls,
            has_search=self.has_search,
            archived=archived,
            source_url=None if archived else source_links(config, build),
        )

    def variables(self, build: Build) -> dict[str, object]:
        """They replace MkDocs' own in every template of a snapshot."""
        if not self.request.archive_date:
            return {}
        date = self.request.archive_date(build.world) or datetime.fromtimestamp(0, UTC)
        return {"build_date_utc": date.astimezone(UTC)}

    @property
    def absolute_root(self) -> str:
        """A 404 page is served at any depth, so its links cannot be relative."""
        return urlsplit(self.config.site_url or "/").path

    def not_found(self, site: Site) -> str:
        return site.render_template("not_found.html", self.absolute_root, sections=site.sections)


@dataclass
class MkDocsRun:
    """What MkDocs made of a configuration. It serves a changed world too, and keeps none alive."""

    maker: SiteMaker
    files: Files
    nav: Navigation
    env: jinja2.Environment
    pages: Mapping[str, WorldPage]
    docs_links: DocsLinks
    included: Mapping[str, File]
    """The files of the user and of the theme, by their path in the site."""
    outline: object = None
    skeletons: dict[Hashable, HtmlSkeleton] = field(default_factory=dict)

    def artifacts(self, build: Build, site: Site) -> Artifacts:
        config, variables = self.maker.config, self.maker.variables(build)
        shell = MaterialShell(
            site, config, self.files, self.nav, self.env, self.pages, variables, self.skeletons
        )
        return Artifacts(site, shell, docs_dir.taken_paths(site, self.included))

    def follow(self, build: Build) -> Artifacts | None:
        """None where MkDocs must run again. The configuration and `docs_dir` must not have changed."""
        self.maker.set_site_name(build)
        site = self.maker.site(build, has_users_home="index.html" in self.included)
        if self.outline != self.outline_of(site) or not self._has_same_users_files(build):
            return None
        for page in self.pages.values():
            page.belong_to(site)
        return self.artifacts(build, site) if self._has_same_users_pages(site) else None

    def outline_of(self, site: Site) -> object:
        """All that the theme, the navigation, the 404 page and a user's page take from a world."""
        return (
            site.context.world.layout.language,
            site.context.name,
            site.sections,
            [page.crumb for page in named_pages(site, self.maker.config)],
            set(docs_dir.taken_paths(site, self.included)),
            self.maker.not_found(site),
            PageExtras(site, self.maker.config).around("</head><body>", "", None),
        )

    def _has_same_users_files(self, build: Build) -> bool:
        """The world's `.gitignore` or a symbolic link may decide whether one is published."""
        config = self.maker.config
        files = get_files(config)
        self.maker.remove_unpublished(files, build)
        return set(files.src_uris) == {file.src_uri for file in self.files if file.src_dir == config.docs_dir}

    def _has_same_users_pages(self, site: Site) -> bool:
        """Their links into the world may lead elsewhere now, so their Markdown is rendered again."""
        try:
            for page in (file.page for file in self.files if file.page and file.page.content is not None):
                before = page.content
                self.docs_links.current = (site, page, self.files)
                page.render(self.maker.config, self.files)
                page.content = DocsLinks.finish(page.content or "", page)
                if page.content != before:
                    return False
        except Exception:  # An extension may work only inside MkDocs' own loop, which reports real errors.
            return False
        finally:
            self.docs_links.current = None
        return True


def source_links(config: MkDocsConfig, build: Build) -> Callable[[Document], str] | None:
    """Gives a file's address on its repository's host.

    None unless the user wrote the option: MkDocs guesses an `edit_uri`, with a branch named master.
    """
    if not config.repo_url or not any(
        each.get("edit_uri") or each.get("edit_uri_template") for each in as_written(config)
    ):
        return None
    project = Path(config.config_file_path or "mkdocs.yml").resolve().parent
    top = repository_of(build.root) or (project if build.root.is_relative_to(project) else build.root)
    template = str(config.edit_uri_template or f"{config.edit_uri}{{path}}")
    before, *after = re.split(r"\{path(?:!q)?\}", template)
    world, docs = (_prefix(folder, top) for folder in (build.root, Path(config.docs_dir).resolve()))
    if len(after) != 1 or (docs.startswith("../") and before.endswith(f"/{Path(config.docs_dir).name}/")):
        return None  # It names no file, or it names the docs_dir of another repository than the world's.
    # It may end with docs_dir, as MkDocs has it, or with the world's folder, or at the repository's top.
    ending = max((each for each in ("", world, docs) if before.endswith(f"/{each}")), key=len, default="")
    start = before.removesuffix(ending) + world
    is_query = start.startswith(("?", "#"))
    start = config.repo_url + start if is_query else urljoin(f"{config.repo_url.rstrip('/')}/", start)
    hidden = build.settings.redact if build.settings.audience == "public" else ()
    if any(pattern.search(build.root.relative_to(top).as_posix()) for pattern in hidden):
        return None
    on_disk, root = frozenset(build.survey.sources), build.root

    @cache
    def is_in_submodule(folder: str) -> bool:
        return repository_of(root / folder) not in (top, None)

    def url(document: Document) -> str:
        """A redacted path is not one that the disk has."""
        is_linked = document.path in on_disk and not is_in_submodule(document.folder)
        return start + quote(document.path) + after[0] if is_linked else ""

    return url


def _prefix(folder: Path, top: Path) -> str:
    return "" if folder == top else f"{quote(Path(os.path.relpath(folder, top)).as_posix())}/"
