"""A preview's search index, made again in the background after a change."""

import os
import shutil
import time
from collections.abc import Generator
from pathlib import Path

from ..build.artifacts import Artifacts
from ..settings import Settings
from ..site.search.indexer import Indexer

_RECORDS_A_STEP = 25


class LiveIndex:
    """The last index answers until the next is ready, unless it holds a file that the site has lost."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._due: Artifacts | None = None
        self._work: Generator[bool, None, None] | None = None
        self._paths: set[str] = set()
        self._settings: Settings | None = None

    def leave(self) -> None:
        self._due = None

    def follow(self, artifacts: Artifacts) -> None:
        context = artifacts.site.context
        self._due = artifacts if context.has_search else None
        paths = {document.path for document in context.world.documents}
        if not self._paths <= paths or context.world.settings != self._settings:
            self.close()
        self._paths, self._settings = paths, context.world.settings

    def close(self) -> None:
        if self._work:
            self._work.close()
        self._work = None
        shutil.rmtree(self._folder, ignore_errors=True)

    def run_one_step(self) -> bool:
        """Whether there is more to do at once. Work in hand is finished first, else it might never be."""
        if not self._work and self._due:
            self._work, self._due = self._indexing(self._due), None
        is_busy = next(self._work, None) if self._work else None
        if is_busy is None:
            self._work = None
        return bool(is_busy)

    def file(self, path: str) -> bytes | None:
        while not self._folder.exists() and (self._work or self._due):
            if not self.run_one_step():
                time.sleep(0.02)
        return (self._folder / path).read_bytes() if os.path.isfile(self._folder / path) else None

    def _indexing(self, artifacts: Artifacts) -> Generator[bool, None, None]:
        with Indexer(artifacts.site.context.language.code) as indexer:
            for count, record in enumerate(artifacts.search_records(), 1):
                indexer.add(record)
                if count % _RECORDS_A_STEP == 0:
                    yield True
            indexer.start_writing()
            del artifacts
            while indexer.is_working:
                yield False
            indexer.move_to(self._folder)
