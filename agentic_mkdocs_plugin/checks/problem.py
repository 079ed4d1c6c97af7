from collections.abc import Iterator
from typing import TypeAlias

Problems: TypeAlias = Iterator[tuple[str, int, str]]
"""For each: the rule, the line, and what is wrong followed by the remedy."""
