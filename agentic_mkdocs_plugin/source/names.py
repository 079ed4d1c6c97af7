"""Ways to compare and spell names."""

import base64
import hashlib
import re
import unicodedata
from functools import lru_cache

_LIGATURES = str.maketrans({"œ": "oe", "æ": "ae", "ø": "o"})
_NOT_ASCII = re.compile("[^\0-\x7f]")
_SLUG_WORD = re.compile("[a-z0-9]+")
_MARKDOWN_SUFFIX = re.compile(r"\.(?:md|markdown)\Z", re.IGNORECASE)
_DIGITS = re.compile(r"(\d+)")


def caseless(text: str) -> str:
    """The same for every letter case and Unicode form; accents still count."""
    return unicodedata.normalize("NFC", text.casefold())


def fold(text: str) -> str:
    """Lower case, without accents."""
    if text.isascii():
        return text.lower()
    return _NOT_ASCII.sub(_fold_match, text).lower()


def _fold_match(match: re.Match[str]) -> str:
    return _fold_character(match[0])


@lru_cache(maxsize=4096)
def _fold_character(character: str) -> str:
    parts = unicodedata.normalize("NFKD", character).casefold().translate(_LIGATURES)
    return "".join(part for part in parts if not unicodedata.combining(part))


def letters(text: str) -> str:
    """Only the folded letters and digits: what two spellings of a heading share."""
    return "".join(filter(str.isalnum, fold(text)))


def slug(text: str) -> str:
    return "-".join(_SLUG_WORD.findall(fold(text)))


def natural_order(text: str) -> list[str]:
    """A sort key that puts `doc-2` before `doc-10`."""
    return [part.zfill(20) if part.isdigit() else part for part in _DIGITS.split(fold(text))]


@lru_cache(maxsize=2**15)
def short_hash(text: str) -> str:
    return base64.b32encode(hashlib.sha256(text.encode(errors="replace")).digest())[:6].decode().lower()


def is_markdown(path: str) -> bool:
    return bool(_MARKDOWN_SUFFIX.search(path))


def without_suffix(path: str) -> str:
    return _MARKDOWN_SUFFIX.sub("", path)
