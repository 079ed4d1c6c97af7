"""Cuts a session into its passages, its voices and its written verdicts."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import zip_longest

from ...source.names import fold, letters
from ...source.tree import BLOCK_KINDS, Node, Nodes, lines, one_line, plain, without_outer_rules
from ..guilds import guild_in_heading
from .speakers import Speakers, holds_a_ballot, speakers_in

ROUND = re.compile(
    r"\b(?:tours?|rounds?|re-?vot\w+|run-?off|ballott?age|correct\w+|rectifi\w+|revis\w+|chang\w+|updat\w+"
    r"|mises? a jour|fina(?:l|le|ls|ux)|definiti\w+|apres|after"
    r"|(?:second|nouveau|deuxieme|new) (?:vote|ballot))\b"
)
"""Words, folded, which say that the same question is voted again."""
_QUESTION = re.compile(
    r"\W*+(?:(?:question|motion|proposition|proposal|resolution|sujet|topic|point|item|scrutin|vote) "
    r"(?:n[o°] ?|#)?(?:\d+|[a-d]|[ivx]+)\b(?! ?\w)|q\d"
    r"|(?:premiere|deuxieme|seconde?|autre|first|next) question)"
)
_VERDICT = re.compile(
    r"[^a-z@]*+(?:(?:le|the|final|vote) )?"
    r"(?:(verdicts?)|resultats?|results?|decomptes?|depouillement|tally|outcome)\b(.*)"
)
_OF_THE_VOTE = re.compile(r"\W*+(?:(?:du|des|of|the|votes?|scrutin|final|finaux)\b\W*+)*+")
_OF_A_GUILD = re.compile(r"\bguilde?s?\b")
_NO_GUILD = re.compile(
    r"\b(?:autres?|others?|absents?|invites?|guests?|retard\w+|tardi\w+|late"
    r"|votes?|voix|discussion|debat|suite"
    r"|reponses?|reactions?|fondateur|founder|sans|hors|divers|addendum|notes?"
    r"|conclusion|synthese|contexte?)\b"
)


@dataclass(eq=False)
class Section:
    """A heading and its blocks. The text before any heading has none."""

    heading: Node | None
    guild: str = ""
    topic: Node | None = None
    """The last heading above it that is no voice, guild or verdict."""
    question: Node | None = None
    """The last heading above it that asks or numbers a question."""
    speakers: Speakers | None = None
    """Who speaks, where the section is a voice."""
    in_verdict: bool = False
    is_of_a_guild: bool = False
    """For a verdict: whether it sums up one guild."""
    blocks: list[Node] = field(default_factory=list)

    @property
    def whole(self) -> list[Node]:
        return without_outer_rules([self.heading, *self.blocks] if self.heading else self.blocks)


def split_sections(blocks: Nodes) -> list[Section]:
    splitter = _Splitter()
    pieces = [piece for block in blocks for piece in _pieces(block)]
    for piece, following in zip_longest(pieces, pieces[1:]):
        splitter.add(piece, following)
    sections = splitter.sections
    _name_bare_guilds(sections)
    # One `### Verdict` after the last guild is the session's; one in each guild is not.
    nested = [s for s in sections if s.in_verdict and s.guild]
    if len({section.guild for section in nested}) > 1:
        for section in {section.guild: section for section in reversed(nested)}.values():
            section.is_of_a_guild = True
    return sections


class _Splitter:
    def __init__(self) -> None:
        self.sections = [Section(None)]
        self._guild, self._guild_level = "", 0
        self._topic: Node | None = None
        self._question: Node | None = None
        self._level = 0
        """Of the open voice or verdict; 7 where a bold line opened it."""
        self._has_voices = False

    def add(self, block: Node, following: Node | None) -> None:
        if block.kind == "heading":
            self._heading(block, following)
        elif not (block.kind == "paragraph" and _is_emphatic(block.children) and self._bold_line(block)):
            self.sections[-1].blocks.append(block)

    def _open(self, heading: Node | None, level: int, speakers: Speakers | None = None) -> Section:
        self.sections.append(Section(heading, self._guild, self._topic, self._question, speakers))
        self._level = level
        self._has_voices |= bool(speakers)
        return self.sections[-1]

    def _heading(self, heading: Node, following: Node | None) -> None:
        text, level, current = plain(heading.children), heading.level, self.sections[-1]
        speakers = speakers_in(text, is_usual_level=level == 3)
        is_inside = 0 < self._level < level
        # `#### @orso, tu te trompes` is a part of the voice above, and `# @iris — Titre` is a title.
        is_own_level = level == 3 or (level > 1 and not is_inside)
        if speakers and (is_own_level or speakers.is_plain or holds_a_ballot(text) or _is_ballot(following)):
            if level <= self._guild_level and level < 3:
                self._guild = ""
            self._open(heading, level, speakers)
            return
        text = one_line(heading.children)
        folded, guild = fold(text.replace("ℹ", "")), guild_in_heading(text)  # That emoji folds to a letter.
        if is_inside and (level > 3 or (current.in_verdict and not ROUND.search(folded))):
            current.blocks.append(heading)
            return
        is_verdict = self._is_verdict(folded)
        if level <= self._guild_level or (level < 3 and is_verdict):
            self._guild, self._guild_level = "", 0
        if is_verdict:
            self._open_verdict(heading, max(2, level), folded)
            return
        if guild:
            self._guild, self._guild_level = guild, level
        else:
            self._set_topic(heading, folded)
        # "### Second tour" under a verdict may be its figures, and the voices that follow end it.
        stays_in_verdict = is_inside and current.in_verdict
        self._open(heading, self._level if stays_in_verdict else 0).in_verdict = stays_in_verdict

    def _bold_line(self, paragraph: Node) -> bool:
        """Opens a section at a paragraph's first line, if that line stands for a heading."""
        first = lines(paragraph.children)[0]
        rest = paragraph.children[len(first) + 1 :]
        text, current = plain(first), self.sections[-1]
        speakers, folded = speakers_in(text), fold(text)
        blocks = [Node("paragraph", children=rest, line=paragraph.line + 1)] if rest else []
        if speakers and speakers.is_plain:
            if current.in_verdict and not holds_a_ballot(text):
                return False
        elif speakers:
            # `**@iris** : …` opens a voice among its like, and addresses someone inside a headed one.
            is_labelled = re.match(r"\W*?(?:\([^()]*\))?\s*[:—–]", text[speakers.end :])
            if not is_labelled or current.in_verdict or 0 < self._level < 7:
                return False
        else:
            is_alone = not letters(plain(first[1:]))
            if is_alone and self._has_voices and not current.in_verdict and self._is_bold_verdict(folded):
                self._open_verdict(None, 7, folded)
            elif is_alone and guild_in_heading(text):
                self._guild, self._guild_level = guild_in_heading(text), 3
                self._open(None, 0)
            elif _QUESTION.match(folded) or (is_alone and re.search(r"\b(?:tour|round)\b", folded)):
                self._set_topic(paragraph, folded)
            return False
        heading = Node("heading", f"voice_{paragraph.line}", first, paragraph.line, 3)
        self._open(heading, 7, speakers).blocks += blocks
        return True

    def _set_topic(self, node: Node, folded: str) -> None:
        self._topic = node
        if (_QUESTION.match(folded) or folded.endswith("?")) and not ROUND.search(folded):
            self._question = node

    def _is_verdict(self, folded: str) -> bool:
        found = _VERDICT.match(folded)
        # Before any voice, "Verdict sur la lampe" is the session's subject.
        return bool(found and (self._has_voices or (found[1] and not letters(found[2]))))

    def _is_bold_verdict(self, folded: str) -> bool:
        found = _VERDICT.match(folded)
        return bool(found and _OF_THE_VOTE.fullmatch(found[2]))

    def _open_verdict(self, heading: Node | None, level: int, folded: str) -> None:
        section = self._open(heading, level)
        section.in_verdict = True
        section.is_of_a_guild = bool(
            _OF_A_GUILD.search(folded) or (self._guild and fold(self._guild) in folded)
        )


def _is_ballot(block: Node | None) -> bool:
    return bool(block and block.kind == "paragraph" and holds_a_ballot(plain(block.children)[:8]))


def _is_emphatic(inlines: Nodes) -> bool:
    """Whether a line starts in bold, emoji aside, or like a heading that lacks its space."""
    for node in inlines[:2]:
        if node.kind != "text":
            return node.kind == "strong"
        if node.value.startswith("##"):
            return True
        if any(map(str.isalnum, node.value)):
            return False
    return False


def _names_a_speaker(inlines: Nodes) -> bool:
    return _is_emphatic(inlines) and bool(speakers_in(plain(inlines)))


def _pieces(block: Node) -> Iterator[Node]:
    """The block, cut so that each line that may open a voice starts a paragraph."""
    if block.kind == "paragraph" and any(node.kind == "break" for node in block.children):
        start, number = 0, block.line
        for index, node in enumerate(block.children):
            if node.kind == "break" and node.line and _names_a_speaker(block.children[index + 1 : index + 4]):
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
    inlines = (
        item.children[0].children if item.children and item.children[0].kind == "paragraph" else item.children
    )
    text = plain(lines(inlines)[0]) if _is_emphatic(inlines) else ""
    speakers = speakers_in(text)
    return bool(speakers and speakers.is_plain and holds_a_ballot(text))


def _name_bare_guilds(sections: list[Section]) -> None:
    """In a row of guild headings, `## Marché` is a guild too."""
    levels = Counter(s.heading.level for s in sections if s.heading and s.guild and not s.speakers)
    heard: set[str] = set()
    for section in sections:
        if section.in_verdict and not section.guild:
            return
        topic, handles = section.topic, section.speakers.handles if section.speakers else ()
        if handles and topic and not section.guild and levels[topic.level] > 1 and heard.isdisjoint(handles):
            name = one_line(topic.children)
            if len(name.split()) < 3 and not any(p.search(fold(name)) for p in (ROUND, _QUESTION, _NO_GUILD)):
                section.guild = guild_in_heading(f"Guilde {name}")
        heard.update(handles)
