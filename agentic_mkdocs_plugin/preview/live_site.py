"""A site that follows its files. One thread does all its work: requests first, then background tasks."""

import gc
import os
import queue
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from ..build.artifacts import Artifacts
from ..build.build import Build
from ..build.reporting import log, report
from ..findings import Finding, UserError
from ..site.references import pointers_in
from ..site.search.files import FOLDER as SEARCH_FOLDER
from ..site.search.index import Index
from ..workers import collect_everything
from .update import has_missed_a_change, next_build
from .watching import Watcher

_REST_SECONDS = 0.1
"""After a change, requests are likely, so background tasks wait."""
_CHORE_SHARE, _CHORE_PAUSE_SECONDS = 0.05, 2
"""A full garbage collection or survey is slow in a large world, so it gets only a share of the time."""
_LARGE_FILE_BYTES, _WRITING_SECONDS = 10**6, 0.03
"""The save of a file that is large, or still empty, sends more events. Each would cause a build."""
_ANYTHING = ""
"""Stands for the path of a change that no event names."""
_Answer = tuple[bytes | None, int]
"""The bytes of a file, and the number of the build that made them."""


class Builder(Protocol):
    url: str
    folder: Path
    """Where it writes the files that are not made on demand."""

    def rebuild(
        self, watch: Callable[[Iterable[Path | str]], None], server: object, build: Build | None = None
    ) -> tuple[Build, Artifacts | None]:
        """Calls `watch` before it reads any file. `server` is for other plugins, which may watch more.

        `build` is the one to serve if the configuration is still the same.
        """

    def close(self) -> None: ...


class LiveSite:
    def __init__(self, builder: Builder) -> None:
        self._builder = builder
        self._watcher = Watcher(self._note_change)
        self._also_watched: set[str] = set()
        self._requests: queue.SimpleQueue[tuple[str, Future[_Answer]] | None] = queue.SimpleQueue()
        self._changed: deque[str] = deque()
        self._build: Build | None = None
        self._artifacts: Artifacts | None = None
        self._problem = ""
        self._findings: list[Finding] | None = None
        self._background: Iterator[object] = iter(())
        self._index = Index()
        self._index_files: dict[str, Callable[[], bytes]] | None = None
        self._chores_at, self._chores_epoch = 0.0, 0
        self._has_garbage = False
        self.epoch = 0
        self.refreshed = threading.Condition()

    @property
    def url(self) -> str:
        return self._builder.url

    def build(self, build: Build | None = None) -> None:
        self._build = self._artifacts = self._index_files = None
        self._background = iter(())
        if self._has_garbage:  # Changes have left no idle moment.
            gc.collect()
            gc.freeze()
        self._has_garbage = True
        build, self._artifacts = self._builder.rebuild(
            lambda paths: self._watcher.watch([*paths, *self._also_watched]), self, build
        )
        if self._artifacts:
            self._build, self._background = build, self._catch_up(build, self._artifacts)
        self._advance()

    def watch(self, path: str, func: None = None, *, recursive: bool = True) -> None:
        """As MkDocs' server has it, for other plugins."""
        self._also_watched.add(path)
        self._note_change([_ANYTHING])

    def unwatch(self, path: str) -> None:
        self._also_watched.discard(path)

    def close(self) -> None:
        self._watcher.close()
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
            wait = _REST_SECONDS if self._changed else _REST_SECONDS / 20
            # After a failed build, always refresh: the fix may be in a folder that is not watched.
            if self._changed or self._problem:
                self._refresh()
            if request:
                self._answer(*request)

    def _note_change(self, paths: Iterable[str]) -> None:
        self._changed.extend(paths)
        self._requests.put(None)

    def _refresh(self) -> None:
        with suppress(OSError):
            if not all(0 < os.path.getsize(path) < _LARGE_FILE_BYTES for path in self._changed.copy()):
                time.sleep(_WRITING_SECONDS)
        changed = {self._changed.popleft() for _ in range(len(self._changed))}
        known, self._problem = self._problem, ""
        try:
            build = self._build
            # With no change, the same build makes its pages again, as it now knows more.
            if build and changed:
                build = next_build(build, changed, self._findings)
            self.build(build)
        except Exception as error:  # A plugin or a template of the user's may raise anything.
            self._build, self._background, self._problem = None, iter(()), str(error) or repr(error)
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
        if self._artifacts and path.startswith(SEARCH_FOLDER) and self._artifacts.site.context.has_search:
            if self._index_files is None:
                deque(self._indexing(self._artifacts), maxlen=0)
                self._index_files = self._index.files()
            return self._index_files[path]() if path in self._index_files else None
        artifact = self._artifacts and self._artifacts.at(path)
        return artifact.make() if artifact else None

    def _run_background_step(self) -> bool:
        """Whether there is more to do at once."""
        try:
            self._do_chores()
            return next(self._background, False) is None
        except (UserError, OSError) as error:
            log.error("%s", error)
            return False

    def _catch_up(self, build: Build, artifacts: Artifacts) -> Iterator[None]:
        """Reads the rest of the world, so that any page is quick; then checks it, then indexes it."""
        for document in build.world.documents:
            pointers_in(build.world, [document])
            yield
        while build.linter.run_one_step():
            yield
        known, self._findings, context = self._findings, build.findings, artifacts.site.context
        report(set(build.findings).difference(known or ()), build.settings, stops=False)
        if context.is_partial or (context.is_private and known not in (None, build.findings)):
            self._refresh()
        elif context.has_search:
            yield from self._indexing(artifacts)

    def _indexing(self, artifacts: Artifacts) -> Iterator[None]:
        """The index is kept from one site to the next, so it may answer only after a whole update."""
        return self._index.update(artifacts.site.context, artifacts.shell.records())

    def _do_chores(self) -> None:
        start = time.monotonic()
        if start > self._chores_at and self._chores_epoch != self.epoch:
            self._chores_epoch = self.epoch
            if self._build and self._build.kept.survey and has_missed_a_change(self._build):
                self._note_change([_ANYTHING])
            collect_everything()
            gc.freeze()
            self._chores_at = start + max((time.monotonic() - start) / _CHORE_SHARE, _CHORE_PAUSE_SECONDS)
        elif self._has_garbage:
            gc.collect()  # It frees the last site, and is quick, as all that is older is frozen.
        self._has_garbage = False
