"""The files that a world's repository ignores: what git says, and what its `.gitignore` files plainly mean.

git misreads a `.gitignore` in UTF-16, and a world may have no repository, so we match them too.
"""

import os
import re
import shutil
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ..findings import UserError
from ..git.ignore import Rule, Steps, check_ignore, covers, excludes_file, ignored, rules_in
from ..git.process import repository_of
from ..source.names import is_markdown
from ..source.scan import Found
from ..source.sources import read_bytes, read_text

_ANY_NAME = "\ufdd0"
_SPECIAL = re.compile(r"[\\*?\[ ]")


class Ignored(NamedTuple):
    by_gitignore: set[str]
    otherwise: set[str]
    """By git's configuration, or by git's own reading of a pattern."""


def ignored_paths(root: Path, files: Sequence[Found]) -> set[str]:
    return set().union(*ignored_by_git(root, files, ()))


def ignored_by_git(root: Path, files: Sequence[Found], absent: Collection[str]) -> Ignored:
    """`absent` are more paths to judge, at which there may be no file."""
    lists = _IgnoreLists(root, files, absent)
    by_gitignore = lists.ignored(lambda file: read_text(file).encode(), ())
    answers = _asked_of_git(root, [*(found.path for found in files), *absent, _ANY_NAME])
    answer = answers.pop("", None)
    if answer is None or (_ANY_NAME in answer and answer.issuperset(lists.markdown)):
        # Where a rule ignores the whole world, git's answer hides what the other rules say.
        of_the_user = [] if answer is None else [excludes_file(lists.repository)]
        answer = lists.ignored(read_bytes, [*of_the_user, lists.repository / ".git/info/exclude"])
    return Ignored(by_gitignore, answer.union(*filter(None, answers.values())) - by_gitignore - {_ANY_NAME})


def as_exclude_file(world: Steps, paths: Iterable[str]) -> bytes:
    """The text of a `.git/info/exclude` that ignores exactly these files of a world."""
    whole = (unicodedata.normalize("NFC", "/".join([*world, path])) for path in sorted(paths))
    return "".join("/" + _SPECIAL.sub(r"\\\g<0>", path).replace("\n", "?") + "\n" for path in whole).encode()


class _IgnoreLists:
    def __init__(self, root: Path, files: Sequence[Found], absent: Collection[str]) -> None:
        self.repository = repository_of(root) or root
        self.markdown = [found.path for found in files if is_markdown(found.path)]
        self._paths = [*(found.path for found in files), *absent]
        self._world = world = _steps(root.relative_to(self.repository).as_posix())
        self._files = {
            world[:depth]: root.parents[len(world) - depth - 1] / ".gitignore" for depth in range(len(world))
        }
        for found in files:
            if found.path.rpartition("/")[2] == ".gitignore" and found.file:
                self._files[world + _steps(found.path)[:-1]] = found.file

    def ignored(self, read: Callable[[Path], bytes], weaker: Sequence[Path]) -> set[str]:
        """`weaker` are lists for the whole repository, which a `.gitignore` overrides."""
        rules = {folder: _rules(file, read) for folder, file in self._files.items()}
        rules[()] = [*(rule for file in weaker for rule in _rules(file, read)), *rules.get((), ())]
        if not any(rules.values()):
            return set()
        world = self._world
        steps = {path: world + _steps(path) for path in self._paths}
        hidden = ignored(rules, steps.values())
        if all(steps[path] in hidden for path in self.markdown):
            # A rule that ignores the whole world keeps it out of git, and says nothing of what is private.
            for depth in range(len(world) + 1):
                own = rules.get(world[:depth], [])
                rules[world[:depth]] = [rule for rule in own if not covers(rule, world[depth:])]
            hidden = ignored(rules, steps.values())
        return {path for path in self._paths if steps[path] in hidden}


def _asked_of_git(root: Path, paths: Sequence[str]) -> dict[str, set[str] | None]:
    """The answer of the world's repository, under "", and of each one inside it, under its folder."""
    if not shutil.which("git"):
        return {}
    top = repository_of(root)

    @cache
    def repositories(folder: str) -> Mapping[str, Path] | None:
        """Those that hold a folder, by their prefix in the world. None behind a symbolic link."""
        if not folder:
            return {"": root} if top and _is_repository(top) else {}
        around, on_disk = repositories(folder.rpartition("/")[0]), root / os.fsdecode(folder.encode())
        if around is None or os.path.islink(on_disk):
            return None
        return {**around, f"{folder}/": on_disk} if _is_repository(on_disk) else around

    asked: dict[tuple[str, Path], list[str]] = {}
    for path in paths:
        for prefix, folder in (repositories(path.rpartition("/")[0]) or {}).items():
            asked.setdefault((prefix, folder), []).append(path.removeprefix(prefix))
    answers = {prefix: check_ignore(folder, some) for (prefix, folder), some in asked.items()}
    return {prefix: answer and {prefix + path for path in answer} for prefix, answer in answers.items()}


def _is_repository(folder: Path | str) -> bool:
    """A snapshot's copy has a `.git` that only marks its top."""
    mark = os.path.join(folder, ".git")
    return os.access(mark, os.F_OK) and (os.path.isfile(mark) or os.path.isfile(os.path.join(mark, "HEAD")))


def _steps(path: str) -> Steps:
    return () if path == "." else tuple(unicodedata.normalize("NFC", path).split("/"))


def _rules(file: Path, read: Callable[[Path], bytes]) -> list[Rule]:
    try:
        return rules_in(read(file)) if file.is_file() else []
    except (OSError, ValueError):
        raise UserError(f"{file} cannot be read, so what is private is unknown. Mend it.") from None
