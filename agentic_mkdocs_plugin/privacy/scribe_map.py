"""The scribe map, a table whose Exportable column may withhold agents."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from ..findings import Report
from ..source.dialect import PROSE
from ..source.markdown import parse
from ..source.names import fold, without_suffix
from ..source.sources import Source
from ..source.tables import Row, columns_of, loose_rows
from ..source.tree import Nodes, one_line, walk
from .redaction import BLOCKS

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


def may_hold_a_map(text: str) -> bool:
    """A cheap test, so that most files need not be parsed here."""
    return "|" in text and ("xport" in text or "XPORT" in text or "crit o" in text)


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
    texts = (source.body for source in sources if source.body and may_hold_a_map(source.body))
    return frozenset(slug for text in texts for slug in _refused_in(text))


@lru_cache(maxsize=128)
def _refused_in(text: str) -> Sequence[str]:
    rows = map_rows(parse(text, 1, PROSE, Report("", [])))
    return [fold(name) for row in rows if is_refused(row) for name in names_in(row["scribe"])]
