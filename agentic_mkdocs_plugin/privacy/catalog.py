"""`agents/CATALOG.yml`, which may withhold agents."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..findings import Report
from ..source.decoding import decode, garbled_line
from ..source.fields import Fields, UnreadableYaml, Value, load_yaml
from ..source.names import fold, without_suffix
from ..source.scan import Found
from ..source.sources import read_bytes
from ..source.yaml_repair import repair
from .flags import objection

_NAMING_KEYS = ("id", "slug", "name", "handle", "agent", "file", "path")


@dataclass(frozen=True)
class Catalog:
    folder: str
    refused: frozenset[str] | None
    """None where it cannot be read: it then withholds its whole folder."""

    def withholds(self, path: str) -> bool:
        bare = fold(without_suffix(path))
        if not bare.startswith(self.folder):
            return False
        if self.refused is None:
            return True
        inside = bare.removeprefix(self.folder)
        first, last = inside.partition("/")[0], inside.rpartition("/")[2]
        return not self.refused.isdisjoint({inside, first, last})


def read_catalog(found: Found, report: Report) -> Catalog:
    folder = fold(found.path).rpartition("/")[0] + "/"
    try:
        if found.file is None:
            raise UnreadableYaml(1, "it is a symbolic link that cannot be followed")
        data = read_bytes(found.file)
        if line := garbled_line(data):
            raise UnreadableYaml(line, "it mixes two encodings")
        content = load_yaml(repair(decode(data))[0])
        if isinstance(content, str) and content:
            raise UnreadableYaml(1, "it is not a list of agents")
        return Catalog(folder, frozenset(map(_slug, _refused(content, "", report))))
    except (ValueError, OSError) as error:
        problem = error.strerror if isinstance(error, OSError) else error
        message = f"the catalogue cannot be read ({problem}), so every agent is withheld. Mend its YAML."
        report("unreadable-catalog", getattr(error, "line", 1), message)
        return Catalog(folder, None)


def _slug(name: str) -> str:
    return without_suffix(fold(name)).rpartition("agents/")[2].removeprefix("./").strip("@/")


def _refused(value: Value, name: str, report: Report) -> Iterator[str]:
    """Agents stand in a list, with an `id`, or in a mapping, under their slug."""
    if isinstance(value, tuple):
        for item in value:
            yield from _refused(item, "", report)
    elif isinstance(value, Fields):
        if objection(value, report):
            bare_keys = (field.key for field in value if not field.value)
            names = [*filter(None, (name, *map(value.text, _NAMING_KEYS), *bare_keys))]
            if not names:
                raise UnreadableYaml(next(iter(value)).line, "an entry that withholds has no `id`")
            yield from names
        for field in value:
            yield from _refused(field.value, field.key, report)
