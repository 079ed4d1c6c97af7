"""Protocols: one for each number, from the best of the files that state it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..findings import Finding, Report
from ..grouping import grouped
from ..settings import Settings
from ..source.names import fold, letters
from ..source.tree import Node, Nodes, one_line, unstruck, without_outer_rules
from .documents import Document
from .entries import LEVELS
from .handles import Handles
from .protocol_facts import Remark, StatedStatus, key_of, read_facts, starts_amendment
from .protocol_status import STATUSES, latest_value, read_status, status_in_title

_HEADING = re.compile(r"\W*+P[-‑–](\d{1,6})\b[ :—–·-]*(.*)", re.IGNORECASE)
_SHEET = re.compile(r"proto-p-(\d{1,6})(?:[-_ ].*)?")
_ROMAN = re.compile(r"[IVXLC]+(?:[.)]| [—–-]) ")
_NUMBER = re.compile(r"\bP[-‑–](\d{1,6})\b")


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
    """The `**Key :** value` pairs, as its amendments leave them."""
    is_sheet: bool
    span: Nodes = ()
    """The blocks that it takes up in a register."""
    statuses: Sequence[StatedStatus] = ()
    """Each that it gives: in its facts, a banner, its title or its front matter."""
    remarks: Sequence[Remark] = ()

    def fact(self, key: str) -> Nodes:
        return next((value for name, value in self.facts.items() if key_of(name) == key), ())

    @cached_property
    def status(self) -> str:
        """Where it gives several, the one that is furthest from active."""
        given = [each.status for each in self.statuses]
        return next((status for status in STATUSES[:0:-1] if status in given), given[0] if given else "")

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
    def numbered_label(self) -> str:
        return self.label if self.id in self.label else f"{self.id} — {self.label}"

    @property
    def status(self) -> str:
        """A sheet alone decides, even where its status cannot be read."""
        deciding = [self.best] if self.best.is_sheet else self.statements
        return next((statement.status for statement in deciding if statement.status), "")

    @cached_property
    def doubts(self) -> list[Remark]:
        """The lines that name another status than the one shown."""
        deciding = next((each for each in self.statements if each.status), self.best)
        return [each for each in deciding.remarks if self.status and each.contradicts(self.status)]

    @property
    def certain(self) -> bool:
        return self.status in STATUSES and not self.doubts

    @property
    def level(self) -> str:
        written = latest_value(" ".join(unstruck(self.best.fact("niveau")).split()))
        return next((word for word in re.findall("[a-z]+", fold(written))[:1] if word in LEVELS), written)

    @property
    def section(self) -> str:
        return next((statement.section for statement in self.statements if statement.section), "")


def gather_protocols(statements: Iterable[Statement], findings: list[Finding]) -> dict[int, Protocol]:
    stated = grouped((statement.number, statement) for statement in statements)
    protocols = {number: Protocol(sorted(stated[number], key=_authority)) for number in sorted(stated)}
    for protocol in protocols.values():
        _check(protocol, findings)
    return protocols


def read(document: Document, handles: Handles, settings: Settings, report: Report) -> list[Statement]:
    sheet = _SHEET.fullmatch(fold(document.stem))
    return [_sheet(document, int(sheet[1]))] if sheet else [_statement(document, s) for s in _spans(document)]


def _authority(statement: Statement) -> tuple[bool, bool, bool, int, int]:
    path = statement.document.path
    in_manual = statement.is_sheet and "manuel" in fold(path).split("/")
    in_pack, name = statement.document.pack is not None, statement.document.stem * statement.is_sheet
    return not statement.is_sheet, not in_manual, in_pack, path.count("/"), len(name)


def _check(protocol: Protocol, findings: list[Finding]) -> None:
    seen: set[Document] = set()
    for statement in protocol.statements:
        report, line = Report(statement.document.path, findings), statement.line
        if statement.document in seen:
            report("protocol-duplicate", line, f"{protocol.id} stands twice in this file. Renumber this one.")
        elif statement.is_sheet and seen:
            report("protocol-duplicate", line, f"{protocol.id} has another sheet, which is shown. Keep one.")
        elif protocol.status and statement.status not in ("", protocol.status):
            message = f"{protocol.id} is {statement.status} here, but {protocol.status} in a better source."
            report("protocol-sources-differ", line, f"{message} Make them agree.")
        elif not seen and protocol.status not in STATUSES:
            report("protocol-status", line, f"{protocol.id} has no known status. Use {', '.join(STATUSES)}.")
        if other := next((each for each in statement.statuses if each.status != statement.status), None):
            shown = next(each for each in statement.statuses if each.status == statement.status)
            message = f"{protocol.id} is {other.status} here, but {shown.status} on line {shown.line}."
            report("protocol-status-conflict", other.line, f"{message} Make them agree.")
        elif doubt := next((each for each in protocol.doubts if each in statement.remarks), None):
            message = f"{protocol.id} is shown as {protocol.status}, but this line names another status."
            remedy = "If it changed, write `**Statut :** old → new`, or a `**Statut :**` under an amendment."
            report("protocol-status-conflict", doubt.line, f"{message} {remedy}")
        seen.add(statement.document)


def _numbered(block: Node | None) -> tuple[int, str] | None:
    match = _HEADING.fullmatch(one_line(block.children)) if block and block.kind == "heading" else None
    return (int(match[1]), match[2]) if match else None


def _is_titled(heading: Node) -> bool:
    return bool(re.match(r"\W*P.\d+ ?(?:[:—–·-]|$)", one_line(heading.children), re.IGNORECASE))


class _Span(NamedTuple):
    heading: Node | None
    number: int
    name: str
    section: str
    blocks: list[Node]


def _spans(document: Document) -> list[_Span]:
    """The protocols of a register."""
    section, level = "", 0
    current: _Span | None = None
    spans: list[_Span] = []
    for block in document.body:
        numbered = _numbered(block)
        is_deeper = current is not None and (block.kind != "heading" or block.level > level)
        # "### P-001 en pratique" is a part of the protocol above it.
        is_part = current and numbered and (numbered[0] == current.number or not _is_titled(block))
        is_top = block.kind == "heading" and block.level <= 2 + (not is_deeper)
        if amended := not is_deeper and _amended(block, spans, current):
            current, level = amended, block.level
            current.blocks.append(block)
        elif numbered and not (is_deeper and is_part):
            current, level = _Span(block, *numbered, section, []), block.level
            spans.append(current)
        elif is_top and _ROMAN.match(one_line(block.children)):
            section, current = one_line(block.children), None
        elif current and is_deeper:
            current.blocks.append(block)
        else:
            current = None
    return spans


def _statement(document: Document, span: _Span, *, is_sheet: bool = False) -> Statement:
    heading, number, name, section, blocks = span
    facts, body, statuses, remarks = read_facts(blocks, number)
    if heading and (in_title := status_in_title(name)):
        statuses.append(StatedStatus(in_title, heading.line))
    statuses += _in_front_matter(document) if is_sheet else ()
    body, own = without_outer_rules(body), [heading, *blocks] if heading and not is_sheet else []
    return Statement(document, number, name, heading, section, body, facts, is_sheet, own, statuses, remarks)


def _amended(block: Node, spans: Sequence[_Span], above: _Span | None) -> _Span | None:
    """The protocol that an amendment's heading names, else the one just above it."""
    if block.kind != "heading" or not starts_amendment(block):
        return None
    named = _NUMBER.search(one_line(block.children))
    return next((span for span in spans if span.number == int(named[1])), None) if named else above


def _in_front_matter(document: Document) -> list[StatedStatus]:
    fields = document.fields
    keys = filter(fields.text, ("status", "statut"))
    flagged = fold(fields.text("deprecated")) in ("true", "yes", "oui")
    return [
        *(StatedStatus(read_status(fields.text(key))[0], fields.line(key)) for key in keys),
        *[StatedStatus("déprécié", fields.line("deprecated"))] * flagged,
    ]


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
    blocks = [block for block in document.body if block not in repeats]
    return _statement(document, _Span(heading, number, name, "", blocks), is_sheet=True)
