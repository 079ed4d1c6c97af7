"""Cuts text into the words of the index. `assets/agentic/search/words.js` does the same to a query."""

import re
import unicodedata
from collections.abc import Callable
from typing import TypeVar

_Key = TypeVar("_Key")
_LONGEST_WORD = 40
_LIGATURES = str.maketrans({"œ": "oe", "æ": "ae", "ø": "o", "ß": "ss", "ς": "σ"})
# Thai, Lao, Burmese, Khmer, Japanese and Chinese put no space between words, so each character is one.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u30ff\u3400-\u9fff\U00020000-\U0003ffff]"
)
_HUMP = re.compile(r"(?<=[a-zà-ÿ])(?=[A-ZÀ-Þ])|(?<=[A-Z0-9])(?=[A-Z][a-z]{2})")
_KANA_MARKS = "\u3099\u309a"
"""Unlike an accent, they make another sound."""


class _Memo(dict[_Key, str]):
    """Quicker than `functools.cache`, and `str.translate` takes it as a table."""

    def __init__(self, make: Callable[[_Key], str]) -> None:
        self._make = make

    def __missing__(self, key: _Key) -> str:
        value = self[key] = self._make(key)
        return value


def _fold_character(code: int) -> str:
    character = chr(code)
    category = unicodedata.category(character)
    if category[0] not in "LNM" and category != "Cf":
        return " "
    parts = unicodedata.normalize("NFKD", character).lower().translate(_LIGATURES)
    kept = "".join(part for part in parts if unicodedata.category(part)[0] in "LN" or part in _KANA_MARKS)
    return _UNSPACED.sub(r" \g<0> ", kept)


class Spelling:
    """Remembers each run of characters that it has met, so one should not outlive its index."""

    def __init__(self) -> None:
        self._characters = _Memo(_fold_character)
        self._runs = _Memo(self._spell)

    def words(self, text: str) -> str:
        """In lower case and without accents, with spaces between them.

        The parts of `camelCaseWords` come last, where they break no phrase.
        """
        pieces = " ".join(map(self._runs.__getitem__, text.split())).split("\n")
        return " ".join(pieces[::2] + pieces[1::2])

    def _spell(self, run: str) -> str:
        """Its words, then any parts of them between two line feeds."""
        words = self._folded(run)
        parts = (
            [part for part in self._folded(_HUMP.sub(" ", run)) if part not in words]
            if _HUMP.search(run)
            else ()
        )
        return " ".join(words) + (f"\n{' '.join(parts)}\n" if parts else "")

    def _folded(self, run: str) -> list[str]:
        return [word[:_LONGEST_WORD] for word in run.translate(self._characters).split()]
