"""A site that follows its files. One thread does all its work: requests first, then chores."""

from __future__ import annotations

import gc
import os
import queue
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from pathlib import Path
from urllib.parse import urlsplit

from mkdocs.commands.build import build as mkdocs_build
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort

from ...findings import Finding, Refusal
from ...site import urls
from ...site.attachments import served_suffix
from ...site.pointers import pointers_in
from ..attachments import attachment_bytes
from ..plugin import AgenticPlugin
from ..project import Project, inheritance
from ..reporting import log, report
from ..watching import Watcher
from ..world_page import template_errors
from .search import LiveIndex

_REST_SECONDS = 0.1
"""After a change, requests are likely, so chores wait."""
_COLLECTING_SHARE = 0.05
_Answer = tuple[bytes | None, int]
"""A file, and the epoch of the site that it is from."""


class LiveSite:
    def __init__(self, project: Project, scratch: Path, address: str) -> None:
        self._project = project
        self._scratch = scratch
        self._address = address
        self._folder = scratch / "site"
        self._index = LiveIndex(scratch / "pagefind")
        self._watcher = Watcher(self._note_change)
        self._also_watched: set[str] = set()
        self._requests: queue.SimpleQueue[tuple[str, Future[_Answer]] | None] = queue.SimpleQueue()
        self._is_stale = False
        self._chores: Iterator[bool] = iter(())
        self._problem = ""
        self._reported: set[Finding] = set()
        self._collect_at, self._collected_epoch = 0.0, 0
        self._config: MkDocsConfig | None = None
        self._plugin: AgenticPlugin
        self.url = f"http://{address}/"
        self.epoch = 0
        self.refreshed = threading.Condition()

    def start(self) -> None:
        config = self._load()
        self._config = config
        config.plugins.on_startup(command="serve", dirty=False)
        self._build(config)
        config.plugins.on_serve(self, config=config, builder=self._refresh)  # type: ignore[arg-type]

    def watch(self, path: str, func: None = None, *, recursive: bool = True) -> None:
        """As MkDocs' server has it, for other plugins."""
        self._also_watched.add(path)
        self._note_change()

    def unwatch(self, path: str) -> None:
        self._also_watched.discard(path)

    def close(self) -> None:
        self._watcher.close()
        self._index.close()
        if self._config:
            self._config.plugins.on_shutdown()

    def file(self, path: str) -> _Answer:
        """For any thread. Raises Refusal while the site cannot be built."""
        answer: Future[_Answer] = Future()
        self._requests.put((path, answer))
        return answer.result()

    def run(self) -> None:
        wait = _REST_SECONDS
        while True:
            try:
                request = self._requests.get(timeout=wait)
            except queue.Empty:
                wait = 0 if self._do_a_chore() else _REST_SECONDS
                continue
            wait = _REST_SECONDS if self._is_stale else _REST_SECONDS / 20
            # What a broken site lacks may be where nothing watches yet.
            if self._is_stale or self._problem:
                self._refresh()
            if request:
                self._answer(*request)

    def _note_change(self) -> None:
        self._is_stale = True
        self._requests.put(None)

    def _load(self) -> MkDocsConfig:
        config, self._plugin = self._project.load(
            self._scratch, site_dir=str(self._folder), dev_addr=self._address
        )
        self._plugin.in_own_preview = True
        config.site_url = self.url = f"http://{self._address}{urlsplit(config.site_url or '/').path}"
        return config

    def _build(self, config: MkDocsConfig) -> None:
        own = (
            config.docs_dir,
            *(file for file, _ in inheritance(Path(config.config_file_path))),
            config.theme.custom_dir,
            *config.watch,
            *self._also_watched,
        )
        outside = [path for path in own if path and not Path(path).is_relative_to(self._scratch)]
        self._watcher.watch([self._plugin.world_root(config), *outside])
        with template_errors("main.html"):
            mkdocs_build(config, serve_url=self.url)
        if self._plugin.prints_on_request:
            self._index.follow(self._plugin.printer)
            self._chores = self._catch_up()
        self._advance()

    def _refresh(self) -> None:
        known, self._is_stale, self._problem, self._chores = self._problem, False, "", iter(())
        self._index.leave()
        self._plugin.forget_site()
        try:
            config = self._load()
            # Frees the last site, which MkDocs held until now, unless a whole collection has aged it.
            gc.collect(0)
            self._build(config)
        except Exception as error:  # A plugin or a template of the user's may raise anything.
            self._problem = error.message if isinstance(error, Abort) else str(error) or repr(error)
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
                raise Refusal(self._problem)
            answer.set_result((self._bytes_of(path), self.epoch))
        except Exception as error:
            if not self._problem:
                log.error("%s: %s", path, error)
            answer.set_exception(Refusal(str(error)))

    def _bytes_of(self, path: str) -> bytes | None:
        if os.path.isfile(self._folder / path):
            return (self._folder / path).read_bytes()
        if not self._plugin.prints_on_request:
            return None
        printer = self._plugin.printer
        if path.startswith("pagefind/"):
            return self._index.file(path.removeprefix("pagefind/"))
        if path.startswith("attachments/"):
            return self._attachment(path)
        if page := printer.site.page_at(path):
            return printer.page(page)
        make = printer.data_at(path)
        return make() if make else None

    def _attachment(self, url: str) -> bytes | None:
        inspection, attached = self._plugin.inspection, self._plugin.printer.site.prose.attached
        for path in inspection.world.attachments:
            if urls.attachment_url(path, served_suffix(path)) == url and (
                path in attached or inspection.is_linked(path)
            ):
                return attachment_bytes(inspection.world, path)
        return None

    def _do_a_chore(self) -> bool:
        """Whether there is more to do at once."""
        try:
            return next(self._chores, False)
        except (Refusal, OSError) as error:
            log.error("%s", error)
            self._chores = self._catch_up()
            return False

    def _catch_up(self) -> Iterator[bool]:
        """Reads the rest of the world, so that any page is quick; then checks it and indexes it by turns."""
        inspection = self._plugin.inspection
        for document in inspection.world.documents:
            pointers_in(inspection.world, document)
            yield True
        self._collect()
        while inspection.run_a_little():
            yield True
            self._index.work_a_little()
        new, self._reported = set(inspection.findings) - self._reported, set(inspection.findings)
        report(new, inspection.world.settings, stops=False)
        while True:
            self._collect()
            yield self._index.work_a_little()

    def _collect(self) -> None:
        """A whole collection is slow in a large world, so it gets only a share of the time."""
        start = time.monotonic()
        if start > self._collect_at and self._collected_epoch != self.epoch:
            gc.collect()
            self._collect_at = start + (time.monotonic() - start) / _COLLECTING_SHARE
            self._collected_epoch = self.epoch
