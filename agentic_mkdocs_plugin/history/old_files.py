"""Reads a world's files as they were, and asks today's privacy rules about them."""

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from ..findings import Report
from ..git.blobs import Blobs
from ..privacy.flags import file_objection
from ..privacy.survey import decide
from ..settings import Settings
from ..source.scan import Found
from ..source.sources import Source, source_from
from .files import TrackedFiles, content_of

ON_DISK = "on disk"
"""Stands for the id of a text that is not committed."""


class OldFiles:
    def __init__(self, files: TrackedFiles, settings: Settings, blobs: Blobs, scratch: Path) -> None:
        self.files, self.settings, self.blobs, self._scratch = files, settings, blobs, scratch
        self.source_from = lru_cache(maxsize=1024)(source_from)
        """A text is read to judge it, and again to compare it."""
        self._bare_root = self._repository_with({})

    def content(self, path: str, blob: str) -> bytes:
        if blob == ON_DISK:
            return content_of(self.files.survey.files[path].on_disk or "")
        return self.blobs.read(blob)

    def source(self, path: str, blob: str) -> Source:
        is_current = blob == ON_DISK or self.files.is_on_disk(path, blob)
        return (
            self.files.survey.sources[path] if is_current else self.source_from(path, self.blobs.read(blob))
        )

    def was_public(self, path: str, blob: str, source: Source | None = None) -> bool:
        """By what that text itself says. `source` spares reading all of a long one."""
        survey = self.files.survey
        is_public_now = path in survey.sources and survey.decisions[path].public
        if is_public_now and self.files.is_on_disk(path, blob):
            return True
        then = source or self.source(path, blob)
        return (is_public_now and self._is_plain(then, survey.sources[path])) or not self.withheld(
            {path: then}
        )

    def _is_plain(self, then: Source, now: Source) -> bool:
        """Whether nothing in an old text could withhold it. Most are so, and asking all the rules is slow."""
        is_same_kind = then.fields.text("section_type") == now.fields.text("section_type")
        is_read = then.readable and not then.is_garbled
        return (
            is_read
            and is_same_kind
            and not self.settings.explicit
            and not file_objection(then, Report("", []))
        )

    def withheld(
        self,
        sources: Mapping[str, Source],
        rules: Mapping[str, bytes] | None = None,
        settings: Settings | None = None,
    ) -> set[str]:
        """In a world of these files alone. `rules` has its catalogues and `.gitignore`s, by git's path."""
        root, prefix = self._repository_with(rules) if rules else self._bare_root, self.files.prefix
        inside = [name.removeprefix(prefix) for name in rules or () if name.startswith(prefix)]
        found = [
            *(Found(path, None) for path in sources),
            *(Found(path, str(root / path)) for path in inside),
        ]
        decisions = decide(root, found, sources, self.files.survey.layout, settings or self.settings, [])
        return {path for path in sources if not decisions[path].public}

    def _repository_with(self, files: Mapping[str, bytes]) -> Path:
        """Returns its world's folder."""
        top = Path(tempfile.mkdtemp(dir=self._scratch))
        (top / ".git").mkdir()  # So that no `.gitignore` above it applies.
        for name in filter(_stays_inside, files):
            (top / name).parent.mkdir(parents=True, exist_ok=True)
            (top / name).write_bytes(files[name])
        return top / self.files.prefix


def _stays_inside(name: str) -> bool:
    return not Path(name).anchor and ".." not in Path(name).parts


@contextmanager
def old_files(files: TrackedFiles, settings: Settings) -> Iterator[OldFiles]:
    with Blobs(files.top) as blobs, tempfile.TemporaryDirectory(prefix="agentic-history-") as scratch:
        yield OldFiles(files, settings, blobs, Path(scratch).resolve())
