"""Who writes where."""

from __future__ import annotations

from collections.abc import Sequence

from ..agents import Agent
from ..documents import Document
from ..handles import Handles


class Scribes:
    def __init__(self, documents: Sequence[Document], agents: Sequence[Agent], handles: Handles) -> None:
        pass
