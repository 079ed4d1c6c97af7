"""Cuts a session into its voices and the passages around them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from ...source.names import fold, letters
from ...source.session_dialect import Line
from ...source.tree import BLOCK_KINDS, Node, Nodes, lines, one_line, plain, without_outer_rules
from ..guilds import guild_in_heading
from ..handles import HANDLE, NAME_PATTERN
from .ballots import Ballot
from .words import EVERYONE, LABEL, QUESTION, ROUND, VERDICT, words_of

BOLD_LEVEL = 7
"""The level of a bold line that stands for a heading."""
_HANDLES = re.compile(rf"(?<![\w@])@{NAME_PATTERN}(?:[\s,&+/·]++(?:(?:et|and) )?@{NAME_PATTERN})*+")
_TOKEN = r"(?i:\bscoring\b|#\s?\d|🥇)"
_BALLOT = re.compile(_TOKEN)
_ONLY_A_BALLOT = re.compile(rf"(?:[^\w(#🥇]|\((?!scoring)[^()]*\))*+(?:$|\(?(?i:vote\W*+)?{_TOKEN})")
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
    level: int = 0
    guild: str = ""
    topic: Node | None = None
    """The last heading above it that is no voice, guild or verdict."""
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
    def line(self) -> int:
        return self.heading.line if self.heading else 0

    @property
    def own_lines(self) -> list[Line]:
        return [line for line in self.lines if not line.is_quoted]

    @property
    def opening(self) -> str:
        return " — ".join(line.text for line in self.lines[:2])

    @property
    def whole(self) -> list[Node]:
        return without_outer_rules([self.heading, *self.blocks] if self.heading else self.blocks)

    @property
    def title(self) -> str:
        return one_line(self.heading.children) if self.heading else ""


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


def split_sections(blocks: Nodes) -> list[Section]:
    splitter = _Splitter()
    pieces = [piece for block in blocks for piece in _pieces(block)]
    for piece, following in zip_longest(pieces, pieces[1:]):
        if piece.kind == "heading":
            splitter.heading(piece, following)
        elif not (piece.kind == "paragraph" and _is_emphatic(piece.children) and splitter.bold_line(piece)):
            splitter.sections[-1].blocks.append(piece)
    return splitter.sections


class _Splitter:
    def __init__(self) -> None:
        self.sections = [Section(None)]
        self._guild, self._guild_level = "", 0
        self._topic: Node | None = None
        self._question = ""
        self._has_voices = False

    def _open(self, heading: Node | None, level: int, speakers: Speakers | None = None) -> Section:
        self.sections.append(Section(heading, level, self._guild, self._topic, self._question, speakers))
        self._has_voices |= bool(speakers)
        return self.sections[-1]

    def heading(self, heading: Node, following: Node | None) -> None:
        level, current = heading.level, self.sections[-1]
        text = plain(heading.children)
        speakers = _speakers(text, is_usual_level=level == 3)
        is_inside = (current.speakers or current.is_verdict) and current.level < level
        below = plain(following.children)[:8] if following and following.kind == "paragraph" else ""
        # `#### @orso, tu te trompes` is a part of the voice above, and `# @iris — Titre` is a title.
        is_own_level = level == 3 or (level > 1 and not is_inside)
        if speakers and (is_own_level or speakers.is_plain or _BALLOT.search(f"{text} {below}")):
            self._guild = "" if level <= min(2, self._guild_level) else self._guild
            self._open(heading, level, speakers)
            return
        text = one_line(heading.children).replace("ℹ", "")  # That emoji folds to a letter.
        if is_inside and (level > 3 or (current.is_verdict and not ROUND.search(fold(text)))):
            current.blocks.append(heading)
            return
        # Before any voice, "Verdict sur la lampe" is the session's subject.
        words = words_of(text)
        is_verdict = bool(words & VERDICT) and (self._has_voices or words <= VERDICT)
        if level <= self._guild_level or (level < 3 and is_verdict):
            self._guild, self._guild_level = "", 0
        if guild := not is_verdict and guild_in_heading(text):
            self._guild, self._guild_level = guild, level
        elif not is_verdict:
            self._set_topic(heading, fold(text))
        self._open(heading, max(2, level) if is_verdict else level).is_verdict = is_verdict

    def bold_line(self, paragraph: Node) -> bool:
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
            heading = Node("heading", f"voice_{paragraph.line}", first, paragraph.line, 3)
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
            self._set_topic(paragraph, fold(text))
        return False

    def _set_topic(self, node: Node, folded: str) -> None:
        self._topic = node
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
            if inlines := [node for node in item.children if node.kind not in BLOCK_KINDS]:
                yield Node("paragraph", children=inlines, line=item.line)
            yield from (node for node in item.children if node.kind in BLOCK_KINDS)
    else:
        yield block


def _is_a_bold_ballot(item: Node) -> bool:
    inlines = next((node.children for node in item.children[:1] if node.kind == "paragraph"), item.children)
    text = plain(lines(inlines)[0]) if _is_emphatic(inlines) else ""
    speakers = _speakers(text)
    return bool(speakers and speakers.is_plain and _BALLOT.search(text))
