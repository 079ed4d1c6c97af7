"""Reads the privacy options of a `mkdocs.yml` as it was at some commit."""

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig

from ..findings import UserError
from ..git.tree import Tree, path_in_git
from ..privacy.past import ConfigFiles
from ..settings import Settings
from .config_files import CONFIG_NAMES, ConfigFile
from .options import Options

_PRIVACY_OPTIONS = ("publish", "withhold", "explicit", "reviewed", "redact", "mask", "public_fields", "kinds")


def config_files(config: MkDocsConfig, world: Path) -> ConfigFiles:
    """The world may have had a configuration of its own before this one."""
    own = Path(config.config_file_path).parent.resolve() / Path(config.config_file_path).name
    files = (own, *(world / name for name in CONFIG_NAMES))
    return ConfigFiles((*files, *ConfigFile(own).layers), partial(_settings_in, files))


def _settings_in(files: Iterable[Path], today: Settings, tree: Tree) -> Settings:
    def read(file: Path) -> bytes | None:
        name = os.fsencode(file.relative_to(tree.top).as_posix()) if file.is_relative_to(tree.top) else b""
        return tree.read(path_in_git(name))

    for file in files:
        if (written := ConfigFile(file, read).options) is not None:
            options = Options()
            options.load_dict({name: written[name] for name in _PRIVACY_OPTIONS if name in written})
            if options.validate()[0]:
                raise UserError(f"{file} had an option of the wrong type.")
            then = options.settings("public")
            return replace(today, **{name: getattr(then, name) for name in _PRIVACY_OPTIONS})
    return today
