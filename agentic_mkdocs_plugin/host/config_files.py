"""Reads a `mkdocs.yml` as written, from disk or from a commit, without running its Python tags."""

import os
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import yaml
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.utils.yaml import get_yaml_loader

from ..findings import UserError
from ..settings import Settings
from ..source.scan import Found, scan

CONFIG_NAMES = ("mkdocs.yml", "mkdocs.yaml", "properdocs.yml", "properdocs.yaml")
_HIDING_OPTIONS = ("withhold", "explicit", "reviewed", "redact", "kinds", "exclude_docs", "draft_docs")
_ONLY_OURS = ("withhold", "reviewed", "redact")
"""No other plugin has these options."""
_GROUPS = ("group", "material/group")


class Loader(yaml.SafeLoader):
    """A value such as `!!python/name:…` stays a node, which is carried along and never run."""


class Dumper(yaml.SafeDumper):
    """Writes such a node back."""


Loader.add_multi_constructor("", lambda loader, tag, node: node)
Dumper.add_multi_representer(yaml.Node, lambda dumper, node: node)


def _from_disk(file: Path) -> bytes | None:
    return file.read_bytes() if file.is_file() else None


class ConfigFile:
    """With those that its `INHERIT` leads to."""

    def __init__(self, path: Path, read: Callable[[Path], bytes | None] = _from_disk) -> None:
        self.path, self._unreadable = path, b""
        self.layers: dict[Path, dict[str, Any]] = {}
        """Each file's content. The last has none if it is missing, empty or not valid."""
        while path not in self.layers:
            data = read(path) or b""
            try:
                content = data and yaml.load(data, get_yaml_loader(Loader))
            except (yaml.YAMLError, ValueError):
                content, self._unreadable = None, data
            self.layers[path] = content if isinstance(content, dict) else {}
            if parent := self.layers[path].get("INHERIT"):
                path = Path(os.path.normpath(path.parent / str(parent)))
        self._named = [each for each in map(options_in, self.layers.values()) if each is not None]
        # One that cannot be read may hold a `withhold`, so MkDocs must report it.
        self.names_the_plugin = bool(self._named) or b"agentic" in self._unreadable

    @property
    def options(self) -> dict[str, Any] | None:
        if self._unreadable:
            raise UserError(f"{list(self.layers)[-1]} is not valid YAML. Mend it.")
        return dict(ChainMap(*self._named)) if self._named else None

    @property
    def world(self) -> Path:
        return (self.path.parent / Path(str((self.options or {}).get("world", ""))).expanduser()).resolve()

    @property
    def hiding(self) -> dict[str, Any]:
        """The options that keep something from the public."""
        written = ChainMap(self.options or {}, *self.layers.values())
        return {name: written[name] for name in _HIDING_OPTIONS if written.get(name)}

    @property
    def flag(self) -> str:
        return f"`-f {os.path.relpath(self.path)}`"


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


def configs_in(folder: Path) -> list[ConfigFile]:
    """Those that name the plugin."""
    return [each for name in CONFIG_NAMES if (each := ConfigFile(folder / name)).names_the_plugin]


def possible_configs(world: Path | None, given: Path | None) -> list[Path]:
    """Each file that would configure the site if it named the plugin, and those that it inherits."""
    named = [given] if given else [(world or Path()) / name for name in CONFIG_NAMES]
    return [file for each in named for file in ConfigFile(each).layers]


def choose_config(world: Path | None, given: Path | None) -> Path | None:
    """The configuration for a command, if any. Raises UserError where a rule would be lost."""
    for file in possible_configs(world, given):
        _check_as_written(file)
    if given and world:
        # `withhold` is written from the configuration's world, and would miss from a folder in or above it.
        config, world = ConfigFile(given), world.resolve()
        is_shifted = world in config.world.parents or config.world in world.parents
        if is_shifted and "withhold" in config.hiding and (config.options or {}).get("world") is not None:
            problem = f"{given} withholds paths of {config.world}, and not of {world}."
            raise UserError(f"{problem} Give `-f` without a folder.")
    if given:
        return given
    if not (found := configs_in(world or Path())):
        check_none_is_passed_over(world or Path())
        return None
    for other in found[1:]:
        if other.hiding not in ({}, found[0].hiding):
            problem = f"{other.path} hides other things than {found[0].path.name}."
            raise UserError(f"{problem} Choose one, as with {other.flag}.")
    return found[0].path


def check_none_is_passed_over(world: Path, files: Iterable[Found] | None = None) -> None:
    """Refuses a folder with no configuration of its own, if one above or below says what is private in it.

    `files` are the world's, where they are already listed.
    """
    world = world.resolve()
    listed = scan(world, (), []) if files is None else files
    named = (found for found in listed if found.path.rpartition("/")[2] in CONFIG_NAMES)
    # Outside dot-folders, which only some listings enter.
    below = (found.file.parent for found in named if found.file and "/." not in f"/{found.path}")
    for config in chain.from_iterable(map(configs_in, chain(world.parents, below))):
        if config.world == world and config.hiding:
            raise UserError(f"{config.path} hides parts of this world. Add {config.flag}.")
        # Even with no option: seen from another folder, `profil/` is no longer at a world's root.
        if world in config.world.parents or (config.world in world.parents and config.hiding):
            problem = f"{config.path} says what is private in {config.world}."
            raise UserError(f"{problem} Give {config.flag} in place of the folder.")


def _check_as_written(file: Path) -> dict[str, int]:
    """Refuses what MkDocs would load without some of its rules. Returns each `withhold` pattern's line."""
    try:
        top = yaml.compose(file.read_bytes(), yaml.SafeLoader)
    except (yaml.YAMLError, OSError):
        return {}  # MkDocs reports it, if it is ours.
    if not isinstance(top, yaml.MappingNode) or not top.value:
        raise UserError(f"{file} holds no option, so what is private is unknown. Restore it, or delete it.")
    pairs = list(_pairs(top, "", set()))
    own = [value for parent, _, key, value in pairs if (parent, key.value) == ("plugins", "agentic")]
    ours = {id(key) for options in own for _, _, key, _ in _pairs(options, "", set())}
    given = set()
    for parent, mapping, key, value in pairs:
        name, where = key.value, f"{file}:{key.start_mark.line + 1}: `{key.value}:`"
        is_again = (mapping, name) in given or (len(own) > 1 and value is own[-1])
        if is_again and name != "<<":
            raise UserError(f"{where} is given again, and only one would count. Join the two.")
        given.add((mapping, name))
        if name == "INHERIT" and value.tag.endswith(":str") and not (file.parent / value.value).is_file():
            raise UserError(f"{where} {value.value} is missing, so what is private is unknown. Restore it.")
        is_near = parent in ("", "plugins") and (name in ("explicit", "kinds") or "agentic" in name.lower())
        if (is_near or name in _ONLY_OURS) and id(key) not in ours and value not in own:
            raise UserError(f"{where} would be ignored here. Our options go under `plugins:`, `- agentic:`.")
    items = (each for _, _, key, value in pairs if key.value == "withhold" for each in value.value)
    return {each.value: each.start_mark.line + 1 for each in items if isinstance(each, yaml.ScalarNode)}


def _pairs(node: yaml.Node, parent: str, seen: set[int]) -> Iterator[tuple[str, int, yaml.Node, yaml.Node]]:
    """Each key at any depth outside `nav`: its parent's name, its mapping's id, itself and its value."""
    if isinstance(node, yaml.CollectionNode) and id(node) not in seen and parent != "nav":
        seen.add(id(node))
        for child in node.value:
            if not isinstance(child, tuple):
                yield from _pairs(child, parent, seen)
            elif isinstance(child[0], yaml.ScalarNode):
                yield parent, id(node), child[0], child[1]
                yield from _pairs(child[1], child[0].value, seen)


def with_config_file(settings: Settings, config: MkDocsConfig, root: Path, *, is_a_copy: bool) -> Settings:
    """`is_a_copy` is for a snapshot, which may hold only a part of the world and so is warned of nothing."""
    lines: dict[str, tuple[str, int]] = {}
    for file in () if is_a_copy else ConfigFile(Path(config.config_file_path)).layers:
        name = Path(os.path.relpath(file.parent.resolve() / file.name, root)).as_posix()
        lines = {pattern: (name, line) for pattern, line in _check_as_written(file).items()} | lines
    whole_file = (Path(config.config_file_path).name, 1)
    patterns = {each: lines.get(each, whole_file) for each in (() if is_a_copy else settings.withhold)}
    # MkDocs' exclusions are written from `docs_dir`, so they concern a world that is or lies in that folder.
    docs_dir = Path(config.docs_dir).resolve()
    specs = filter(None, (config.exclude_docs, config.draft_docs) if root.is_relative_to(docs_dir) else ())
    before = "".join(f"{name}/" for name in root.parts[len(docs_dir.parts) :])
    return replace(settings, excluded=tuple((before, spec) for spec in specs), withhold_lines=patterns)
