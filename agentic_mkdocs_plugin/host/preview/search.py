"""A preview's search index, made again in the background after a change."""

from __future__ import annotations

import os
import shutil
import time
from collections.abc import Generator
from pathlib import Path

from ...settings import Settings
from ...site.search.indexer import Indexer
from ..docs_dir import search_records
from ..printer import Printer

_RECORDS_A_STEP = 25


class LiveIndex:
    """The last index answers until the next is ready, unless it holds a file that the site has lost."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._due: Printer | None = None
        self._work: Generator[bool, None, None] | None = None
        self._paths: set[str] = set()
        self._settings: Settings | None = None

    def leave(self) -> None:
        self._due = None

    def follow(self, printer: Printer) -> None:
        stage = printer.site.stage
        self._due = printer if stage.has_search else None
        paths = {document.path for document in stage.world.documents}
        if not self._paths <= paths or stage.world.settings != self._settings:
            self.close()
        self._paths, self._settings = paths, stage.world.settings

    def close(self) -> None:
        if self._work:
            self._work.close()
        self._work = None
        shutil.rmtree(self._folder, ignore_errors=True)

    def work_a_little(self) -> bool:
        """Whether there is more to do at once. Work in hand is finished first, else it might never be."""
        if not self._work and self._due:
            self._work, self._due = self._indexing(self._due), None
        is_busy = next(self._work, None) if self._work else None
        if is_busy is None:
            self._work = None
        return bool(is_busy)

    def file(self, path: str) -> bytes | None:
        while not self._folder.exists() and (self._work or self._due):
            if not self.work_a_little():
                time.sleep(0.02)
        return (self._folder / path).read_bytes() if os.path.isfile(self._folder / path) else None

    def _indexing(self, printer: Printer) -> Generator[bool, None, None]:
        with Indexer(printer.site.stage.language.code) as indexer:
            for count, record in enumerate(search_records(printer.site.stage, printer.files), 1):
                indexer.add(record)
                if count % _RECORDS_A_STEP == 0:
                    yield True
            indexer.start_writing()
            del printer
            while indexer.is_working:
                yield False
            indexer.move_to(self._folder)
