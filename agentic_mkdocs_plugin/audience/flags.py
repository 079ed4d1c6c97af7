"""What a file, or the agents' catalogue, says about its own privacy."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..findings import Report
from ..source.fields import Field, Fields, UnreadableYaml, Value, as_text, load_yaml
from ..source.kinds import without_suffix
from ..source.names import fold
from ..source.scan import Found
from ..source.sources import read_text
from ..source.yaml_slips import mend

_BOOLEANS = dict.fromkeys(("true", "yes", "on", "oui"), True) | dict.fromkeys(
    ("false", "no", "off", "non"), False
)
_WITHHOLDING = {"export": False, "publish": False, "draft": True, "private": True}
_ANY_FLAG = re.compile(r"\b(?:export|publish|draft|private|scope|visibility) *:")
_PERSONAL = re.compile(r"(?<![\w/-])(?:personal|personnel|private|prive)(?![\w/-])")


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
        if fold(field.key) == "brain" and isinstance(field.value, Fields):
            yield from field.value
        else:
            yield field


def is_catalog(path: str) -> bool:
    return fold(path).split("/")[-2:] in (["agents", "catalog.yml"], ["agents", "catalog.yaml"])


def withheld_by_catalog(catalog: Found, report: Report) -> set[str]:
    """The folded paths, less `.md`, that a catalogue withholds: its whole folder if it is unreadable."""
    folder = fold(catalog.path).rpartition("/")[0]
    try:
        if catalog.file is None:
            raise UnreadableYaml(1, "it is a symbolic link that cannot be followed")
        content = load_yaml(mend(read_text(catalog.file))[0])
        if isinstance(content, str) and content:
            raise UnreadableYaml(1, "it is not a list of agents")
    except (ValueError, OSError) as error:
        problem = error.strerror if isinstance(error, OSError) else error
        message = f"the catalogue cannot be read ({problem}), so every agent is withheld. Mend its YAML."
        report("unreadable-catalog", getattr(error, "line", 1), message)
        return {folder}
    names = (without_suffix(fold(name)).strip("@/") for name in _refused(content, "", report))
    return {f"{folder}/{name.rpartition('agents/')[2]}" for name in names}


def _refused(value: Value, name: str, report: Report) -> Iterator[str]:
    """Agents stand in a list, with an `id`, or in a mapping, under their slug."""
    if isinstance(value, tuple):
        for item in value:
            yield from _refused(item, "", report)
    elif isinstance(value, Fields):
        if objection(value, report):
            yield from filter(None, [name, *map(value.text, ("id", "slug", "name", "file", "path"))])
        for field in value:
            yield from _refused(field.value, field.key, report)
