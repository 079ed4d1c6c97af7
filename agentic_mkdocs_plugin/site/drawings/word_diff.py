"""What changed between two texts, word by word."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby, islice

MAX_WORDS = 50_000
_MOST_PAIRS = 150 * 150
"""The matcher is quadratic or worse, so longer texts are cut in two."""
_MAX_PASSAGES = 1000
_CONTEXT = 80
_LONGEST_RUN = 1200
Runs = Sequence[tuple[str, str]]


def word_diff(old: str, new: str) -> Iterator[tuple[str, str]]:
    """Runs of words, each with `del`, `ins` or no mark."""
    before, after = (iter(re.findall(r"\S+\s*", text)) for text in (old, new))
    for is_same, was, now in _runs(old.split(), new.split()):
        removed, added = "".join(islice(before, len(was))), "".join(islice(after, len(now)))
        runs = [("", added)] if is_same else [("del", removed), ("ins", added)]
        yield from (run for run in runs if run[1])


def changed_passages(old: str, new: str) -> list[Runs]:
    """A word diff of each group of lines that differ. `[…]` stands for whatever is left out."""
    pairs = [(was, now) for is_same, was, now in _runs(old.split("\n"), new.split("\n")) if not is_same]
    diffs = (list(word_diff("\n".join(was), "\n".join(now))) for was, now in pairs[:_MAX_PASSAGES])
    passages: list[Runs] = [
        [(mark, _shortened(words, _LONGEST_RUN if mark else 2 * _CONTEXT)) for mark, words in runs]
        for runs in diffs
        if any(mark for mark, _ in runs)
    ]
    return [*passages, [("", "[…]")]] if len(pairs) > _MAX_PASSAGES else passages


def _runs(old: list[str], new: list[str]) -> Iterator[tuple[bool, list[str], list[str]]]:
    """By turns what both hold and what differs, as it was and as it is."""
    for is_same, group in groupby(_aligned(old, new), lambda pair: pair[0] == pair[1]):
        was, now = ([item for part in side for item in part] for side in zip(*group, strict=True))
        yield is_same, was, now


def _aligned(old: list[str], new: list[str], cuts: int = 20) -> Iterator[tuple[list[str], list[str]]]:
    if old == new or not cuts or min(len(old), len(new)) > MAX_WORDS:
        yield old, new
    elif len(old) * len(new) <= _MOST_PAIRS:
        opcodes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
        yield from ((old[a:b], new[c:d]) for _, a, b, c, d in opcodes)
    else:
        # The cut is at the most central item that each holds once; else in the middle of each.
        in_old, in_new = Counter(old), Counter(new)
        unique = [n for n, item in enumerate(old) if n and in_old[item] == 1 == in_new[item]]
        here = unique[len(unique) // 2] if unique else len(old) // 2
        there = new.index(old[here]) if unique else len(new) // 2
        yield from _aligned(old[:here], new[:there], cuts - 1)
        yield from _aligned(old[here:], new[there:], cuts - 1)


def _shortened(text: str, length: int) -> str:
    if len(text) <= length + _CONTEXT:
        return text
    return f"{text[: length // 2].rsplit(' ', 1)[0]} […] {text[-length // 2 :].split(' ', 1)[-1]}"
