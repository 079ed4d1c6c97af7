"""Applies `.gitignore` rules to paths that need not be on disk. dulwich matches each pattern."""

import io
from collections.abc import Iterable, Mapping
from functools import cache

from dulwich.ignore import Pattern as Rule
from dulwich.ignore import read_ignore_patterns

__all__ = ["Rule", "Steps", "covers", "ignored", "rules_in"]

Steps = tuple[str, ...]
"""A path from the top of the repository, split at each `/`."""


def rules_in(text: str) -> list[Rule]:
    return [Rule(line) for line in read_ignore_patterns(io.BytesIO(text.encode()))]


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
