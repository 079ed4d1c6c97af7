"""The files that a world's repository ignores, read from its `.gitignore` files without git.

pathspec lets a pattern match through a parent folder that a later `!` took back, which git does not.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from ..findings import Refusal
from ..source.git import repository_of
from ..source.kinds import is_markdown
from ..source.scan import Found
from ..source.sources import read_text

_Steps = tuple[str, ...]
_ANY_NAME = "\ufdd0"


class _Rule:
    def __init__(self, line: str) -> None:
        self.ignores = not line.startswith("!")
        pattern = line.removeprefix("!").replace("[^", "[!")
        pattern = re.sub(r"\\(.)", lambda match: f"[{match[1]}]" if match[1] in "*?[" else match[1], pattern)
        self._only_folders = pattern.endswith("/")
        pattern = pattern.removesuffix("/")
        self._globs = pattern.removeprefix("/").split("/") if "/" in pattern else ["**", pattern]

    def matches(self, steps: _Steps, is_folder: bool) -> bool:
        if self._only_folders and not is_folder:
            return False
        reached = {0}
        for index, glob in enumerate(self._globs, 1):
            if glob == "**":
                at_least = index == len(self._globs)
                reached = set(range(min(reached) + at_least, len(steps) + 1))
            else:
                reached = {n + 1 for n in reached if n < len(steps) and fnmatchcase(steps[n], glob)}
            if not reached:
                return False
        return len(steps) in reached

    def covers(self, folder: _Steps) -> bool:
        around = (self.matches(folder[:depth], True) for depth in range(1, len(folder) + 1))
        return self.ignores and (any(around) or self.matches((*folder, _ANY_NAME), False))


def ignored_paths(root: Path, files: Sequence[Found]) -> set[str]:
    repository = repository_of(root) or root
    world = _steps(root.relative_to(repository).as_posix())
    lists = {
        world[:depth]: root.parents[len(world) - depth - 1] / ".gitignore" for depth in range(len(world))
    }
    for found in files:
        if found.path.rpartition("/")[2] == ".gitignore" and found.file:
            lists[world + _steps(found.path)[:-1]] = found.file
    rules = {folder: _read(file) for folder, file in lists.items() if file.is_file()}
    if not rules:
        return set()

    ignored = _ignored(rules, world, files)
    if all(found.path in ignored for found in files if is_markdown(found.path)):
        for depth in range(len(world) + 1):
            own = rules.get(world[:depth], [])
            rules[world[:depth]] = [rule for rule in own if not rule.covers(world[depth:])]
        ignored = _ignored(rules, world, files)
    return ignored


def _steps(path: str) -> _Steps:
    return () if path == "." else tuple(unicodedata.normalize("NFC", path).split("/"))


def _read(file: Path) -> list[_Rule]:
    try:
        return [_Rule(line) for line in read_text(file).split("\n") if line and not line.startswith("#")]
    except (OSError, ValueError):
        raise Refusal(f"{file} cannot be read, so what is private is unknown. Mend it.") from None


def _ignored(rules: dict[_Steps, list[_Rule]], world: _Steps, files: Sequence[Found]) -> set[str]:
    @cache
    def is_ignored(steps: _Steps, is_folder: bool) -> bool:
        if len(steps) > 1 and is_ignored(steps[:-1], True):
            return True
        for depth in reversed(range(len(steps))):
            for rule in reversed(rules.get(steps[:depth], ())):
                if rule.matches(steps[depth:], is_folder):
                    return rule.ignores
        return False

    return {found.path for found in files if is_ignored(world + _steps(found.path), False)}
