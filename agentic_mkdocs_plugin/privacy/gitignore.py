"""The files that a world's repository ignores."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path

from ..findings import UserError
from ..git.ignore import Rule, Steps, covers, ignored, rules_in
from ..git.process import repository_of
from ..source.names import is_markdown
from ..source.scan import Found
from ..source.sources import read_text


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

    paths = {world + _steps(found.path): found.path for found in files}
    hidden = ignored(rules, paths)
    if all(steps in hidden for steps, path in paths.items() if is_markdown(path)):
        # A rule that ignores the whole world keeps it out of git, and says nothing of what is private in it.
        for depth in range(len(world) + 1):
            own = rules.get(world[:depth], [])
            rules[world[:depth]] = [rule for rule in own if not covers(rule, world[depth:])]
        hidden = ignored(rules, paths)
    return {found.path for found in files if world + _steps(found.path) in hidden}


def _steps(path: str) -> Steps:
    return () if path == "." else tuple(unicodedata.normalize("NFC", path).split("/"))


def _read(file: Path) -> list[Rule]:
    try:
        return rules_in(read_text(file))
    except (OSError, ValueError):
        raise UserError(f"{file} cannot be read, so what is private is unknown. Mend it.") from None
