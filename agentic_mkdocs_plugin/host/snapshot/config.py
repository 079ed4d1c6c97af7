"""The configurations around a snapshot: as it is built, as it is stored, and as it was at a commit."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.utils.yaml import get_yaml_loader, yaml_load

from ...archive.history import Commit, History
from ...findings import Refusal
from ..config import Options
from ..plugin import AgenticPlugin
from ..project import options_in
from ..reporting import log

_PRIVACY_OPTIONS = ("publish", "withhold", "explicit", "redact")
_ONLINE_EXTRAS = ("alternate", "analytics", "consent", "version")


@dataclass(frozen=True)
class _Tagged:
    """A value such as `!!python/name:…`, which is carried along and never run."""

    node: yaml.Node


class _Loader(yaml.SafeLoader):
    pass


class _Dumper(yaml.SafeDumper):
    pass


_Loader.add_multi_constructor("", lambda loader, tag, node: _Tagged(node))
_Dumper.add_representer(_Tagged, lambda dumper, tagged: tagged.node)


def go_offline(config: MkDocsConfig, plugin: AgenticPlugin) -> None:
    """Turns off what Material would fetch, from the network or from disk."""
    config.theme["font"] = False
    config.repo_url = config.edit_uri = config.edit_uri_template = None
    for name in _ONLINE_EXTRAS:
        config.extra.pop(name, None)
    if offline := config.plugins.get("material/offline"):
        offline.config["enabled"] = False
    if (search := config.plugins.get("material/search")) and search.config["enabled"]:
        plugin.config.search = True
    config.theme.static_templates.discard("404.html")  # Only a server shows it.
    for address in map(str, (*config.extra_css, *config.extra_javascript)):
        if address.startswith(("http:", "https:", "//")):
            log.warning("The archive will ask the network for %s. Put a copy in docs_dir.", address)


def as_written(config: MkDocsConfig) -> dict[str, Any]:
    """The user's file with `INHERIT` and `!ENV` resolved; without one, what stands in for it."""
    if not os.path.isfile(config.config_file_path):
        return {"theme": {"name": "material"}, "plugins": ["agentic"]}
    with open(config.config_file_path, "rb") as stream:
        return yaml_load(stream, get_yaml_loader(_Loader))


def effective(written: Mapping[str, Any], places: Mapping[str, Any], site_name: str) -> bytes:
    """One file that builds the private site again. `places` holds the new value of each path option."""
    options = options_in(written) or {}
    ours = {"agentic": options | {"world": places["world"], "audience": "private"}}
    plugins = written["plugins"]
    config = {key: value for key, value in written.items() if key not in ("site_dir", "watch")} | {
        "site_name": site_name,
        "docs_dir": places["docs_dir"],
        "plugins": plugins | ours
        if isinstance(plugins, dict)
        else [each if options_in({"plugins": [each]}) is None else ours for each in plugins],
    }
    if places["custom_dir"]:
        config["theme"] = written["theme"] | {"custom_dir": places["custom_dir"]}
    if places["hooks"]:
        config["hooks"] = places["hooks"]
    return yaml.dump(config, Dumper=_Dumper, allow_unicode=True, sort_keys=False, encoding="utf-8")


def options_at(history: History, commit: Commit, files: list[Path]) -> Options | None:
    """The privacy options of the commit's own configuration: the first of `files` that named the plugin."""
    for file in files:
        try:
            written = _inherited_options(history, commit, file, frozenset())
            if written is None:
                continue
            options = Options()
            options.load_dict({name: written[name] for name in _PRIVACY_OPTIONS if name in written})
            if not options.validate()[0]:
                return options
        except (yaml.YAMLError, ValueError):
            pass
        raise Refusal(
            f"{file.name} cannot be read at commit {commit.id[:12]}, so what was private is unknown. "
            "Choose another commit, or add --audience private."
        )
    return None


def _inherited_options(
    history: History, commit: Commit, file: Path, seen: frozenset[Path]
) -> dict[str, Any] | None:
    text = history.text(commit, file)
    config = yaml.load(text, get_yaml_loader(_Loader)) if text and file not in seen else None
    if not isinstance(config, dict):
        return None
    own, inherited = options_in(config), None
    if parent := config.get("INHERIT"):
        above = Path(os.path.normpath(file.parent / str(parent)))
        inherited = _inherited_options(history, commit, above, seen | {file})
    return None if own is None and inherited is None else (inherited or {}) | (own or {})
