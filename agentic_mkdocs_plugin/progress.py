"""A progress bar on a terminal, for work that lasts."""

import sys
from collections.abc import Iterable
from typing import TypeVar

_Item = TypeVar("_Item")


def progress(items: Iterable[_Item], label: str, total: int | None = None) -> Iterable[_Item]:
    if not (sys.stderr and sys.stderr.isatty()):
        return items
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # Its monitor is a thread, and workers are not forked beside a thread.
    return tqdm(items, label, total, delay=0.5, leave=False)
