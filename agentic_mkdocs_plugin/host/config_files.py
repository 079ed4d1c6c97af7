"""Reads a `mkdocs.yml` as written, from disk or from a commit, without running its Python tags."""

import os
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from mkdocs.utils.yaml import get_yaml_loader

from ..findings import UserError

Reader = Callable[[Path], bytes | None]


class UnreadableConfig(UserError):
    def __init__(self, file: Path, data: bytes) -> None:
        super().__init__(f"{file} is not valid YAML. Mend it.")
        self.names_the_plugin = b"agentic" in data


@dataclass(frozen=True)
class _Tagged:
    """A value such as `!!python/name:…`, which is carried along and never run."""

    node: yaml.Node


class Loader(yaml.SafeLoader):
    pass


class Dumper(yaml.SafeDumper):
    pass


Loader.add_multi_constructor("", lambda loader, tag, node: _Tagged(node))
Dumper.add_representer(_Tagged, lambda dumper, tagged: tagged.node)


def _from_disk(file: Path) -> bytes | None:
    return file.read_bytes() if file.is_file() else None


def inheritance(file: Path, read: Reader = _from_disk) -> Iterator[tuple[Path, dict[str, Any]]]:
    """A configuration, then those that its `INHERIT` leads to, each with its content."""
    seen = set()
    while file not in seen and (data := read(file)):
        seen.add(file)
        try:
            content = yaml.load(data, get_yaml_loader(Loader))
        except (yaml.YAMLError, ValueError):
            raise UnreadableConfig(file, data) from None
        if not isinstance(content, dict):
            return
        yield file, content
        if not content.get("INHERIT"):
            return
        file = Path(os.path.normpath(file.parent / str(content["INHERIT"])))


def plugin_options(file: Path, read: Reader = _from_disk) -> dict[str, Any] | None:
    """With those that it inherits. None where the plugin is not named."""
    found = (options_in(content) for _, content in inheritance(file, read))
    named = [options for options in found if options is not None]
    return dict(ChainMap(*named)) if named else None


def options_in(config: Mapping[str, Any]) -> dict[str, Any] | None:
    plugins = config.get("plugins")
    for each in plugins if isinstance(plugins, list) else [plugins]:
        if each == "agentic" or (isinstance(each, dict) and "agentic" in each):
            options = each["agentic"] if isinstance(each, dict) else None
            return options if isinstance(options, dict) else {}
    return None


def config_in(folder: Path) -> Path | None:
    """The folder's configuration, if it names the plugin."""
    for file in (folder / "mkdocs.yml", folder / "mkdocs.yaml"):
        try:
            if plugin_options(file) is not None:
                return file
        except UnreadableConfig as error:
            if error.names_the_plugin:  # It may hold a `withhold`, so MkDocs must report it.
                return file
    return None


def check_none_is_passed_over(world: Path) -> None:
    for file in filter(None, map(config_in, world.resolve().parents)):
        options = plugin_options(file) or {}
        is_its_world = (file.parent / str(options.get("world", ""))).resolve() == world.resolve()
        if is_its_world and any(options.get(name) for name in ("withhold", "explicit", "redact")):
            raise UserError(f"{file} hides parts of this world. Add `-f {os.path.relpath(file)}`.")
