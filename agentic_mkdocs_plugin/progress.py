"""A progress bar on a terminal, for work that lasts."""

from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

_Item = TypeVar("_Item")
tqdm.monitor_interval = 0  # Its monitor is a thread, and workers are not forked beside a thread.


def progress(items: Iterable[_Item], label: str, total: int | None = None) -> Iterable[_Item]:
    return tqdm(items, label, total, delay=0.5, leave=False, disable=None)
