"""`agents/CATALOG.yml`, which may withhold agents."""

from collections.abc import Iterator
from typing import NamedTuple

from ..findings import Report
from ..git.tree import Tree
from ..source.decoding import decode, garbled_line
from ..source.fields import Fields, UnreadableYaml, Value, load_yaml
from ..source.names import fold, without_suffix
from ..source.yaml_repair import repair
from .flags import consents, objection

_NAMING_KEYS = ("id", "slug", "name", "handle", "agent", "file", "path")


class Entry(NamedTuple):
    line: int
    names: tuple[str, ...]
    """All that it may call its agent, as slugs."""
    exports: bool


class Catalog(NamedTuple):
    file: str
    entries: tuple[Entry, ...] | None
    """None where it cannot be read: it then withholds its whole folder."""

    def exports(self, path: str) -> bool | None:
        """What it says of a file. None where it says nothing."""
        if not (names := self.names_of(path)) or self.entries is None:
            return False if names else None
        return min((entry.exports for entry in self.entries if names.intersection(entry.names)), default=None)

    def names_of(self, path: str) -> set[str]:
        bare = fold(without_suffix(path))
        inside = bare.removeprefix(fold(self.file).rpartition("/")[0] + "/")
        return {inside, inside.partition("/")[0], inside.rpartition("/")[2]} if inside != bare else set()


def read_catalog(tree: Tree, file: str, path: str, report: Report) -> Catalog:
    """`file` is its path in the tree, and `path` the one from which its agents are named."""
    try:
        if (data := tree.read(file)) is None:
            raise UnreadableYaml(1, "it is a symbolic link that cannot be followed")
        if line := garbled_line(data):
            raise UnreadableYaml(line, "it mixes two encodings")
        content = load_yaml(repair(decode(data))[0])
        if isinstance(content, str) and content:
            raise UnreadableYaml(1, "it is not a list of agents")
        return Catalog(path, tuple(_entries(content, "", report)))
    except (ValueError, OSError) as error:
        problem = error.strerror if isinstance(error, OSError) else error
        message = f"the catalogue cannot be read ({problem}), so every agent is withheld. Mend its YAML."
        report("unreadable-catalog", getattr(error, "line", 1), message)
        return Catalog(path, None)


def _slug(name: str) -> str:
    return without_suffix(fold(name)).rpartition("agents/")[2].removeprefix("./").strip("@/")


def _entries(value: Value, name: str, report: Report) -> Iterator[Entry]:
    """Agents stand in a list, with an `id`, or in a mapping, under their slug."""
    if isinstance(value, tuple):
        for item in value:
            yield from _entries(item, "", report)
    elif isinstance(value, Fields):
        holders = tuple(map(_slug, filter(None, (*map(value.text, _NAMING_KEYS), name))))
        names = (*holders, *(_slug(field.key) for field in value if not field.value))
        if (refuses := objection(value, report, is_entry=True)) or consents(value):
            line = next(iter(value)).line
            if refuses and not names:
                raise UnreadableYaml(line, "an entry that withholds has no `id`")
            yield Entry(line, names, not refuses)
        for field in value:
            for entry in _entries(field.value, field.key, report):
                # `metadata: {export: false}` is about the agent that holds it.
                yield entry._replace(names=entry.names + holders * (entry.names == (_slug(field.key),)))
