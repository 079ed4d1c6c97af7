"""A session: its voices, which of their ballots count, and the verdict."""

from .model import Passage, Rank, Session, Voice
from .reading import read

__all__ = ["Passage", "Rank", "Session", "Voice", "read"]
