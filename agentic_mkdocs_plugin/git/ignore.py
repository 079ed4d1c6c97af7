"""The files that a repository ignores, on disk or at a commit, matched with dulwich."""

import io
import os
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from dulwich.ignore import Pattern, read_ignore_patterns
from dulwich.wildmatch import MalformedPattern

from ..findings import UserError
from ..source.decoding import decode
from ..source.marks import ANY_NAME
from ..source.names import folders_of, is_markdown
from .log import git_folders
from .process import ask
from .tree import DiskTree, Tree

Steps = tuple[str, ...]
"""A path from the top of the repository, split at each `/`."""
_SPECIAL = re.compile(r"[\\*?\[ ]")
_FALSE = ("false", "no", "off", "0")


@dataclass(frozen=True)
class IgnoreRules:
    world: Steps = ()
    lists: Mapping[Steps, list[Pattern]] = field(default_factory=dict)
    """Those of each folder. The deepest and last pattern that matches decides."""
    _answers: dict[tuple[Steps, bool], bool] = field(default_factory=dict, compare=False)

    def __contains__(self, path: str) -> bool:
        """Takes a file's path from the world's folder. There need be no such file."""
        return bool(self.lists) and self._ignores(self.world + _steps(path), False)

    def _ignores(self, steps: Steps, is_folder: bool) -> bool:
        if (steps, is_folder) not in self._answers:
            answers = (
                rule.is_exclude
                for depth in reversed(range(len(steps)))
                for rule in reversed(self.lists.get(steps[:depth], ()))
                if _matches(rule, steps[depth:], is_folder)
            )
            is_in_ignored = len(steps) > 1 and self._ignores(steps[:-1], True)
            self._answers[steps, is_folder] = is_in_ignored or next(answers, False)
        return self._answers[steps, is_folder]


def read_ignore_rules(tree: Tree, world: str, paths: Sequence[str], *, as_git: bool = False) -> IgnoreRules:
    """What the `.gitignore` files plainly mean, even in UTF-16. `paths` are the world's files.

    `as_git` reads them byte for byte, with the other lists that git has on this machine.
    """
    steps, names, above = _steps(world), {world + path for path in paths}, ("", *folders_of(world))
    lists, options = {}, cache(_core_options)
    is_caseless = as_git and options(tree.top).get("core.ignorecase", "no").lower() not in _FALSE
    for folder in {*above, *(folder for name in names for folder in folders_of(name))}:
        own = [
            rule
            for file in (_lists_of_git(tree.top / folder, options) if as_git else ())
            for rule in _patterns(DiskTree(file.parent), file.name, as_git, is_caseless)
            if rule.is_exclude or not folder  # An inner repository takes back nothing that the outer ignores.
        ]
        if folder in above or f"{folder}.gitignore" in names:
            own += _patterns(tree, f"{folder}.gitignore", as_git, is_caseless)
        if own:
            lists[_steps(folder)] = own
    rules = IgnoreRules(steps, lists)
    if not all(path in rules for path in paths if is_markdown(path)):
        return rules
    # A rule that ignores the whole world keeps it out of git, and says nothing of what is private.
    for start in lists.keys() & set(map(_steps, above)):
        lists[start] = [rule for rule in lists[start] if not _covers(rule, steps[len(start) :])]
    return IgnoreRules(steps, lists)


def literal_pattern(path: str) -> str:
    """The gitignore-style pattern that matches this path alone."""
    return "/" + _SPECIAL.sub(r"\\\g<0>", unicodedata.normalize("NFC", path)).replace("\n", "?")


def _patterns(tree: Tree | DiskTree, path: str, as_git: bool, is_caseless: bool) -> Iterator[Pattern]:
    try:
        data = tree.read(path) or b""
        text = data.decode("utf-8-sig", "replace") if as_git else decode(data)
    except (OSError, ValueError):
        raise UserError(
            f"{tree.top / path} cannot be read, so what is private is unknown. Mend it."
        ) from None
    for line in read_ignore_patterns(io.BytesIO(unicodedata.normalize("NFC", text).encode())):
        with suppress(MalformedPattern):  # git matches nothing with it.
            yield Pattern(line, is_caseless)


def _steps(path: str) -> Steps:
    return tuple(filter(None, unicodedata.normalize("NFC", path).split("/")))


def _covers(rule: Pattern, folder: Steps) -> bool:
    """Whether a rule ignores everything in a folder."""
    around = (_matches(rule, folder[:depth], True) for depth in range(1, len(folder) + 1))
    return rule.is_exclude and (any(around) or _matches(rule, (*folder, ANY_NAME), False))


def _matches(rule: Pattern, steps: Steps, is_folder: bool) -> bool:
    return rule.matches("/".join(steps).encode(), is_folder)


def _lists_of_git(folder: Path, options: Callable[[Path], Mapping[str, str]]) -> Iterator[Path]:
    """For the top of a repository: the user's own list, then the repository's."""
    if _is_repository(folder):
        usual = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git/ignore")
        is_named = "core.excludesfile" in options(folder)
        yield folder / ((is_named and ask(folder, "config", "--path", "core.excludesFile")) or usual)
    if os.path.exists(folder / ".git"):
        yield git_folders(folder)[1] / "info/exclude"


def _is_repository(folder: Path) -> bool:
    """A snapshot's copy has a `.git` that only marks its top."""
    return os.path.isfile(folder / ".git") or os.path.isfile(folder / ".git/HEAD")


def _core_options(top: Path) -> dict[str, str]:
    """git's own, as they are written."""
    with suppress(UserError):  # git is missing, or refuses another user's repository.
        rows = _is_repository(top) and ask(top, "config", "-z", "--get-regexp", r"^core\.")
        return dict(row.partition("\n")[::2] for row in (rows or "").split("\0"))
    return {}
