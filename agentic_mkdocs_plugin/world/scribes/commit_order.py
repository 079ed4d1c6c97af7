"""The order in which scribes commit: numbered steps under a heading that says "ordre"."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from ...source.names import fold
from ...source.tree import Node, one_line
from ..documents import Document
from ..handles import NAME_PATTERN
from .declarations import section_after

_HEADING = re.compile(r"\b(?:ordre|order)\b")
_NUMBERED = re.compile(r"^ *(\d{1,9})[.)] +(.*)", re.MULTILINE)
_STEP = re.compile(rf"[^\w<]*({NAME_PATTERN})[\s→:—–,>-]*(.*)")


@dataclass(frozen=True)
class Step:
    number: int
    name: str
    text: str


@dataclass(frozen=True, eq=False)
class CommitOrder:
    document: Document
    heading: Node
    steps: Sequence[Step]


def read_orders(document: Document, is_scribe: Callable[[str], bool]) -> Iterator[CommitOrder]:
    text = document.source.body or ""
    if not ("rdre" in text or "RDRE" in text or "rder" in text):
        return
    for index, heading in enumerate(document.body):
        if heading.kind == "heading" and _HEADING.search(fold(one_line(heading.children))):
            for block in section_after(document.body, index):
                steps = [_step(number, line) for number, line in _numbered(block)]
                words = fold(" ".join([one_line(heading.children), *(step.text for step in steps)]))
                by_scribes = sum(is_scribe(step.name) for step in steps)
                if by_scribes > max(1, len(steps) / 2) and ("commit" in words or "session" in words):
                    yield CommitOrder(document, heading, steps)
                    break


def _numbered(block: Node) -> list[tuple[int, str]]:
    if block.kind == "code_block":
        return [(int(number), " ".join(line.split())) for number, line in _NUMBERED.findall(block.value)]
    if block.kind == "list" and block.value:
        return list(enumerate((one_line(item.children) for item in block.children), int(block.value)))
    return []


def _step(number: int, line: str) -> Step:
    named = _STEP.fullmatch(line)
    return Step(number, named[1], named[2]) if named else Step(number, "", line)
