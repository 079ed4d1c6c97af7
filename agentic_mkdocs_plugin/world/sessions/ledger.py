"""Accounts, by structure, for all that may be a ballot and is not in the count."""

import re
from collections.abc import Iterator, Mapping, Sequence

from ...source.marks import BOLD, unmarked
from ...source.names import fold
from ...verdicts import NO_SIDE, SCORES
from ..handles import FOUNDER_NAMES, HANDLE, Handles
from .ballots import CLAUSE_END, SCORING, SENTENCE_END, Options, ranks_in
from .model import Line, Uncounted
from .sections import Section, last_votes
from .words import EVERYONE, FRAME, LABEL, PROXY, QUESTION, ROUND, SCORE_NAMES, WITHDRAWAL, WORD, words_of

_A_SCORE_ALONE = rf"\b(?:{'|'.join(SCORES)}|abstiens)\b(?! *+[\w@'’«\":]| \(\d)"
_BEFORE_A_SIDE = LABEL | {"finalement", "voted", "scoring"}
_Tokens = list[tuple[int, str | None]]
"""Where each starts, and its score or first choice; None where that cannot be read."""


class Ledger:
    def __init__(
        self, sections: Sequence[Section], handles: Handles, options: Options | None, sides: Mapping[str, str]
    ) -> None:
        """`sides` has each counted voter's score or first choice. A binary vote has no `options`."""
        self._sections, self._handles, self._options, self._sides = sections, handles, options, sides
        self._voices = [index for index, section in enumerate(sections) if section.seats] or [len(sections)]
        self._last = last_votes(sections)
        self._side = options.pattern if options else _A_SCORE_ALONE
        self._heard = {*EVERYONE, *FOUNDER_NAMES, *(seat for each in sections for seat in each.seats)}
        # The context may name an agent who is absent, or whom the vote would invite.
        context = (line for section in sections[: self._voices[0]] for line in section.lines)
        self._subjects = {seat for line in context for seat in self._seats(line.text)}

    def entries(self) -> Iterator[Uncounted]:
        levels = {section.level for section in self._sections if section.seats} or {3}
        is_among_voices = True
        for index, section in enumerate(self._sections):
            if section.seats:
                yield from self._in_voice(section)
                continue
            title = fold(section.title)
            is_frame = section.is_verdict or bool(words_of(title) & FRAME and not SCORING.search(title))
            if index > self._voices[-1] and section.level < min(levels):
                is_among_voices = not is_frame
            is_a_voice = section.level in levels and is_among_voices and not is_frame
            if section.guild and "guild" in title and not is_frame:  # With no voice, it may speak as one.
                is_a_voice = bool(section.blocks) and index + 1 not in self._voices
            elif words_of(title) <= LABEL or ROUND.search(title) or QUESTION.match(title):
                is_a_voice &= bool(section.blocks)
            if is_a_voice and section.lines:
                seat = self._handles.seat(section.lines[0].text.split(" ")[0])
                yield Uncounted(section.line, "no-voice", section.opening, seat * (seat in self._heard))
                yield from self._in_passage(section, is_context=False, has_a_ballot=True)
            elif section.is_verdict or (index > self._voices[-1] and (is_frame or not is_among_voices)):
                yield from (each for line in section.own_lines for each in self._told(line))
            else:
                yield from self._in_passage(section, is_context=index < self._voices[0], has_a_ballot=False)

    def _in_voice(self, voice: Section) -> Iterator[Uncounted]:
        ballot = voice.ballot
        # A valid ballot further down settles any doubt.
        seats = [seat for seat in voice.seats if self._last.get(seat, voice).line <= voice.line]
        if ballot.is_valid and len(seats) < len(voice.seats):
            yield Uncounted(voice.line, "superseded", voice.title, is_unknown=False)
        for seat in seats:
            if line := ballot.leftover if ballot.is_valid else next(iter(ballot.lines), None):
                yield Uncounted(line.number, "leftover" if ballot.is_valid else "invalid", line.text, seat)
            elif seat not in self._last and seat not in FOUNDER_NAMES:
                yield Uncounted(voice.line, "unread", voice.opening, seat)
        for above, line in zip([None, None, *voice.lines[1:]], voice.lines, strict=False):
            yield from self._named(line, in_prose=True)
            if line.is_quoted:
                continue
            told = () if line in ballot.lines else self._told(line)
            yield from (entry for entry in told if entry.voter not in voice.seats)
            tokens = [] if line in ballot.lines else self._tokens(line)
            if tokens and _is_signed(line, tokens, above):
                yield from (Uncounted(line.number, "no-voice", line.text) for _ in tokens)
            for seat in seats if not ballot.lines or line.number >= ballot.lines[0].number else ():
                if seat in self._last or (seat in FOUNDER_NAMES and len(tokens) == 1):
                    yield from self._second_thoughts(voice, line, seat, tokens)

    def _second_thoughts(self, voice: Section, line: Line, seat: str, tokens: _Tokens) -> Iterator[Uncounted]:
        """The token is the vote: only another token, or a word of withdrawal, casts doubt on it."""
        own, ballot, folded = {self._sides.get(seat, NO_SIDE)}, voice.ballot, fold(line.text)
        if any(side not in own for _, side in tokens):
            yield Uncounted(line.number, "cited", line.text, seat)
        words = {word.lastgroup for word in WITHDRAWAL.finditer(folded)}
        # On a score's own line, any other score is one too many: `scoring:pour (plutôt nuance)`.
        if words or (ballot.score and line in ballot.lines):
            named = {self._meant(side) for side in re.findall(self._side, folded)}
            named -= {rank.option for rank in ballot.ranks if line in ballot.lines}
            # Right under its token, "j'ai changé d'avis" gives the reason for it.
            is_moved = "moved" in words and ("@" in line.text or line not in voice.lines[:2] + ballot.lines)
            if "taken" in words or named - own or (not named and (is_moved or not ballot.is_valid)):
                yield Uncounted(line.number, "withdrawn" if words else "leftover", line.text, seat)

    def _in_passage(self, section: Section, *, is_context: bool, has_a_ballot: bool) -> Iterator[Uncounted]:
        """`has_a_ballot` is for a heading that stands for one, so that the first token is that ballot."""
        for above, line in zip([None, *section.lines], section.lines, strict=False):
            told = [] if line.is_quoted else list(self._told(line))
            yield from told if is_context or told else self._named(line)
            tokens = [] if told or line.is_quoted else self._tokens(line)
            # Before the voices, a token that nothing signs tells how to vote.
            if tokens and (not is_context or _is_signed(line, tokens, above)):
                yield from (Uncounted(line.number, "no-voice", line.text) for _ in tokens[has_a_ballot:])
                has_a_ballot = False

    def _named(self, line: Line, *, in_prose: bool = False) -> Iterator[Uncounted]:
        """The agents with no voice that a line names. At its start, a name may lack its `@`."""
        seats: list[str] = []
        for sentence in SENTENCE_END.split(line.text) if set(self._seats(line.text)) - self._heard else ():
            # A voice's prose may mention anyone. A sentence that a handle opens is about that agent.
            is_about = line.is_title or line.cells or not WORD.search(sentence.partition("@")[0])
            if is_about or not in_prose or words_of(sentence) & PROXY:
                seats += (seat for seat in self._seats(sentence) if is_about or seat not in self._subjects)
        first, _, rest = line.text.lstrip("# ").partition(" ")
        seat = self._handles.seat(first.rstrip(":,."))
        is_a_slug = first[:1].islower() and (line.is_title or line.marked[:1] == BOLD)
        is_a_slug = is_a_slug and words_of(rest) <= set(SCORES) and not words_of(first) <= FRAME | LABEL
        is_named = is_a_slug or (seat in self._handles and seat not in self._subjects)
        if is_named and seat not in self._heard and not self._meant(first):
            seats.append(seat)
        for seat in sorted(set(seats) - self._heard):
            yield Uncounted(line.number, "named", line.text, seat)

    def _told(self, line: Line) -> Iterator[Uncounted]:
        """A ballot that is told, and is not in the count: `@iris : pour`, a row, `@iris retire son vote`."""
        pieces = HANDLE.split(line.text) if "@" in line.text else []
        for handle, after in zip(pieces[1::2], map(fold, pieces[2::2]), strict=True):
            seat = self._handles.seat(handle)
            is_a_voter = seat not in EVERYONE and not (seat in FOUNDER_NAMES and pieces[0].strip())
            signs = (re.search(self._side, after), WITHDRAWAL.search(after)) if is_a_voter and after else ()
            for found in filter(None, signs):
                between, known = after[: found.start()], (None, self._sides.get(seat))
                is_direct = words_of(between) <= _BEFORE_A_SIDE and set(between).isdisjoint("·,.;)23456789")
                if is_direct and (found.lastgroup or self._meant(found[0]) not in known):
                    yield Uncounted(line.number, "no-voice", line.text, seat)
                    break

    def _tokens(self, line: Line) -> _Tokens:
        """But for those that cite the ballot of a voter who is named beside them."""
        found: _Tokens = []
        for token in () if self._options else SCORING.finditer(line.text):
            found.append((token.start(), fold(token[1]) if fold(token[1]) in SCORES else None))
        for rank, start, _, is_bare in ranks_in(line.marked)[:100] if self._options else ():
            before, option = unmarked(line.marked[:start]), self._meant(rank.option)
            # A bare `#1` in a sentence is a ticket's number, or a figure of speech.
            if rank.number == 1 and (option or not is_bare or not WORD.search(before)):
                found.append((len(before), option or rank.option or None))

        def is_cited(start: int, side: str | None) -> bool:
            before, after = line.text[:start], line.text[start:].replace(": ", "", 1)
            is_direct = before.startswith("@") and len(before.split()) < 4
            clause = before if is_direct else CLAUSE_END.split(before)[-1] + CLAUSE_END.split(after)[0]
            return side in (self._sides.get(seat, side if is_direct else "") for seat in self._seats(clause))

        return [token for token in found[:100] if not is_cited(*token) or WITHDRAWAL.search(fold(line.text))]

    def _meant(self, written: str) -> str | None:
        return self._options.meant(written) if self._options else SCORE_NAMES.get(written)

    def _seats(self, text: str) -> list[str]:
        return [self._handles.seat(handle) for handle in HANDLE.findall(text)] if "@" in text else []


def _is_signed(line: Line, tokens: _Tokens, above: Line | None) -> bool:
    """Whether they follow what may be a name without its `@`, on their line or in a title above it."""
    before = line.text[: tokens[0][0]].strip()
    if words_of(before) <= LABEL and above and above.is_title:
        line, before = above, above.text
    is_apart = line.is_title or line.marked.startswith(BOLD) or before.endswith(tuple(":—–-|→"))
    words = words_of(before) - LABEL
    return is_apart and 0 < len(words) < 4 and not words & FRAME and not WITHDRAWAL.search(fold(before))
