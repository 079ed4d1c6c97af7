"""Entries as other tools write them: a dated heading, a section of a day's note, or a whole file."""

import re
from collections.abc import Iterator
from datetime import tzinfo
from typing import NamedTuple

from ..layouts.kinds import Kind
from ..source.times import ANY_DATE, Moment, read_time, time_in_words
from ..source.tree import Node, Nodes, cut, plain, trim, without_outer_rules
from .documents import Document
from .entries import Entry
from .labelled_lines import labelled

_GAP = " :—–·|,-"
_AT_THE_START = re.compile(rf"[^\w(]*+\(?({ANY_DATE})(?!\w)\)?(?:-\d\d)*Z?")
_AT_THE_END = re.compile(
    rf"\(({ANY_DATE})\)[^\w(]*$|\(({ANY_DATE})[ ,—–-][^()]*\)$|(?<![\w(-])({ANY_DATE})\W*$"
)
_CLOCK = re.compile(
    r"[(\[~]*(?<![\w:.])(\d\d?)[:h](\d\d)(?::(\d\d))?(?: ?([ap])\.?m\b\.?)?(?![\w:])( ?(?:UTC|Z)\b)?[)\]]?",
    re.I,
)
_AUTHOR_LABELS = ("by", "agent", "author", "auteur", "par", "agentrouted")
_FIRST_NAME = re.compile(r"[^(,/+&—–;]{1,60}?(?= *(?:[(,/+&—–;]| and | et | - | via |$))")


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


def entries_by_heading(document: Document, blocks: Nodes, zone: tzinfo) -> Iterator[Entry | Node]:
    """A file's entries and its other blocks, in order. An entry ends at a heading as high as its own."""
    if document.kind is Kind.JOURNAL and document.date.at:
        levels = [block.level for block in blocks if block.kind == "heading"]
        top = min(levels, default=1)
        starts = {
            b: _section_of_day(b, document, zone) for b in blocks if b.kind == "heading" and b.level == top
        }
        is_titled_entry = top == 1
    else:
        starts = {} if document.kind is Kind.EVENT else dict(_dated(blocks, document, zone))
        is_titled_entry = _is_one_entry(document, blocks, starts, zone)
    sections: list[tuple[Node, list[Node]] | Node] = []
    if is_titled_entry and (opening := _titled_entry(document, zone)):
        top_heading = document.title or Node("heading", line=document.source.body_line, level=1)
        starts[top_heading], blocks = opening, [top_heading, *blocks]
    for block in blocks:
        last = sections[-1] if sections else None
        ends = block.kind == "heading" and document.kind is not Kind.EVENT
        if block in starts:
            sections.append((block, []))
        elif isinstance(last, tuple) and not (ends and block.level <= last[0].level):
            last[1].append(block)
        else:
            sections.append(block)
    for section in sections:
        if isinstance(section, Node):
            yield section
        else:
            heading, (moment, title), body = section[0], starts[section[0]], without_outer_rules(section[1])
            # A bare date above other entries only groups them.
            if title or body:
                yield Entry(document, heading.line, moment, _author(body), "", title, body)
            elif heading.children and heading is not document.title:
                yield heading


def _dated(blocks: Nodes, document: Document, zone: tzinfo) -> Iterator[tuple[Node, _Start]]:
    for index, block in enumerate(blocks):
        if block.kind != "heading":
            continue
        if start := date_in_heading(block, zone):
            yield block, start
        elif not document.place.is_in_our_format and (
            below := _date_line(blocks[index + 1 : index + 2], zone)
        ):
            yield block, _Start(below, block.children)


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
    lines = labelled([block for block in body[:2] if block.kind != "quote"])
    name = _FIRST_NAME.match(next(filter(None, map(lines.get, _AUTHOR_LABELS)), ""))
    return name[0] if name else ""
