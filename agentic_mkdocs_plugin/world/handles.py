"""The seat that an `@handle` stands for."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from ..privacy.redaction import BLOCKS
from ..source.names import caseless

_LETTER = rf"[\w{BLOCKS}]"
NAME_PATTERN = rf"{_LETTER}++(?:[.-]{_LETTER}++)*+"
HANDLE = re.compile(rf"(?<![\w@])@({NAME_PATTERN})")
FOUNDER = "ego"
FOUNDER_NAMES = (FOUNDER, "user")
_CHANNELS = ("ui", "term")


@dataclass(frozen=True, slots=True)
class Signature:
    seat: str
    node: str = ""
    channel: str = ""


class Handles:
    def __init__(self, slugs: Iterable[str], nodes: Iterable[str]) -> None:
        self._slugs = sorted(slugs)
        self._exact = set(self._slugs)
        self.shared = {slug for slug, following in pairwise(self._slugs) if slug == following}
        """The slugs of several agents."""
        self._caseless = {caseless(slug): slug for slug in reversed(self._slugs)}
        self._nodes = {caseless(node) for node in nodes}
        self.signature = cache(self._signature)
        self.spellings = self._nodes, self._slugs
        """A cache key: it is equal for two worlds in which every handle names the same seat."""

    def __contains__(self, seat: str) -> bool:
        """Whether the seat has a pack."""
        return seat in self._exact

    def _signature(self, handle: str) -> Signature:
        """The exact slug first, then `seat-node[-channel]`. A seat needs no pack."""
        name = handle.removeprefix("@")
        if known := self._slug(name):
            return Signature(known)
        parts = name.split("-")
        channel = parts.pop().lower() if len(parts) > 2 and parts[-1].lower() in _CHANNELS else ""
        if len(parts) > 1 and caseless(parts[-1]) in self._nodes:
            seat = "-".join(parts[:-1])
            return Signature(self._slug(seat) or self._without_pack(seat), caseless(parts[-1]), channel)
        return Signature(self._without_pack(name))

    def _without_pack(self, name: str) -> str:
        if caseless(name) in FOUNDER_NAMES:
            return next(filter(None, map(self._slug, FOUNDER_NAMES)), FOUNDER)
        return self._slug(name.replace(" ", "-")) or caseless(name)

    def seat(self, handle: str) -> str:
        return self.signature(handle).seat

    def _slug(self, name: str) -> str | None:
        return name if name in self._exact else self._caseless.get(caseless(name))
