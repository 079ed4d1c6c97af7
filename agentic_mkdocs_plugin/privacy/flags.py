"""What a file, or the agents' catalogue, says about its own privacy."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from ..findings import Report
from ..source.fields import Field, Fields, as_text
from ..source.names import fold

_BOOLEANS = dict.fromkeys(("true", "yes", "on", "oui"), True) | dict.fromkeys(
    ("false", "no", "off", "non"), False
)
_WITHHOLDING = {"export": False, "publish": False, "draft": True, "private": True}
_ANY_FLAG = re.compile(r"\b(?:export|publish|draft|private|scope|visibility) *:")
_PERSONAL = re.compile(r"(?<![\w/-])(?:perso|personn?[ae]l(?:le)?|private|privee?)\b")


def objection(fields: Fields, report: Report) -> str | None:
    """The first declaration that withholds a file."""
    for field in _declarations(fields):
        key, value = fold(field.key), fold(as_text(field.value))
        if key in _WITHHOLDING:
            is_unclear, withholds = value not in _BOOLEANS, _BOOLEANS.get(value) == _WITHHOLDING[key]
        else:
            is_unclear = key == "brain" and bool(_ANY_FLAG.search(value))
            withholds = (key == "visibility" and value != "public") or (
                key == "scope" and bool(_PERSONAL.search(value))
            )
        if is_unclear:
            message = f"`{key}:` is not understood, and withholds from the public. Write `true` or `false`."
            report("unclear-privacy-flag", field.line, message)
            return f"its `{key}:` is not understood"
        if withholds:
            return f"it says `{key}: {value}`"
    return None


def consents(fields: Fields) -> bool:
    return any(
        fold(field.key) in ("export", "publish") and _BOOLEANS.get(fold(as_text(field.value)))
        for field in _declarations(fields)
    )


def _declarations(fields: Fields) -> Iterator[Field]:
    for field in fields:
        if key := _privacy_key(field.key):
            if fold(field.key) == "brain" and isinstance(field.value, Fields):
                yield from field.value
            else:
                yield replace(field, key=key)


@lru_cache(maxsize=1024)
def _privacy_key(written: str) -> str | None:
    key = fold(written).removeprefix("brain.")
    return key if key in _WITHHOLDING or key in ("brain", "visibility", "scope") else None
