"""Ways to compare and spell names."""

from __future__ import annotations

import base64
import hashlib
import re
import unicodedata

_LIGATURES = str.maketrans({"œ": "oe", "æ": "ae", "ø": "o"})


def caseless(text: str) -> str:
    """The same for every letter case and Unicode form; accents still count."""
    return unicodedata.normalize("NFC", text.casefold())


def fold(text: str) -> str:
    """Lower case, without accents."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_LIGATURES)
    return "".join(char for char in letters if not unicodedata.combining(char))


def letters(text: str) -> str:
    """Only the folded letters and digits: what two spellings of a heading share."""
    return "".join(filter(str.isalnum, fold(text)))


def slug(text: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", fold(text)))


def natural_order(text: str) -> list[str]:
    """A sort key that puts `doc-2` before `doc-10`."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", fold(text))]


def short_hash(text: str) -> str:
    return base64.b32encode(hashlib.sha256(text.encode(errors="replace")).digest())[:6].decode().lower()
