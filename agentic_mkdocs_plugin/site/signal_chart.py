"""Lays out who signals whom: senders in one column, receivers in another.

An agent may stand in both, so that a line's direction needs no arrow and no two labels can meet.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

MOST_LINES = 400
_ROW = 26
_TOP = 44
_SWEEPS = 4

_Pair = tuple[str, str]


@dataclass(frozen=True)
class End:
    name: str
    key: str
    y: int


@dataclass(frozen=True)
class Line:
    sender: End
    receiver: End
    is_sent: bool
    """Whether the sender declares it."""


class SignalChart:
    def __init__(self, signals: Mapping[_Pair, bool]) -> None:
        self.receivers_of = _grouped(signals)
        pairs = sorted(signals, key=lambda pair: not signals[pair])[:MOST_LINES]
        self.left_out = len(signals) - len(pairs)
        sends, hears = _grouped(pairs), _grouped((receiver, sender) for sender, receiver in pairs)
        right = [name for name, _ in Counter(receiver for _, receiver in pairs).most_common()]
        left: list[str] = []
        for _ in range(_SWEEPS):
            left = _facing(sends, right)
            right = _facing(hears, left)
        rows = max(len(left), len(right))
        self.height = _TOP + rows * _ROW
        self.senders, self.receivers = _column(left, "s", rows), _column(right, "r", rows)
        self.lines = [
            Line(self.senders[one], self.receivers[other], signals[one, other]) for one, other in pairs
        ]


def _grouped(pairs: Iterable[_Pair]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for one, other in pairs:
        found[one].append(other)
    return dict(found)


def _facing(peers: Mapping[str, Sequence[str]], opposite: Sequence[str]) -> list[str]:
    """Each at the mean height of its peers, which spares most crossings."""
    rank = {name: index for index, name in enumerate(opposite)}
    return sorted(peers, key=lambda name: (fmean(rank[peer] for peer in peers[name]), name))


def _column(names: Sequence[str], side: str, rows: int) -> dict[str, End]:
    step = rows * _ROW / len(names) if names else 0
    return {name: End(name, f"{side}{n}", round(_TOP + (n + 0.5) * step)) for n, name in enumerate(names)}
