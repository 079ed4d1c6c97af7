"""The scribe map, which may withhold agents."""

from __future__ import annotations

from collections.abc import Iterable

from ..source.kinds import Place
from ..source.sources import Source


class UnexportableAgents:
    def __init__(self, sources: Iterable[Source]) -> None:
        pass

    def withholds(self, path: str, place: Place) -> bool:
        return False
