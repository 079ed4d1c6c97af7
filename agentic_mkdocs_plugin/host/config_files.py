"""Reads a `mkdocs.yml` as written, from disk or from a commit, without running its Python tags."""

import os
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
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

Reader = Callable[[Path], bytes | None]


class UnreadableConfig(UserError):
    def __init__(self, file: Path, data: bytes) -> None:
        super().__init__(f"{file} is not valid YAML. Mend it.")
        self.names_the_plugin = b"agentic" in data


class Loader(yaml.SafeLoader):
    """A value such as `!!python/name:…` stays a node, which is carried along and never run."""


class Dumper(yaml.SafeDumper):
    """Writes such a node back."""


Loader.add_multi_constructor("", lambda loader, tag, node: node)
Dumper.add_multi_representer(yaml.Node, lambda dumper, node: node)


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
    listed = scan(world, (), []) if files is None else files
    named = (found for found in listed if found.path.rpartition("/")[2] in CONFIG_NAMES)
    # Outside dot-folders, which only some listings enter.
    below = (found.file.parent for found in named if found.file and "/." not in f"/{found.path}")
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


def check_as_written(file: Path) -> dict[str, int]:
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
    for file, _ in () if is_a_copy else inheritance(Path(config.config_file_path)):
        name = Path(os.path.relpath(file.parent.resolve() / file.name, root)).as_posix()
        lines = {pattern: (name, line) for pattern, line in check_as_written(file).items()} | lines
    whole_file = (Path(config.config_file_path).name, 1)
    patterns = {each: lines.get(each, whole_file) for each in (() if is_a_copy else settings.withhold)}
    # MkDocs' exclusions are written from `docs_dir`, so they concern a world that is or lies in that folder.
    docs_dir = Path(config.docs_dir).resolve()
    specs = filter(None, (config.exclude_docs, config.draft_docs) if root.is_relative_to(docs_dir) else ())
    before = "".join(f"{name}/" for name in root.parts[len(docs_dir.parts) :])
    return replace(settings, excluded=tuple((before, spec) for spec in specs), withhold_lines=patterns)
