"""Reads a `mkdocs.yml` as written, from disk or from a commit, without running its Python tags."""

import os
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import yaml
from mkdocs.utils.yaml import get_yaml_loader

from ..findings import UserError
from ..source.scan import Found, scan

CONFIG_NAMES = ("mkdocs.yml", "mkdocs.yaml", "properdocs.yml", "properdocs.yaml")
_HIDING_OPTIONS = ("withhold", "explicit", "reviewed", "redact", "kinds", "exclude_docs", "draft_docs")
_GROUPS = ("group", "material/group")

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


def files_read_for(file: Path) -> list[Path]:
    """It and those that it inherits, with the last one even if it is missing, empty or not valid."""
    asked = []

    def read(path: Path) -> bytes | None:
        asked.append(path)
        return _from_disk(path)

    with suppress(UnreadableConfig):
        list(inheritance(file, read))
    return asked


def plugin_options(file: Path, read: Reader = _from_disk) -> dict[str, Any] | None:
    """With those that it inherits. None where the plugin is not named."""
    found = (options_in(content) for _, content in inheritance(file, read))
    named = [options for options in found if options is not None]
    return dict(ChainMap(*named)) if named else None


def options_in(config: Mapping[str, Any]) -> dict[str, Any] | None:
    """Also where the plugin stands in Material's `group`, enabled or not."""
    for name, options in _plugins(config):
        if name == "agentic":
            return options
        if name in _GROUPS and (grouped := options_in(options)) is not None:
            return grouped
    return None


def ungrouped(config: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Its plugins, with ours moved out of any `group`, which would load it too late for a command."""
    return [*_others(config), {"agentic": options_in(config)}]


def _others(config: Mapping[str, Any]) -> list[dict[str, Any]]:
    return [
        {name: options | {"plugins": _others(options)} if name in _GROUPS else options}
        for name, options in _plugins(config)
        if name != "agentic"
    ]


def _plugins(config: Mapping[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """MkDocs takes a list of names and mappings, or one mapping."""
    plugins = config.get("plugins") or []
    for each in plugins if isinstance(plugins, list) else [plugins]:
        for name, options in each.items() if isinstance(each, dict) else [(str(each), None)]:
            yield name, options if isinstance(options, dict) else {}


def config_in(folder: Path) -> Path | None:
    """The folder's configuration, if it names the plugin."""
    return next(_configs_in(folder), None)


def _configs_in(folder: Path) -> Iterator[Path]:
    for file in (folder / name for name in CONFIG_NAMES):
        try:
            if plugin_options(file) is not None:
                yield file
        except UnreadableConfig as error:
            if error.names_the_plugin:  # It may hold a `withhold`, so MkDocs must report it.
                yield file


def check_none_is_passed_over(world: Path, files: Iterable[Found] | None = None) -> None:
    """Refuses a folder with no configuration of its own, if one above or below says what is private in it.

    `files` are the world's, where they are already listed.
    """
    world = world.resolve()
    below = _folders_with_a_config(scan(world, (), []) if files is None else files)
    for file in filter(None, map(config_in, chain(world.parents, below))):
        its_world = _world_of(file)
        flag = f"`-f {os.path.relpath(file)}`"
        if its_world == world and _hiding(file):
            raise UserError(f"{file} hides parts of this world. Add {flag}.")
        # Even with no option: seen from another folder, `profil/` is no longer at a world's root.
        is_too_high = its_world.is_relative_to(world)
        if its_world != world and (is_too_high or (world.is_relative_to(its_world) and _hiding(file))):
            raise UserError(
                f"{file} says what is private in {its_world}. Give {flag} in place of the folder."
            )


def check_is_the_only_one(file: Path) -> None:
    """Two configurations in one folder may hide different things."""
    for other in _configs_in(file.parent):
        if other != file and _hiding(other) not in ({}, _hiding(file)):
            flag = f"`-f {os.path.relpath(other)}`"
            raise UserError(f"{other} hides other things than {file.name}. Choose one, as with {flag}.")


def _hiding(file: Path) -> dict[str, Any]:
    """The options that keep something from the public."""
    written = ChainMap(plugin_options(file) or {}, *(config for _, config in inheritance(file)))
    return {name: written[name] for name in _HIDING_OPTIONS if written.get(name)}


def check_is_its_world(file: Path, world: Path) -> None:
    """`withhold` is written from the configuration's world, and would miss from a folder in or above it."""
    options, world = plugin_options(file) or {}, world.resolve()
    its_world = _world_of(file)
    is_shifted = its_world != world and (world.is_relative_to(its_world) or its_world.is_relative_to(world))
    if is_shifted and options.get("world") is not None and options.get("withhold"):
        raise UserError(
            f"{file} withholds paths of {its_world}, and not of {world}. Give `-f` without a folder."
        )


def _world_of(file: Path) -> Path:
    written = (plugin_options(file) or {}).get("world", "")
    return (file.parent / Path(str(written)).expanduser()).resolve()


def _folders_with_a_config(files: Iterable[Found]) -> list[Path]:
    """Outside dot-folders, which only some listings enter."""
    named = (found for found in files if found.path.rpartition("/")[2] in CONFIG_NAMES)
    return [found.file.parent for found in named if found.file and "/." not in f"/{found.path}"]
