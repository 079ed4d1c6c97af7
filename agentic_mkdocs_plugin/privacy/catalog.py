"""`agents/CATALOG.yml`, which may withhold agents."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ..findings import Report
from ..git.tree import Tree
from ..source.decoding import decode, garbled_line
from ..source.fields import Fields, UnreadableYaml, Value, load_yaml
from ..source.names import fold, without_suffix
from ..source.yaml_repair import repair
from .flags import own_objection

_NAMING_KEYS = ("id", "slug", "name", "handle", "agent", "file", "path")


class Entry(NamedTuple):
    line: int
    names: tuple[str, ...]
    """All that it may call its agent."""


@dataclass(frozen=True)
class Catalog:
    folder: str
    refused: frozenset[str] | None
    """None where it cannot be read: it then withholds its whole folder."""
    entries: tuple[Entry, ...] = ()
    file: str = ""

    def withholds(self, path: str) -> bool:
        names = self._names_of(path)
        return bool(names) and (self.refused is None or not self.refused.isdisjoint(names))

    def unmatched(self, paths: Iterable[str]) -> Iterator[Entry]:
        """The entries that withhold, and name none of these files."""
        known = {name for path in paths for name in self._names_of(path)} if self.entries else set()
        return (entry for entry in self.entries if known.isdisjoint(map(_slug, entry.names)))

    def _names_of(self, path: str) -> tuple[str, ...]:
        bare = fold(without_suffix(path))
        inside = bare.removeprefix(self.folder)
        return (inside, inside.partition("/")[0], inside.rpartition("/")[2]) if inside != bare else ()


def read_catalog(tree: Tree, file: str, path: str, report: Report) -> Catalog:
    """`file` is its path in the tree, and `path` the one from which its agents are named."""
    folder = fold(path).rpartition("/")[0] + "/"
    try:
        if (data := tree.read(file)) is None:
            raise UnreadableYaml(1, "it is a symbolic link that cannot be followed")
        if line := garbled_line(data):
            raise UnreadableYaml(line, "it mixes two encodings")
        content = load_yaml(repair(decode(data))[0])
        if isinstance(content, str) and content:
            raise UnreadableYaml(1, "it is not a list of agents")
        entries = tuple(_refused(content, "", report))
        refused = frozenset(_slug(name) for entry in entries for name in entry.names)
        return Catalog(folder, refused, entries, path)
    except (ValueError, OSError) as error:
        problem = error.strerror if isinstance(error, OSError) else error
        message = f"the catalogue cannot be read ({problem}), so every agent is withheld. Mend its YAML."
        report("unreadable-catalog", getattr(error, "line", 1), message)
        return Catalog(folder, None)


def _slug(name: str) -> str:
    return without_suffix(fold(name)).rpartition("agents/")[2].removeprefix("./").strip("@/")


def _refused(value: Value, name: str, report: Report) -> Iterator[Entry]:
    """Agents stand in a list, with an `id`, or in a mapping, under their slug."""
    if isinstance(value, tuple):
        for item in value:
            yield from _refused(item, "", report)
    elif isinstance(value, Fields):
        bare_keys = (field.key for field in value if not field.value)
        own_names = tuple(filter(None, map(value.text, _NAMING_KEYS)))
        if own_objection(value, report):
            line, names = next(iter(value)).line, (*own_names, *filter(None, (name, *bare_keys)))
            if not names:
                raise UnreadableYaml(line, "an entry that withholds has no `id`")
            yield Entry(line, names)
        for field in value:
            for entry in _refused(field.value, field.key, report):
                # `metadata: {export: false}` is about the agent that holds it.
                is_a_part = entry.names == (field.key,)
                yield (
                    Entry(entry.line, (*entry.names, *own_names, *filter(None, [name])))
                    if is_a_part
                    else entry
                )
