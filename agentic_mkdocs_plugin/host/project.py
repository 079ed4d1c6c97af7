"""The MkDocs configuration behind an `agentic-site` command: the user's, or one made for the occasion."""

from __future__ import annotations

import io
import json
import logging
from dataclasses import dataclass
from pathlib import Path

import yaml
from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort, ConfigurationError

from ..findings import Refusal
from ..settings import Audience
from .plugin import AgenticPlugin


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
        config = _load(file, overrides) if file else _load(_bare_config(world, scratch), overrides)
        plugin = config.plugins.get("agentic")
        if not isinstance(plugin, AgenticPlugin):
            raise Refusal(f"{file} does not use the plugin. Add `agentic` to its `plugins`.")
        plugin.named_by_world = file is None
        if self.config_file and self.world:
            plugin.config.world = str(self.world.absolute())
        plugin.config.audience = self.audience or plugin.config.audience
        plugin.config.search &= self.search
        return config, plugin


def _bare_config(world: Path, scratch: Path) -> io.StringIO:
    (scratch / "docs").mkdir(exist_ok=True)
    config = {
        "site_name": "-",
        "docs_dir": str(scratch / "docs"),
        "theme": {"name": "material"},
        "plugins": [{"agentic": {"world": str(world.absolute())}}],
    }
    text = io.StringIO(json.dumps(config, ensure_ascii=False))
    text.name = str(scratch / "mkdocs.yml")
    return text


def config_in(world: Path) -> Path | None:
    return next(
        (f for f in (world / "mkdocs.yml", world / "mkdocs.yaml") if _names_the_plugin(f, set())), None
    )


def _names_the_plugin(file: Path, seen: set[Path]) -> bool:
    if not file.is_file() or file.resolve() in seen:
        return False
    data = file.read_bytes()
    try:
        # MkDocs' own loader would run the Python tags of a configuration that may not be ours.
        config = yaml.load(data, Loader=yaml.BaseLoader)
    except yaml.YAMLError:
        return b"agentic" in data  # Passing over it could pass over a `withhold`.
    if not isinstance(config, dict):
        return False
    plugins = config.get("plugins") or ()
    if any(each == "agentic" or (isinstance(each, dict) and "agentic" in each) for each in plugins):
        return True
    return _names_the_plugin(file.parent / str(config.get("INHERIT", "")), seen | {file.resolve()})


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
