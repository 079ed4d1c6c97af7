from __future__ import annotations

from collections.abc import Iterator

from ..pages import Page
from ..stage import Stage


def pages(stage: Stage) -> Iterator[Page]:
    yield from ()
