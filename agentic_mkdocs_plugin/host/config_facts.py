"""What a `mkdocs.yml` says of privacy that its loaded form has lost: lines, repeated keys and exclusions."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import yaml
from mkdocs.config.defaults import MkDocsConfig

from ..settings import ConfigFile, Settings
from .config_files import inheritance


def with_config_file(settings: Settings, config: MkDocsConfig, root: Path, *, is_a_copy: bool) -> Settings:
    """`is_a_copy` is for a snapshot, which may hold only a part of the world and so is warned of nothing."""
    lines: dict[str, tuple[str, int]] = {}
    repeated: list[tuple[str, int, str]] = []
    for file, _ in () if is_a_copy else inheritance(Path(config.config_file_path)):
        name = Path(os.path.relpath(file.parent.resolve() / file.name, root)).as_posix()
        for mapping in _mappings(yaml.compose(file.read_bytes(), yaml.SafeLoader), set()):
            repeated += ((name, _line(key), key.value) for key in _repeated_keys(mapping))
            for item in _withhold_items(mapping):
                lines.setdefault(item.value, (name, _line(item)))
    whole_file = (Path(config.config_file_path).name, 1)
    patterns = {
        pattern: lines.get(pattern, whole_file) for pattern in (() if is_a_copy else settings.withhold)
    }
    return replace(settings, config=ConfigFile(_exclusions(config, root), patterns, tuple(repeated)))


def _exclusions(config: MkDocsConfig, root: Path) -> Callable[[str], bool] | None:
    """They are written from `docs_dir`, so they concern a world that is or lies in that folder."""
    docs_dir = Path(config.docs_dir).resolve()
    specs = [spec for spec in (config.exclude_docs, config.draft_docs) if spec]
    if not specs or not root.is_relative_to(docs_dir):
        return None
    prefix = "".join(f"{name}/" for name in root.relative_to(docs_dir).parts)
    return lambda path: any(spec.match_file(prefix + path) for spec in specs)


def _mappings(node: yaml.Node | None, seen: set[int]) -> Iterator[yaml.MappingNode]:
    if not isinstance(node, yaml.CollectionNode) or id(node) in seen:
        return
    seen.add(id(node))
    if isinstance(node, yaml.MappingNode):
        yield node
    for child in node.value:
        yield from _mappings(child[1] if isinstance(child, tuple) else child, seen)


def _repeated_keys(mapping: yaml.MappingNode) -> Iterator[yaml.ScalarNode]:
    seen = set()
    for key, _ in mapping.value:
        if isinstance(key, yaml.ScalarNode) and key.value != "<<":
            if key.value in seen:
                yield key
            seen.add(key.value)


def _withhold_items(mapping: yaml.MappingNode) -> Iterator[yaml.ScalarNode]:
    """The last first, as that is the key that counts."""
    for key, value in reversed(mapping.value):
        if key.value == "withhold" and isinstance(value, yaml.SequenceNode):
            yield from (item for item in value.value if isinstance(item, yaml.ScalarNode))


def _line(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1
