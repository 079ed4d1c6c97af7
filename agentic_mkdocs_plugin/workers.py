"""Shares work among cores. Workers are forked, so they inherit the world instead of being sent it."""

import gc
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar, cast

from .findings import UserError

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

_Item = TypeVar("_Item")
_Done = dict[int, tuple[Any, Exception | None]]
"""By the number of its task, a result or an error."""
_MOST_WORKERS = 4
"""Memory is the limit: each worker ends up with a copy of much of the world."""
_YOUNG_ONLY = (20_000, 2**30, 2**30)
"""Thresholds at which the garbage collector looks at each object once."""


def default_workers() -> int:
    return min(_MOST_WORKERS, len(os.sched_getaffinity(0))) if sys.platform == "linux" else 1


@contextmanager
def in_parallel(
    tasks: Sequence[Callable[[], _Item]], workers: int, *, here_too: bool = False
) -> Iterator[Iterator[_Item]]:
    """Starts the tasks, and yields their results in order. With one worker each runs when it is asked for.

    With `here_too` this process takes tasks too, from the end: put there the results that are costly to send.
    """
    # A fork is not safe on macOS, nor beside another thread.
    if workers < 2 or not tasks or sys.platform != "linux" or threading.active_count() > 1:
        yield (task() for task in tasks)
        return
    import multiprocessing

    # Not ProcessPoolExecutor: when it is interrupted, its thread prints a traceback or never ends.
    fork = multiprocessing.get_context("fork")
    left, processes, pipes = fork.Array("i", [0, len(tasks)]), [], []
    try:
        with _stop_signals_held():
            for _ in range(min(workers - here_too, len(tasks))):
                reader, writer = fork.Pipe(duplex=False)
                with writer:
                    process = fork.Process(target=_work, args=(tasks, left, writer, os.getpid()))
                    process.start()
                processes.append(process)
                pipes.append(reader)
        yield _results(
            list(pipes), len(tasks), _taken(tasks, left, from_the_end=True) if here_too else iter(())
        )
    finally:
        with _stop_signals_held():
            for process, pipe in zip(processes, pipes, strict=True):
                process.kill()
                process.join()
                pipe.close()


@contextmanager
def _stop_signals_held() -> Iterator[None]:
    """A signal waits until the block ends. In a worker forked meanwhile it waits for ever."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, (signal.SIGINT, signal.SIGHUP, signal.SIGTERM))
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _results(pipes: "list[Connection]", count: int, own: Iterator[_Done]) -> Iterator[Any]:
    from multiprocessing.connection import wait

    done: _Done = {}
    for number in range(count):
        while number not in done:
            done |= (latest := next(own, {}))
            for pipe in cast("list[Connection]", wait(pipes, 0 if latest else None)):
                try:
                    message = pipe.recv()
                except (EOFError, OSError):
                    problem = "A worker was killed, maybe for lack of memory. Set `workers: 1`."
                    raise UserError(problem) from None
                if message:
                    done |= message
                else:
                    pipes.remove(pipe)
        result, error = done.pop(number)
        if error:
            raise error
        yield result


def _work(tasks: Sequence[Callable[[], Any]], left: Any, pipe: "Connection", parent: int) -> None:
    """Sends the result or the error of each task that it takes, then None."""
    from concurrent.futures import ThreadPoolExecutor

    os.nice(10)  # The parent has work that no other process can do, so it gets a core first.
    gc.freeze()
    gc.set_threshold(*_YOUNG_ONLY)
    threading.Thread(target=_leave_with, args=(parent,), daemon=True).start()
    # A pipe holds little, and the parent may be busy: a thread waits for it, while the next task runs.
    with ThreadPoolExecutor(1) as sender:
        for done in _taken(tasks, left, from_the_end=False):
            sender.submit(pipe.send_bytes, pickle.dumps(done))
        sender.submit(pipe.send, None)


def _taken(tasks: Sequence[Callable[[], Any]], left: Any, *, from_the_end: bool) -> Iterator[_Done]:
    """`left` is the start and the end of the tasks that no process has taken."""
    while True:
        with left.get_lock():
            start, end = left
            if start == end:
                return
            number, left[:] = (end - 1, [start, end - 1]) if from_the_end else (start, [start + 1, end])
        try:
            yield {number: (tasks[number](), None)}
        except Exception as error:
            error.add_note(f"In a worker: {traceback.format_exc()}")  # A traceback cannot be sent.
            yield {number: (None, error)}


def _leave_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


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
def without_full_collections() -> Iterator[None]:
    """Keeps the garbage collector from scanning the millions of objects of a world again and again."""
    usual = gc.get_threshold()
    gc.set_threshold(*_YOUNG_ONLY)
    try:
        yield
    finally:
        if gc.isenabled():
            gc.freeze()
        gc.set_threshold(*usual)


def collect_everything() -> None:
    gc.unfreeze()
    gc.collect()
