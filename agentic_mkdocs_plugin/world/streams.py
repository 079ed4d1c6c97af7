"""Cuts a stream's blocks into entries, and keeps whatever is no entry.

Ours have a bracketed stamp. Other tools' are a dated heading, a section of a day's note, or a whole file.
"""

import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import tzinfo
from itertools import groupby, pairwise, takewhile
from operator import attrgetter
from typing import NamedTuple, TypeVar

from ..findings import Report
from ..layouts.kinds import Kind
from ..settings import Settings
from ..source.names import letters
from ..source.times import ANY_DATE, Moment, read_time, time_in_words
from ..source.tree import (
    Node,
    Nodes,
    RichNode,
    cut,
    join_lines,
    lines,
    one_line,
    plain,
    trim,
    without_outer_rules,
)
from .documents import Document, labelled
from .entries import Entry, read_entry, starts_entry
from .handles import Handles

_SIGNED_DATE = re.compile(r"\W{0,4}(?:\d\d?\W){0,2}(?:\d{4}|YYYY)\W[\d\WhTZ]{3,30}@\w")
_BRACKETED_YEAR = re.compile(r"\[[^\]]{0,20}\b(?:20\d\d|YYYY|AAAA)\b")
_GLUED_STAMP = re.compile(rb" \[(?:(?<=[^\s`>]- \[)|(?<=[^\s`#]### \[))\d{4}-")
"""An entry that was appended to a file with no final line feed."""
_GROUPING = ("heading", "rule")
_D = TypeVar("_D")
_DEEPEST = 7
_GAP = " :—–·|,-"
_AT_THE_START = re.compile(rf"[^\w(]*+\(?({ANY_DATE})(?!\w)[)\]]?(?:-\d\d)*Z?")
_AT_THE_END = re.compile(
    rf"\(({ANY_DATE})\)[^\w(]*$|\((?:[^()]* )?({ANY_DATE})(?:[ ,—–-][^()]*)?\)$"
    rf"|(?<![\w(-])({ANY_DATE})\W*$"
)
_UPDATE = re.compile(rf"(📌[^(\n]{{0,40}}?|(?i:\W*team update) *)\(({ANY_DATE})([^()\n]*)\)[ :—–-]*")
"""Squad's "📌 Team update (date — remark): text"."""
_CLOCK = re.compile(
    r"[(\[~]*(?<![\w:.])(\d\d?)[:h](\d\d)(?::(\d\d))?(?: ?([ap])\.?m\b\.?)?(?![\w:])( ?(?:UTC|Z)\b)?[)\]]?",
    re.I,
)
_AUTHOR_LABELS = ("by", "agent", "author", "auteur", "par", "agentrouted")
_FIRST_NAME = re.compile(r"[^(,/+&—–;]{1,60}?(?= *(?:[(,/+&—–;]| and | et | - | via |$))")


@dataclass(frozen=True, eq=False)
class Stream:
    document: Document
    entries: Sequence[Entry]
    """In the file's order."""
    preamble: Nodes
    notes: Nodes
    """The text between and after the entries."""
    is_stamped: bool

    @property
    def outside_entries(self) -> Nodes:
        """A relational's prose, then all that the stream holds beside its entries."""
        document = self.document
        prose = document.body[: log_start(document)] if document.kind is Kind.RELATIONAL else ()
        return [*prose, *self.preamble, *self.notes]


def newest_first(items: Iterable[_D]) -> list[_D]:
    """By their `moment`. Equal times keep their order."""
    return sorted(items, key=attrgetter("moment.order"), reverse=True)


def log_start(document: Document) -> int:
    """The index of a relational's `## — Log` heading, or of its first entry where it has none."""
    for index, block in enumerate(document.body):
        if block.kind == "heading" and (letters(one_line(block.children)) == "log" or starts_entry(block)):
            return index
    return len(document.body)


def read(document: Document, handles: Handles, settings: Settings, report: Report) -> Stream:
    blocks = document.body[log_start(document) if document.kind is Kind.RELATIONAL else 0 :]
    unchanged = {entry.line: entry for entry in document.earlier.entries[:-1]} if document.earlier else {}
    pieces = list(_pieces(blocks, unchanged, quotes_entries=document.kind is Kind.CHAT))
    zone = settings.entry_timezone
    if is_stamped := document.kind is not Kind.EVENT and any(starts for _, starts in pieces):
        parts = list(_stamped(document, pieces, unchanged, zone, report))
    else:
        parts = list(_entries_by_heading(document, blocks, zone))
    if document.kind is Kind.EVENT:
        named = next((word for word in document.stem.split("-") if handles.seat(word) in handles), "")
        parts = [replace(p, author=p.author or named, name="") if isinstance(p, Entry) else p for p in parts]
    document.earlier = None  # Else each version would keep the one before it in memory.
    kept = unchanged.values()
    entries = [Entry(document, e.line, e.moment, e.author, e.level, e.title, e.body, e.name) for e in kept]
    entries += (part for part in parts if isinstance(part, Entry) and part.line not in unchanged)
    for entry in entries:
        if entry.moment.at is None:
            message = "this date does not exist, so the entry is undated. Write `[YYYY-MM-DD HH:MM]`."
            report("invalid-date", entry.line, message)
    first = next((index for index, part in enumerate(parts) if isinstance(part, Entry)), len(parts))
    preamble, notes = ([p for p in side if isinstance(p, Node)] for side in (parts[:first], parts[first:]))
    has_text = any(block.kind not in _GROUPING for block in preamble)
    if has_text and not entries and document.kind is not Kind.SCRATCHPAD:
        remedy = "Start each with `### [YYYY-MM-DD HH:MM]` or a dated heading."
        report("no-entry", preamble[0].line, f"this stream has text but no entry. {remedy}")
    return Stream(document, entries, without_outer_rules(preamble), without_outer_rules(notes), is_stamped)


def _stamped(
    document: Document,
    pieces: Sequence[tuple[Node, bool]],
    unchanged: Mapping[int, Entry],
    zone: tzinfo,
    report: Report,
) -> Iterator[Entry | Node]:
    """The entries and the other blocks of a stream with bracketed stamps, in order."""
    blocks = [node for node, _ in pieces]
    starts = [index for index, (_, is_start) in enumerate(pieces) if is_start]
    body, first_line = document.source.utf8 or b"", document.source.body_line
    for glued in _GLUED_STAMP.finditer(body):
        message = "this stamp follows other text, so it starts no entry. Put it on a line of its own."
        report("unstamped-heading", first_line + body.count(b"\n", 0, glued.start()), message)
    yield from blocks[: starts[0]]
    for index, after in pairwise([*starts, len(pieces)]):
        start, following = blocks[index], blocks[index + 1 : after]
        own = len(following)
        if following and document.kind is not Kind.CHAT:
            own = _length(start, following, is_last=after == len(pieces))
            for block in following:
                dated = block.kind == "heading" and date_in_heading(block, zone)
                is_dated = dated and (dated.title or block in following[:own])
                for each in block.children if block.kind == "list" else [block]:
                    if is_dated or (_tries_a_stamp(each) and not starts_entry(each)):
                        message = "this line starts no entry. Begin it with `[YYYY-MM-DD HH:MM] @agent`."
                        report("unstamped-heading", each.line, message)
        yield unchanged.get(start.line) or read_entry(document, start, following[:own], zone)
        yield from following[own:]


def _tries_a_stamp(block: Node) -> bool:
    """A year beside a handle opens it; or it is a heading with a year in brackets."""
    text = one_line([block]) if block.kind in ("heading", "item", "paragraph") else ""
    return bool(_SIGNED_DATE.match(text) or (block.kind == "heading" and _BRACKETED_YEAR.search(text)))


def _length(start: Node, following: Nodes, *, is_last: bool) -> int:
    """How many blocks belong to an entry: all but the headings that group the next ones."""
    if is_last:  # What follows a last bullet, or the `---` under a last heading, is the file's footer.
        following = list(takewhile(lambda b: start.kind == "heading" and not b.is_separator, following))
    end = len(following)
    while end and following[end - 1].kind in _GROUPING:
        end -= 1
    # A lower heading with no rule above it is the entry's own last line.
    while start.kind == "heading" and end < len(following) and following[end].level > start.level:
        end += 1
    return end


def _pieces(blocks: Nodes, known: Container[int], *, quotes_entries: bool) -> Iterator[tuple[Node, bool]]:
    """The blocks with stamped items taken out of their lists, and whether each starts an entry.

    `known` are lines at which an earlier reading of the same text found one. Of a run of those, only the last
    is given, as other blocks may follow it.
    """
    under_heading = False

    def is_entry(item: Node) -> bool:
        is_part_of_another = under_heading and (quotes_entries or item.get("indented"))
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
                yield from ((item, True) for item in items if item.line not in known or item is items[-1])
            else:
                first_number = block.value and str(int(block.value) + passed)
                yield replace(block, value=first_number, children=items), False
            passed += len(items)


class _Start(NamedTuple):
    moment: Moment
    title: Nodes


def date_in_heading(heading: Node, zone: tzinfo) -> _Start | None:
    """If the heading starts or ends with a date."""
    text = plain(heading.children)
    if found := _AT_THE_START.match(text):
        written, title = found[1], cut(heading.children, 0, found.end())
    elif found := _AT_THE_END.search(text, max(0, len(text) - 200)):
        # "(2026-03-23 Release Incident)" says more than the date, so it stays in the title.
        written = found[1] or found[2] or found[3]
        title = list(heading.children) if found[2] else cut(heading.children, found.start(), len(text))
    else:
        return None
    return _Start(time_in_words(written, zone), trim(title, _GAP))


def _entries_by_heading(document: Document, blocks: Nodes, zone: tzinfo) -> Iterator[Entry | Node]:
    """A file's entries and its other blocks, in order."""
    starts: dict[Node, _Start] = {}
    is_day = document.kind is Kind.JOURNAL and document.date.at
    if is_day:
        headings = [block for block in blocks if block.kind == "heading"]
        top = min((heading.level for heading in headings), default=1)
        starts = {each: _section_of_day(each, document, zone) for each in headings if each.level == top}
    elif document.kind is not Kind.EVENT:
        starts = dict(_dated(blocks, document, zone))
        if document.kind is not Kind.REGISTER:  # An update in a decision is no other decision.
            blocks = list(_with_updates_apart(blocks, starts, zone))
    is_titled_entry = top == 1 if is_day else _is_one_entry(document, blocks, starts, zone)
    if is_titled_entry and (opening := _titled_entry(document, zone)):
        top_heading = document.title or RichNode("heading", line=document.source.body_line, level=1)
        starts[top_heading], blocks = opening, [top_heading, *blocks]
    indexes = [index for index, block in enumerate(blocks) if block in starts]
    loose = blocks[: indexes[0]] if indexes else blocks
    yield from loose
    group = _DEEPEST
    for index, after in pairwise([*indexes, len(blocks)]):
        group = min([group, *(block.level for block in loose if block.kind == "heading")])
        start, following = blocks[index], blocks[index + 1 : after]
        if document.kind is Kind.EVENT:
            own = len(following)
        else:
            own = _length_under_a_date(start, following, group, is_last=after == len(blocks))
        (moment, title), body, loose = starts[start], without_outer_rules(following[:own]), following[own:]
        if title or body:
            yield Entry(document, start.line, moment, _author(body), "", title, body)
        elif start.children and start is not document.title:
            yield start  # A bare date above other entries only groups them.
        yield from loose


def _length_under_a_date(start: Node, following: Nodes, group: int, *, is_last: bool) -> int:
    """How many of the blocks before the next entry are this one's.

    `group` is the highest level of the headings above it that are no entry's.
    """
    if start.kind != "heading":
        ends = (n for n, block in enumerate(following) if block.kind in _GROUPING)
        return next(ends, len(following)) if start.kind == "paragraph" else 1
    has_sections = False
    # Squad pastes a whole record under a dated heading, with the levels that it had in its own file.
    is_pasted = not is_last and following and following[-1].kind != "heading" and _author(following)
    for index, block in enumerate(following):
        if block.kind != "heading" or block.level > start.level:
            continue
        above, below = following[:index], following[index + 1 :]
        only_groups = all(each.kind in _GROUPING for each in below)
        is_a_record = index and (block.level == 1 or _author(below[:1]))
        is_section = has_sections or _is_only_a_byline(above)
        is_section |= block.level < start.level and bool(is_pasted or block.level < group)
        if only_groups or is_a_record or not is_section:
            return index
        has_sections = True
    return len(following)


def _is_only_a_byline(blocks: Nodes) -> bool:
    """Whether they say who and when, and not yet what."""
    rows = filter(None, plain(blocks).split("\n"))
    return all(letters(row.partition(":")[0]) in (*_AUTHOR_LABELS, "date", "status") for row in rows)


def _with_updates_apart(blocks: Nodes, starts: dict[Node, _Start], zone: tzinfo) -> Iterator[Node]:
    """The blocks, cut so that each update starts one. An empty mark, added to `starts`, stands before it."""
    for block in blocks:
        if block.kind not in ("paragraph", "list") or not _UPDATE.search(plain([block])):
            yield block
            continue
        is_list = block.kind == "list"
        rows = [item.children for item in block.children] if is_list else lines(block.children)
        found = [_UPDATE.match(plain(row)) for row in rows]
        cuts = {n + step for n, update in enumerate(found) if update for step in (0, is_list)}
        for first, after in pairwise(sorted({0, *cuts, len(rows)})):
            line = block.children[first].line if is_list else block.line + first
            inside = rows[first] if is_list else join_lines(rows[first:after])
            if update := found[first]:
                mark = Node("item" if is_list else "paragraph", line=line)
                remark = update[3].partition(" ")[2].strip(_GAP) or update[1].strip("📌 ")
                starts[mark] = _Start(time_in_words(update[2], zone), [Node("text", remark)])
                yield mark
                inside = cut(inside, 0, update.end())
            if is_list:
                items = [block.children[first].holding(inside)] if update else block.children[first:after]
                yield replace(block, children=items, line=line)
            else:
                yield replace(block, children=inside, line=line)


def _dated(blocks: Nodes, document: Document, zone: tzinfo) -> Iterator[tuple[Node, _Start]]:
    for heading, below in ((b, blocks[n + 1 : n + 2]) for n, b in enumerate(blocks) if b.kind == "heading"):
        if start := date_in_heading(heading, zone):
            yield heading, start
        elif not document.place.is_in_our_format and (moment := _date_line(below, zone)):
            yield heading, _Start(moment, heading.children)


def _date_line(blocks: Nodes, zone: tzinfo) -> Moment | None:
    found = re.match(ANY_DATE, labelled(blocks).get("date", ""))
    return time_in_words(found[0], zone) if found else None


def _is_one_entry(document: Document, blocks: Nodes, starts: dict[Node, _Start], zone: tzinfo) -> bool:
    """Whether the file's title opens an entry, as in a decision that has a file of its own."""
    if document.kind is Kind.EVENT or (document.title and date_in_heading(document.title, zone)):
        return True
    if document.place.is_in_our_format:
        return False
    return bool(_date_line(blocks[:1], zone)) or (not starts and "/inbox/" in document.path)


def _titled_entry(document: Document, zone: tzinfo) -> _Start | None:
    title = document.title
    if title and document.kind is Kind.JOURNAL:
        dated = date_in_heading(title, zone)
        return _Start(document.date, dated.title) if dated else _section_of_day(title, document, zone)
    start = date_in_heading(title, zone) if title else None
    if start and (start.moment.has_time or not document.date.has_time):
        return start
    moment = document.date if document.date.at else _date_line(document.body[:1], zone)
    return _Start(moment, start.title if start else title.children if title else ()) if moment else None


def _section_of_day(heading: Node, document: Document, zone: tzinfo) -> _Start:
    if (start := date_in_heading(heading, zone)) and start.moment.has_time:
        return start
    clock = _CLOCK.search(plain(heading.children)[:200])
    if clock:
        hour, half = int(clock[1]), (clock[4] or "").lower()
        hour = hour % 12 + 12 * (half == "p") if half else hour
        written = f"{document.date.day} {hour:02}:{clock[2]}{f':{clock[3]}' if clock[3] else ''}"
        if (moment := read_time(written + " UTC" * bool(clock[5]), zone)).at:
            is_alone = not re.match(r" ?[A-Z]{2,4}\b|\W{1,3}\d", clock.string[clock.end() :])
            is_at_an_end = not clock.start() or clock.end() == len(clock.string)
            rest = cut(heading.children, *clock.span()) if is_alone and is_at_an_end else heading.children
            return _Start(moment, trim(rest, _GAP))
    return _Start(document.date, heading.children)


def _author(body: Nodes) -> str:
    found = labelled([block for block in body[:2] if block.kind != "quote"])
    name = _FIRST_NAME.match(next(filter(None, map(found.get, _AUTHOR_LABELS)), ""))
    return name[0] if name else ""
