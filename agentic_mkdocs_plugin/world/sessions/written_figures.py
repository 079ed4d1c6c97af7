"""Compares one figure of a written verdict, such as `21/31` or `@iris · @orso`, with the count."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from ...source.names import fold, letters
from ...verdicts.binary import BinaryVerdict
from ...verdicts.ranking import RankingVerdict
from ..handles import HANDLE, NAME_PATTERN, Handles
from .options import Options

_UNIT = r"(?: (?:voix|votes?|votants?|bulletins?|ballots?|agents?|exprim\w+|participants?|premiers? choix))*+"
_NUMBER = re.compile(
    rf"(\d{{1,9}}+){_UNIT}(?: ?(?:/|sur|of|out of) ?(\d{{1,9}}+){_UNIT})?+"
    r"(?![.,]\d| ?%| ?\+| ?(?!dont|soit)[a-z])"
)
_PERCENT = re.compile(r"(?<![\d.,])(\d{1,3}(?:[.,]\d{1,9})?) ?%")
_NONE = re.compile(
    r"(?:aucune?(?: voix| vote)?|personne|none|nobody|no one|neant|zero|[—–∅-])\W*$"
    r"|(?:aucune?|personne|none) ?[—–(]"
)
_ALL = re.compile(r"(?:a l.)?unanim\w+\W*$|(?:tous|all|everyone)\W*$")
_OTHERS = re.compile(r"(?:et|and|\+) ?(\d{1,9}) ?(?:autres?|others?|more)\b|\+ ?(\d{1,9})\W*$")
_SOME = re.compile(r"…|\.\.\.|\b(?:etc|dont|notamment|including|autres|others)\b")
_LEADING_HANDLES = re.compile(rf"(?:(?:[^\w@—–:]|\b(?:et|and|dont)\b)*+@{NAME_PATTERN})++")


@dataclass(frozen=True)
class Claim:
    line: int
    subject: str
    """A score or an option, where the kind is `figure`."""
    written: str
    counted: str
    holds: bool
    kind: Literal["figure", "winner", "outcome", "dissenters"] = "figure"
    checked: str = ""
    """The part of what is written that was compared, where it is not all of it."""


@dataclass(frozen=True)
class Count:
    """What a written verdict is compared with."""

    verdict: BinaryVerdict | RankingVerdict
    options: Options
    handles: Handles
    present: Collection[int]
    """The numbers of speakers and of participants."""

    @property
    def expressed(self) -> int:
        return sum(len(voters) for side, voters in self.verdict.voters.items() if side != "abstention")

    @property
    def denominators(self) -> set[int]:
        return {self.verdict.ballots, self.expressed, *self.present}


def without_asides(text: str) -> str:
    """The text without what stands in parentheses."""
    kept, depth = [], 0
    for char in text:
        depth += char == "("
        if not depth:
            kept.append(char)
        depth -= char == ")" and depth > 0
    return " ".join("".join(kept).split())


def leading_handles(text: str) -> list[str]:
    """The handles that a text lists, without those inside a remark: `@iris — d'accord avec @orso`."""
    runs = (_LEADING_HANDLES.match(piece) for piece in re.split("[·•;|]", without_asides(text)))
    return [handle for run in runs if run for handle in HANDLE.findall(run[0])]


def compare(subject: str, written: str, line: int, count: Count) -> Claim | None:
    """None where the text holds nothing that can be checked."""
    actual = count.verdict.voters.get(subject, ())
    text = fold(without_asides(written)).lstrip("~≈ ")
    checks, counted = [], [f"{len(actual)}/{count.verdict.ballots}"]
    names, parts = written, []
    if number := _NUMBER.match(text):
        checks += [int(number[1]) == len(actual), not number[2] or int(number[2]) in count.denominators]
        parts.append(without_asides(written).lstrip("~≈ ")[: number.end()])
        rest = without_asides(written)[number.end() :].lstrip(" :—–-,")
        aside = re.search(r"\((\s*@.*)\)", written)
        names = rest if "@" in rest or not aside else aside[1]
        # In "0 — @ego tranchera", the handle starts a remark.
        if letters(re.sub(r"\b(?:et|and|dont|etc|\d+ autres)\b", "", HANDLE.sub("", without_asides(names)))):
            names = ""
    elif _NONE.match(fold(written)):
        checks.append(not actual)
    elif _ALL.match(text):
        checks.append(0 < len(actual) == count.expressed)
    if (number or _PERCENT.match(text)) and (percent := _PERCENT.search(written[:40])):
        share = float(percent[1].replace(",", "."))
        checks.append(
            any(abs(100 * len(actual) / total - share) < 1 for total in count.denominators if total)
        )
        parts.append(percent[0])
        counted[0] += f" ({100 * len(actual) / (count.verdict.ballots or 1):.0f} %)"
    if _LEADING_HANDLES.match(without_asides(names)):
        counted = counted if checks else []
        checks.append(_are_the_voters(names, actual, count.handles))
        counted.append(" · ".join(f"@{voter}" for voter in actual) or "0")
        others = _OTHERS.search(without_asides(names))
        parts += [*(f"@{name}" for name in leading_handles(names)), *([others[0]] if others else [])]
    if not checks:
        return None
    return Claim(line, subject, written, " — ".join(counted), all(checks), checked=" · ".join(parts))


def _are_the_voters(written: str, actual: Collection[str], handles: Handles) -> bool:
    text = without_asides(written)
    listed = {handles.seat(handle) for handle in leading_handles(text)}
    if not listed.issubset(actual):
        return False
    named = {handles.seat(handle) for handle in HANDLE.findall(text)}.intersection(actual)
    if others := _OTHERS.search(text):
        return len(actual) - int(others[1] or others[2]) in (len(listed), len(named))
    return len(named) == len(actual) or bool(_SOME.search(text))
