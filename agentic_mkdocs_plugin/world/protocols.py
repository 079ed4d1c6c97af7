"""Protocols: one for each number, from the best of the files that state it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ..findings import Report
from ..grouping import grouped
from ..settings import Settings
from ..source.names import fold, letters
from ..source.tree import Node, Nodes, one_line, unstruck, without_outer_rules
from .documents import Document
from .entries import LEVELS
from .handles import Handles
from .protocol_facts import Facts, Remark, StatedStatus, fact_in, read_facts, starts_amendment
from .protocol_status import STATUSES, contradicts, latest_value, read_status, status_in_title

_HEADING = re.compile(r"\W*+P[-‑–](\d{1,6})\b[ :—–·-]*(.*)", re.IGNORECASE)
_TITLE = re.compile(r"\W*P.\d+ ?(?:[:—–·-]|$)", re.IGNORECASE)
_SHEET = re.compile(r"proto-p-(\d{1,6})(?:[-_ ].*)?")
_ROMAN = re.compile(r"[IVXLC]+(?:[.)]| [—–-]) ")
_NUMBER = re.compile(r"\bP[-‑–](\d{1,6})\b")


@dataclass(frozen=True, eq=False)
class Statement:
    """What one file says of one protocol. Its text is read when it is first asked for."""

    document: Document
    heading: Node | None
    number: int
    name: str
    blocks: list[Node] = field(default_factory=list)
    section: str = ""
    is_sheet: bool = False

    @cached_property
    def read(self) -> Facts:
        return read_facts(self.blocks, self.number)

    @property
    def body(self) -> Nodes:
        return without_outer_rules(self.read.body)

    @property
    def facts(self) -> Mapping[str, Nodes]:
        return self.read.pairs

    def fact(self, key: str) -> Nodes:
        return fact_in(self.facts, key) or ()

    @property
    def span(self) -> Nodes:
        """The blocks that it takes up in a register."""
        return [self.heading, *self.blocks] if self.heading and not self.is_sheet else []

    @cached_property
    def statuses(self) -> list[StatedStatus]:
        """Each that it gives: in its facts, a banner, its title or its front matter."""
        fields = self.document.fields
        given = [(status_in_title(self.name), self.line)]
        if self.is_sheet:
            given += ((read_status(fields.text(key))[0], fields.line(key)) for key in ("status", "statut"))
            if fold(fields.text("deprecated")) in ("true", "yes", "oui"):
                given.append(("déprécié", fields.line("deprecated")))
        return [*self.read.statuses, *(StatedStatus(status, line) for status, line in given if status)]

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
        remarks = next((each.read.remarks for each in self.statements if each.status and self.status), ())
        return [each for each in remarks if contradicts(each.words, self.status, is_quoted=each.is_quoted)]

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


def gather_protocols(statements: Iterable[Statement]) -> dict[int, Protocol]:
    stated = grouped((statement.number, statement) for statement in statements)
    return {number: Protocol(sorted(stated[number], key=_authority)) for number in sorted(stated)}


def read(document: Document, handles: Handles, settings: Settings, report: Report) -> list[Statement]:
    sheet = _SHEET.fullmatch(fold(document.stem))
    return [_sheet(document, int(sheet[1]))] if sheet else _register(document)


def _authority(statement: Statement) -> tuple[bool, bool, bool, int, int]:
    path = statement.document.path
    in_manual = statement.is_sheet and "manuel" in fold(path).split("/")
    in_pack, name = statement.document.pack is not None, statement.document.stem * statement.is_sheet
    return not statement.is_sheet, not in_manual, in_pack, path.count("/"), len(name)


def _numbered(block: Node | None) -> tuple[int, str] | None:
    match = _HEADING.fullmatch(one_line(block.children)) if block and block.kind == "heading" else None
    return (int(match[1]), match[2]) if match else None


def _register(document: Document) -> list[Statement]:
    section, level = "", 0
    current: Statement | None = None
    found: list[Statement] = []
    for block in document.body:
        if block.kind != "heading":
            if current:
                current.blocks.append(block)
            continue
        title, numbered = one_line(block.children), _numbered(block)
        above = current if block.level > level else None
        # "### P-001 en pratique" is a part of the protocol above it.
        is_part = above and numbered and (numbered[0] == above.number or not _TITLE.match(title))
        if not above and starts_amendment(block) and (amended := _amended(title, found, current)):
            current, level = amended, block.level
            current.blocks.append(block)
        elif numbered and not is_part:
            current, level = Statement(document, block, *numbered, section=section), block.level
            found.append(current)
        elif block.level <= (2 if above else 3) and _ROMAN.match(title):
            section, current = title, None
        elif current := above:
            current.blocks.append(block)
    return found


def _amended(title: str, statements: Sequence[Statement], above: Statement | None) -> Statement | None:
    """The protocol that an amendment's heading names, else the one just above it."""
    named = _NUMBER.search(title)
    return next((each for each in statements if each.number == int(named[1])), None) if named else above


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
    return Statement(document, heading, number, name, blocks, is_sheet=True)
