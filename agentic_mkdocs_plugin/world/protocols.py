"""Protocols: one for each number, from the best of the files that state it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..findings import Finding, Report
from ..settings import Settings
from ..source.names import fold, letters
from ..source.tree import (
    BLOCK_KINDS,
    Node,
    Nodes,
    join_lines,
    lines,
    one_line,
    trim,
    unstruck,
    without_outer_rules,
)
from .documents import Document
from .handles import Handles

STATUSES = ("actif", "proposé", "suspendu", "déprécié")

_HEADING = re.compile(r"\W*+P[-‑–](\d{1,6})\b[ :—–·-]*(.*)", re.IGNORECASE)
_SHEET = re.compile(r"proto-p-(\d{1,6})")
_ROMAN = re.compile(r"[IVXLC]+(?:[.)]| [—–-]) ")
_UNPARSED_KEY = re.compile(r"\*\*([^*:]{1,40}:)\*\*")


@dataclass(frozen=True, eq=False)
class Statement:
    """What one file says of one protocol."""

    document: Document
    number: int
    name: str
    heading: Node | None
    section: str
    body: Nodes
    facts: Mapping[str, Nodes]
    """The `**Key :** value` pairs."""
    is_sheet: bool
    span: Nodes = ()
    """The blocks that it takes up in a register."""

    def fact(self, key: str) -> Nodes:
        return next((value for name, value in self.facts.items() if letters(name) == key), ())

    @cached_property
    def status(self) -> str:
        written = " ".join(unstruck(self.fact("statut")).split())
        first = next(iter(re.findall("[a-z]+", fold(written))), "")
        return next((status for status in STATUSES if first in (fold(status), fold(status) + "e")), written)

    @property
    def line(self) -> int:
        return self.heading.line if self.heading else 1


@dataclass(frozen=True, eq=False)
class Protocol:
    statements: Sequence[Statement]
    """The best source first."""

    @property
    def best(self) -> Statement:
        return self.statements[0]

    @cached_property
    def id(self) -> str:
        return f"P-{self.best.number:03}"

    @property
    def name(self) -> str:
        return next((statement.name for statement in self.statements if statement.name), "")

    @property
    def label(self) -> str:
        given = self.best.is_sheet and self.best.document.given_label
        return given or " — ".join(filter(None, (self.id, self.name)))

    @property
    def status(self) -> str:
        return next((statement.status for statement in self.statements if statement.status), "")

    @property
    def level(self) -> str:
        return one_line(self.best.fact("niveau"))

    @property
    def section(self) -> str:
        return next((statement.section for statement in self.statements if statement.section), "")


def gather_protocols(statements: Iterable[Statement], findings: list[Finding]) -> dict[int, Protocol]:
    stated: defaultdict[int, list[Statement]] = defaultdict(list)
    for statement in statements:
        stated[statement.number].append(statement)
    protocols = {number: Protocol(sorted(stated[number], key=_authority)) for number in sorted(stated)}
    for protocol in protocols.values():
        _check(protocol, findings)
    return protocols


def read(document: Document, handles: Handles, settings: Settings, report: Report) -> list[Statement]:
    return list(_statements(document))


def _authority(statement: Statement) -> tuple[bool, bool, bool, int]:
    path = statement.document.path
    in_manual = statement.is_sheet and "manuel" in fold(path).split("/")
    return not statement.is_sheet, not in_manual, statement.document.pack is not None, path.count("/")


def _check(protocol: Protocol, findings: list[Finding]) -> None:
    seen: set[Document] = set()
    for statement in protocol.statements:
        report, line = Report(statement.document.path, findings), statement.line
        if statement.document in seen:
            report("protocol-duplicate", line, f"{protocol.id} stands twice in this file. Renumber this one.")
        elif statement.is_sheet and seen:
            report("protocol-duplicate", line, f"{protocol.id} has another sheet, which is shown. Keep one.")
        elif statement.status not in ("", protocol.status):
            message = f"{protocol.id} is {statement.status} here, but {protocol.status} in a better source."
            report("protocol-sources-differ", line, f"{message} Make them agree.")
        elif not seen and protocol.status not in STATUSES:
            report("protocol-status", line, f"{protocol.id} has no known status. Use {', '.join(STATUSES)}.")
        seen.add(statement.document)


def _numbered(block: Node | None) -> tuple[int, str] | None:
    match = _HEADING.fullmatch(one_line(block.children)) if block and block.kind == "heading" else None
    return (int(match[1]), match[2]) if match else None


def _is_titled(heading: Node) -> bool:
    return bool(re.match(r"\W*P.\d+ ?(?:[:—–·-]|$)", one_line(heading.children), re.IGNORECASE))


class _Span(NamedTuple):
    heading: Node
    number: int
    name: str
    section: str
    blocks: list[Node]


def _statements(document: Document) -> Iterator[Statement]:
    if sheet := _SHEET.fullmatch(fold(document.stem)):
        yield _sheet(document, int(sheet[1]))
        return
    section = ""
    current: _Span | None = None
    spans: list[_Span] = []
    for block in document.body:
        numbered = _numbered(block)
        is_deeper = current is not None and (block.kind != "heading" or block.level > current.heading.level)
        # "### P-001 en pratique" is a part of the protocol above it.
        is_part = (
            current and is_deeper and numbered and (numbered[0] == current.number or not _is_titled(block))
        )
        if numbered and not is_part:
            current = _Span(block, *numbered, section, [])
            spans.append(current)
        elif (
            block.kind == "heading"
            and block.level <= 2 + (not is_deeper)
            and _ROMAN.match(one_line(block.children))
        ):
            section, current = one_line(block.children), None
        elif current and is_deeper:
            current.blocks.append(block)
        else:
            current = None
    for heading, number, name, section, blocks in spans:
        facts, body = _take_facts(blocks)
        body = without_outer_rules(body)
        yield Statement(document, number, name, heading, section, body, facts, False, [heading, *blocks])


def _sheet(document: Document, number: int) -> Statement:
    own = [
        (block, numbered[1])
        for block in (document.title, *document.body)
        if block and (numbered := _numbered(block)) and numbered[0] == number
    ]
    heading, name = own[0] if own else (None, "")
    repeats = [block for block, other_name in own if letters(other_name) in ("", letters(name))]
    if not document.title and not letters(document.given_label or name).endswith(letters(name)):
        repeats = repeats[1:]  # The label does not tell this name, so one heading must.
    facts, body = _take_facts([block for block in document.body if block not in repeats])
    return Statement(document, number, name, heading, "", without_outer_rules(body), facts, True)


def _take_facts(blocks: Nodes) -> tuple[dict[str, Nodes], list[Node]]:
    """The pairs on the last line that holds `**Statut :**`, and the blocks without them."""
    for index, block in reversed(list(enumerate(blocks))):
        if block.kind not in ("paragraph", "quote", "list", "item"):
            continue
        facts, rest = _take_facts(block.children)
        if not facts and block.kind in ("paragraph", "item"):
            facts, rest = _take_fact_line(block.children)
        if facts:
            return facts, [*blocks[:index], *([block.holding(rest)] if rest else []), *blocks[index + 1 :]]
    return {}, list(blocks)


def _take_fact_line(children: Nodes) -> tuple[dict[str, Nodes], list[Node]]:
    found = lines([child for child in children if child.kind not in BLOCK_KINDS])
    for index in reversed(range(len(found))):
        before, facts = _pairs(found[index])
        if any(letters(key) == "statut" for key in facts):
            found[index] = before
            return facts, [*join_lines(found), *(child for child in children if child.kind in BLOCK_KINDS)]
    return {}, list(children)


def _pairs(line: Nodes) -> tuple[list[Node], dict[str, Nodes]]:
    before: list[Node] = []
    pairs: dict[str, list[Node]] = {}
    value = before
    nodes = [part for node in line for part in _with_keys_parsed(node)]
    for node, following in zip(nodes, [*nodes[1:], Node("text")], strict=False):
        key = one_line(node.children) if node.kind == "strong" else ""
        if key and (key.endswith(":") or following.value.lstrip().startswith(":")):
            value = pairs.setdefault(key.rstrip(" :"), [])
        else:
            value.append(node)
    return trim(before, " ·"), {key: trim(value, " ·:") for key, value in pairs.items()}


def _with_keys_parsed(node: Node) -> list[Node]:
    """Markdown sees no bold in `**Statut :**actif`."""
    if node.kind != "text" or "**" not in node.value:
        return [node]
    parts = [Node("text", part) for part in _UNPARSED_KEY.split(node.value)]
    return [Node("strong", children=[part]) if index % 2 else part for index, part in enumerate(parts)]
