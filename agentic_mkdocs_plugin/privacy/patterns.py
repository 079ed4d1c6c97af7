"""The paths that are withheld or published by pattern."""

from collections.abc import Iterable, Sequence

from pathspec import GitIgnoreSpec

from ..layouts.kinds import KINDS, Kind
from ..layouts.layout import Place
from ..source.names import caseless


class Patterns:
    """The `publish` or `withhold` option. Raises ValueError for a pattern that means nothing."""

    def __init__(self, patterns: Sequence[str]) -> None:
        lines = list(map(_line, patterns))
        self.kinds = {_kind(line) for line in lines if line.startswith("kind:")}
        self._is_empty = not lines
        self._paths = GitIgnoreSpec.from_lines(line for line in lines if not line.startswith("kind:"))

    def match(self, path: str, place: Place) -> bool:
        if self._is_empty:
            return False
        return not self.kinds.isdisjoint({place.kind, *place.withheld_kinds}) or self._paths.match_file(
            caseless(path)
        )


def matches_any(pattern: str, paths: Iterable[str]) -> bool:
    """True too for a line that names no path: a kind or an exception."""
    line = _line(pattern)
    if line.startswith(("kind:", "!")):
        return True
    return any(GitIgnoreSpec.from_lines([line]).match_files(map(caseless, paths)))


def _line(pattern: str) -> str:
    return caseless(pattern).strip().removeprefix("./")


def _kind(pattern: str) -> Kind:
    if kind := KINDS.get(pattern.removeprefix("kind:").strip()):
        return kind
    raise ValueError(f"'{pattern}' names no kind. Choose from: {', '.join(Kind)}.")
