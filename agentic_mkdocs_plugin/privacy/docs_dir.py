"""Which files of `docs_dir` the public gets. They are MkDocs' own, so most rules do not apply."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ..findings import Report
from ..source.scan import Found
from ..source.sources import Source, read_source
from .audit import Exposure
from .flags import objection


class DocsFile(NamedTuple):
    path: str
    """Relative to `docs_dir`."""
    on_disk: str | None
    is_page: bool
    is_included: bool
    """False where MkDocs' `exclude_docs` or `draft_docs` names it."""

    def read(self) -> Source:
        return read_source(Found(self.path, self.on_disk))


@dataclass(frozen=True)
class DocsDir:
    folder: Path
    in_world: str | None
    """Its path in the world, if it lies strictly inside."""
    files: tuple[DocsFile, ...]

    def objection(self, file: DocsFile) -> str | None:
        """Agents write anywhere in a world, and may not know that one of its folders is `docs_dir`."""
        if not self.in_world or not file.is_page:
            return None
        source = file.read()
        return objection(source.fields, Report(file.path, [])) if source.readable else "it cannot be read"

    def reason_to_withhold(self, file: DocsFile) -> str | None:
        return self.objection(file) if file.is_included else "MkDocs excludes it"

    def exposures(self) -> Iterator[Exposure]:
        for file in self.files if self.in_world else ():
            reason = self.reason_to_withhold(file)
            told = reason or "it is in docs_dir, which MkDocs publishes"
            yield Exposure(f"{self.in_world}/{file.path}", "docs_dir", not reason, told)
