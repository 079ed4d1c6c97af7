"""Lays out the map: agents guild by guild, on a ring with alliances as chords, and in a column for phones.

In neither do two labels overlap, which a force layout cannot guarantee.
"""

import math
import re
import textwrap
from functools import partial
from typing import NamedTuple

from ...world.agents import Agent, Guild
from ...world.assembly import World
from ..markdown.links import Links

_LINE = 16
_LONGEST_LABEL = 18
_LONGEST_IN_COLUMN = 24
_LETTER_WIDTH = 9
_TONES = 6
_ROW_GAP = 14
_WIDEST_BOW = 84
_ROLE = re.compile(r" [—–|(-].*")


class Spot(NamedTuple):
    """An agent has one in each of its guilds. They share a number, and alliances meet the first."""

    agent: Agent
    number: int
    degrees: float
    x: float
    y: float
    tone: int
    top: int = 0
    """Its height in the column."""
    is_repeat: bool = False


class Sector(NamedTuple):
    guild: Guild | None
    tone: int
    arc: str
    degrees: float
    """Where its name stands, in the gap before it."""
    size: int
    top: int = 0


class Alliance(NamedTuple):
    one: Spot
    other: Spot
    is_mutual: bool

    @property
    def bow(self) -> str:
        """Its path in the column: the further it reaches, the wider it bends."""
        reach = abs(self.other.top - self.one.top)
        width = round(_WIDEST_BOW * reach / (reach + 160) * 4 / 3)
        return f"M0 {self.one.top}C{-width} {self.one.top} {-width} {self.other.top} 0 {self.other.top}"


class WorldMap:
    def __init__(self, world: World, links: Links) -> None:
        self.on_ring = partial(_label, width=_LONGEST_LABEL)
        self.in_column = partial(_label, width=_LONGEST_IN_COLUMN)
        groups = [(guild, guild.members) for guild in world.guilds.values()]
        others = [agent for agent in world.agents if not agent.guilds]
        every = [*groups, (None, others)] if others else groups
        slots = sum(len(members) + 1 for _, members in every)
        names = [*(agent.label for agent in world.agents), *(guild.name for guild, _ in groups)]
        labels = [self.on_ring(name) for name in names]
        self.radius = max(190, round(slots * _LINE * max(map(len, labels)) / math.tau))
        self.dot = 15 if slots <= 36 else 7
        self.label_length = max(len(line) for label in labels for line in label)
        self.extent = self.radius + 2 * self.dot + _LETTER_WIDTH * self.label_length
        self.spots: list[Spot] = []
        self.sectors: list[Sector] = []
        self.height = 0
        """Of the column."""
        numbers = {agent: number for number, agent in enumerate(world.agents)}
        spot_of: dict[Agent, Spot] = {}
        step = 360 / slots
        for number, (guild, members) in enumerate(every):
            start, tone = (len(self.spots) + number + 1) * step - 90, number % _TONES
            arc = self._arc(start - 0.4 * step, start + (len(members) - 0.6) * step)
            self.height += _ROW_GAP
            top = self._next_row(guild.name if guild else "")
            self.sectors.append(Sector(guild, tone, arc, round(start - step, 2), len(members), top))
            for index, agent in enumerate(members):
                degrees, top = round(start + index * step, 2), self._next_row(agent.label)
                spot = Spot(agent, numbers[agent], degrees, *self._at(degrees), tone, top, agent in spot_of)
                self.spots.append(spot)
                spot_of.setdefault(agent, spot)

        declared = dict.fromkeys(
            (spot, spot_of[ally])
            for agent, spot in spot_of.items()
            for ally in map(links.agent, agent.allies)
            if ally and ally is not agent
        )
        self.alliances = [
            Alliance(one, other, (other, one) in declared)
            for one, other in declared
            if one.number < other.number or (other, one) not in declared
        ]

    def _next_row(self, name: str) -> int:
        height = _ROW_GAP + _LINE * len(self.in_column(name))
        self.height += height
        return self.height - height // 2

    def _at(self, degrees: float) -> tuple[float, float]:
        angle = math.radians(degrees)
        return round(self.radius * math.cos(angle), 1), round(self.radius * math.sin(angle), 1)

    def _arc(self, start: float, end: float) -> str:
        (x1, y1), (x2, y2) = self._at(start), self._at(end)
        return f"M{x1} {y1}A{self.radius} {self.radius} 0 {int(end - start > 180)} 1 {x2} {y2}"


def _label(name: str, width: int) -> list[str]:
    """At most two lines. A longer name loses its role, then its middle: names often differ at their end."""
    if len(name) <= width:
        return [name]
    short = _ROLE.sub("", name) or name
    for text in (name, short):
        if len(lines := textwrap.wrap(text, width)) <= 2:
            return lines
    first = textwrap.wrap(short, width)[0]
    last = textwrap.wrap(short[::-1], width)[0][::-1]
    return [f"{first[: width - 1]}…", last]
