"""The paths that are withheld or published by pattern."""

from __future__ import annotations

import re
from collections.abc import Sequence

from pathspec import GitIgnoreSpec

from ..source.kinds import Kind, Place
from ..source.names import caseless, fold

PERSONAL_FOLDERS = (
    "profil", "projets", "progression", "todo", "infrastructure", "memory-global", "agent-memory",
    "workspace",
)  # fmt: skip
PERSONAL_FILES = ("PATHS.md", "USER.md", "contacts.md", "capital.md")

_AT_A_ROOT = re.compile(
    rf"(?:^|(?:^|/)brain[-/])(?:(?:{'|'.join(PERSONAL_FOLDERS)})/|focus\.(?:md|markdown)\Z)"
)
_PERSONAL_NAMES = {name.lower() for name in PERSONAL_FILES}


def is_personal(path: str, place: Place) -> bool:
    folded = fold(path)
    *folders, name = folded.split("/")
    if _AT_A_ROOT.search(folded) or name in _PERSONAL_NAMES:
        return True
    outside_packs = fold(place.packs[0]).split("/")[:-1] if place.packs else folders
    if "memory" in outside_packs:
        return "docs" not in folders[: folders.index("memory")]
    return name == "memory.md" and "docs" not in folders


class Patterns:
    """The `publish` or `withhold` option. Raises ValueError for a pattern that means nothing."""

    def __init__(self, patterns: Sequence[str]) -> None:
        lines = [caseless(pattern).strip().removeprefix("./") for pattern in patterns]
        self.kinds = {_kind(line) for line in lines if line.startswith("kind:")}
        self._is_empty = not lines
        self._paths = GitIgnoreSpec.from_lines(line for line in lines if not line.startswith("kind:"))

    def match(self, path: str, place: Place) -> bool:
        if self._is_empty:
            return False
        return not self.kinds.isdisjoint({place.kind, *place.withheld_kinds}) or self._paths.match_file(
            caseless(path)
        )


def _kind(pattern: str) -> Kind:
    try:
        return Kind(pattern.removeprefix("kind:").strip())
    except ValueError:
        raise ValueError(f"'{pattern}' names no kind. Choose from: {', '.join(Kind)}.") from None
