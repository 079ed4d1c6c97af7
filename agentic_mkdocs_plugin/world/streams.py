"""Cuts a stream's blocks into entries, and keeps whatever is no entry."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from operator import attrgetter
from typing import Protocol, TypeVar

from ..findings import Report
from ..layouts.kinds import Kind
from ..settings import Settings
from ..source.names import letters
from ..source.times import Moment
from ..source.tree import Node, Nodes, one_line, without_outer_rules
from .documents import Document
from .entries import Entry, read_entry, starts_entry
from .handles import Handles


@dataclass(frozen=True, eq=False)
class Stream:
    document: Document
    entries: tuple[Entry, ...]
    """In the file's order."""
    preamble: Nodes
    notes: Nodes
    """The text between and after the entries."""

    @property
    def outside_entries(self) -> Nodes:
        """A relational's prose, then all that the stream holds beside its entries."""
        document = self.document
        prose = document.body[: log_start(document)] if document.kind is Kind.RELATIONAL else ()
        return [*prose, *self.preamble, *self.notes]


class _Dated(Protocol):
    @property
    def moment(self) -> Moment: ...


_D = TypeVar("_D", bound=_Dated)


def newest_first(items: Iterable[_D]) -> list[_D]:
    """Equal times keep their order."""
    return sorted(items, key=attrgetter("moment.order"), reverse=True)


def log_start(document: Document) -> int:
    """The index of a relational's `## — Log` heading, or of its first entry where it has none."""
    for index, block in enumerate(document.body):
        if block.kind == "heading" and (letters(one_line(block.children)) == "log" or starts_entry(block)):
            return index
    return len(document.body)


def read(document: Document, handles: Handles, settings: Settings, report: Report) -> Stream:
    blocks = document.body[log_start(document) if document.kind is Kind.RELATIONAL else 0 :]
    pieces = list(_pieces(blocks, quotes_entries=document.kind is Kind.CHAT))
    last_start = max((index for index, (_, starts) in enumerate(pieces) if starts), default=-1)
    spans: list[tuple[Node, list[Node]]] = []
    preamble: list[Node] = []
    notes: list[Node] = []
    holder = preamble
    for index, (node, starts) in enumerate(pieces):
        if starts:
            spans.append((node, []))
            holder = spans[-1][1] if node.kind == "heading" else notes
        elif spans and node.is_separator and (index > last_start or pieces[index + 1][0].kind == "heading"):
            holder = notes
        else:
            holder.append(node)

    entries = tuple(
        read_entry(document, start, following, settings.entry_timezone) for start, following in spans
    )
    for entry in entries:
        if entry.moment.at is None:
            report("invalid-date", entry.line, "this date does not exist, so the entry is undated. Mend it.")
    return Stream(document, entries, without_outer_rules(preamble), without_outer_rules(notes))


def _pieces(blocks: Nodes, *, quotes_entries: bool) -> Iterator[tuple[Node, bool]]:
    """The blocks with stamped items taken out of their lists, and whether each starts an entry."""
    under_heading = False

    def is_entry(item: Node) -> bool:
        return not (under_heading and (quotes_entries or item.level)) and starts_entry(item)

    for block in blocks:
        if block.kind != "list":
            starts = block.kind == "heading" and starts_entry(block)
            under_heading |= starts
            yield block, starts
            continue
        passed = 0
        for are_entries, group in groupby(block.children, is_entry):
            items = list(group)
            if are_entries:
                under_heading = False
                yield from ((item, True) for item in items)
            else:
                first_number = block.value and str(int(block.value) + passed)
                yield replace(block, value=first_number, children=items), False
            passed += len(items)
