"""Reads the ballot of one voice, and notes each token in it that is not that ballot."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from ...source.names import fold, letters
from ...source.tree import Node
from ...verdicts.binary import SCORES
from ..handles import HANDLE, NAME_PATTERN
from .hints import (
    corrects,
    follows_another,
    hints_at_a_first_choice,
    is_first_person,
    scores_hinted,
    withdraws,
)
from .ledger import Reason, has_token, known, sides_in
from .lines import CODE, END, Line, unmarked
from .options import Options, are_coherent, is_blank
from .tokens import SCORING, Rank, RankToken, ranks_in, score_in

# The format's own forms. Nearly every ballot has one, and it spares the search for all others.
_HANDLE_AND_SCORE = re.compile(rf"@{NAME_PATTERN} scoring:({'|'.join(SCORES)}) ?")
_HANDLE_ALONE = re.compile(rf"@{NAME_PATTERN} ?")
_RANKS_IN_CODE = re.compile(rf"(?:{CODE}#\d [^{END}#]++{END} ?)++")

_LABEL = (
    r"(?:\W*+(?:mon|mes|my|vote|votes|classement|choix|ranking|ranks?|bulletin"
    r"|ballot|ordre|preferences?|choices?"
    r"|picks?|position|final|donc)\b)*+"
)
_OPENS_THE_LINE = re.compile(rf"{_LABEL}[\W\d]*+")
_BETWEEN = re.compile(r"(?:[^\w(]|\([^()]*\)|\b(?:puis|et|then|and|ensuite|enfin|devant)\b)*+")
_A_REASON_FOLLOWS = re.compile(r"(?:[^\w(]|\([^()]*\))*+$|\s*+[—–:|.(-]")
_CLAUSE_END = re.compile(r"[.,;:!?—–](?:\s|$)|\b(?:mais|but)\b")
_NOT_OWN = re.compile(
    r"@\w|\b(?:ne|pas|jamais|ni|son|sa|ses|ton|ta|votre|leur|contre|rejette"
    r"|refuse|ecarte|si|not|never|his|her|their"
    r"|your|reject|against|if|avais|etait|was|had)\b|\bn['’]|n['’]t\b"
)
_LABEL_OF_ANOTHER = re.compile(
    r"^\W*@\S+\W*$|\b(?:evit|rejet|exclu|ecart|avoid|reject|ancien|previous)[\w ]{0,20}:\W*$"
)
_TOKEN = re.compile(r"scoring|# ?\d|🥇")


@dataclass(frozen=True)
class Note:
    line: Line
    reason: Reason
    sides: Collection[str] | None
    """What the voice itself may have meant by it, as in `Uncounted`."""


@dataclass
class Reading:
    score: str = ""
    ranks: list[Rank] = field(default_factory=list)
    is_cast: bool = False
    """Whether the voice holds a valid ballot. A blank one ranks nothing."""
    is_invalid: bool = False
    is_usual: bool = False
    """Whether the voice holds a ballot in the format's own form, and nothing else to account for."""
    notes: list[Note] = field(default_factory=list)
    codes: list[Node] = field(default_factory=list)
    """The code spans that hold its ranks."""


def read_score(heading: Line, body: Sequence[Line]) -> Reading:
    """From the heading, else from a line that a token opens."""
    if not body and (usual := _HANDLE_AND_SCORE.fullmatch(heading.marked)):
        return Reading(usual[1], is_cast=True, is_usual=True)
    reading = Reading()
    own = [line for line in body if _opens_with_a_score(line)]
    if SCORING.search(heading.text):
        own = [heading]
    scores = {score_in(line.text if line is heading else _first_sentence(line.text)) for line in own}
    if len(scores) == 1 and (score := scores.pop()):
        reading.score, reading.is_cast = score, True
    elif own:
        reading.is_invalid = True
        reading.notes += (Note(line, "invalid", None) for line in own)
    for line in (heading, *body):
        tokens = [side for _, side in sides_in(line, "binary")]
        if line in own:
            if reading.is_cast and set(tokens) != {reading.score}:
                reading.notes.append(Note(line, "cited", known(tokens)))
        elif tokens:
            is_repeated = set(tokens) == {reading.score}
            is_cited = reading.is_cast and (is_repeated or _is_about_another(line))
            is_prose = reading.is_cast and not _opens_with_a_score(line)
            reason: Reason = "cited" if is_cited or is_prose else "unread"
            reading.notes.append(Note(line, reason, () if is_cited else known(tokens)))
        elif hinted := set(scores_hinted(line, broadly=not reading.is_cast)) - {reading.score or None}:
            reading.notes.append(Note(line, "unread", None if "" in hinted else hinted))
        elif any(not token.is_bare and token.rank.option for token in ranks_in(line.marked)):
            reading.notes.append(Note(line, "other-type", () if reading.is_cast else None))
    return reading


def _first_sentence(text: str) -> str:
    return text.partition(". ")[0]


def _opens_with_a_score(line: Line) -> bool:
    token = SCORING.search(line.text)
    return bool(token and not line.in_code and _OPENS_THE_LINE.fullmatch(fold(line.text[: token.start()])))


def _is_about_another(line: Line) -> bool:
    """Whether each token stands in a clause that gives it to someone else, or denies it."""
    if is_first_person(line.text) or corrects(line):
        return False
    text = fold(line.text)
    clauses = (SCORING.sub("", clause) for clause in _CLAUSE_END.split(text) if _TOKEN.search(clause))
    return bool(re.match(r"\W*@\S+[^\w#]*(?:scoring|#)", text)) or all(map(_NOT_OWN.search, clauses))


def read_ranks(heading: Line, body: Sequence[Line]) -> Reading:
    """From the lines of ranks alone; and from the prose, where those give no first choice."""
    if (
        len(body) == 1
        and _RANKS_IN_CODE.fullmatch(body[0].marked)
        and _HANDLE_ALONE.fullmatch(heading.marked)
    ):
        usual = [token.rank for token in ranks_in(body[0].marked) if token.is_readable]
        is_in_order = [rank.number for rank in usual] == list(range(1, len(body[0].codes) + 1))
        if usual and is_in_order and are_coherent(usual) and not any(is_blank(rank.option) for rank in usual):
            return Reading(ranks=usual, is_cast=True, is_usual=True, codes=body[0].codes)
    tokens = {line: ranks_in(line.marked) for line in (heading, *body)}
    own = {
        line: found for line, found in tokens.items() if found and _are_alone(line, found, line is heading)
    }
    if any(token.rank.number == 1 and not token.is_bare for found in own.values() for token in found):
        # Beside a ballot in markup, "Mon choix #1 est évident" is a sentence.
        own = {line: found for line, found in own.items() if not _is_a_sentence(line, found)}
    if not any(token.rank.number == 1 for found in own.values() for token in found):
        own |= {
            line: said for line, found in tokens.items() if line not in own and (said := _said(line, found))
        }
    ranks = [token.rank for line in tokens for token in own.get(line, ())]
    reading = Reading()
    if ranks and are_coherent(ranks):
        reading.is_cast, reading.ranks = True, [rank for rank in ranks if not is_blank(rank.option)]
        reading.codes = [code for line in own if len(own[line]) == len(tokens[line]) for code in line.codes]
    elif ranks:
        reading.is_invalid = True
        reading.notes += (Note(line, "invalid", None) for line in own)
    elif any(
        score_in(line.text) == "abstention" for line in tokens if line is heading or _opens_with_a_score(line)
    ):
        return Reading(is_cast=True)

    firsts = {rank.option for rank in ranks if rank.number == 1}
    with_a_first = [line for line in own if any(token.rank.number == 1 for token in own[line])]
    # Equal ranks stand side by side. Two `#1` far apart are a correction or a quotation.
    if reading.is_cast and len(firsts) > 1:
        first = with_a_first[0]
        if (
            len(with_a_first) > 1
            or re.search("[→⇒>]|puis|then", first.text)
            or not _are_alone(first, tokens[first], first is heading)
        ):
            reading.notes.append(Note(with_a_first[-1], "unread", firsts))
    last = max((line.number for line in own), default=0)
    for line, found in tokens.items():
        counted = {token.start for token in own.get(line, ())}
        others = [token for token in found if token.start not in counted]
        if others and has_token(line):
            sides = [
                token.rank.option if token.is_readable else None for token in others if token.rank.number == 1
            ]
            is_cited = firsts and (
                line.number <= last
                or _is_about_another(line)
                or (_is_a_sentence(line, found) and ":" not in line.text and not corrects(line))
            )
            if firsts:
                reading.notes.append(Note(line, "cited", () if is_cited else known(sides)))
            else:
                # A voice that names someone else's `#1`, or denies one, may mean any other.
                is_open = bool(sides) or hints_at_a_first_choice(line)
                reading.notes.append(Note(line, "unread", None if is_open else ()))
        elif line in own:
            rest = Line(line.number, line.marked[found[-1].end :])
            is_prose = not _are_alone(line, found, line is heading)
            if (is_prose and corrects(rest)) or (not firsts and hints_at_a_first_choice(rest)):
                reading.notes.append(Note(line, "unread", None))
        elif SCORING.search(line.text):
            reading.notes.append(Note(line, "other-type", () if firsts else None))
        elif _may_replace(line, last) if firsts else hints_at_a_first_choice(line) or follows_another(line):
            reading.notes.append(Note(line, "unread", None))
    return reading


def _is_a_sentence(line: Line, tokens: Sequence[RankToken]) -> bool:
    return len(tokens) == 1 and tokens[0].is_bare and bool(letters(line.marked[: tokens[0].start]))


def _may_replace(line: Line, last: int) -> bool:
    """Whether words after the ballot take it back."""
    is_correction = hints_at_a_first_choice(line) and corrects(line)
    return line.number > last and bool(is_correction or withdraws(line))


def _are_alone(line: Line, tokens: Sequence[RankToken], is_heading: bool) -> bool:
    """Whether the line holds ranks and no more than a label before them, and a reason after them."""
    if line.in_code or not all(token.is_readable for token in tokens):
        return False
    # `#12 est fermé` is no rank, where `#2 Sud` is.
    if tokens[0].is_bare and tokens[0].rank.number > 9:
        return False
    before, *between, after = _around(line, tokens)
    return bool(
        (is_heading or _OPENS_THE_LINE.fullmatch(before))
        and all(_BETWEEN.fullmatch(text) or text.lstrip().startswith(("—", "–")) for text in between)
        and _A_REASON_FOLLOWS.match(after)
        and not any(
            token.rank.number == 1 and HANDLE.search(text)
            for token, text in zip(tokens[1:], between, strict=True)
        )
    )


def _around(line: Line, tokens: Sequence[RankToken]) -> list[str]:
    """The folded text before each token, and after the last."""
    starts, ends = [0, *(token.end for token in tokens)], [*(token.start for token in tokens), None]
    return [fold(unmarked(line.marked[start:end])) for start, end in zip(starts, ends, strict=True)]


def _said(line: Line, tokens: Sequence[RankToken]) -> list[RankToken]:
    """The ranks in a sentence, but for those that it denies or gives to someone else."""
    if line.in_code or not tokens:
        return []
    texts, said, is_own = _around(line, tokens), [], True
    for token, before, after in zip(tokens, texts, texts[1:], strict=False):
        *earlier, clause = _CLAUSE_END.split(before)
        if earlier or token is tokens[0]:
            is_own = not _LABEL_OF_ANOTHER.search(before)
        is_own = is_own and not _NOT_OWN.search(clause)
        is_disowned = _NOT_OWN.search(_CLAUSE_END.split(after)[0]) and not is_first_person(clause)
        if is_own and not is_disowned and token.is_readable and not token.is_bare:
            said.append(token)
    return said


def read_numbered_list(body: Sequence[Line], options: Options) -> list[Rank]:
    """A numbered list is a ballot where each item is no more than an option that another voice ranks."""
    items = [(line.rank, options.named(line.text.partition(" (")[0])) for line in body if line.rank]
    ranks = [Rank(number, option) for number, option in items if option]
    is_whole = [rank.number for rank in ranks] == list(range(1, len(items) + 1))
    return ranks if is_whole and are_coherent(ranks) else []
