"""The paths that an option names by pattern."""

import posixpath
import re
from collections.abc import Collection, Sequence
from difflib import get_close_matches

from pathspec import GitIgnoreSpec

from ..layouts.kinds import KINDS, Kind
from ..layouts.layout import Place, path_spec
from ..source.marks import ANY_NAME
from ..source.names import caseless, letters

_DIGITS = re.compile(r"\d+")


class Patterns:
    """`publish`, `withhold` or `reviewed`. Raises ValueError for a pattern that means nothing."""

    def __init__(self, patterns: Sequence[str]) -> None:
        lines = [caseless(pattern).strip().removeprefix("./") for pattern in patterns]
        self.kinds = {_kind(line) for line in lines if line.startswith("kind:")}
        self._lines = [line for line in lines if not line.startswith("kind:")]
        self._paths = GitIgnoreSpec.from_lines(self._lines)

    def match(self, path: str, place: Place) -> bool:
        is_of_a_kind = bool(self.kinds) and not self.kinds.isdisjoint({place.kind, *place.withheld_kinds})
        return is_of_a_kind or self._match(path)

    def name(self, path: str, step: int = -1) -> bool:
        """Whether one matches a file by the name of that step of its path, and not as it would any other."""
        steps = path.split("/")
        steps[step] = ANY_NAME + (posixpath.splitext(path)[1] if step in (-1, len(steps) - 1) else "")
        return self._match(path, but_not="/".join(steps))

    def name_or_type(self, path: str) -> bool:
        """Whether one matches a file by its name or its suffix, and not only by a folder around it."""
        return self._match(path, but_not=posixpath.join(posixpath.dirname(path), ANY_NAME))

    def reach_into(self, folder: str, path: str) -> bool:
        """Whether one matches a file of that folder, and not as it would any file beside the folder."""
        beside = posixpath.join(posixpath.dirname(folder[:-1]), ANY_NAME + posixpath.splitext(path)[1])
        return self._match(path, but_not=beside)

    def _match(self, path: str, but_not: str = "") -> bool:
        if not self._lines or not self._paths.match_file(path := caseless(path)):
            return False
        specs = map(path_spec, self._lines)
        return not but_not or any(s.match_file(path) and not s.match_file(caseless(but_not)) for s in specs)


def nearly_matched(pattern: str, paths: Collection[str]) -> str | None:
    """A file or folder that a pattern may have meant, but for a slip or the folders before its name."""
    name = _last_name(re.split("[,;]", pattern)[0].replace("\\", "/"))
    by_name = {_last_name(path): path for path in sorted(paths, reverse=True)}
    close = get_close_matches(name, by_name, 3, 0.8) if name else []
    # `notes-08.md` may be yet to come.
    slips = (each for each in close if each == name or _DIGITS.sub("", each) != _DIGITS.sub("", name))
    return next(map(by_name.get, slips), None)


def _last_name(path: str) -> str:
    """Its letters alone, past any `*.md`."""
    return next(filter(None, (letters(name.partition(".")[0]) for name in reversed(path.split("/")))), "")


def _kind(pattern: str) -> Kind:
    if kind := KINDS.get(pattern.removeprefix("kind:").strip()):
        return kind
    raise ValueError(f"'{pattern}' names no kind. Choose from: {', '.join(Kind)}.")
