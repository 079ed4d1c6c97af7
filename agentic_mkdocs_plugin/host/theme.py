"""Adds our templates and defaults to Material, and leaves alone whatever the user has set."""

import os
import re
import warnings
from pathlib import Path
from typing import Any

import jinja2.ext
import material  # type: ignore[import-untyped]
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files

from ..findings import UserError
from ..site.language import THEME, Language
from .config_files import ConfigFile

_OFFLINE_SEARCH_SCRIPT = "https://unpkg.com/iframe-worker/shim"
_MATERIAL = os.path.join(material.__path__[0], "templates")
_IDLE_SPACE = re.compile(r"^[ \t]*(?:(\{% (?!include)[^%\n]*%\})\n)?", re.MULTILINE)
"""An indent, and the end of a line that holds only a tag. The line before it keeps words apart."""


class WithoutIndents(jinja2.ext.Extension):
    """White space is a sixth of Material's frame. It goes once, when a template is compiled."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return _IDLE_SPACE.sub(r"\1", source) if (filename or "").startswith(_MATERIAL) else source


def set_up_theme(config: MkDocsConfig, default_language: str, asked_language: str | None) -> Language:
    theme = config.theme
    if not any("material" in folder for folder in [theme.name or "", *theme.dirs[bool(theme.custom_dir) :]]):
        raise UserError("The agentic plugin needs the Material theme. Write `theme: {name: material}`.")
    chosen = _chosen_keys(config)
    if asked_language or "language" not in chosen:
        theme["language"] = asked_language or default_language
    language = Language(str(theme["language"]))
    for key, value in _defaults(language).items():
        if key not in chosen:
            theme[key] = value
    if str(THEME) not in theme.dirs:
        theme.dirs.insert(bool(theme.custom_dir), str(THEME))
        styles = sorted(file.name for file in THEME.glob("assets/agentic/*.css"))
        config.extra_css[:0] = list(
            dict.fromkeys(f"assets/agentic/{name}" for name in ("site.css", "explore.css", *styles))
        )
    theme.static_templates.discard("sitemap.xml")
    return language


def silence_other_search(config: MkDocsConfig) -> None:
    """The header has one search box, and ours covers the user's pages too."""
    if other := config.plugins.get("material/search"):
        other.config["enabled"] = False
    # Material's `offline` plugin adds this script of another host, which only Material's search needs.
    if _OFFLINE_SEARCH_SCRIPT in (config.extra.get("polyfills") or ()):
        config.extra["polyfills"].remove(_OFFLINE_SEARCH_SCRIPT)


def as_written(config: MkDocsConfig) -> list[dict[str, Any]]:
    """The validated configuration has defaults merged in, so only its text tells what the user set."""
    written = list(ConfigFile(Path(config.config_file_path or "")).layers.values())
    if not any(written):
        # A configuration that came from a stream has no file, and MkDocs no public way to its text.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            written = [dict(each) for each in config.user_configs]
    return written


def _chosen_keys(config: MkDocsConfig) -> set[str]:
    return {
        key for each in as_written(config) if isinstance(theme := each.get("theme"), dict) for key in theme
    }


def _defaults(language: Language) -> dict[str, Any]:
    _ = language.gettext

    def scheme(media: str, name: str, icon: str, label: str) -> dict[str, Any]:
        colours = {"primary": "custom", "accent": "custom"}
        toggle = {"icon": f"material/{icon}", "name": label}
        return {"media": f"(prefers-color-scheme: {media})", "scheme": name, **colours, "toggle": toggle}

    return {
        "font": False,
        "features": ["navigation.tabs", "navigation.top"],
        "icon": {"logo": "material/graph-outline"},
        "favicon": "assets/agentic/favicon.svg",
        "palette": [
            scheme("light", "default", "weather-night", _("Switch to dark mode")),
            scheme("dark", "slate", "white-balance-sunny", _("Switch to light mode")),
        ],
    }


def hide_material(config: MkDocsConfig) -> list[str]:
    """Spares MkDocs the listing of Material's 14,000 icons. Returns the folders, for `restore_material`."""
    folders = config.theme.dirs
    config.theme.dirs = [folder for folder in folders if folder != _MATERIAL]
    return folders


def restore_material(config: MkDocsConfig, folders: list[str], files: Files) -> None:
    config.theme.dirs = folders
    if _MATERIAL in folders:
        assets = jinja2.PrefixLoader({"assets": jinja2.FileSystemLoader(os.path.join(_MATERIAL, "assets"))})
        files.add_files_from_theme(jinja2.Environment(loader=assets), config)
