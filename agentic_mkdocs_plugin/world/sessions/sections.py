"""Cuts a session into its voices and the passages around them, and each of those into lines."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from ...source.marks import BOLD, CODE, END, unmarked
from ...source.names import fold, letters
from ...source.tree import Node, Nodes, RichNode, lines, one_line, plain, without_outer_rules
from ..guilds import guild_in_heading
from ..handles import HANDLE, NAME_PATTERN
from .ballots import Ballot
from .model import Line
from .words import EVERYONE, LABEL, QUESTION, ROUND, VERDICT, words_of

BOLD_LEVEL = 7
"""The level of a bold line that stands for a heading."""
_CONTAINERS = re.compile(r"(?:[ \t>]|[-*+][ \t]|(\d{1,9})[.)][ \t])*")
_HANDLES = re.compile(rf"(?<![\w@])@{NAME_PATTERN}(?:[\s,&+/·]++(?:(?:et|and) )?@{NAME_PATTERN})*+")
_BALLOT = re.compile(r"(?i:\bscoring\b|#\s?\d|🥇)")
_ONLY_A_BALLOT = re.compile(rf"(?:[^\w(#🥇]|\((?!scoring)[^()]*\))*+(?:$|\(?(?i:vote\W*+)?{_BALLOT.pattern})")
_NAME_BEFORE = re.compile(
    r"(?!.*(?:\b(?:re|repon\w+|repl\w+|objection|question|note|a|to|pour|contre|avec|cc|guilde?|verdict)\b|→|->))"
    r"(?:\S+ ){0,6}\S*[(\[—–:·,|/-] ?"
)


class Speakers(NamedTuple):
    handles: tuple[str, ...]
    start: int
    end: int
    """Where the handles stand in the text."""
    is_plain: bool
    """Whether only a ballot, an aside or nothing follows them."""


@dataclass(eq=False)
class Section:
    """A heading and its blocks. The text before any heading has none."""

    heading: Node | None
    line: int = 0
    title: str = ""
    level: int = 0
    guild: str = ""
    topic: str = ""
    """The last heading above it that is no voice, guild or verdict, folded."""
    question: str = ""
    """The last heading above it that asks or numbers a question."""
    speakers: Speakers | None = None
    """Who speaks, where the section is a voice."""
    is_verdict: bool = False
    """Whether its heading calls it one."""
    blocks: list[Node] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    seats: dict[str, str] = field(default_factory=dict)
    """For each of its voters, the handle as written."""
    ballot: Ballot = field(default_factory=Ballot)

    @property
    def own_lines(self) -> list[Line]:
        return [line for line in self.lines if not line.is_quoted]

    @property
    def opening(self) -> str:
        return " — ".join(line.text for line in self.lines[:2])

    @property
    def whole(self) -> list[Node]:
        return without_outer_rules([self.heading, *self.blocks] if self.heading else self.blocks)


def last_votes(sections: Iterable[Section]) -> dict[str, Section]:
    """For each voter, the voice that holds its last valid ballot."""
    return {seat: section for section in sections if section.ballot.is_valid for seat in section.seats}


@lru_cache(maxsize=4096)
def _speakers(text: str, *, is_usual_level: bool = False) -> Speakers | None:
    """From `@iris`, `🦉 @iris & @orso` or `Iris (@iris)`, and never from `Réponse à @iris`."""
    run = _HANDLES.search(text)
    handles = tuple(dict.fromkeys(HANDLE.findall(run[0]))) if run else ()
    if not run or not EVERYONE.isdisjoint(map(str.lower, handles)):
        return None
    before, after = fold(text[: run.start()]), text[run.end() :]
    is_named = _NAME_BEFORE.fullmatch(before[:200]) and not _BALLOT.search(before)
    if (
        words_of(before) <= LABEL - {"a"}
        or letters(before).lstrip("0123456789") == letters(handles[0])
        or (is_named and (is_usual_level or _BALLOT.search(after)))
    ):
        return Speakers(handles, *run.span(), bool(_ONLY_A_BALLOT.match(after)))
    return None


class Splitter:
    def __init__(self, blocks: Nodes) -> None:
        self.sections = [Section(None)]
        self._guild, self._guild_level = "", 0
        self._topic = self._question = ""
        self._has_voices = False
        pieces = [piece for block in blocks for piece in _pieces(block)]
        for piece, following in zip_longest(pieces, pieces[1:]):
            if piece.kind == "heading":
                self._heading(piece, following)
            elif not (piece.kind == "paragraph" and _is_emphatic(piece.children) and self._bold_line(piece)):
                self.sections[-1].blocks.append(piece)

    def _open(self, heading: Node | None, level: int, speakers: Speakers | None = None) -> Section:
        line, title = (heading.line, one_line(heading.children)) if heading else (0, "")
        section = Section(heading, line, title, level, self._guild, self._topic, self._question, speakers)
        self.sections.append(section)
        self._has_voices |= bool(speakers)
        return section

    def _heading(self, heading: Node, following: Node | None) -> None:
        level, current = heading.level, self.sections[-1]
        text = plain(heading.children)
        speakers = _speakers(text, is_usual_level=level == 3)
        is_inside = (current.speakers or current.is_verdict) and current.level < level
        below = following.children if following and following.kind == "paragraph" else ()
        # `#### @orso, tu te trompes` is a part of the voice above, and `# @iris — Titre` is a title.
        is_own_level = level == 3 or (level > 1 and not is_inside)
        if speakers and (is_own_level or speakers.is_plain or _BALLOT.search(f"{text} {plain(below)[:8]}")):
            self._guild = "" if level <= min(2, self._guild_level) else self._guild
            self._open(heading, level, speakers)
            return
        text = one_line(heading.children).replace("ℹ", "")  # That emoji folds to a letter.
        if is_inside and (level > 3 or (current.is_verdict and not ROUND.search(fold(text)))):
            current.blocks.append(heading)
            return
        # Before any voice, "Verdict sur la lampe" is the session's subject.
        words = words_of(text)
        is_verdict = bool(words & VERDICT) and (words <= VERDICT or self._has_voices)
        if level <= self._guild_level or (level < 3 and is_verdict):
            self._guild, self._guild_level = "", 0
        if guild := not is_verdict and guild_in_heading(text):
            self._guild, self._guild_level = guild, level
        elif not is_verdict:
            self._set_topic(fold(text))
        self._open(heading, max(2, level) if is_verdict else level).is_verdict = is_verdict

    def _bold_line(self, paragraph: Node) -> bool:
        """Opens a section at a paragraph's first line if that stands for a heading. True for a voice."""
        first = lines(paragraph.children)[0]
        text, current = plain(first), self.sections[-1]
        if speakers := _speakers(text):
            # `**@iris** : …` opens a voice among its like, and addresses someone inside a headed one.
            is_labelled = text[speakers.end :].lstrip().startswith(tuple(":—–("))
            is_free = not current.is_verdict and not (current.speakers and current.level < BOLD_LEVEL)
            is_plain = speakers.is_plain and (not current.is_verdict or _BALLOT.search(text))
            if not (is_plain or (is_labelled and is_free)):
                return False
            heading = RichNode("heading", f"voice_{paragraph.line}", first, paragraph.line, 3)
            rest = paragraph.children[len(first) + 1 :]
            blocks = [Node("paragraph", children=rest, line=paragraph.line + 1)] if rest else []
            self._open(heading, BOLD_LEVEL, speakers).blocks += blocks
            return True
        is_alone, words = not letters(plain(first[1:])), words_of(text)
        if is_alone and current.speakers and words & VERDICT and words <= VERDICT | LABEL - {"mon", "my"}:
            self._open(None, BOLD_LEVEL).is_verdict = True
        elif is_alone and not current.is_verdict and guild_in_heading(text):
            self._guild, self._guild_level = guild_in_heading(text), 3
            self._open(None, 0)
        elif QUESTION.match(fold(text)) or (is_alone and words & {"tour", "round"}):
            self._set_topic(fold(text))
        return False

    def _set_topic(self, folded: str) -> None:
        self._topic = folded
        if (QUESTION.match(folded) or folded.endswith("?")) and not ROUND.search(folded):
            self._question = folded


def _is_emphatic(inlines: Nodes) -> bool:
    """Whether a line starts in bold, emoji aside, or like a heading that lacks its space."""
    for node in inlines[:2]:
        if node.kind != "text" or node.value.startswith("##") or any(map(str.isalnum, node.value)):
            return node.kind == "strong" or (node.kind == "text" and node.value.startswith("##"))
    return False


def _pieces(block: Node) -> Iterator[Node]:
    """The block, cut so that each line that may open a voice starts a paragraph."""
    if block.kind == "paragraph":
        start, number = 0, block.line
        for index, node in enumerate(block.children):
            after = block.children[index + 1 : index + 4] if node.kind == "break" and node.line else ()
            if _is_emphatic(after) and _speakers(plain(after)):
                yield Node("paragraph", children=block.children[start:index], line=number)
                start, number = index + 1, node.line
        yield Node("paragraph", children=block.children[start:], line=number) if start else block
    elif block.kind == "list" and all(map(_is_a_bold_ballot, block.children)):
        for item in block.children:
            yield from [Node("paragraph", children=item.inlines, line=item.line)] if item.inlines else ()
            yield from item.blocks
    else:
        yield block


def _is_a_bold_ballot(item: Node) -> bool:
    inlines = next((node.children for node in item.children[:1] if node.kind == "paragraph"), item.children)
    text = plain(lines(inlines)[0]) if _is_emphatic(inlines) else ""
    speakers = _speakers(text)
    return bool(speakers and speakers.is_plain and _BALLOT.search(text))


def lines_in(blocks: Nodes, written: dict[int, str]) -> list[Line]:
    """Without struck text. The file as `written` tells where a `>` is, and an item's own number."""

    def opening(number: int) -> tuple[str, int]:
        found = _CONTAINERS.match(written.get(number, ""))
        return (found[0], int(found[1] or 0)) if found else ("", 0)

    def read(block: Node) -> Iterator[Line]:
        if block.kind == "code_block":
            # Code is a quotation, but a fence left open may have swallowed a voice's heading.
            texts = enumerate(block.value.split("\n"), block.line + (block.attributes is not None))
            yield from (Line(n, text, is_quoted=True) for n, text in texts if text.startswith("##"))
        elif block.kind == "table":
            titles: list[str] = []
            for row in block.children:
                cells = [" · ".join(line.marked for line in _inline_lines(cell)) for cell in row.children]
                plain = list(map(unmarked, cells))
                yield Line(row.line, " | ".join(cells), "row", plain, titles := titles or plain)
        elif block.kind == "list":
            numbers = [opening(item.line)[1] for item in block.children]
            is_lazy = set(numbers) == {1}  # "1. 2. 2." is a tie; "1. 1. 1." leaves the count to Markdown.
            for index, item in enumerate(block.children):
                for position, line in enumerate(lines_in([item], written)):
                    line.rank = line.rank if position else numbers[index] + index * is_lazy
                    yield line
        else:
            yield from _inline_lines(block)
            notes = (node.footnote for node in block.children if node.footnote and block.kind != "footnote")
            yield from (Line(note.line, one_line(note.children)) for note in notes)
            yield from (line for inner in block.blocks for line in read(inner))

    found = [line for block in blocks for line in read(block) if line.marked.strip()]
    for line in found:
        line.is_quoted |= ">" in opening(line.number)[0]
    return found


def _inline_lines(block: Node) -> list[Line]:
    numbers, texts = [block.line], [""]

    def add(nodes: Nodes) -> None:
        is_struck = False
        for node in nodes:
            if node.kind == "break":
                numbers.append(node.line or numbers[-1] + texts[-1].count("\n"))
                texts.append("")
            elif node.kind == "tag" and node.value.lstrip("/") in ("del", "s"):
                is_struck = not node.value.startswith("/")
            elif is_struck or node.kind == "strike":
                texts[-1] += " "
            elif node.kind in ("text", "code"):
                texts[-1] += node.value if node.kind == "text" else f"{CODE}{node.value}{END}"
            else:
                is_bold = node.kind in ("strong", "emphasis")
                texts[-1] += BOLD * is_bold
                add(node.children)
                texts[-1] += END * is_bold

    add(block.inlines)
    # Raw HTML keeps its line feeds.
    parts = (enumerate(text.split("\n"), first) for first, text in zip(numbers, texts, strict=True))
    return [Line(number, " ".join(text.split()), block.kind) for part in parts for number, text in part]
