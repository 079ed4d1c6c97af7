"""The paths that are withheld or published by pattern."""

from collections.abc import Sequence

from pathspec import GitIgnoreSpec

from ..layouts.kinds import KINDS, Kind
from ..layouts.layout import Place
from ..source.names import caseless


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
    if kind := KINDS.get(pattern.removeprefix("kind:").strip()):
        return kind
    raise ValueError(f"'{pattern}' names no kind. Choose from: {', '.join(Kind)}.")
