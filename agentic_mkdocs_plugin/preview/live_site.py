"""A site that follows its files. One thread does all its work: requests first, then background tasks."""

import gc
import os
import queue
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from pathlib import Path
from typing import Protocol

from ..build.artifacts import Artifacts
from ..build.build import Build
from ..build.reporting import log, report
from ..findings import Finding, UserError
from ..site.references import pointers_in
from ..site.search.files import FOLDER as SEARCH_FOLDER
from ..site.search.index import Index
from .watching import Watcher

_REST_SECONDS = 0.1
"""After a change, requests are likely, so background tasks wait."""
_COLLECTING_SHARE = 0.05
_Answer = tuple[bytes | None, int]
"""The bytes of a file, and the number of the build that made them."""


class Builder(Protocol):
    url: str
    folder: Path
    """Where it writes the files that are not made on demand."""

    def rebuild(
        self, watch: Callable[[Iterable[Path | str]], None], server: object
    ) -> tuple[Build, Artifacts | None]:
        """Calls `watch` before it reads any file. `server` is for other plugins, which may watch more."""

    def close(self) -> None: ...


class LiveSite:
    def __init__(self, builder: Builder) -> None:
        self._builder = builder
        self._index = LiveIndex()
        self._watcher = Watcher(self._note_change)
        self._also_watched: set[str] = set()
        self._requests: queue.SimpleQueue[tuple[str, Future[_Answer]] | None] = queue.SimpleQueue()
        self._is_stale = False
        self._background: Iterator[bool] = iter(())
        self._problem = ""
        self._reported: set[Finding] = set()
        self._collect_at, self._collected_epoch = 0.0, 0
        self._artifacts: Artifacts | None = None
        self.epoch = 0
        self.refreshed = threading.Condition()

    @property
    def url(self) -> str:
        return self._builder.url

    def build(self) -> None:
        build, self._artifacts = self._builder.rebuild(
            lambda paths: self._watcher.watch([*paths, *self._also_watched]), self
        )
        if self._artifacts:
            self._index.follow(self._artifacts)
            self._background = self._catch_up(build)
        self._advance()

    def watch(self, path: str, func: None = None, *, recursive: bool = True) -> None:
        """As MkDocs' server has it, for other plugins."""
        self._also_watched.add(path)
        self._note_change()

    def unwatch(self, path: str) -> None:
        self._also_watched.discard(path)

    def close(self) -> None:
        self._watcher.close()
        self._index.close()
        self._builder.close()

    def file(self, path: str) -> _Answer:
        """For any thread. Raises UserError while the site cannot be built."""
        answer: Future[_Answer] = Future()
        self._requests.put((path, answer))
        return answer.result()

    def run(self) -> None:
        wait = _REST_SECONDS
        while True:
            try:
                request = self._requests.get(timeout=wait)
            except queue.Empty:
                wait = 0 if self._run_background_step() else _REST_SECONDS
                continue
            wait = _REST_SECONDS if self._is_stale else _REST_SECONDS / 20
            # After a failed build, always refresh: the fix may be in a folder that is not watched.
            if self._is_stale or self._problem:
                self._refresh()
            if request:
                self._answer(*request)

    def _note_change(self) -> None:
        self._is_stale = True
        self._requests.put(None)

    def _refresh(self) -> None:
        known, self._is_stale, self._problem, self._background = self._problem, False, "", iter(())
        self._index.leave()
        self._artifacts = None
        gc.collect(0)  # Frees the last site, unless a full collection has moved it to an older generation.
        try:
            self.build()
        except Exception as error:  # A plugin or a template of the user's may raise anything.
            self._problem = str(error) or repr(error)
            if self._problem != known:
                log.error("%s", self._problem)
                self._advance()

    def _advance(self) -> None:
        with self.refreshed:
            self.epoch = max(self.epoch + 1, time.time_ns() // 10**6)
            self.refreshed.notify_all()

    def _answer(self, path: str, answer: Future[_Answer]) -> None:
        try:
            if self._problem:
                raise UserError(self._problem)
            answer.set_result((self._bytes_of(path), self.epoch))
        except Exception as error:
            if not self._problem:
                log.error("%s: %s", path, error)
            answer.set_exception(UserError(str(error)))

    def _bytes_of(self, path: str) -> bytes | None:
        if os.path.isfile(self._builder.folder / path):
            return (self._builder.folder / path).read_bytes()
        if self._artifacts and path.startswith(SEARCH_FOLDER):
            return self._index.file(path)
        artifact = self._artifacts and self._artifacts.at(path)
        return artifact.make() if artifact else None

    def _run_background_step(self) -> bool:
        """Whether there is more to do at once."""
        try:
            return next(self._background, False)
        except (UserError, OSError) as error:
            log.error("%s", error)
            self._background = self._idle()
            return False

    def _catch_up(self, build: Build) -> Iterator[bool]:
        """Reads the rest of the world, so that any page is quick; then checks it, then indexes it."""
        for document in build.world.documents:
            pointers_in(build.world, document)
            yield True
        self._collect()
        while build.linter.run_one_step():
            yield True
        new, self._reported = set(build.findings) - self._reported, set(build.findings)
        report(new, build.settings, stops=False)
        yield from self._idle()

    def _idle(self) -> Iterator[bool]:
        while True:
            self._collect()
            yield self._index.run_one_step()

    def _collect(self) -> None:
        """A full garbage collection is slow in a large world, so it gets only a share of the time."""
        start = time.monotonic()
        if start > self._collect_at and self._collected_epoch != self.epoch:
            gc.collect()
            self._collect_at = start + (time.monotonic() - start) / _COLLECTING_SHARE
            self._collected_epoch = self.epoch


class LiveIndex:
    """The search index. It follows each change in the background, and catches up before it answers."""

    def __init__(self) -> None:
        self._index = Index()
        self._steps: Iterator[None] = iter(())
        self._has_search = False
        self._files: dict[str, Callable[[], bytes]] | None = None

    def leave(self) -> None:
        """Lets go of the last site. What is indexed stays, for the next one to reuse."""
        self._steps, self._has_search, self._files = iter(()), False, None

    def follow(self, artifacts: Artifacts) -> None:
        self.leave()
        if artifacts.site.context.has_search:
            self._steps = self._index.update(artifacts.site.context, artifacts.shell.records())
            self._has_search = True

    def close(self) -> None:
        self._index.close()

    def run_one_step(self) -> bool:
        """False once none is left."""
        try:
            return next(self._steps, False) is None
        except Exception:
            self.leave()  # A half-updated index may hold a file that is now withheld.
            raise

    def file(self, path: str) -> bytes | None:
        while self.run_one_step():
            pass
        if self._files is None:
            self._files = self._index.files() if self._has_search else {}
        return self._files[path]() if path in self._files else None
