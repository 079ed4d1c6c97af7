"""Shares work among cores. Workers are forked, so they inherit the world instead of being sent it."""

import gc
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from .findings import UserError

_Item = TypeVar("_Item")
_MOST_WORKERS = 4
"""Memory is the limit: each worker ends up with a copy of much of the world."""
_tasks: Sequence[Callable[[], Any]] = ()


def default_workers() -> int:
    return min(_MOST_WORKERS, len(os.sched_getaffinity(0))) if sys.platform == "linux" else 1


@contextmanager
def in_parallel(tasks: Sequence[Callable[[], _Item]], workers: int) -> Iterator[Iterator[_Item]]:
    """Starts the tasks, and yields their results in order. With one worker each runs when it is asked for."""
    # A fork is not safe on macOS, nor beside another thread.
    if workers < 2 or len(tasks) < 2 or sys.platform != "linux" or threading.active_count() > 1:
        yield (task() for task in tasks)
        return
    import multiprocessing
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    global _tasks
    _tasks, others = tasks, multiprocessing.active_children()
    with ProcessPoolExecutor(
        workers, multiprocessing.get_context("fork"), _start_worker, (os.getpid(),)
    ) as pool:
        try:
            yield pool.map(_run, range(len(tasks)))
        except BaseException as error:
            for worker in set(multiprocessing.active_children()).difference(others):
                worker.kill()
            if isinstance(error, BrokenProcessPool):
                raise UserError("A worker was killed, maybe for lack of memory. Set `workers: 1`.") from None
            raise
        finally:
            _tasks = ()


def _start_worker(parent: int) -> None:
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)  # The parent handles these, and then kills the workers.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    os.nice(10)  # The parent has work that no other process can do, so it gets a core first.
    gc.disable()
    gc.freeze()

    def leave_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=leave_with_parent, daemon=True).start()


def _run(number: int) -> Any:
    try:
        return _tasks[number]()
    finally:
        gc.collect(0)


def in_batches(items: Iterable[_Item], size: Callable[[_Item], int], most: int) -> Iterator[list[_Item]]:
    """Splits items into lists. A list ends once its sizes add up to `most`."""
    batch, total = [], 0
    for item in items:
        batch.append(item)
        total += size(item)
        if total >= most:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


@contextmanager
def without_collecting() -> Iterator[None]:
    """Pauses the garbage collector, which would scan the millions of objects of a world again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.freeze()
            gc.enable()


def collect_everything() -> None:
    gc.unfreeze()
    gc.collect()
