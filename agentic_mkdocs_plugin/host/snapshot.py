"""Builds a snapshot's site with MkDocs, and reads its configuration: today's, or that of a commit."""

import re
from collections.abc import Callable, Collection, Mapping
from datetime import datetime
from functools import partial
from html import unescape
from pathlib import Path
from typing import Any

import yaml
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import get_files
from mkdocs.utils.yaml import get_yaml_loader, yaml_load

from ..archive.project import ProjectFolders
from ..build.build import Build
from ..build.reporting import log
from ..findings import UserError
from ..git.repository import Commit, Repository
from ..settings import Settings
from ..world.assembly import World
from .config_files import CONFIG_NAMES, Dumper, Loader, options_in
from .docs_dir import read_docs_dir
from .past_config import settings_in
from .project import Loaded

_ONLINE_EXTRAS = ("alternate", "analytics", "consent", "version")


class SnapshotBuilder:
    def __init__(self, loaded: Loaded) -> None:
        self._loaded, config = loaded, loaded.config
        with open(config.config_file_path, "rb") as stream:
            self._written = written = yaml_load(stream, get_yaml_loader(Loader))
        self.today = loaded.plugin.make_build(config, loaded.request, "public")
        file = Path(config.config_file_path).parent.resolve() / Path(config.config_file_path).name
        world, docs = self.today.root, Path(config.docs_dir).resolve()
        paths = {world: loaded.request.world or loaded.plugin.config.world, docs: written.get("docs_dir")}
        tied = [folder for folder, path in paths.items() if not Path(path or "").expanduser().is_absolute()]
        self.folders = ProjectFolders(
            file,
            world,
            docs,
            Path(config.theme.custom_dir).resolve() if config.theme.custom_dir else None,
            [(file.parent / hook).resolve() for hook in written.get("hooks") or ()],
            Path(config.site_dir),
            None if loaded.request.named_by_world else tied,
        )

    @property
    def site_name(self) -> str:
        return unescape(self._loaded.config.site_name)

    def build(
        self,
        world: Path,
        docs_dir: Path,
        redact: tuple[re.Pattern[str], ...],
        date: Callable[[World], datetime | None],
    ) -> Build:
        config = self._loaded.config
        config.docs_dir = str(docs_dir)
        self._loaded.plugin.config.history = False  # The sources in an archive come without their commits.
        _go_offline(config)
        other = config.plugins.get("material/search")  # It cannot search from disk, so ours replaces it.
        search = True if other and other.config["enabled"] else None
        return self._loaded.build_site(world=world, redact=redact, search=search, archive_date=date).build

    def withheld_docs(self) -> Collection[str]:
        config = self._loaded.config
        return read_docs_dir(get_files(config), config, self.today).withheld

    def effective_config(self, places: Mapping[str, Any]) -> bytes:
        """One file that builds the private site again. `places` holds the new value of each path option."""
        written = self._written
        options = {"world": places["world"], "audience": "private", "history": False}
        if layout := self._loaded.request.layout:
            options["layout"] = list(layout)
        own = {"agentic": (options_in(written) or {}) | options}
        plugins = written["plugins"]
        config = {key: value for key, value in written.items() if key not in ("site_dir", "watch")} | {
            "site_name": self._loaded.config.site_name,
            "docs_dir": places["docs_dir"],
            "plugins": plugins | own
            if isinstance(plugins, dict)
            else [each if options_in({"plugins": [each]}) is None else own for each in plugins],
        }
        theme = {"custom_dir": places["custom_dir"], "language": self._loaded.request.language}
        if any(theme.values()):
            given = written["theme"] if isinstance(written["theme"], dict) else {"name": written["theme"]}
            config["theme"] = given | {key: value for key, value in theme.items() if value}
        if places["hooks"]:
            config["hooks"] = places["hooks"]
        return yaml.dump(config, Dumper=Dumper, allow_unicode=True, sort_keys=False, encoding="utf-8")

    def settings_at(self, repository: Repository, commit: Commit) -> Settings:
        """The privacy settings of the commit's own configuration, else today's."""
        world = self.folders.world
        for file in (self.folders.config_file, *(world / name for name in CONFIG_NAMES)):
            try:
                if settings := settings_in(file, self.today.settings, partial(repository.text, commit)):
                    return settings
            except UserError:
                raise UserError(
                    f"{file.name} cannot be read at commit {commit.id[:12]}, so what was private is unknown. "
                    "Choose another commit, or add --audience private."
                ) from None
        return self.today.settings


def _go_offline(config: MkDocsConfig) -> None:
    """Turns off what Material would fetch, from the network or from disk."""
    config.theme["font"] = False
    config.repo_url = config.edit_uri = config.edit_uri_template = None
    for name in _ONLINE_EXTRAS:
        config.extra.pop(name, None)
    if offline := config.plugins.get("material/offline"):
        offline.config["enabled"] = False
    config.theme.static_templates.discard("404.html")  # Only a server shows it.
    for address in map(str, (*config.extra_css, *config.extra_javascript)):
        if address.startswith(("http:", "https:", "//")):
            log.warning("The archive will ask the network for %s. Put a copy in docs_dir.", address)
