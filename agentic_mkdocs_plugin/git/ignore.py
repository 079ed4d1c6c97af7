"""Which paths are ignored, on disk or not: by asking git, or by matching rules with dulwich."""

import codecs
import io
import os
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from dulwich.ignore import Pattern as Rule
from dulwich.ignore import read_ignore_patterns

from .process import ask, running

__all__ = ["Rule", "Steps", "check_ignore", "covers", "excludes_file", "ignored", "rules_in"]

Steps = tuple[str, ...]
"""A path from the top of the repository, split at each `/`."""


def check_ignore(folder: Path, paths: Iterable[str]) -> set[str] | None:
    """Those that git ignores, tracked or not. None where git fails."""
    # With `./` before it, no name is taken for pathspec magic.
    question = "".join(f"./{path}\0" for path in paths).encode()
    with running(folder, "check-ignore", "--no-index", "--stdin", "-z") as process:
        answer = process.communicate(question)[0].decode(errors="replace")
        if process.returncode not in (0, 1):
            return None
    return {path.removeprefix("./") for path in answer.split("\0")[:-1]}


def excludes_file(repository: Path) -> Path:
    """The user's own list, which git reads for every repository."""
    named = ask(repository, "config", "--path", "core.excludesFile")
    usual = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git/ignore")
    return repository / (named or usual)


def rules_in(data: bytes) -> list[Rule]:
    return [Rule(line) for line in read_ignore_patterns(io.BytesIO(data.removeprefix(codecs.BOM_UTF8)))]


def ignored(rules: Mapping[Steps, list[Rule]], files: Iterable[Steps]) -> set[Steps]:
    """`rules` are those of each folder. The deepest and last that matches decides."""

    @cache
    def is_ignored(steps: Steps, is_folder: bool) -> bool:
        if len(steps) > 1 and is_ignored(steps[:-1], True):
            return True
        for depth in reversed(range(len(steps))):
            for rule in reversed(rules.get(steps[:depth], ())):
                if _matches(rule, steps[depth:], is_folder):
                    return rule.is_exclude
        return False

    return {steps for steps in files if is_ignored(steps, False)}


def covers(rule: Rule, folder: Steps) -> bool:
    """Whether a rule ignores everything in a folder."""
    around = (_matches(rule, folder[:depth], True) for depth in range(1, len(folder) + 1))
    return rule.is_exclude and (any(around) or _matches(rule, (*folder, "\ufdd0"), False))


def _matches(rule: Rule, steps: Steps, is_folder: bool) -> bool:
    return rule.matches("/".join(steps).encode(), is_folder)
