"""Finds in one line the scores, the ranks, and the words that look like a ballot."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ...source.names import fold
from ...verdicts.binary import SCORES
from ..handles import HANDLE, NAME_PATTERN
from .lines import BOLD, CODE, END, Line, unmarked

SCORING = re.compile(r"\bscoring *+: *+([\w/|-]*)", re.IGNORECASE)
SCORE_WORDS = {
    **{score: score for score in SCORES},
    **dict.fromkeys(("for", "oui", "yes", "favorable"), "pour"),
    **dict.fromkeys(("against", "non", "no", "defavorable"), "contre"),
    **dict.fromkeys(("nuances", "nuancee", "nuanced"), "nuance"),
    **dict.fromkeys(("abstentions", "abstain", "abstained", "abstiens", "abstient"), "abstention"),
}
"""From a folded word to the score that it may mean. Only the scores themselves make a ballot."""
_WORD = f"({'|'.join(SCORE_WORDS)})"
_SECOND_SCORE = re.compile(
    rf"(?:[→⇒➡|/>]|\b(?:puis|ou|then|or|finalement)\b)\W*+(?:{'|'.join(SCORES)})\b"
    rf"|\b(?:{'|'.join(SCORES)})\b(?! *+['\w@«\"])"
)
_LABELLED = re.compile(
    rf"\b(?:scor\w*+|vote|position|avis|ballot)(?: final)?\W*+{_WORD}\b(?! \w)|\bscoring ?[:=]"
)
_FIRST_PERSON = re.compile(
    r"\b(?:je (?:\w+ )?(?:vote\w*|choisis|prefere|classe|retiens|mets)|j.opte|mon (?:premier )?(?:vote|choix)"
    r"|mon classement|i(?:.ll|.m| will| am)? (?:\w+ )?(?:vot(?:e|ing)|choose|prefer|pick|rank)"
    r"|my (?:vote|choice|pick|ranking))\b"
)
_SAID = re.compile(
    rf"(?:{_FIRST_PERSON.pattern}|\bje (?:suis|passe|bascule)|\bi(?: am|.m| switch)|\bje m(?=.abs)|\bi(?= abs))"
    rf"\W*+(?:(?:donc|finalement|plutot|desormais|a|en|est|is|to|now)\W++)*+{_WORD}\b"
)
_WITHDRAWN = re.compile(r"\b(?:retire|annule|change|withdraw|retract)\w* (?:mon|my) (?:vote|bulletin|ballot)")
_CORRECTION = re.compile(
    r"\b(?:correct\w+|corrig\w+|rectifi\w+|finalement|edit|update\w*|mise a jour|chang\w+|passe|bascule|rallie"
    r"|rejoins|desormais|convainc\w+|convinced|actually|switch\w*|instead|errat\w+|en fait)\b"
)
_A_YES_OR_NO = re.compile(rf"\b(?:un|a) (?:grand |franc |clear |firm )?{_WORD}\b")
_STANDS_ALONE = re.compile(rf"(?:^|[—–:|(\[])[^\w@]*+{_WORD}(?! *+['\w@«\"])")
_AFTER_A_HANDLE = re.compile(
    rf"@{NAME_PATTERN}(?: ?\([^()]*\))?[^\w@]++(?:a )?(?:vote[sd]?\W++)?{_WORD}(?! *+['\w@«\"])"
)
_SIGNS = re.compile("[✅❌👍👎]|(?<!\\S)[+-]1(?!\\S)")
_ORDINAL = re.compile(
    r"#\s?1(?!\d)|🥇|1\ufe0f?\u20e3|\b(?:1 ?(?:er|re|ere|st)|premier choix|first choice|(?:choix|rang|rank|top|n°) ?1)\b"
    r"|(?:^|[:|] ?)1 ?[.)°:|/—–-]|\w > \w|^\W*(?:vote|choix|classement|ranking|choice)\W*:"
)

_MEDALS = "🥇🥈🥉"
_RANK = re.compile(
    rf"(?:[{_MEDALS}][\s{CODE}{BOLD}]*+)?(?<![\w#&/])# ?(\d{{1,4}}+)(?![\w%]|[.,/-]\d)|([{_MEDALS}])"
)
_AFTER_THE_NUMBER = re.compile(rf"[.):]?(?:[\s{END}{_MEDALS}]|[:—–→|=-]++(?=[\s{END}{CODE}{BOLD}])|[:—–→])*+")
_BEFORE_THE_NEXT = re.compile(r"(?:[\s,;·•>|/→—–-]|\b(?:puis|then)\b)++\Z")
_END_OF_BARE = re.compile(r" [—–|:(·-]|[,;]|\.(?: |$)| (?:parce que|car|because)\b")
_SPAN = re.compile(f"[{CODE}{BOLD}{END}]")
_PLACEHOLDER = re.compile(
    r"[\s.…_?<>\[\]]*+(?:(?:ton |votre |your )?(?:option|choix|choice))?[\s.…_?<>\[\]]*+|\{.*\}"
)
_LONGEST_BARE = 5
"""In words: more than that, outside any markup, is a sentence."""


@dataclass(frozen=True, slots=True)
class Rank:
    number: int
    option: str


@dataclass(frozen=True, slots=True)
class RankToken:
    rank: Rank
    start: int
    end: int
    """Where it stands in the line's marked text."""
    is_bare: bool
    """Whether no markup says where its option ends."""

    @property
    def is_readable(self) -> bool:
        option = self.rank.option
        is_sentence = self.is_bare and len(option.split()) > _LONGEST_BARE
        return not is_sentence and not _PLACEHOLDER.fullmatch(option.lower())


def score_in(text: str) -> str | None:
    """None without a `scoring:` token; "" where it is invalid, or the text offers another score too."""
    tokens = SCORING.findall(text)
    if not tokens:
        return None
    scores = {fold(token).rstrip("-") for token in tokens}
    if len(scores) > 1 or not scores.issubset(SCORES):
        return ""
    score = scores.pop()
    others = _SECOND_SCORE.findall(fold(text[text.lower().find("scoring") :]))
    return "" if any(not other.endswith(score) for other in others) else score


def scores_hinted(line: Line, *, broadly: bool) -> list[str]:
    """The scores that words other than `scoring:` suggest; "" stands for one that cannot be told.

    `broadly` is for a voice without a ballot, where even a lone "Pour." is likely one.
    """
    text = fold(SCORING.sub("", line.text))
    patterns = [_LABELLED, _SAID]
    if broadly or _CORRECTION.search(text):
        patterns += [_STANDS_ALONE, _A_YES_OR_NO]
    found = [
        SCORE_WORDS.get(match[1], "")
        for pattern in patterns
        for match in pattern.finditer(text)
        # "Je suis contre l'idée de @orso" argues; "Je vote contre." votes.
        if broadly or not re.match(r" [\w@]", text[match.end() :]) or "vot" in match[0]
    ]
    if broadly and line.is_heading:
        found += (score for _, score in scores_by_handle(line))
    is_signed = broadly and not found and _SIGNS.search(text)
    return [""] if is_signed or _WITHDRAWN.search(text) else found


def scores_by_handle(line: Line) -> Iterator[tuple[str, str]]:
    """From `@iris : pour`, or a table's row."""
    text = fold(line.text)
    for match in _AFTER_A_HANDLE.finditer(text):
        yield HANDLE.findall(f" {match[0]}")[0], SCORE_WORDS[match[1]]


def hints_at_a_first_choice(line: Line) -> bool:
    text = fold(line.text)
    return line.rank == 1 or any(pattern.search(text) for pattern in (_ORDINAL, _FIRST_PERSON, _WITHDRAWN))


def is_first_person(text: str) -> bool:
    return bool(_FIRST_PERSON.search(fold(text)))


def corrects(line: Line) -> bool:
    return bool(_CORRECTION.search(fold(line.text)))


def withdraws(line: Line) -> bool:
    return bool(_WITHDRAWN.search(fold(line.text)))


def ranks_in(marked: str) -> list[RankToken]:
    """`#1 a`, `#1 a #2 b`, **#1 : a**, #1 `a`, 🥇 a. In `#1 ticket #42`, the second number is the option's."""
    marks = list(_RANK.finditer(marked))
    if not marks:
        return []
    closers = _closers(marked)
    found: list[RankToken] = []
    index = 0
    while index < len(marks):
        mark, number = marks[index], _number(marks[index])
        after = _AFTER_THE_NUMBER.match(marked, mark.end())
        start = after.end() if after else mark.end()
        if (
            END in marked[mark.end() : start]
            and marked[max(0, mark.start() - 3) : mark.start()].strip(" (")[-1:].isalnum()
        ):
            # In `Nord #1`, the option stands before its rank, a form that is not read.
            found.append(RankToken(Rank(number, ""), mark.start(), mark.end(), is_bare=False))
            index += 1
            continue
        closer = closers(start + 1 if marked[start : start + 1] in (CODE, BOLD) else start)
        end = len(marked) if closer is None else closer
        index += 1
        while index < len(marks) and marks[index].start() < end:
            if marks[index].start() >= start and (closer is None or _number(marks[index]) == number + 1):
                end = marks[index].start()
                break
            index += 1
        option = unmarked(marked[start:end])
        if end != closer:
            option = _BEFORE_THE_NEXT.sub("", option)
        if not marked.endswith(CODE, 0, mark.start()) and not marked.startswith(CODE, start):
            # Outside code, a dash or a parenthesis starts the reason.
            if (stop := _END_OF_BARE.search(option)) and (closer is None or stop[0] in (" —", " –")):
                option = option[: stop.start()]
                end = end if closer else start + len(option)
        found.append(RankToken(Rank(number, option.strip()), mark.start(), end, closer is None))
    return found


def _number(mark: re.Match[str]) -> int:
    return int(mark[1]) if mark[1] else _MEDALS.index(mark[2]) + 1


def _closers(marked: str) -> Callable[[int], int | None]:
    """Gives, for a position, where the innermost span around it closes."""
    positions: list[int] = []
    innermost: list[list[int] | None] = []
    opened: list[list[int]] = []
    for mark in _SPAN.finditer(marked):
        if mark[0] != END:
            opened.append([len(marked)])
        elif opened:
            opened.pop()[0] = mark.start()
        positions.append(mark.start())
        innermost.append(opened[-1] if opened else None)

    def closer(position: int) -> int | None:
        index = bisect_left(positions, position)
        span = innermost[index - 1] if index else None
        return span[0] if span else None

    return closer
