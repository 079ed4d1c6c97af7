"""What changed between two texts, word by word."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

# The matcher is quadratic; a regard has about a hundred words.
MAX_WORDS = 3000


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
