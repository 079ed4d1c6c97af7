"""What changed between two texts, word by word."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

# The matcher is quadratic; a regard has about a hundred words.
MAX_WORDS = 3000
_MAX_LINES = 2000
_MAX_PASSAGES = 30
_CONTEXT = 80
_LONGEST_RUN = 1200
Runs = Sequence[tuple[str, str]]


def word_diff(old: str, new: str) -> Iterator[tuple[str, str]]:
    """Runs of words, each with `del`, `ins` or no mark."""
    before, after = re.findall(r"\S+\s*", old), re.findall(r"\S+\s*", new)
    if max(len(before), len(after)) > MAX_WORDS:
        yield from (("del", old), ("ins", new))
        return
    matcher = SequenceMatcher(None, old.split(), new.split())
    for operation, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if operation in ("delete", "replace"):
            yield "del", "".join(before[old_start:old_end])
        if operation != "delete":
            yield "" if operation == "equal" else "ins", "".join(after[new_start:new_end])


def changed_passages(old: str, new: str) -> list[Runs]:
    """A word diff of each group of lines that differ. `[…]` stands for whatever is left out."""
    before, after = old.split("\n"), new.split("\n")
    start = _common_start(before, after)
    end = _common_start(before[start:][::-1], after[start:][::-1])
    before, after = before[start : len(before) - end], after[start : len(after) - end]
    if len(before) + len(after) > _MAX_LINES:
        # Too long to align: the lines that both hold are left out, and the rest is one passage.
        common = set(before) & set(after)
        pairs = [([x for x in before if x not in common], [x for x in after if x not in common])]
    else:
        opcodes = SequenceMatcher(None, before, after).get_opcodes()
        pairs = [(before[a:b], after[c:d]) for operation, a, b, c, d in opcodes if operation != "equal"]
    diffs = (list(word_diff("\n".join(was), "\n".join(now))) for was, now in pairs[:_MAX_PASSAGES])
    passages: list[Runs] = [
        [(mark, _shortened(words, _LONGEST_RUN if mark else 2 * _CONTEXT)) for mark, words in runs if words]
        for runs in diffs
        if any(mark and words for mark, words in runs)
    ]
    return [*passages, [("", "[…]")]] if len(pairs) > _MAX_PASSAGES else passages


def _common_start(one: Sequence[str], other: Sequence[str]) -> int:
    differing = (number for number, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def _shortened(text: str, length: int) -> str:
    if len(text) <= length + _CONTEXT:
        return text
    return f"{text[: length // 2].rsplit(' ', 1)[0]} […] {text[-length // 2 :].split(' ', 1)[-1]}"
