"""Finds what an author hid. Where a delimiter can be read two ways, it hides, and warns if it hides much."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .engine import events
from .raw_html import HARMLESS_TAGS, attributes_of

_COMMENT = re.compile(rb"(?<!\\)<!(?=--)|-->")
_PERCENTS = re.compile(rb"(?<![\\%])%{2,3}+(?!%)")
_PERCENTAGE = re.compile(rb"(?<=\d)%%(?!\w)")
_CLINGS_TO_NEXT_WORD = re.compile(rb"(?<=\s)%%+[^\s.,;:!?)]")
_ELEMENT = re.compile(
    rb"(?<!\\)<(/?)([A-Za-z][A-Za-z0-9-]*+)((?:\s(?:\"[^\"<]*+\"|'[^'<]*+'|[^<>\"'])*+)?/?)>"
)
_MAY_BE_HIDDEN = re.compile(r"<[A-Za-z][^<>]*?(?:hidden|none)", re.IGNORECASE)
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_EMPTY_ELEMENTS = frozenset({"br", "hr", "img", "input", "source", "wbr"})
_LINE_PREFIX = re.compile(rb"(?:[ \t>]|[-*+][ \t]|\d{1,9}[.)][ \t]|\xef\xb7\x90)*+")
_HEADING = re.compile(rb"\n {0,3}#{1,6}[ \t]")
_BLANK_LINE = re.compile(rb"\n[ \t>]*+\n")
_MID_SENTENCE = re.compile(rb"(?<=[^\s.!?:] )<!--")
_ARROW_TO_A_NAME = re.compile(rb"(?<=\S )--> [A-Z]")

_HIDES_A_SPEAKER = "this comment hides a voice or an entry. Close it earlier, or delete what it hides."
_HIDES_A_HEADING = "this comment starts inside a line and hides a heading. Start it on a line of its own."
_NEVER_CLOSED = "this is never closed, so it hides the text that follows. Close it, or put it in backticks."


class Span(NamedTuple):
    start: int
    end: int
    """In UTF-8 bytes."""
    warning: str = ""


def may_hide_text(text: str) -> bool:
    return "%%" in text or ("<" in text and ("<!--" in text or bool(_MAY_BE_HIDDEN.search(text))))


def _is_in(edges: Sequence[int], position: int) -> bool:
    """`edges` are the starts and ends of ranges, in order."""
    return bisect_right(edges, position) % 2 == 1


class HiddenSpans:
    def __init__(self, text: str, boundary: re.Pattern[str] | None) -> None:
        self._data = data = text.encode()
        self._code: list[int] = []
        self._indented: list[int] = []
        for action, name, detail, start, end in events(text):
            if name == "Code" or (name == "CodeBlock" and action == "Start"):
                is_indented = name == "CodeBlock" and detail == "Indented"
                (self._indented if is_indented else self._code).extend((start, end))
        self._line_starts = [0, *(feed.end() for feed in re.finditer(b"\n", data))]
        lines = zip(self._line_starts, text.split("\n"), strict=True)
        self._boundaries = [start for start, line in lines if boundary.match(line)] if boundary else []
        self._headings = [heading.start() for heading in _HEADING.finditer(data)]
        self._blank_lines = [blank.start() for blank in _BLANK_LINE.finditer(data)]

    def all(self) -> list[Span]:
        """In order, and with no overlap."""
        comments = list(self._html_comments())
        edges = [edge for comment in comments for edge in comment[:2]]
        merged: list[Span] = []
        for span in sorted([*comments, *self._elements(edges), *self._percent_comments(edges)]):
            if merged and span.start < merged[-1].end:
                merged[-1] = merged[-1]._replace(end=max(span.end, merged[-1].end))
            else:
                merged.append(span)
        return [span._replace(warning=span.warning or self._warning(span)) for span in merged]

    def _warning(self, span: Span) -> str:
        if self._next(self._boundaries, span.start) < span.end:
            return _HIDES_A_SPEAKER
        hides_a_heading = self._next(self._headings, span.start) < span.end
        return _HIDES_A_HEADING if hides_a_heading and not self._starts_its_line(span.start) else ""

    def _html_comments(self) -> Iterator[Span]:
        found = [match for match in _COMMENT.finditer(self._data) if not _is_in(self._code, match.start())]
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
        if self._is_alone(first, len("<!--")) or _is_in(self._indented, second):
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
        found = [
            match
            for match in _PERCENTS.finditer(self._data)
            if not any(_is_in(edges, match.start()) for edges in (self._code, self._indented, comments))
        ]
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

    def _elements(self, comments: Sequence[int]) -> Iterator[Span]:
        open_tags: defaultdict[str, list[tuple[int, dict[str, str] | None]]] = defaultdict(list)
        for tag in _ELEMENT.finditer(self._data):
            if _is_in(self._code, tag.start()) or _is_in(comments, tag.start()):
                continue
            name, hidden = tag[2].decode().lower(), _attributes_if_hidden(tag[3].decode())
            if tag[1]:
                start, hidden = open_tags[name].pop() if open_tags[name] else (0, None)
                if hidden:
                    yield Span(start, tag.end())
            elif name not in _EMPTY_ELEMENTS:
                open_tags[name].append((tag.start(), hidden))
            elif hidden and _has_only_attributes(hidden):
                yield Span(*tag.span())
        for name, tags in open_tags.items():
            for start, hidden in tags:
                if hidden and name in HARMLESS_TAGS and _has_only_attributes(hidden):
                    yield self._unclosed(start)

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


def _attributes_if_hidden(written: str) -> dict[str, str] | None:
    attributes = attributes_of(written)
    return attributes if "hidden" in attributes or _HIDING_STYLE.search(attributes.get("style", "")) else None


def _has_only_attributes(attributes: dict[str, str]) -> bool:
    """`<a hidden file>` is a placeholder."""
    return all(value or name == "hidden" for name, value in attributes.items())
