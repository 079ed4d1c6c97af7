"""A MkDocs plugin for worlds of AI agents.

The ways in are the `agentic` plugin, the `agentic-site` command and the names below. Submodules are private.
"""

from .api import Agent, BinaryVerdict, Entry, Protocol, RankingVerdict, Session, World, WorldError, load

__all__ = [
    "Agent", "BinaryVerdict", "Entry", "Protocol", "RankingVerdict", "Session", "World", "WorldError", "load",
]  # fmt: skip
