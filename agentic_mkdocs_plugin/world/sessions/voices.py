"""Makes voices of the sections that someone speaks in."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from ...source.names import letters
from ...source.tree import Node, Nodes, cut, plain, trim, unstruck, without_outer_rules
from .ballots import Reading, read_ranks, read_score
from .lines import CODE, END, Line, Lines, inline_lines
from .model import Standing, Voice
from .sections import Section
from .tokens import SCORING, ranks_in

_HINTS = (
    "scor", "#", "vot", "🥇", "🥈", "🥉", "absti", "abstai", "choi", "bulletin", "\n@", "corr", "rectif",
    "final", "edit", "updat", "à jour", "chang", "passe", "bascul", "rall", "rejoin", "sormais", "convain",
    "convinc", "actually", "switch", "instead", "errat", "en fait",
)  # fmt: skip
"""In a voice that has its ballot, a plain paragraph without one of these needs no reading."""


class Speech:
    """One section that is a voice, and what was read in it."""

    def __init__(self, section: Section, lines: Lines) -> None:
        assert section.heading and section.speakers
        self.section, self.heading, self.speakers = section, section.heading, section.speakers
        self._lines = lines
        self.opening = Line(self.heading.line, is_heading=True)
        for part in inline_lines(self.heading.children, self.heading.line):
            self.opening.marked += f"{part.marked} "
            self.opening.codes += part.codes
        self.reading = Reading()

    def body(self) -> list[Line]:
        return self._lines.of(self.section.blocks)

    @cached_property
    def notable_lines(self) -> list[Line]:
        """The lines that may hold a ballot, or the name of someone who casts one."""
        return self._lines.of(list(filter(_is_notable, self.section.blocks)))

    def read(self, kind: str) -> Reading:
        read = read_score if kind == "binary" else read_ranks
        # An indented block is a quotation beside a ballot, and may be the ballot where there is none.
        reading = read(self.opening, [line for line in self.notable_lines if not line.is_indented])
        is_whole = reading.score or any(rank.number == 1 for rank in reading.ranks)
        return reading if is_whole else read(self.opening, self.body())

    def voice(self, voters: Sequence[tuple[str, str, Standing]]) -> Voice:
        """`voters` gives each handle, its seat and its standing."""
        reading, codes = self.reading, set(self.reading.codes)
        body = without_outer_rules(self.section.blocks)
        remark, body = _with_badges(self._remark(), codes), _with_badges(body, codes)
        first, *partners = (
            Voice(
                self.heading,
                handle,
                seat,
                self.section.guild,
                remark,
                body,
                standing,
                reading.score,
                reading.ranks,
            )
            for handle, seat, standing in voters
        )
        return replace(first, partners=partners) if partners else first

    def _remark(self) -> list[Node]:
        inlines, start, end = self.heading.children, self.speakers.start, self.speakers.end
        text = plain(inlines)
        if not start and text[end:] in ("", self.reading.score and f" scoring:{self.reading.score}"):
            return []
        spans = [token.span() for token in SCORING.finditer(unstruck(inlines))] if self.reading.score else []
        # The name in "Iris (@iris)" and the hashes of "###@iris" say nothing that the handle does not.
        before = text[:start]
        if before.startswith("#") or letters(before) == letters(self.speakers.handles[0]):
            start, end = 0, end + (before.endswith("(") and text.startswith(")", end))
        for left, right in sorted([*(span for span in spans if span[0] >= end), (start, end)], reverse=True):
            is_wrapped = left > 0 and text[left - 1] + text[right : right + 1] in ("()", "[]")
            inlines = cut(inlines, left - is_wrapped, right + is_wrapped)
        return trim(inlines, " :—–-·,[]")


def _is_notable(block: Node) -> bool:
    if block.kind == "rule":
        return False
    if block.kind != "paragraph" or any(node.footnote or node.kind == "strong" for node in block.children):
        return True
    text = f"\n{plain(block.children).lower()}"
    return any(hint in text for hint in _HINTS)


def _with_badges(nodes: Nodes, codes: Collection[Node]) -> list[Node]:
    return [shown for node in nodes for shown in _badged(node, codes)] if codes else list(nodes)


def _badged(node: Node, codes: Collection[Node]) -> Iterator[Node]:
    tokens = ranks_in(f"{CODE}{' '.join(node.value.split())}{END}") if node in codes else []
    # A badge shows a number and an option, so a span that holds more stays as it is.
    if tokens and tokens[0].start == 1 and all(token.rank.option for token in tokens):
        for token in tokens:
            yield Node("rank", children=[Node("text", token.rank.option)], level=token.rank.number)
    elif len(node.children) > 1 or (node.children and node.children[0].kind != "text"):
        yield node.holding(_with_badges(node.children, codes))
    else:
        yield node
