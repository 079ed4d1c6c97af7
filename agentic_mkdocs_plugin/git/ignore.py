"""The files that a repository ignores: what git says, and what its `.gitignore` files plainly mean.

git misreads a `.gitignore` in UTF-16, and a world may have no repository, so we match them too, with dulwich.
"""

import codecs
import io
import os
import re
import shutil
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from dulwich.ignore import Pattern, read_ignore_patterns

from ..findings import UserError
from ..source.decoding import decode
from ..source.marks import ANY_NAME
from ..source.names import is_markdown
from .process import ask, repository_of, running
from .tree import DiskTree, Tree

Steps = tuple[str, ...]
"""A path from the top of the repository, split at each `/`."""
_SPECIAL = re.compile(r"[\\*?\[ ]")


@dataclass(frozen=True)
class IgnoreRules:
    world: Steps
    lists: Mapping[Steps, list[Pattern]]
    """Those of each folder. The deepest and last pattern that matches decides."""
    _answers: dict[tuple[Steps, bool], bool] = field(default_factory=dict, compare=False)

    def ignores(self, path: str) -> bool:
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


def read_ignore_rules(
    tree: Tree, world: str, paths: Sequence[str], weaker: Sequence[Path] | None = None
) -> IgnoreRules:
    """`paths` are the world's files. With `weaker`, git's other lists, all are read as git reads them."""
    steps, is_text = _steps(world), weaker is None
    folders = ["".join(f"{name}/" for name in world.split("/")[:depth]) for depth in range(len(steps) + 1)]
    folders += (world + path.removesuffix(".gitignore") for path in paths if path.endswith("/.gitignore"))
    lists = {_steps(folder): _patterns(tree, f"{folder}.gitignore", is_text) for folder in folders}
    lists[()][:0] = (
        rule for file in weaker or () for rule in _patterns(DiskTree(file.parent), file.name, False)
    )
    rules = IgnoreRules(steps, {folder: own for folder, own in lists.items() if own})
    if not all(rules.ignores(path) for path in paths if is_markdown(path)):
        return rules
    # A rule that ignores the whole world keeps it out of git, and says nothing of what is private.
    return IgnoreRules(
        steps,
        {
            folder: [
                rule for rule in own if len(folder) > len(steps) or not _covers(rule, steps[len(folder) :])
            ]
            for folder, own in rules.lists.items()
        },
    )


def ignored_on_disk(tree: Tree, world: str, paths: Sequence[str], absent: Iterable[str] = ()) -> set[str]:
    """What git ignores, tracked or not, among the world's `paths` and others that may name no file."""
    asked = [*paths, *absent]
    answers = _asked_of_git(tree.top / world, [*asked, ANY_NAME])
    answer = answers.pop("", None)
    if answer is None or (ANY_NAME in answer and all(p in answer for p in paths if is_markdown(p))):
        # Where a rule ignores the whole world, git's answer hides what the other rules say.
        of_the_user = [] if answer is None else [_excludes_file(tree.top)]
        rules = read_ignore_rules(tree, world, paths, [*of_the_user, tree.top / ".git/info/exclude"])
        answer = set(filter(rules.ignores, asked))
    return answer.union(*filter(None, answers.values())) - {ANY_NAME}


def as_exclude_file(world: Steps, paths: Iterable[str]) -> bytes:
    """The text of a `.git/info/exclude` that ignores exactly these files of a world."""
    whole = (unicodedata.normalize("NFC", "/".join([*world, path])) for path in sorted(paths))
    return "".join(f"{literal_pattern(path)}\n" for path in whole).encode()


def literal_pattern(path: str) -> str:
    """The gitignore-style pattern that matches this path alone."""
    return "/" + _SPECIAL.sub(r"\\\g<0>", path).replace("\n", "?")


def _patterns(tree: Tree, path: str, is_text: bool) -> list[Pattern]:
    try:
        data = tree.read(path) or b""
        data = decode(data).encode() if is_text else data.removeprefix(codecs.BOM_UTF8)
        return [Pattern(line) for line in read_ignore_patterns(io.BytesIO(data))]
    except (OSError, ValueError):
        raise UserError(
            f"{tree.top / path} cannot be read, so what is private is unknown. Mend it."
        ) from None


def _steps(path: str) -> Steps:
    return tuple(filter(None, unicodedata.normalize("NFC", path).split("/")))


def _covers(rule: Pattern, folder: Steps) -> bool:
    """Whether a rule ignores everything in a folder."""
    around = (_matches(rule, folder[:depth], True) for depth in range(1, len(folder) + 1))
    return rule.is_exclude and (any(around) or _matches(rule, (*folder, ANY_NAME), False))


def _matches(rule: Pattern, steps: Steps, is_folder: bool) -> bool:
    return rule.matches("/".join(steps).encode(), is_folder)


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
    answers = {prefix: _check_ignore(folder, some) for (prefix, folder), some in asked.items()}
    return {prefix: answer and {prefix + path for path in answer} for prefix, answer in answers.items()}


def _is_repository(folder: Path | str) -> bool:
    """A snapshot's copy has a `.git` that only marks its top."""
    mark = os.path.join(folder, ".git")
    return os.access(mark, os.F_OK) and (os.path.isfile(mark) or os.path.isfile(os.path.join(mark, "HEAD")))


def _check_ignore(folder: Path, paths: Iterable[str]) -> set[str] | None:
    """None where git fails."""
    # With `./` before it, no name is taken for pathspec magic.
    question = "".join(f"./{path}\0" for path in paths).encode()
    with running(folder, "check-ignore", "--no-index", "--stdin", "-z") as process:
        answer = process.communicate(question)[0].decode(errors="replace")
        if process.returncode not in (0, 1):
            return None
    return {path.removeprefix("./") for path in answer.split("\0")[:-1]}


def _excludes_file(repository: Path) -> Path:
    """The user's own list, which git reads for every repository."""
    named = ask(repository, "config", "--path", "core.excludesFile")
    usual = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git/ignore")
    return repository / (named or usual)
