"""Makes a world's site, with the settings of a MkDocs configuration."""

from dataclasses import dataclass
from datetime import UTC, datetime
from html import escape, unescape
from urllib.parse import urlsplit

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files

from ..build.build import Build
from ..build.reporting import announce, log
from ..build.request import Request
from ..site.addresses.url_map import UNDATED
from ..site.context import SiteContext
from ..site.language import Language
from ..site.site import Site
from . import docs_dir
from .source_links import source_links


@dataclass(frozen=True)
class SiteMaker:
    """It holds nothing of a world, so a preview uses one for many."""

    config: MkDocsConfig
    request: Request
    language: Language
    has_search: bool

    def set_site_name(self, build: Build) -> None:
        """Also tells what was found: the layout, or that nothing is left to show."""
        announce(build.survey.layout)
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
        config, archived = self.config, ""
        if self.request.archive_date:
            date = self.request.archive_date(build.world)
            archived = date.date().isoformat() if date else UNDATED
        context = SiteContext(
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
        return build.site(context, [config.theme.custom_dir] if config.theme.custom_dir else [])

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
