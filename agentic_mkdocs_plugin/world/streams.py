"""Cuts a stream's blocks into entries, and keeps whatever is no entry."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import tzinfo
from itertools import groupby, pairwise, takewhile
from operator import attrgetter
from typing import Protocol, TypeVar

from ..findings import Report
from ..layouts.kinds import Kind
from ..settings import Settings
from ..source.names import letters
from ..source.times import Moment
from ..source.tree import Node, Nodes, one_line, without_outer_rules
from .dated_headings import date_in_heading, entries_by_heading
from .documents import Document, EntryParts
from .entries import Entry, read_entry, starts_entry
from .handles import Handles

_GROUPING = ("heading", "rule")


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
    unchanged = document.earlier.entries if document.earlier else {}
    pieces = list(_pieces(blocks, unchanged, quotes_entries=document.kind is Kind.CHAT))
    zone = settings.entry_timezone
    if document.kind is not Kind.EVENT and any(starts for _, starts in pieces):
        parts = list(_stamped(document, pieces, unchanged, zone, report))
    else:
        parts = list(entries_by_heading(document, blocks, zone))
    if document.kind is Kind.EVENT:
        named = next((word for word in document.stem.split("-") if handles.seat(word) in handles), "")
        parts = [replace(p, author=p.author or named) if isinstance(p, Entry) else p for p in parts]
    document.earlier = None  # Else each version would keep the one before it in memory.
    entries = tuple(part for part in parts if isinstance(part, Entry))
    for entry in entries:
        if entry.moment.at is None:
            report("invalid-date", entry.line, "this date does not exist, so the entry is undated. Mend it.")
    first = parts.index(entries[0]) if entries else len(parts)
    preamble, notes = ([p for p in side if isinstance(p, Node)] for side in (parts[:first], parts[first:]))
    if (
        not entries
        and document.kind is not Kind.SCRATCHPAD
        and any(b.kind not in _GROUPING for b in preamble)
    ):
        message = (
            "this stream has text but no entry. Start each with `### [YYYY-MM-DD HH:MM]` or a dated heading."
        )
        report("no-entry", preamble[0].line, message)
    return Stream(document, entries, without_outer_rules(preamble), without_outer_rules(notes))


def _stamped(
    document: Document,
    pieces: Sequence[tuple[Node, bool]],
    unchanged: Mapping[int, EntryParts],
    zone: tzinfo,
    report: Report,
) -> Iterator[Entry | Node]:
    """The entries and the other blocks of a stream with bracketed stamps, in order."""
    starts = [index for index, (_, is_start) in enumerate(pieces) if is_start]
    yield from (node for node, _ in pieces[: starts[0]])
    for index, after in pairwise([*starts, len(pieces)]):
        start, following = pieces[index][0], [node for node, _ in pieces[index + 1 : after]]
        own = len(following)
        if following and document.kind is not Kind.CHAT:
            own = _length_of_last(start, following) if after == len(pieces) else _length(start, following)
            for heading in (block for block in following if block.kind == "heading"):
                if (dated := date_in_heading(heading, zone)) and (dated.title or heading in following[:own]):
                    message = "this heading is no entry, as the others have a stamp. Write `[YYYY-MM-DD]`."
                    report("unstamped-heading", heading.line, message)
        if old := unchanged.get(start.line):
            yield Entry(document, start.line, *old)
        else:
            yield read_entry(document, start, following[:own], zone)
        yield from following[own:]


def _length(start: Node, following: Nodes) -> int:
    """How many blocks belong to an entry: all but the headings that group the next ones."""
    end = len(following)
    while end and following[end - 1].kind in _GROUPING:
        end -= 1
    # A lower heading with no rule above it is the entry's own last line.
    while start.kind == "heading" and end < len(following) and following[end].level > start.level:
        end += 1
    return end


def _length_of_last(start: Node, following: Nodes) -> int:
    """What follows a last bullet, or the `---` under a last heading, is the file's footer."""
    if start.kind != "heading":
        return 0
    return _length(start, list(takewhile(lambda block: not block.is_separator, following)))


def _pieces(blocks: Nodes, known: Container[int], *, quotes_entries: bool) -> Iterator[tuple[Node, bool]]:
    """The blocks with stamped items taken out of their lists, and whether each starts an entry.

    `known` are lines at which an earlier reading of the same text found one.
    """
    under_heading = False

    def is_entry(item: Node) -> bool:
        is_part_of_another = under_heading and (quotes_entries or item.level)
        return not is_part_of_another and (item.line in known or starts_entry(item))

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
