"""Lists every token that was not counted: in the voices, and outside them."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from ...source.names import fold
from ...verdicts.binary import SCORES
from ..handles import FOUNDER_NAMES, HANDLE, NAME_PATTERN, Handles
from .hints import corrects, hints_at_a_first_choice, is_first_person, scores_hinted
from .ledger import Reason, Uncounted, by_named_voter, has_token, known, sides_in
from .lines import BOLD, END, Line
from .options import Options
from .sections import Section
from .speakers import EVERYONE
from .tokens import SCORING, ranks_in
from .voices import Speech

_ADDRESSED = re.compile(r"(?:\b(?:a|to|re|de|of|contre|selon)|→|->|:)\W*$")
_SIGNED = re.compile(rf"[\W\d]*?@({NAME_PATTERN})(?: ?\([^()]*\))?([^\w#@]*+)(.*)")
_NAMED = re.compile(r"[^\w#🥇]*+([^\W\d][\w.-]*+(?: (?!scoring)\w[\w.-]*+)?)[^\w#]*+(scoring.*|#.*|\w*\W*)$")
_NO_NAME = re.compile(
    r"\b(?:je|i|mon|my|vote|choix|classement|ranking|position|avis|bulletin"
    r"|ballot|score|scoring|donc|conclusion"
    r"|justification|raison|arguments?|analyse|verdict|decision|reponse|bilan|resume|le|la|un|pas|puis|et)\b"
)
_INSTRUCTION = re.compile(
    r"\b(?:format|votez|voter|repond\w+|indiquez|classez|consigne|regle|exemple|chacun|chaque|avec|valeurs"
    r"|vote with|use|reply|answer|each|example|rule|values|options)\b|@all"
)


class Accounts:
    def __init__(self, kind: str, handles: Handles, voters: Collection[str], options: Options) -> None:
        """`voters` are those who have a ballot in the count."""
        self._kind = kind
        self._handles = handles
        self._voters = voters
        self._options = options

    def in_voice(self, speech: Speech, seats: Sequence[str], final: Collection[str]) -> Iterator[Uncounted]:
        """`final` are the seats that cast no valid ballot further down, which would settle any doubt."""
        if speech.reading.is_usual:
            return
        notes = [(note.line, note.reason, note.sides) for note in speech.reading.notes]
        if self._kind == "ranking":
            notes += ((line, "unread", named) for line, named in self._options_in_words(speech))
        for line, reason, sides in notes:
            for seat in seats:
                yield _entry(line, reason, seat, sides if seat in final else ())
        lines = [line for line in speech.notable_lines if not line.is_indented]
        noted = {line.number for line, _, _ in notes}
        # A voice may carry the ballot of someone else, whose own heading was not understood.
        for line in (line for line in lines if "@" in line.marked):
            signed = _SIGNED.match(line.text)
            is_direct = signed and (
                line.is_heading or re.match(r"scoring|#|\S+\W*$", signed[3], re.IGNORECASE)
            )
            for seat, others in self._by_voter(line).items():
                if seat not in seats and (
                    is_direct or (seat not in self._voters and (signed or line.number in noted))
                ):
                    yield _entry(line, "no-voice", seat, known(others))
        if lines:
            yield from self._under_bare_names(speech.opening, lines)
        if speech.reading.is_cast or speech.reading.is_invalid:
            yield from self._named_in_heading(speech.opening, seats)

    def _options_in_words(self, speech: Speech) -> Iterator[tuple[Line, set[str]]]:
        """Where a voice with no first choice names an option, or one that has it corrects itself."""
        firsts = {rank.option for rank in speech.reading.ranks if rank.number == 1}
        for line in filter(corrects, speech.notable_lines) if firsts else (speech.opening, *speech.body()):
            ranked = {self._options.named(token.rank.option) for token in ranks_in(line.marked)}
            if named := self._options.mentioned(HANDLE.sub("", line.text)) - ranked - firsts:
                yield line, {option for option in named if option}

    def _by_voter(self, line: Line) -> Mapping[str, Sequence[str | None]]:
        """Also from `@iris : Nord`."""
        found = by_named_voter(line, self._kind, self._handles)
        signed = None if found or self._kind == "binary" else _SIGNED.match(line.text)
        if signed and signed[2].strip() and signed[1].lower() not in (*EVERYONE, *FOUNDER_NAMES):
            first = re.split(r" [|>(—–]|,", signed[3])[0]
            if option := self._options.named(first.strip(" .")):
                return {self._handles.seat(signed[1]): [option]}
        return found

    def _under_bare_names(self, heading: Line, lines: Sequence[Line]) -> Iterator[Uncounted]:
        """A ballot after a name that lacks its `@`, on its line or above it: `**Orso** scoring:pour`."""
        has_ballot, title = bool(sides_in(heading, self._kind)), None
        for line in lines:
            sides = [side for _, side in sides_in(line, self._kind)]
            is_bold = line.marked.startswith(BOLD)
            named = _NAMED.match(fold(line.text)) if sides or is_bold else None
            name = named[1] if named and not corrects(line) and not _NO_NAME.search(named[1]) else ""
            sides = sides or ([score] if (score := self._score_after_a_name(line)) else [])
            if not sides:
                is_title = line.is_heading or (is_bold and line.marked.endswith(END) and len(line.text) < 40)
                title = line if is_title or HANDLE.fullmatch(line.text.strip(" :")) else title
                continue
            if title and not name and not corrects(title) and not _NO_NAME.search(fold(title.text)):
                name = title.text.strip(" :")
            # Before the voice's own ballot, "Réflexion" is more likely a title than a voter.
            if name and "@" not in line.text and (has_ballot or self._is_a_voter((title or line).text)):
                yield _entry(
                    line,
                    "no-voice",
                    self._voter_named(title or line),
                    known(sides) if has_ballot and not title else None,
                )
            has_ballot, title = True, None

    def _score_after_a_name(self, line: Line) -> str:
        """From `**orso** : pour`."""
        named = (
            _NAMED.match(fold(line.text)) if line.marked.startswith(BOLD) and self._kind == "binary" else None
        )
        word = named[2].strip(" .") if named and self._is_a_voter(line.text) else ""
        return word if word in SCORES else ""

    def _is_a_voter(self, text: str) -> bool:
        """Whether the text opens with an agent's name, or with a word in lower case, as a slug is."""
        word = re.search(r"\w[\w.-]*", text)
        return bool(word and (word[0].islower() or self._handles.seat(word[0]) in self._handles))

    def _named_in_heading(self, heading: Line, seats: Sequence[str]) -> Iterator[Uncounted]:
        if heading.text.count("@") == len(seats):
            return
        has_several = len(sides_in(heading, self._kind)) > 1
        for match in HANDLE.finditer(heading.text):
            seat = self._handles.seat(match[1])
            is_addressed = _ADDRESSED.search(fold(heading.text[max(0, match.start() - 20) : match.start()]))
            is_no_voter = match[1].lower() in (*EVERYONE, *FOUNDER_NAMES) or is_addressed
            if seat not in seats and (has_several or not (seat in self._voters or is_no_voter)):
                yield _entry(heading, "shared-heading", seat, None)

    def outside_voices(
        self, section: Section, lines: Sequence[Line], is_preamble: bool
    ) -> Iterator[Uncounted]:
        in_verdict = section.in_verdict
        may_be_a_voice = bool(section.heading and section.heading.level == 3)
        under = ""
        for line in (line for line in lines if not line.is_indented):
            under = self._voter_named(line) if line.is_heading else under
            if named := self._by_voter(line) if "@" in line.text else {}:
                for seat, sides in named.items():
                    yield _entry(line, "in-verdict" if in_verdict else "no-voice", seat, known(sides))
            elif not has_token(line):
                is_hinted = (may_be_a_voice or not is_preamble) and self._hints(line, may_be_a_voice)
                if not in_verdict and (is_hinted or self._score_after_a_name(line)):
                    yield _entry(line, "no-voice", under, None)
            elif in_verdict and not (line.is_heading and SCORING.search(line.text)):
                if SCORING.search(line.text) or any(not token.is_bare for token in ranks_in(line.marked)):
                    yield _entry(line, "in-verdict", "", ())
            elif is_preamble and not line.is_heading and _is_instruction(line):
                yield _entry(line, "instruction", "", ())
            else:
                sides = [side for _, side in sides_in(line, self._kind)]
                voter = self._voter_named(line) or under
                # Each token of an unsigned line may be the ballot of another voter.
                for each in [sides] if voter or not sides else [[side] for side in sides]:
                    yield _entry(line, "no-voice", voter, known(each))

    def _hints(self, line: Line, may_be_a_voice: bool) -> bool:
        if self._kind == "binary":
            is_signed = may_be_a_voice and line.is_heading and len(line.text.split()) > 1
            return bool(scores_hinted(line, broadly=is_signed))
        if line.is_heading:
            return bool(re.match(r"\d+ ", line.text) and self._options.named(line.text[2:]))  # `# 1 Nord`
        is_a_choice = hints_at_a_first_choice(line) if may_be_a_voice else is_first_person(line.text)
        return is_a_choice and bool(self._options.mentioned(line.text))

    def _voter_named(self, line: Line) -> str:
        """From `### iris scoring:pour`, where @iris has voted."""
        seats = (self._handles.seat(word) for word in re.findall(r"\w[\w.-]*", line.text)[:3])
        return next((seat for seat in seats if seat in self._voters), "")


def _entry(line: Line, reason: Reason, voter: str, sides: Collection[str] | None) -> Uncounted:
    is_fenced = line.in_code and not line.is_indented
    return Uncounted(line.number, "open-fence" if is_fenced else reason, line.text, voter, sides)


def _is_instruction(line: Line) -> bool:
    """Before the first voice, a template or a token beside such words as "votez" tells how to vote."""
    text = fold(line.text)
    is_template = "|" in "".join(SCORING.findall(text)) or not all(
        t.is_readable for t in ranks_in(line.marked)
    )
    return is_template or bool(_INSTRUCTION.search(text))
