"""A session: its voices, which of their ballots count, and the verdict."""

from .model import Passage, Session, Voice
from .reading import read

__all__ = ["Passage", "Session", "Voice", "read"]
