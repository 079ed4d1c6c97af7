"""The facts of a protocol, as its amendments leave them, and each status that it gives."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import dropwhile, takewhile
from typing import NamedTuple

from ..source.names import fold, letters
from ..source.tree import Node, Nodes, cut, join_lines, lines, one_line, part, plain, trim, unstruck
from .documents import is_amendment
from .protocol_status import STATUSES, opening_status, read_status, status_in_banner

KEYS = ("statut", "niveau", "date", "source", "formalisepar", "validepar", "implementepar")
_SAME_KEY = {"status": "statut", "etat": "statut", "nouveaustatut": "statut", "statutactuel": "statut"}
_UNPARSED_KEY = re.compile(r"\*\*([^*:]{1,40}:)\*\*")
_PLAIN_KEY = re.compile(r"\W*([^\W\d][\w ]{2,20}?)(?: ?:|(?<=Statut) [—–=])")
_AMENDS = re.compile(
    r"\W*(?:p.\d+\W+)?(?:amend(?:\.|e?ments?\b|e le\b)|(?:mise a jour|revision|addendum) \W*(?:du )?\d)"
)
_ITSELF = re.compile(r"\b(?:ce|this|present) protocole?\b")
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


class StatedStatus(NamedTuple):
    status: str
    line: int


class Remark(NamedTuple):
    """A line that speaks of the protocol, and decides nothing."""

    line: int
    text: str
    words: str
    """The part of it in which another status would cast doubt."""
    is_quoted: bool = False


class Facts(NamedTuple):
    pairs: dict[str, Nodes]
    """`**Key :** value`, as the amendments leave them."""
    body: list[Node]
    """The blocks without the lines that the pairs first came from."""
    statuses: list[StatedStatus]
    """That of the pairs, or of the last amendment to give one; then the others."""
    remarks: list[Remark]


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
    status: Nodes | None
    """The value of its `Statut`."""


def fact_in(pairs: Mapping[str, Nodes], key: str) -> Nodes | None:
    return next((value for name, value in pairs.items() if key_of(name) == key), None)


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
    # A `Statut` that other words precede, such as the date in a history, is only a remark.
    repeats = [line for line in original if line is not main and not letters(plain(line.before))]
    later = [line for line in repeats if main and line.number > main.number]
    # A sheet may recall that it was first proposed, or show `**Statut :** …` as an example.
    others = [s for line in repeats for s in _stated(line) if s.status in STATUSES and s.status != "proposé"]
    deciding, current = main, [*_stated(main), *others] if main else []
    amending = _by_date([line for line in every if line.amendment and line not in first])
    # An amendment that is only proposed changes nothing yet.
    waiting = {line.amendment for line in amending for s in _stated(line) if s.status == "proposé" and main}
    amending = [line for line in amending if line.amendment not in waiting]
    for line in (*later, *amending):
        _amend(pairs, line.pairs if line in stating or line.status is None else {})
        if line in stating and line.amendment:
            deciding, current = line, _stated(line)
        elif line.amendment and (banner := _banners([line], number)):
            deciding, current = line, banner
            _amend(pairs, {"Statut": [Node("text", banner[0].status)]})
    unread = [s for line in later for s in _stated(line) if s.status not in STATUSES]
    banners = _banners([line for line in every if not line.amendment], number)
    # An amendment that gives a status settles all that came before it.
    notes = [line for line in every if not line.amendment and _is_a_note(line, main)]
    notes = amending[amending.index(deciding) :] if deciding in amending else [*notes, *amending]
    remarks = [_remark(line, deciding) for line in notes]
    return Facts(pairs, _without(blocks, first), [*unread, *current, *banners], remarks)


def _is_a_note(line: _Line, main: _Line | None) -> bool:
    """Whether the line speaks of the protocol: the rule's own text may use a status word freely."""
    text = fold(unstruck(line.inlines))
    is_set_apart = line.block.kind == "quote" or (main and line.number >= main.number)
    return bool(is_set_apart or (line.may_be_banner and opening_status(text)) or _ITSELF.search(text))


def _remark(line: _Line, deciding: _Line | None) -> Remark:
    """Of the line that decides, only what follows its status can cast doubt."""
    if line is not deciding or line.status is None:
        return Remark(line.number, one_line(line.inlines), unstruck(line.inlines), line.block.kind == "quote")
    following = dropwhile(lambda pair: pair[1] is not line.status, line.pairs.items())
    stated, *others = (f"{name} : {' '.join(unstruck(words).split())}" for name, words in following)
    words = " ".join([read_status(unstruck(line.status))[1], *others])
    return Remark(line.number, " · ".join([stated, *others]), words)


def _states(line: _Line) -> bool:
    """With no bold, "Statut : en cours" may be about anything: it counts only if it gives a known status."""
    is_bold = any(node.kind == "strong" or "**" in node.value for node in line.inlines)
    return line.status is not None and (is_bold or read_status(unstruck(line.status))[0] in STATUSES)


def _is_only_facts(line: _Line) -> bool:
    return not line.before and line.status is None and any(key_of(name) in KEYS for name in line.pairs)


def _around(main: _Line, every: Sequence[_Line]) -> list[_Line]:
    """The pairs may take a line each."""
    index = every.index(main)

    def goes_with(line: _Line) -> bool:
        return _is_only_facts(line) and line.amendment is main.amendment

    above = list(takewhile(goes_with, reversed(every[:index])))
    return [*reversed(above), main, *takewhile(goes_with, every[index + 1 :])]


def _by_date(amending: list[_Line]) -> list[_Line]:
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
    value = line.status or ()
    written = " ".join(unstruck(value).split())
    status = read_status(written)[0] or (value and f"~~{one_line(value)}~~")
    return [StatedStatus(status, line.number)] if status else []


def _banners(candidates: Sequence[_Line], number: int) -> list[StatedStatus]:
    found = [
        StatedStatus(status, line.number)
        for line in candidates
        if line.may_be_banner and (status := status_in_banner(line.inlines, number))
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
            if under_status and not _read_pairs(inlines)[1]:
                inlines = [_bold_key("Statut"), *inlines]
            before, pairs = _read_pairs(inlines)
            under_status = key_of(one_line(inlines)) == "statut"
            if under_status:  # Its value is on the next line.
                pairs = {}
            is_banner = opens and bool(amendment or block.kind not in ("list", "table"))
            yield _Line(block, number, inlines, amendment, pairs, before, is_banner, fact_in(pairs, "statut"))


def _inline_lines(block: Node) -> Iterator[tuple[int, Nodes, bool]]:
    """Each line with its number, and whether it starts a sentence."""
    if block.kind == "table":
        yield from ((block.line, line, False) for line in _table_lines(block))
    elif block.kind in ("paragraph", "heading", "quote", "list", "item", "html"):
        for offset, line in enumerate(lines(block.inlines)):
            if line:
                yield block.line + offset, line, not (offset and plain(line[:1])[:1].islower())
        for child in block.blocks:
            yield from _inline_lines(child)


def _table_lines(table: Node) -> Iterator[Nodes]:
    """A table of facts has its keys in its first column, or above its only row."""
    rows = [[cell.children for cell in row.children] for row in table.children]
    across = list(zip(*rows, strict=False)) if len(rows) == 2 else []
    for cells in (*across, *rows[1:]):
        if len(cells) == 2 and key_of(name := one_line(cells[0])) in KEYS:
            yield [_bold_key(name.rstrip(" :")), *cells[1]]


def _without(blocks: Nodes, taken: Collection[_Line]) -> list[Node]:
    """A line that was made from a table or a heading is not found here, so these stay whole."""
    rest = {line.inlines[0]: line.before for line in taken}

    def kept(block: Node) -> list[Node]:
        if block.kind not in ("paragraph", "quote", "list", "item"):
            return [block]
        inlines = join_lines(rest.get(line[0], line) for line in lines(block.inlines) if line)
        inner = [each for child in block.blocks for each in kept(child)]
        return [block.holding([*inlines, *inner])] if inlines or inner else []

    changed = {line.block for line in taken}
    return [each for block in blocks for each in (kept(block) if block in changed else [block])]


@lru_cache(maxsize=1024)
def key_of(name: str) -> str:
    key = letters(name)
    return _SAME_KEY.get(key, key)


def _bold_key(name: str) -> Node:
    return Node("strong", children=[Node("text", f"{name} :")])


def _read_pairs(line: Nodes) -> tuple[list[Node], dict[str, Nodes]]:
    """What comes before a line's first key, and its pairs."""
    before: list[Node] = []
    pairs: dict[str, list[Node]] = {}
    value = before
    nodes = [part for node in _with_plain_keys_bold(line) for part in _with_keys_parsed(node)]
    for node, following in zip(nodes, [*nodes[1:], Node("text")], strict=False):
        key = one_line(node.children) if node.kind == "strong" else ""
        # In "**Statut :** **SUSPENDU** : voir P-009", the second bold word is the value.
        is_value = pairs and not letters(plain(value)) and opening_status(key) and " par" not in key
        if key and not is_value and (key.endswith(":") or following.value.lstrip().startswith(":")):
            value = pairs.setdefault(key.rstrip(" :"), [])
        else:
            value.append(node)
    return trim(before, " ·"), {key: trim(value, " ·:") for key, value in pairs.items()}


def _with_plain_keys_bold(line: Nodes) -> Nodes:
    """For `Statut : actif` and `**Statut : actif**`, at the start of a line or after a `·`."""
    text = plain(line)
    parts: list[Node] = []
    done = 0
    starts = (0, *(dot.end() for dot in re.finditer("·", text)))
    for start in starts if ":" in text or "Statut" in text else ():
        key = _PLAIN_KEY.match(text, start)
        if key and key.start(1) >= done and key_of(key[1]) in KEYS and "**" not in key[0]:
            parts += [*part(line, done, key.start(1)), _bold_key(key[1])]
            done = key.end()
    return [*parts, *cut(line, 0, done)] if parts else line


def _with_keys_parsed(node: Node) -> list[Node]:
    """Markdown sees no bold in `**Statut :**actif`, and no key in `**Statut : actif**`."""
    if node.kind == "strong" and len(parts := _with_plain_keys_bold(node.children)) > len(node.children):
        return list(parts)
    if node.kind != "text" or "**" not in node.value:
        return [node]
    parts = [Node("text", part) for part in _UNPARSED_KEY.split(node.value)]
    return [Node("strong", children=[part]) if index % 2 else part for index, part in enumerate(parts)]
