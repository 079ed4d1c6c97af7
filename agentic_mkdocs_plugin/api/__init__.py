"""The Python API: a world as plain values, so that the readers behind it are free to change."""

import os
from pathlib import Path
from typing import Literal

from ..findings import UserError
from .values import Agent, BinaryVerdict, Entry, Protocol, RankingVerdict, Session, World

__all__ = [
    "Agent", "BinaryVerdict", "Entry", "Protocol", "RankingVerdict", "Session", "World", "WorldError", "load",
]  # fmt: skip


class WorldError(Exception):
    """A world that cannot be loaded. The message says what to do."""


def load(
    world: str | os.PathLike[str] | None = None,
    *,
    audience: Literal["public", "private"] = "public",
    config_file: str | os.PathLike[str] | None = None,
) -> World:
    """Reads what an audience gets of a world, with the configuration that `agentic-site` would use.

    Like a build, it refuses a public world that holds a credential.
    """
    from ..host.project import Project
    from .conversion import as_values

    if audience not in ("public", "private"):
        raise ValueError(f"The audience is 'public' or 'private', not {audience!r}.")
    project = Project(
        None if world is None else Path(world), None if config_file is None else Path(config_file)
    )
    try:
        build = project.read(audience)
        findings = build.findings if audience == "public" else ()
        loaded = build.world
    except (UserError, OSError) as error:
        raise WorldError(str(error)) from None
    for finding in findings:
        if finding.rule == "credential":
            raise WorldError(str(finding))
    return as_values(loaded)
