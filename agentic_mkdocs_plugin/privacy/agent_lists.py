"""The two lists that may withhold agents: `agents/CATALOG.yml`, and a scribe map's Exportable column."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ..findings import Report
from ..git.tree import Tree
from ..source.decoding import decode, garbled_line
from ..source.dialect import PROSE
from ..source.fields import Fields, UnreadableYaml, Value, load_yaml
from ..source.markdown import parse
from ..source.names import fold, without_suffix
from ..source.sources import Source
from ..source.tree import Nodes, Row, columns_of, loose_rows, one_line, walk
from ..source.yaml_repair import repair
from .flags import consents, objection
from .redaction import BLOCKS

_NAMING_KEYS = ("id", "slug", "name", "handle", "agent", "file", "path")
_COLUMNS = {
    "scribe": re.compile(r"(?:scribe|agent)s?$"),
    "files": re.compile("ecritou"),
    "repo": re.compile("repo|depot"),
    "layer": re.compile("couche"),
    "exportable": re.compile("export"),
}
_REFUSAL = re.compile(r"[❌✗✘✖❎🚫⛔]|^[^\w✅]*(?:non|no|false|jamais|strippe)\b")
_GARBLED_SIGN = re.compile("(?!âœ…|â\x9c)[âð]")
"""Any emoji but ✅, in a file that mixes encodings."""
_NAME = re.compile(rf"[\w{BLOCKS}]+(?:[./-][\w{BLOCKS}]+)*")
_ASIDE = re.compile(r"\([^()]*\)")
_BETWEEN_NAMES = re.compile(r"[,;+&·]| / | et ")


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


def may_hold_a_map(source: Source) -> bool:
    """A cheap test, so that most files need not be parsed here."""
    return source.holds("|") and any(map(source.holds, ("xport", "XPORT", "crit o")))


def map_rows(blocks: Nodes) -> Iterator[Row]:
    """A slip in its Markdown must not publish what the map withholds, so its rows are read loosely."""
    columns: dict[str, int] = {}
    for row in loose_rows(blocks):
        named = columns_of(row, _COLUMNS) if row else {}
        is_header = "scribe" in named and ("exportable" in named or "files" in named)
        if not row or (is_header and not columns):
            columns = named
        elif columns:
            yield Row(row.line, row.children, columns)


def names_in(cell: Nodes) -> list[str]:
    """Its code spans, else the first word of each of its comma-separated parts."""
    coded = [node.value for node in walk(cell) if node.kind == "code"]
    parts = coded or _BETWEEN_NAMES.split(_ASIDE.sub("", one_line(cell)))
    found = (_NAME.search(part) for part in parts if "<" not in part)
    return [without_suffix(name[0]).rpartition("agents/")[2].partition("/")[0] for name in found if name]


def is_refused(row: Row) -> bool:
    written = one_line(row["exportable"])
    return bool(_REFUSAL.search(fold(written)) or _GARBLED_SIGN.match(written))


def unexportable_agents(sources: Iterable[Source]) -> frozenset[str]:
    """Their slugs. A map counts wherever it is, even in a withheld file."""
    texts = (source.body or "" for source in sources if may_hold_a_map(source))
    return frozenset(slug for text in texts for slug in _refused_in(text))


@lru_cache(maxsize=128)
def _refused_in(text: str) -> Sequence[str]:
    rows = map_rows(parse(text, 1, PROSE, Report("", [])))
    return [fold(name) for row in rows if is_refused(row) for name in names_in(row["scribe"])]
