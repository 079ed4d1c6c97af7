"""Spares MkDocs the listing of Material's 14,000 icons, none of which it copies."""

import os

import jinja2
import material  # type: ignore[import-untyped]
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files

_MATERIAL = os.path.join(material.__path__[0], "templates")


def hide_material(config: MkDocsConfig) -> list[str]:
    """Before MkDocs lists the theme's files. Returns the theme's folders, for `restore_material`."""
    folders = config.theme.dirs
    config.theme.dirs = [folder for folder in folders if folder != _MATERIAL]
    return folders


def restore_material(config: MkDocsConfig, folders: list[str], files: Files) -> None:
    config.theme.dirs = folders
    if _MATERIAL in folders:
        assets = jinja2.PrefixLoader({"assets": jinja2.FileSystemLoader(os.path.join(_MATERIAL, "assets"))})
        files.add_files_from_theme(jinja2.Environment(loader=assets), config)
