"""Words that suggest a vote without being a token. They are never counted, only listed."""

import re
from collections.abc import Iterator

from ...source.names import fold
from ...verdicts.binary import SCORES
from ..handles import HANDLE, NAME_PATTERN
from .lines import BOLD, CODE, END, Line
from .tokens import SCORING

SCORE_WORDS = {
    **{score: score for score in SCORES},
    **dict.fromkeys(("for", "oui", "yes", "favorable"), "pour"),
    **dict.fromkeys(("against", "non", "no", "defavorable"), "contre"),
    **dict.fromkeys(("nuances", "nuancee", "nuanced"), "nuance"),
    **dict.fromkeys(("abstentions", "abstain", "abstained", "abstiens", "abstient"), "abstention"),
}
"""From a folded word to the score that it may mean. Only the scores themselves make a ballot."""
_WORD = f"({'|'.join(SCORE_WORDS)})"
_LABELLED = re.compile(
    rf"\b(?:(?:vote|position|avis|ballot)(?: final)? ?[:=—–|]|scor\w*+)\W*+{_WORD}\b(?! \w)|\bscoring ?[:=]"
)
_FIRST_PERSON = re.compile(
    r"\b(?:je (?:\w+ )?(?:vote\w*|choisis|prefere|classe|retiens|mets)|j.opte|mon (?:premier )?(?:vote|choix)"
    r"|mon classement|i(?:.ll|.m| will| am)? (?:\w+ )?(?:vot(?:e|ing)|choose|prefer|pick|rank)"
    r"|my (?:vote|choice|pick|ranking))\b"
)
_SAID = re.compile(
    rf"(?:{_FIRST_PERSON.pattern}|\bje (?:suis|passe|bascule)|\bi(?: am|.m| switch)"
    r"|\bje m(?=.abs)|\bi(?= abs))"
    rf"\W*+(?:(?:donc|finalement|plutot|desormais|a|en|est|is|to|now)\W++)*+{_WORD}\b"
)
_WITHDRAWN = re.compile(r"\b(?:retire|annule|change|withdraw|retract)\w* (?:mon|my) (?:vote|bulletin|ballot)")
_WITHDRAWN_BY = re.compile(
    rf"@({NAME_PATTERN}) (?:a |has )?(?:retire|annule|change|withdr)\w* "
    r"(?:son|his|her|its|their) (?:vote|ballot)"
)
_FOLLOWS = re.compile(
    r"\bje (?:me rallie|change d.avis)|changed? my mind|^\W*(?:idem|(?:comme|same as) @\S+)\W*$"
)
_CORRECTION = re.compile(
    r"\b(?:correct(?:ion|if)|corrige|rectifi\w+|finalement|edit|update[d]?|mise a jour|errat\w+|en fait"
    r"|desormais|je (?:change|passe|bascule|me rallie|rejoins)|change(?:ment)? d.avis|m.a convaincue?"
    r"|convinced me|actually|instead|i(?:.m| am)? (?:switch|chang)\w*)\b"
)
_A_YES_OR_NO = re.compile(rf"\b(?:un|a) (?:grand |franc |clear |firm )?{_WORD}\b")
_STANDS_ALONE = re.compile(rf"(?:^|[—–:|(\[]|\bvote )[^\w@]{{0,12}}+{_WORD}(?! *+['\w@«\"])")
_AFTER_A_HANDLE = re.compile(
    rf"@{NAME_PATTERN}(?: ?\([^()]*\))?[^\w@;,.)·]++(?:a )?(?:finalement )?"
    rf"(?:vote[sd]?\W++)?{_WORD}(?! *+['\w@«\"])"
)
_SIGNS = re.compile("[✅❌👍👎]|(?<!\\S)[+-]1(?!\\S)")
_ORDINAL = re.compile(
    r"#\s?1(?!\d)|🥇|1\ufe0f?\u20e3|(?:^|[:|] ?)1 ?[.)°:|/—–-]|\S > \S"
    r"|\b(?:1 ?(?:er|re|ere|st)|premier choix|first choice|d.abord|en tete|(?:choix|rang|rank|top|n°) ?1)\b"
    r"|^\W*(?:vote|choix|classement|ranking|choice)\W*:"
)
_A_NAME_SET_APART = re.compile(rf"{CODE}1 .*|[{CODE}{BOLD}][^{END}:]{{1,40}}{END}\.?")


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
    is_untold = broadly and not found and (_SIGNS.search(text) or _FOLLOWS.search(text))
    return [""] if is_untold or _WITHDRAWN.search(text) else found


def scores_by_handle(line: Line) -> Iterator[tuple[str, str]]:
    """From `@iris : pour`, or a table's row."""
    text = fold(line.text)
    for match in _AFTER_A_HANDLE.finditer(text):
        yield HANDLE.findall(f" {match[0]}")[0], SCORE_WORDS[match[1]]


def hints_at_a_first_choice(line: Line) -> bool:
    text = fold(line.text)
    if line.rank == 1 or _A_NAME_SET_APART.fullmatch(line.marked):
        return True
    return any(pattern.search(text) for pattern in (_ORDINAL, _FIRST_PERSON, _WITHDRAWN))


def is_first_person(text: str) -> bool:
    return bool(_FIRST_PERSON.search(fold(text)))


def corrects(line: Line) -> bool:
    return bool(_CORRECTION.search(fold(line.text)))


def follows_another(line: Line) -> bool:
    return bool(_FOLLOWS.search(fold(line.text)))


def withdrawn_by(line: Line) -> list[str]:
    """The handles in `@iris retire son vote`."""
    return _WITHDRAWN_BY.findall(fold(line.text))


def withdraws(line: Line) -> bool:
    return bool(_WITHDRAWN.search(fold(line.text)))
