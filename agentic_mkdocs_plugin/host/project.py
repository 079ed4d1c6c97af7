"""The MkDocs configuration behind an `agentic-site` command: the user's, or one made for the occasion."""

from __future__ import annotations

import io
import logging
import os
from collections import ChainMap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort, ConfigurationError

from ..findings import Refusal
from ..settings import Audience
from .plugin import AgenticPlugin

_RESTRICTING = ("withhold", "explicit", "redact")


@dataclass(frozen=True)
class Project:
    world: Path | None = None
    config_file: Path | None = None
    audience: Audience | None = None
    search: bool = True

    def load(self, scratch: Path, **overrides: object) -> tuple[MkDocsConfig, AgenticPlugin]:
        """`scratch` is an empty folder that lives as long as the configuration."""
        world = self.world or Path()
        file = self.config_file or config_in(world)
        if not file:
            _check_none_is_passed_over(world)
        config = _load(file or _bare_config(scratch), overrides)
        plugin = config.plugins.get("agentic")
        if not isinstance(plugin, AgenticPlugin):
            raise Refusal(f"{file} does not use the plugin. Add `agentic` to its `plugins`.")
        plugin.named_by_world = file is None
        if not file or (self.config_file and self.world):
            plugin.config.world = str(world.absolute())
        plugin.config.audience = self.audience or plugin.config.audience
        plugin.config.search &= self.search
        return config, plugin


def _bare_config(scratch: Path) -> io.StringIO:
    (scratch / "docs").mkdir(exist_ok=True)
    text = io.StringIO("{site_name: '-', theme: {name: material}, plugins: [agentic]}")
    text.name = str(scratch / "mkdocs.yml")
    return text


def config_in(folder: Path) -> Path | None:
    """The folder's configuration, if it names the plugin."""
    return next((f for f in (folder / "mkdocs.yml", folder / "mkdocs.yaml") if _options(f) is not None), None)


def _check_none_is_passed_over(world: Path) -> None:
    for file in filter(None, map(config_in, world.resolve().parents)):
        options = _options(file) or {}
        is_its_world = (file.parent / str(options.get("world", ""))).resolve() == world.resolve()
        if is_its_world and any(options.get(name) not in (None, [], "false") for name in _RESTRICTING):
            raise Refusal(f"{file} hides parts of this world. Add `-f {os.path.relpath(file)}`.")


def inheritance(file: Path) -> Iterator[tuple[Path, object]]:
    """A configuration, then those that it inherits from, each with its content."""
    seen = set()
    while file.is_file() and file.resolve() not in seen:
        seen.add(file.resolve())
        data = file.read_bytes()
        try:
            # MkDocs' own loader would run the Python tags of a configuration that may not be ours.
            config = yaml.load(data, Loader=yaml.BaseLoader)
        except yaml.YAMLError:
            config = {"plugins": ["agentic"]} if b"agentic" in data else {}  # It may hold a `withhold`.
        yield file, config
        file = file.parent / str(config.get("INHERIT", "") if isinstance(config, dict) else "")


def _options(file: Path) -> dict[str, Any] | None:
    found = (options_in(config) for _, config in inheritance(file) if isinstance(config, dict))
    named = [options for options in found if options is not None]
    return dict(ChainMap(*named)) if named else None


def options_in(config: Mapping[str, Any]) -> dict[str, Any] | None:
    """The plugin's options as written. None where it is not named."""
    plugins = config.get("plugins")
    for each in plugins if isinstance(plugins, list) else [plugins]:
        if each == "agentic" or (isinstance(each, dict) and "agentic" in each):
            options = each["agentic"] if isinstance(each, dict) else None
            return options if isinstance(options, dict) else {}
    return None


class _Errors(logging.Filter):
    """Holds back MkDocs' configuration errors, so that they make one line."""

    def __init__(self) -> None:
        super().__init__()
        self.messages: list[str] = []

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno >= logging.ERROR:
            self.messages.append(record.getMessage())
        return record.levelno < logging.ERROR


def _load(source: Path | io.StringIO, overrides: dict[str, object]) -> MkDocsConfig:
    errors, logger = _Errors(), logging.getLogger("mkdocs.config")
    logger.addFilter(errors)
    try:
        if isinstance(source, Path):
            return load_config(str(source), config_file_path=None, **overrides)
        return load_config(source, config_file_path=source.name, **overrides)
    except (Abort, ConfigurationError) as error:
        where = f"{source}: " if isinstance(source, Path) else ""
        raise Refusal(where + " ".join(" ".join(errors.messages or [error.message]).split())) from None
    finally:
        logger.removeFilter(errors)
