"""The facts of a protocol, as its amendments leave them, and each status that it gives."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from ..source.names import fold
from ..source.tree import BLOCK_KINDS, Node, Nodes, join_lines, lines, one_line, plain, unstruck
from .documents import is_amendment
from .protocol_pairs import KEYS, bold_key, key_of, read_pairs
from .protocol_status import STATUSES, read_status, status_in_banner, status_in_remark, status_in_title

_AMENDS = re.compile(
    r"\W*(?:p.\d+\W+)?(?:amend(?:\.|e?ments?\b|e le\b)|(?:mise a jour|revision|addendum) \W*(?:du )?\d)"
)
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


class StatedStatus(NamedTuple):
    status: str
    line: int


class Facts(NamedTuple):
    pairs: dict[str, Nodes]
    body: list[Node]
    """The blocks without the lines that the pairs first came from."""
    statuses: list[StatedStatus]
    """That of the pairs, or of the last amendment to give one; then the others."""


@dataclass(eq=False)
class _Line:
    block: Node
    """The outermost one."""
    number: int
    inlines: Nodes
    amendment: Node | None
    pairs: dict[str, Nodes]
    before: Nodes
    may_be_banner: bool

    def value(self, key: str) -> Nodes | None:
        return next((value for name, value in self.pairs.items() if key_of(name) == key), None)


def starts_amendment(block: Node) -> bool:
    opening = fold(one_line(block.children[:3])) if block.kind in ("heading", "paragraph", "quote") else ""
    return is_amendment(block) or bool(_AMENDS.match(opening))


def read_facts(blocks: Nodes, number: int) -> Facts:
    """The fullest line with a status gives the pairs, and the lines that amend it change them in turn."""
    every = list(_lines(blocks))
    stating = [line for line in every if _states(line)]
    original = [line for line in stating if not line.amendment]
    main = max(original[::-1] or stating, key=lambda line: len(line.pairs), default=None)
    first = _around(main, every) if main else [e for e in every if _is_only_facts(e) and len(e.pairs) > 1]
    pairs = {name: value for line in first for name, value in line.pairs.items()}
    current = _stated(main) if main else []
    # A sheet may recall that it was first proposed, or show `**Statut :** …` as an example.
    others = [s for line in original if line is not main for s in _stated(line) if s.status in STATUSES]
    others = [each for each in others if each.status != "proposé"]
    later = [line for line in original if main and line.number > main.number]
    for line in (*later, *_by_date([line for line in every if line.amendment and line not in first])):
        _amend(pairs, line.pairs if line in stating or line.value("statut") is None else {})
        if line in stating and line.amendment:
            current, others = _stated(line), []
        elif line.amendment and (announced := _announced(line, number)):
            current, others = announced, []
            _amend(pairs, {"Statut": [Node("text", announced[0].status)]})
    unread = [s for line in later for s in _stated(line) if s.status not in STATUSES]
    banners = _banners([line for line in every if not line.amendment], number)
    return Facts(pairs, _without(blocks, first), [*unread, *current, *others, *banners])


def _states(line: _Line) -> bool:
    """With no bold, "Statut : en cours" may be about anything: it counts only if it gives a known status."""
    value = line.value("statut")
    if value is None or any(node.kind == "strong" or "**" in node.value for node in line.inlines):
        return value is not None
    return read_status(unstruck(value)) in STATUSES


def _is_only_facts(line: _Line) -> bool:
    keys = set(map(key_of, line.pairs))
    return not line.before and "statut" not in keys and not keys.isdisjoint(KEYS)


def _around(main: _Line, every: Sequence[_Line]) -> list[_Line]:
    """The pairs may take a line each."""
    index = every.index(main)

    def goes_with(line: _Line) -> bool:
        return _is_only_facts(line) and line.amendment is main.amendment

    above = list(takewhile(goes_with, reversed(every[:index])))
    return [*reversed(above), main, *takewhile(goes_with, every[index + 1 :])]


def _announced(line: _Line, number: int) -> list[StatedStatus]:
    """The status in an amendment's heading, or in a banner under it."""
    status = status_in_title(plain(line.inlines)) if line.block is line.amendment else ""
    return [StatedStatus(status, line.number)] if status else _banners([line], number)


def _by_date(amending: Sequence[_Line]) -> Sequence[_Line]:
    dates = {line: line.amendment and _DATE.search(one_line([line.amendment])) for line in amending}
    days = {line: date[0] for line, date in dates.items() if date}
    return sorted(amending, key=days.__getitem__) if len(days) == len(amending) else amending


def _amend(pairs: dict[str, Nodes], changes: Mapping[str, Nodes]) -> None:
    names = {key_of(name): name for name in pairs}
    for name, value in changes.items():
        key = key_of(name)
        if (key in KEYS or key in names) and not (key == "date" and key in names):
            pairs[names.get(key, name)] = value


def _stated(line: _Line) -> list[StatedStatus]:
    value = line.value("statut") or ()
    written = " ".join(unstruck(value).split())
    found = (read_status(written) or (value and f"~~{one_line(value)}~~"), status_in_remark(written))
    return [StatedStatus(status, line.number) for status in found if status]


def _banners(candidates: Sequence[_Line], number: int) -> list[StatedStatus]:
    found = [
        StatedStatus(status, line.number)
        for line in candidates
        if line.may_be_banner and (status := status_in_banner(unstruck(line.inlines), number))
    ]
    defines_the_statuses = len({each.status for each in found}) > 2
    return [] if defines_the_statuses else found


def _lines(blocks: Nodes) -> Iterator[_Line]:
    amendment: Node | None = None
    under_status = False
    for block in blocks:
        if amendment and block.kind == "heading" and block.level <= (amendment.level or 6):
            amendment = None
        if starts_amendment(block) and not (amendment and amendment.level and block.kind != "heading"):
            amendment = block
        for number, inlines, opens in _inline_lines(block):
            if under_status and not read_pairs(inlines)[1]:
                inlines = [bold_key("Statut"), *inlines]
            before, pairs = read_pairs(inlines)
            under_status = key_of(one_line(inlines)) == "statut"
            if under_status:  # Its value is on the next line.
                pairs = {}
            is_listed = block.kind in ("list", "table") and not amendment
            yield _Line(block, number, inlines, amendment, pairs, before, opens and not is_listed)


def _inline_lines(block: Node) -> Iterator[tuple[int, Nodes, bool]]:
    """Each line with its number, and whether it starts a sentence."""
    if block.kind == "table":
        yield from ((block.line, line, False) for line in _table_lines(block))
    elif block.kind in ("paragraph", "heading", "quote", "list", "item", "html"):
        found = lines([child for child in block.children if child.kind not in BLOCK_KINDS])
        for offset, line in enumerate(found):
            if line:
                yield block.line + offset, line, not (offset and plain(line[:1])[:1].islower())
        for child in block.children:
            yield from _inline_lines(child)


def _table_lines(table: Node) -> Iterator[Nodes]:
    """A table of facts has its keys in its first column, or above its only row."""
    rows = [[cell.children for cell in row.children] for row in table.children]
    across = list(zip(*rows, strict=False)) if len(rows) == 2 else []
    for cells in (*across, *rows[1:]):
        if len(cells) == 2 and key_of(name := one_line(cells[0])) in KEYS:
            yield [bold_key(name.rstrip(" :")), *cells[1]]


def _without(blocks: Nodes, taken: Collection[_Line]) -> list[Node]:
    """A line that was made from a table or a heading is not found here, so these stay whole."""
    rest = {line.inlines[0]: line.before for line in taken}

    def kept(block: Node) -> list[Node]:
        if block.kind not in ("paragraph", "quote", "list", "item"):
            return [block]
        found = lines([child for child in block.children if child.kind not in BLOCK_KINDS])
        inlines = join_lines(rest.get(line[0], line) for line in found if line)
        inner = [each for child in block.children if child.kind in BLOCK_KINDS for each in kept(child)]
        return [block.holding([*inlines, *inner])] if inlines or inner else []

    changed = {line.block for line in taken}
    return [each for block in blocks for each in (kept(block) if block in changed else [block])]
