"""Finds ballots in a voice's parsed text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from ..source.names import caseless, fold
from ..source.tree import Node, Nodes, cut, unstruck
from ..verdicts.binary import SCORES

SCORING = re.compile(r"\bscoring *+: *+([\w/|-]*)", re.IGNORECASE)
_RANK = re.compile(r"(?:^|(?<=\s))# ?(\d{1,4})[.:)]?\s+(?=\S)")


@dataclass(frozen=True, slots=True)
class Rank:
    number: int
    option: str


def option_key(option: str) -> str:
    return "".join(caseless(option).split())


def take_score(inlines: Nodes) -> tuple[str | None, Nodes]:
    """The score in a heading (None without a token, "" for an invalid one), and the rest of the heading."""
    tokens = list(SCORING.finditer(unstruck(inlines)))
    scores = {fold(token[1]).rstrip("-") for token in tokens}
    if not tokens:
        return None, inlines
    if len(scores) > 1 or not scores.issubset(SCORES):
        return "", inlines
    for token in reversed(tokens):
        inlines = cut(inlines, *token.span())
    return scores.pop(), inlines


def take_ranks(nodes: Nodes, found: list[Rank]) -> list[Node]:
    """Adds the rank tokens to `found`, and returns the nodes with each token turned into a badge."""
    return [badged for node in nodes for badged in _badged(node, found)]


def _badged(node: Node, found: list[Rank]) -> Iterator[Node]:
    if node.kind == "code" and not node.level and (ranks := ranks_in(node.value)):
        found += ranks
        for rank in ranks:
            yield Node("rank", children=[Node("text", rank.option)], level=rank.number)
    elif node.children and node.kind != "strike":
        yield node.holding(take_ranks(node.children, found))
    else:
        yield node


def ranks_in(code: str) -> list[Rank]:
    """`#1 a`, or a run of ranks in one span: `#1 a #2 b`."""
    text = " ".join(code.split())
    marks = list(_RANK.finditer(text))
    if not marks or marks[0].start():
        return []
    if [int(mark[1]) - index for index, mark in enumerate(marks)] != [int(marks[0][1])] * len(marks):
        marks = marks[:1]  # `#1 ticket #42` names one option.
    options = [text[mark.end() : after.start()].rstrip(" ,;·>") for mark, after in pairwise(marks)]
    options.append(text[marks[-1].end() :])
    return [Rank(int(mark[1]), option) for mark, option in zip(marks, options, strict=True) if option]


def are_coherent(ranks: list[Rank]) -> bool:
    """Whether ranks start at 1 and no option holds two."""
    placed = {(option_key(rank.option), rank.number) for rank in ranks}
    return len(dict(placed)) == len(placed) and all(rank.number for rank in ranks)
