"""Scopes, signals and catalogues."""

from __future__ import annotations

from collections.abc import Iterator

from ..audience.survey import Survey
from ..findings import Finding
from ..world.assembly import World


def findings(world: World, survey: Survey) -> Iterator[Finding]:
    yield from ()
