"""A progress bar for long work: on a terminal only, and only once the work has proved long."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterable, Iterator, Sized
from typing import TypeVar

import click

_Item = TypeVar("_Item")
_QUIET_SECONDS = 0.5


def progress(items: Iterable[_Item], label: str, total: int | None = None) -> Iterator[_Item]:
    total = len(items) if isinstance(items, Sized) else total
    remaining, shows_at = iter(items), time.monotonic() + _QUIET_SECONDS
    for done, item in enumerate(remaining, 1):
        yield item
        if time.monotonic() > shows_at and total and done < total and sys.stderr.isatty():
            with click.progressbar(length=total, label=label, file=sys.stderr, show_eta=False) as bar:
                bar.update(done)
                for later in remaining:
                    yield later
                    bar.update(1)
