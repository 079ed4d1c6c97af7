"""Serves a changed world through the last run of MkDocs, where a new run would write the same files."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

import jinja2
from mkdocs.structure.files import File, Files, get_files
from mkdocs.structure.nav import Navigation

from ..build.artifacts import Artifacts
from ..build.build import Build
from ..site.site import Site
from .docs_dir import taken_paths
from .docs_links import DocsLinks
from .page_extras import PageExtras
from .pages import WorldPage, named_pages
from .shell import MaterialShell
from .world_site import SiteMaker


@dataclass
class MkDocsRun:
    """What MkDocs made of a configuration. It keeps no world alive."""

    maker: SiteMaker
    files: Files
    nav: Navigation
    env: jinja2.Environment
    pages: Mapping[str, WorldPage]
    docs_links: DocsLinks
    included: Mapping[str, File]
    """The files of the user and of the theme, by their path in the site."""
    _outline: object = field(default=None, init=False)

    def artifacts(self, build: Build, site: Site, extras: PageExtras, taken: Collection[str]) -> Artifacts:
        config, variables = self.maker.config, self.maker.variables(build)
        shell = MaterialShell(site, extras, config, self.files, self.nav, self.env, self.pages, variables)
        return build.artifacts(site, shell, taken)

    def remember(self, artifacts: Artifacts, extras: PageExtras) -> None:
        self._outline = self._outline_of(artifacts.site, extras, artifacts.taken)

    def follow(self, build: Build) -> Artifacts | None:
        """None where MkDocs must run again. The configuration and `docs_dir` must not have changed."""
        self.maker.set_site_name(build)
        site = self.maker.site(build, has_users_home="index.html" in self.included)
        extras, taken = PageExtras(site, self.maker.config), taken_paths(site, self.included)
        if self._outline != self._outline_of(site, extras, taken) or not self._has_same_users_files(build):
            return None
        for page in self.pages.values():
            page.belong_to(site)
        return self.artifacts(build, site, extras, taken) if self._has_same_users_pages(site) else None

    def _outline_of(self, site: Site, extras: PageExtras, taken: Collection[str]) -> object:
        """All that the theme, the navigation, the 404 page and a user's page take from a world."""
        return (
            site.context.world.layout.language,
            site.context.name,
            site.sections,
            [page.crumb for page in named_pages(site, self.maker.config)],
            set(taken),
            self.maker.not_found(site),
            extras.around("</head><body>", "", None),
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
