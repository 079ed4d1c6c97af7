"""Adds our templates and defaults to Material, and leaves alone whatever the user has set."""

from __future__ import annotations

import os
import warnings
from functools import partial
from pathlib import Path
from typing import Any

import jinja2
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.theme import Theme

from ..findings import Refusal
from ..site.language import THEME, Language
from ..site.templating import CompiledTemplates

_COMPILED = CompiledTemplates()


def set_up_theme(config: MkDocsConfig) -> Language:
    theme = config.theme
    if not any("material" in folder for folder in [theme.name or "", *theme.dirs[bool(theme.custom_dir) :]]):
        raise Refusal("The agentic plugin needs the Material theme. Write `theme: {name: material}`.")
    chosen = _chosen_keys(config)
    language = Language(str(theme["language"]) if "language" in chosen else "fr")
    for key, value in _defaults(language).items():
        if key not in chosen:
            theme[key] = value
    if str(THEME) not in theme.dirs:
        theme.dirs.insert(bool(theme.custom_dir), str(THEME))
        config.extra_css[:0] = ["assets/agentic/site.css", "assets/agentic/explore.css"]
    theme.static_templates.discard("sitemap.xml")
    theme.get_env = partial(_environment, theme)  # type: ignore[method-assign]
    return language


class _Loader(jinja2.FileSystemLoader):
    def list_templates(self) -> list[str]:
        """MkDocs would list Material's 14,000 icons, only to leave their dot-folder out."""
        found = set()
        for root in self.searchpath:
            for folder, folders, names in os.walk(root):
                folders[:] = [name for name in folders if not name.startswith(".")]
                found |= {Path(folder, name).relative_to(root).as_posix() for name in names}
        return sorted(found - {"sitemap.xml"})


def _environment(theme: Theme) -> jinja2.Environment:
    env = Theme.get_env(theme)
    env.loader, env.bytecode_cache = _Loader(theme.dirs), _COMPILED
    return env


def silence_other_search(config: MkDocsConfig) -> None:
    """The header has one search box, and ours covers the user's pages too."""
    if other := config.plugins.get("material/search"):
        other.config["enabled"] = False


def _chosen_keys(config: MkDocsConfig) -> set[str]:
    # The validated theme has Material's defaults merged in; only the raw configuration tells them apart.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        written = [each.get("theme") for each in config.user_configs]
    return {key for theme in written if isinstance(theme, dict) for key in theme}


def _defaults(language: Language) -> dict[str, Any]:
    _ = language.gettext

    def scheme(media: str, name: str, icon: str, label: str) -> dict[str, Any]:
        colours = {"primary": "custom", "accent": "custom"}
        toggle = {"icon": f"material/{icon}", "name": label}
        return {"media": f"(prefers-color-scheme: {media})", "scheme": name, **colours, "toggle": toggle}

    return {
        "language": "fr",
        "font": False,
        "features": ["navigation.tabs", "navigation.top"],
        "icon": {"logo": "material/graph-outline"},
        "favicon": "assets/agentic/favicon.svg",
        "palette": [
            scheme("light", "default", "weather-night", _("Switch to dark mode")),
            scheme("dark", "slate", "white-balance-sunny", _("Switch to light mode")),
        ],
    }
