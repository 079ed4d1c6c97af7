"""The scribes' page, and its chart of who signals whom: senders in one column, receivers in another.

An agent may stand in both, so that a line's direction needs no arrow and no two labels can meet.
The few that deal with almost everyone would hide the rest, and are listed instead.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from statistics import fmean
from typing import NamedTuple

from ...grouping import grouped
from ..context import SiteContext
from ..pages import Heading, Page

MOST_LINES = 400
_MOST_PEERS = 15
_MOST_HUBS = 8
"""With more, dealing with many is the rule and sets no one apart."""
_ROW = 22
_TOP = 44
_SWEEPS = 4

_Pair = tuple[str, str]


def pages(context: SiteContext) -> Iterator[Page]:
    world, _ = context.world, context.language.gettext
    roster = world.scribes.seen_by(world.settings.audience)
    if not roster:
        return
    parts = (
        (roster.scribes or roster.others, _("Who writes where"), "scopes"),
        (roster.orders, _("Order of commits"), "order"),
        (roster.signals, _("Who signals whom"), "signals"),
    )
    contents = [Heading(label, anchor) for present, label, anchor in parts if present]
    variables = {"roster": roster, "chart": partial(SignalChart, roster.signals)}
    shown = (w for w in roster.writers.values() if w.is_scribe or w.scope.is_declared or w.ipc)
    withheld = all(writer.withheld for writer in shown)
    yield Page("scribes/", _("Scribes"), "scribes.html", variables, contents=contents, withheld=withheld)


class End(NamedTuple):
    name: str
    key: str
    y: int


class Hub(NamedTuple):
    name: str
    both_ways: Sequence[str]
    only_to: Sequence[str]
    only_from: Sequence[str]


class SignalChart:
    def __init__(self, signals: Mapping[_Pair, bool]) -> None:
        self.receivers_of = grouped(signals)
        self.hubs = _hubs(signals)
        busiest = {hub.name for hub in self.hubs}
        rest = [pair for pair in signals if busiest.isdisjoint(pair)]
        self.others = grouped(rest)
        """For each sender that is no hub, its receivers that are none."""
        pairs = sorted(rest, key=lambda pair: not signals[pair])[:MOST_LINES]
        self.left_out = len(rest) - len(pairs)
        sends, hears = grouped(pairs), grouped((receiver, sender) for sender, receiver in pairs)
        right = [name for name, _ in Counter(receiver for _, receiver in pairs).most_common()]
        left: list[str] = []
        for _ in range(_SWEEPS):
            left = _facing(sends, right)
            right = _facing(hears, left)
        rows = max(len(left), len(right))
        self.height = _TOP + rows * _ROW
        self.senders, self.receivers = _column(left, "s", rows), _column(right, "r", rows)
        self.lines = [(self.senders[one], self.receivers[other], signals[one, other]) for one, other in pairs]
        """Each with whether its sender declares it."""


def _hubs(signals: Mapping[_Pair, bool]) -> list[Hub]:
    sends, hears = grouped(signals), grouped((receiver, sender) for sender, receiver in signals)
    hubs = []
    for name, _ in Counter(name for pair in signals for name in pair).most_common():
        receivers, senders = set(sends.get(name, ())), set(hears.get(name, ()))
        if len(receivers | senders) > _MOST_PEERS:
            hubs.append(
                Hub(name, *map(sorted, (receivers & senders, receivers - senders, senders - receivers)))
            )
    return hubs if len(hubs) <= _MOST_HUBS else []


def _facing(peers: Mapping[str, Sequence[str]], opposite: Sequence[str]) -> list[str]:
    """Each at the mean height of its peers, which spares most crossings."""
    rank = {name: index for index, name in enumerate(opposite)}
    return sorted(peers, key=lambda name: (fmean(rank[peer] for peer in peers[name]), name))


def _column(names: Sequence[str], side: str, rows: int) -> dict[str, End]:
    step = rows * _ROW / len(names) if names else 0
    return {name: End(name, f"{side}{n}", round(_TOP + (n + 0.5) * step)) for n, name in enumerate(names)}
