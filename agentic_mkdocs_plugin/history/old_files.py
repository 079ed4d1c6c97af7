"""Reads a world's files as they were, and asks today's privacy rules about them."""

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from ..git.blobs import Blobs
from ..privacy.rules import decide
from ..settings import Settings
from ..source.scan import Found
from ..source.sources import Source, source_from
from .files import TrackedFiles, content_of

ON_DISK = "on disk"
"""Stands for the id of a text that is not committed."""


class OldFiles:
    def __init__(self, files: TrackedFiles, settings: Settings, blobs: Blobs, scratch: Path) -> None:
        self.files, self.settings, self.blobs, self._scratch = files, settings, blobs, scratch
        self._is_public: dict[tuple[str, str], bool] = {}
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
        if (path, blob) not in self._is_public:
            is_current = self.files.is_on_disk(path, blob) and self.files.survey.decisions[path].public
            self._is_public[path, blob] = is_current or not self.withheld(
                {path: source or self.source(path, blob)}
            )
        return self._is_public[path, blob]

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
