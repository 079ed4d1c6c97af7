"""What a file, or the agents' catalogue, says about its own privacy."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from ..findings import Report
from ..source.fields import Field, Fields, Value, as_text
from ..source.names import fold
from ..source.sources import Source
from .flag_words import Key, key_of, withholds

_BOOLEANS = dict.fromkeys(("true", "yes", "on", "oui"), True) | dict.fromkeys(
    ("false", "no", "off", "non"), False
)
_WITHHOLDING = {"export": False, "publish": False, "draft": True, "private": True}
_ANY_FLAG = re.compile(r"\b(?:export|publish|draft|private|scope|visibility) *:")
_PERSONAL = re.compile(r"(?<![\w/-])(?:perso|personn?[ae]l(?:le)?|private|privee?)\b")
_PROSE_KEYS = ("title", "name", "subject", "description", "summary")
_INLINE_FIELD = re.compile(r"([\w-]+) ?: (\w+)")
_PASSWORD = re.compile("pass|mdp")
_LONGEST_QUOTE = 40


def file_objection(source: Source, report: Report) -> str | None:
    """What withholds a file in its own text, wherever that stands."""
    if reason := objection(source.fields, report):
        return reason
    for field in source.stray_fields:
        if _is_a_stray_flag(field):
            message = (
                f"{_quoted(field)} is outside the front matter, and withholds the file from the public. "
                "Move it to the block at the top, or put an example in a code block."
            )
            report("misplaced-privacy-flag", field.line, message)
            return f"it says {_quoted(field)} at line {field.line}"
    return None


def _is_a_stray_flag(field: Field) -> bool:
    """With a capital or a bullet it may be prose, as in `- export: CSV`, so its value must leave no doubt."""
    if not field.value or not (key := key_of(field.key)):
        return False
    if field.key[0].islower():
        return bool(objection(Fields((field,)), Report("", [])))
    return _is_flag(field, key, only_if_plain=True)


def objection(fields: Fields, report: Report) -> str | None:
    """The first declaration that withholds a file."""
    return _documented_objection(fields, report) or _among(_every_field(fields, is_nested=False), report)


def own_objection(fields: Fields, report: Report) -> str | None:
    """For a mapping that may hold other agents' entries, whose flags are not its own."""
    return _documented_objection(fields, report) or _among(((field, True) for field in fields), report)


def _among(fields: Iterable[tuple[Field, bool]], report: Report) -> str | None:
    """Each field comes with whether it is nested."""
    for field, is_nested in fields:
        if not (key := key_of(field.key, is_nested=is_nested)):
            continue
        only_if_plain = bool(key.meant) or (is_nested and not _PASSWORD.search(fold(field.key)))
        if _is_flag(field, key, only_if_plain=only_if_plain):
            if key.meant:
                message = f"`{field.key}:` was read as `{key.meant}:`, and withholds the file. Respell it."
                report("misspelt-privacy-flag", field.line, message)
            return f"it says {_quoted(field)}"
    return None


def _is_flag(field: Field, key: Key, *, only_if_plain: bool) -> bool:
    if isinstance(field.value, Fields):
        return False
    value = as_text(field.value)
    is_personal = fold(field.key) in ("scope", "portee") and bool(_PERSONAL.fullmatch(fold(value)))
    return is_personal or withholds(key, value, only_if_plain=only_if_plain)


def _quoted(field: Field) -> str:
    """A reason is printed, so it never holds a password."""
    value = as_text(field.value).replace("`", "")
    is_shown = len(value) <= _LONGEST_QUOTE and not _PASSWORD.search(fold(field.key))
    return f"`{field.key}: {value if is_shown else '…'}`"


def _every_field(value: Value, *, is_nested: bool) -> Iterator[tuple[Field, bool]]:
    if isinstance(value, tuple):
        for item in value:
            yield from _every_field(item, is_nested=True)
    elif isinstance(value, Fields):
        for field in value:
            yield field, is_nested
            if not isinstance(field.value, str):
                yield from _every_field(field.value, is_nested=True)
            elif (inline := _INLINE_FIELD.fullmatch(field.value)) and fold(field.key) not in _PROSE_KEYS:
                yield Field(inline[1], inline[2], field.line), True


def _documented_objection(fields: Fields, report: Report) -> str | None:
    """Our own keys, which withhold even where their value is not understood."""
    for field in _declarations(fields):
        key, value = fold(field.key), fold(as_text(field.value))
        if key in _WITHHOLDING:
            is_unclear, objects = value not in _BOOLEANS, _BOOLEANS.get(value) == _WITHHOLDING[key]
        else:
            is_unclear = key == "brain" and bool(_ANY_FLAG.search(value))
            objects = (key == "visibility" and value != "public") or (
                key == "scope" and bool(_PERSONAL.search(value))
            )
        if is_unclear:
            message = f"`{key}:` is not understood, and withholds from the public. Write `true` or `false`."
            report("unclear-privacy-flag", field.line, message)
            return f"its `{key}:` is not understood"
        if objects:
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
