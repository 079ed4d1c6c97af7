"""Drops what an author hid from everyone. Every line keeps its number.

Where a delimiter can be read two ways, it hides, and warns if it hides much.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ..findings import Report
from .dialect import Dialect, elements
from .marks import OWN_BLOCK, keep_placeholders, unmarked
from .open_markup import close_open_markup
from .raw_html import HARMLESS_TAGS, Tags, attributes_of

COMMENT = re.compile(rb"(?<!\\)<!(?=--)|-->")
_PERCENTS = re.compile(rb"(?<![\\%])%{2,3}+(?!%)")
_PERCENTAGE = re.compile(rb"(?<=\d)%%(?!\w)")
_CLINGS_TO_NEXT_WORD = re.compile(rb"(?<=\s)%%+[^\s.,;:!?)]")
ELEMENT = re.compile(
    rb"(?<!\\)<(/?)([A-Za-z][\w\x80-\xff-]*+)((?:\s(?:\"[^\"<]*+\"|'[^'<]*+'|[^<>\"'])*+)?/?)>"
)
_MAY_BE_HIDDEN = re.compile(r"<[A-Za-z][^<>]*?(?:hidden|none)", re.IGNORECASE)
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
EMPTY_ELEMENTS = frozenset({"br", "hr", "img", "input", "source", "wbr"})
_LINE_PREFIX = re.compile(rb"(?:[ \t>]|[-*+][ \t]|\d{1,9}[.)][ \t]|\xef\xb7\x90)*+")
_HEADING = re.compile(rb"\n {0,3}#{1,6}[ \t]")
_BLANK_LINE = re.compile(rb"\n[ \t>]*+\n")
_MID_SENTENCE = re.compile(rb"(?<=[^\s.!?:] )<!--")
_ARROW_TO_A_NAME = re.compile(rb"(?<=\S )--> [A-Z]")
_ITEM = rb"(?:[-*+]|\d{1,9}[.)])[ \t]"
_ENDS_A_LIST = re.compile(rb"(?m)^(?:[ \t]|%b).*+\n++\Z" % _ITEM)
_BEFORE_A_LIST = re.compile(rb"\n++" + _ITEM)
_LIST_BREAK = b"\0"
"""Stands for a mark while the others are taken out. Decoding leaves no NUL in a text."""

_BLOCKS = ("Heading", "BlockQuote", "CodeBlock", "FootnoteDefinition", "Item", "Paragraph")

_HIDES_A_SPEAKER = "this comment hides a voice or an entry. Close it earlier, or delete what it hides."
_HIDES_A_HEADING = "this comment starts inside a line and hides a heading. Start it on a line of its own."
_NEVER_CLOSED = "this is never closed, so it hides the text that follows. Close it, or put it in backticks."


class Span(NamedTuple):
    start: int
    end: int
    """In UTF-8 bytes."""
    message: str = ""


def without_comments(
    text: str, first_line: int, dialect: Dialect, report: Report, *, split_lists: bool = False
) -> str:
    """With `split_lists`, an HTML comment between two lists leaves a mark that keeps them apart."""
    if not ("%%" in text or ("<" in text and ("<!--" in text or _MAY_BE_HIDDEN.search(text)))):
        return text
    bare, told = without_spans(HiddenSpans, text, dialect, split_lists=split_lists)
    for index, warning in told:
        report("hidden-by-comment", first_line + index, warning)
    return bare


def without_spans(
    reader: type["HiddenSpans"], text: str, dialect: Dialect, *, split_lists: bool = False
) -> tuple[str, list[tuple[int, str]]]:
    """Also each span's message, with the index of its line."""
    marked = keep_placeholders(text, Tags(text), spare_comments=True)
    added: list[int] = []
    if dialect.boundary:  # Else a comment after a fence that is never closed would pass for code.
        marked, added = close_open_markup(marked, 1, dialect.boundary, Report("", []))
    data = marked.encode()
    kept: list[bytes] = []
    told: list[tuple[int, str]] = []
    position = index = 0
    for start, end, message in reader(marked, dialect.boundary).all():
        before = data[position:start]
        index += before.count(b"\n")
        if message:
            told.append((index - bisect_left(added, index), message))
        may_split = split_lists and data.startswith(b"<!--", start)
        is_between_lists = may_split and _BEFORE_A_LIST.match(data, end) and _ENDS_A_LIST.search(before)
        breaks = data.count(b"\n", start, end)
        kept += [before, _LIST_BREAK if is_between_lists else b"", b"\n" * breaks]
        position, index = end, index + breaks
    if not kept:
        return text, told
    lines, dropped = unmarked(b"".join([*kept, data[position:]]).decode()).split("\n"), set(added)
    bare = "\n".join([line for number, line in enumerate(lines) if number not in dropped])
    return bare.replace(_LIST_BREAK.decode(), OWN_BLOCK), told


def merged(spans: Iterable[Span]) -> list[Span]:
    """In order, and with no overlap."""
    joined: list[Span] = []
    for span in sorted(spans):
        if joined and span.start < joined[-1].end:
            last = joined[-1]
            joined[-1] = Span(last.start, max(span.end, last.end), last.message or span.message)
        else:
            joined.append(span)
    return joined


def is_in(edges: Sequence[int], position: int) -> bool:
    """`edges` are the starts and ends of ranges, in order."""
    return bisect_right(edges, position) % 2 == 1


class HiddenSpans:
    def __init__(self, text: str, boundary: re.Pattern[str] | None) -> None:
        self._data = data = text.encode()
        self._code: list[int] = []
        self._indented: list[int] = []
        self._blocks: list[tuple[str, Any, int, int]] = []
        for name, detail, start, end, _ in elements(text):
            if name in _BLOCKS:
                self._blocks.append((name, detail, start, end))
            if name in ("Code", "CodeBlock"):
                is_indented = name == "CodeBlock" and detail == "Indented"
                (self._indented if is_indented else self._code).extend((start, end))
        self._line_starts = [0, *(feed.end() for feed in re.finditer(b"\n", data))]
        lines = zip(self._line_starts, text.split("\n"), strict=True)
        self._boundaries = [start for start, line in lines if boundary.match(line)] if boundary else []
        self._headings = [heading.start() for heading in _HEADING.finditer(data)]
        self._blank_lines = [blank.start() for blank in _BLANK_LINE.finditer(data)]

    def all(self) -> list[Span]:
        comments = list(self._html_comments())
        edges = [edge for comment in comments for edge in comment[:2]]
        spans = merged([*comments, *self._elements(edges), *self._percent_comments(edges)])
        return [span._replace(message=span.message or self._warning(span)) for span in spans]

    def _warning(self, span: Span) -> str:
        if self._next(self._boundaries, span.start) < span.end:
            return _HIDES_A_SPEAKER
        hides_a_heading = self._next(self._headings, span.start) < span.end
        return _HIDES_A_HEADING if hides_a_heading and not self._starts_its_line(span.start) else ""

    def _html_comments(self) -> Iterator[Span]:
        found = self._shown(COMMENT)
        opener: int | None = None
        depth = latest = 0
        for index, delimiter in enumerate(found):
            start, end = delimiter.span()
            if delimiter[0] != b"-->":
                is_across = self._next(self._boundaries, latest) <= start
                if opener is None or (is_across and self._was_left_open(opener, found[index : index + 3])):
                    opener, depth = start, 0
                depth, latest = depth + 1, start
            elif opener is not None and not (self._is_arrow(opener, start) and self._is_arrow(latest, start)):
                depth -= 1
                # HTML has no nested comments, but an author who nests two means to hide both.
                if not (depth and self._plainly_closes(found[index + 1 : index + 2])):
                    yield Span(opener, end)
                    opener = None

    def _was_left_open(self, first: int, following: Sequence[re.Match[bytes]]) -> bool:
        """Whether a second `<!--`, in a later voice or entry, shows that the first was never closed."""
        second = following[0].start()
        if self._is_alone(first, len("<!--")) or is_in(self._indented, second):
            return False
        if self._plainly_closes(following[2:]):
            return False
        ends_a_line = not self._starts_its_line(second) and self._plainly_closes(following[1:2])
        return not (ends_a_line and self._starts_its_line(first))

    def _plainly_closes(self, delimiters: Sequence[re.Match[bytes]]) -> bool:
        return any(each[0] == b"-->" and not self._is_inside_a_line(each.start()) for each in delimiters)

    def _is_arrow(self, opener: int, closer: int) -> bool:
        """Whether `-->` is the arrow of `A --> B`, far below a comment that was never closed."""
        if self._is_alone(opener, len("<!--")) or not self._is_inside_a_line(closer):
            return False
        if self._next(self._boundaries, opener) < closer:
            return True
        # A true comment in mid-sentence is followed by the rest of that sentence.
        return self._next(self._headings, opener) < closer and bool(
            _MID_SENTENCE.match(self._data, opener) and _ARROW_TO_A_NAME.match(self._data, closer)
        )

    def _percent_comments(self, comments: Sequence[int]) -> Iterator[Span]:
        found = [m for m in self._shown(_PERCENTS, comments) if not is_in(self._indented, m.start())]
        index = 0
        while index < len(found):
            start, closer = found[index].start(), found[index + 1] if index + 1 < len(found) else None
            if closer and not self._is_stray(start, closer.start(), is_odd=(len(found) - index) % 2 == 1):
                yield Span(start, closer.end())
                index += 1
            elif self._starts_its_line(start):
                yield self._unclosed(start)
            index += 1

    def _is_stray(self, opener: int, closer: int, *, is_odd: bool) -> bool:
        """Whether this `%%` has no partner. `is_odd` says that, from it on, one of them has none."""
        data = self._data
        is_far = min(self._next(self._blank_lines, opener), self._next(self._boundaries, opener)) < closer
        if _PERCENTAGE.match(data, opener):
            return is_odd or is_far or bool(_PERCENTAGE.match(data, closer))
        is_doubtful = is_far and not self._starts_its_line(opener)
        return is_odd and (is_doubtful or bool(_CLINGS_TO_NEXT_WORD.match(data, closer)))

    def _tags(self, comments: Sequence[int]) -> Iterator[tuple[re.Match[bytes], str, int | None]]:
        """Each opening tag, with its name, and where its element ends if it is closed."""
        open_tags = defaultdict[str, list[re.Match[bytes]]](list)
        for tag in self._shown(ELEMENT, comments):
            name = tag[2].decode().lower()
            if not tag[1]:
                open_tags[name].append(tag)
            elif open_tags[name] and name not in EMPTY_ELEMENTS:
                yield open_tags[name].pop(), name, tag.end()
        yield from ((tag, name, None) for name, tags in open_tags.items() for tag in tags)

    def _elements(self, comments: Sequence[int]) -> Iterator[Span]:
        for tag, name, end in self._tags(comments):
            attributes = attributes_of(tag[3].decode())
            if "hidden" in attributes or _HIDING_STYLE.search(attributes.get("style", "")):
                # `<a hidden file>` is a placeholder.
                is_a_tag = all(value or key == "hidden" for key, value in attributes.items())
                if end or (is_a_tag and name in EMPTY_ELEMENTS):
                    yield Span(tag.start(), end or tag.end())
                elif is_a_tag and name in HARMLESS_TAGS:
                    yield self._unclosed(tag.start())

    def _shown(self, pattern: re.Pattern[bytes], hidden: Sequence[int] = ()) -> list[re.Match[bytes]]:
        """Its matches outside code and outside those ranges."""
        found = pattern.finditer(self._data)
        return [m for m in found if not (is_in(hidden, m.start()) or is_in(self._code, m.start()))]

    def _unclosed(self, start: int) -> Span:
        """It runs to the end of the voice, the entry or the file; from inside a line, of the paragraph."""
        end = self._next(self._boundaries, start)
        if not self._starts_its_line(start):
            end = min(end, self._next(self._blank_lines, start))
        return Span(start, end, _NEVER_CLOSED)

    def _next(self, positions: Sequence[int], after: int) -> int:
        index = bisect_right(positions, after)
        return positions[index] if index < len(positions) else len(self._data)

    def _starts_its_line(self, position: int) -> bool:
        line = self._line_starts[bisect_right(self._line_starts, position) - 1]
        return position - line < 1000 and bool(_LINE_PREFIX.fullmatch(self._data, line, position))

    def _ends_its_line(self, position: int) -> bool:
        return self._data[position : position + 1] in (b"\n", b"")

    def _is_alone(self, position: int, length: int) -> bool:
        return self._ends_its_line(position + length) and self._starts_its_line(position)

    def _is_inside_a_line(self, closer: int) -> bool:
        return not self._ends_its_line(closer + len("-->")) and not self._starts_its_line(closer)
