"""Tells whether a heading or a bold line opens a voice, and whose."""

import re
from functools import lru_cache
from typing import NamedTuple

from ...source.names import fold, letters
from ..handles import NAME_PATTERN

EVERYONE = frozenset({"all", "tous", "toutes", "everyone", "here"})
_HANDLES = re.compile(
    rf"(?<![\w@])@{NAME_PATTERN}"
    rf"(?:(?:\s*+[,&+/·]\s*+(?:(?:et|and) )?|\s++(?:(?:et|and)\s++)?)@{NAME_PATTERN})*+"
)
_NAME = re.compile(f"@({NAME_PATTERN})")
_ROLE = re.compile(
    r"\W*+\d*+\W*+(?:(?:vote|avis|voix|position|bulletin|ballot)(?: de| of| from| by)?|agent)?\W*"
)
_ADDRESS = re.compile(
    r"\b(?:re|repon\w+|repl\w+|respons\w+|objection|question|remarque|note"
    r"|suite|propos\w*|a|to|for|pour|contre"
    r"|avec|with|selon|comme|sur|on|cc|merci|thanks|verdict|guilde|guild)\b|→|->"
)
_BALLOT = re.compile(r"\bscoring\b|#\s?\d|🥇", re.IGNORECASE)
_ONLY_A_BALLOT = re.compile(
    r"(?:[^\w(#🥇]|\([^()]*\))*+(?:$|\(?(?:vote\W*+)?(?:scoring\b|#\s?\d|🥇))|\W*\(scoring\b", re.IGNORECASE
)


class Speakers(NamedTuple):
    handles: tuple[str, ...]
    start: int
    end: int
    """Where the handles stand in the text."""
    is_plain: bool
    """Whether only a ballot, an aside or nothing follows them."""


@lru_cache(maxsize=4096)
def speakers_in(text: str, *, is_usual_level: bool = False) -> Speakers | None:
    """From `@iris`, `🦉 @iris & @orso` or `Iris (@iris)`, and never from `Réponse à @iris`."""
    run = _HANDLES.search(text) if "@" in text else None
    if not run:
        return None
    handles = tuple(dict.fromkeys(_NAME.findall(run[0])))
    before, after = fold(text[: run.start()]), text[run.end() :]
    if any(handle.lower() in EVERYONE for handle in handles):
        return None
    if not _ROLE.fullmatch(before):
        is_same_name = letters(before).lstrip("0123456789") == letters(handles[0])
        is_set_apart = before.rstrip().endswith(tuple("([—–-:·,|/")) and len(before.split()) < 7
        is_a_name = is_set_apart and not _ADDRESS.search(before) and not _BALLOT.search(before)
        if not is_same_name and not (is_a_name and (is_usual_level or _BALLOT.search(after))):
            return None
    return Speakers(handles, *run.span(), bool(_ONLY_A_BALLOT.match(after)))


def holds_a_ballot(text: str) -> bool:
    return bool(_BALLOT.search(text))
