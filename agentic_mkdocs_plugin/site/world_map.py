"""Lays out the map: agents on a ring, guild by guild, with alliances as chords.

On a ring no two labels overlap, which a force layout cannot guarantee.
"""

import math
from dataclasses import dataclass
from itertools import groupby

from ..source.names import fold
from ..world.agents import Agent, Guild
from ..world.assembly import World
from .links import Links

_SPACING = 16
_LONGEST_LABEL = 18
_LETTER_WIDTH = 9
_TONES = 6


@dataclass(frozen=True)
class Spot:
    agent: Agent
    number: int
    degrees: float
    x: float
    y: float
    tone: int


@dataclass(frozen=True)
class Sector:
    guild: Guild | None
    tone: int
    arc: str
    degrees: float
    """Where its name stands, in the gap before it."""
    size: int


@dataclass(frozen=True)
class Alliance:
    one: Spot
    other: Spot
    is_mutual: bool


class WorldMap:
    def __init__(self, world: World, links: Links) -> None:
        def first_guild(agent: Agent) -> str:
            return fold(agent.guilds[0]) if agent.guilds else "\uffff"

        groups = [(key, list(g)) for key, g in groupby(sorted(world.agents, key=first_guild), first_guild)]
        slots = len(world.agents) + len(groups)
        self.radius = max(190, round(slots * _SPACING / math.tau))
        self.dot = 15 if slots <= 36 else 7
        names = [*(agent.label for agent in world.agents), *(guild.name for guild in world.guilds.values())]
        self.label_length = min(_LONGEST_LABEL, max(map(len, names)))
        self.extent = self.radius + 2 * self.dot + _LETTER_WIDTH * self.label_length
        self.spots: list[Spot] = []
        self.sectors: list[Sector] = []
        step = 360 / slots
        for number, (key, members) in enumerate(groups):
            start, tone = (len(self.spots) + number + 1) * step - 90, number % _TONES
            for index, agent in enumerate(members):
                degrees = start + index * step
                self.spots.append(Spot(agent, len(self.spots), round(degrees, 2), *self._at(degrees), tone))
            arc = self._arc(start - 0.4 * step, start + (len(members) - 0.6) * step)
            self.sectors.append(
                Sector(world.guilds.get(key), tone, arc, round(start - step, 2), len(members))
            )

        spot_of = {spot.agent: spot for spot in self.spots}
        declared = dict.fromkeys(
            (spot, spot_of[ally])
            for spot in self.spots
            for ally in map(links.agent, spot.agent.list("allies"))
            if ally and ally is not spot.agent
        )
        self.alliances = [
            Alliance(one, other, (other, one) in declared)
            for one, other in declared
            if one.number < other.number or (other, one) not in declared
        ]

    def _at(self, degrees: float) -> tuple[float, float]:
        angle = math.radians(degrees)
        return round(self.radius * math.cos(angle), 1), round(self.radius * math.sin(angle), 1)

    def _arc(self, start: float, end: float) -> str:
        (x1, y1), (x2, y2) = self._at(start), self._at(end)
        return f"M{x1} {y1}A{self.radius} {self.radius} 0 {int(end - start > 180)} 1 {x2} {y2}"
