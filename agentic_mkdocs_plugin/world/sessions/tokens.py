"""Finds in one line the `scoring:` and rank tokens."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from ...source.names import fold
from ...verdicts.binary import SCORES
from .lines import BOLD, CODE, END, unmarked

SCORING = re.compile(r"\bscoring *+: *+([\w/|-]*)", re.IGNORECASE)
_DENIED = re.compile(r"\b(?:pas|not|jamais|never) scoring", re.IGNORECASE)
_SECOND_SCORE = re.compile(
    rf"(?:[→⇒➡|/>]|\b(?:puis|ou|then|or|finalement)\b)\W{{0,12}}+(?:{'|'.join(SCORES)})\b"
    rf"|\b(?:{'|'.join(SCORES)})\b(?! *+['\w@«\"])"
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
    if len(scores) > 1 or not scores.issubset(SCORES) or _DENIED.search(text):
        return ""
    score = scores.pop()
    others = _SECOND_SCORE.findall(fold(text[text.lower().find("scoring") :]))
    return "" if any(not other.endswith(score) for other in others) else score


@lru_cache(maxsize=1024)
def ranks_in(marked: str) -> Sequence[RankToken]:
    """`#1 a`, `#1 a #2 b`, **#1 : a**, #1 `a`, 🥇 a. `#1 ticket #42` is one rank."""
    marks = list(_RANK.finditer(marked)) if any(sign in marked for sign in f"#{_MEDALS}") else []
    if not marks:
        return []
    closers = _closers(marked)
    found: list[RankToken] = []
    index = 0
    while index < len(marks):
        mark, number = marks[index], _number(marks[index])
        after = _AFTER_THE_NUMBER.match(marked, mark.end())
        start = after.end() if after else mark.end()
        before = marked[max(0, mark.start() - 3) : mark.start()].rstrip()[-1:]
        if END in marked[mark.end() : start] and before not in ("", CODE, BOLD, END):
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
        # Outside code, a dash starts the reason; outside any markup, so does other punctuation.
        is_code = marked.endswith(CODE, 0, mark.start()) or marked.startswith(CODE, start)
        stop = None if is_code else _END_OF_BARE.search(option)
        if stop and (closer is None or stop[0] in (" —", " –")):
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
