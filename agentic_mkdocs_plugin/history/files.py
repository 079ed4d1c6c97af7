"""A world's Markdown files as git knows them: their revisions, and whether each differs from HEAD."""

import hashlib
import os
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path
from weakref import WeakKeyDictionary

from ..git.process import repository_of
from ..git.revisions import Log, Revision, read_log
from ..privacy.survey import Survey, ignored_paths
from ..source.names import is_markdown
from ..source.scan import is_skipped_name
from ..source.sources import Source, SourceCache

_BLOB_IDS: WeakKeyDictionary[SourceCache, dict[str, tuple[Source, str, str]]] = WeakKeyDictionary()
"""So that a preview hashes a file again only when it has changed."""


class TrackedFiles:
    """Paths are the world's own, unless they are said to be git's."""

    def __init__(
        self,
        top: Path,
        root: Path,
        survey: Survey,
        skipped: Collection[Path],
        cache: SourceCache,
        also: Sequence[Path],
    ) -> None:
        """`also` are files outside the world whose revisions are needed."""
        self.top, self.root, self.survey, self._skipped = top, root, survey, skipped
        self._ids = _BLOB_IDS.setdefault(cache, {})
        self.prefix = "" if root == top else f"{root.relative_to(top).as_posix()}/"
        outer = (file.relative_to(top).as_posix() for file in also if file.is_relative_to(top))
        self.log: Log = read_log(top, (self.prefix, *outer) if self.prefix else ())

    @cached_property
    def revisions(self) -> dict[str, Sequence[Revision]]:
        """For each Markdown file that is here now, newest first. A link has those of its target."""
        start, found = len(os.path.join(self.top, "")), {}
        for path in self.survey.sources:
            name = (self.survey.files[path].on_disk or "")[start:].replace(os.sep, "/")
            # On macOS, git composes the accents of a name.
            found[path] = self.log.get(name) or self.log.get(unicodedata.normalize("NFC", name), ())
        return found

    @cached_property
    def gone(self) -> dict[str, Sequence[Revision]]:
        """The same for those that are no longer here."""
        here = {revisions[0].path for revisions in self.revisions.values() if revisions}
        inside = (name for name in self.log if name not in here and name.startswith(self.prefix))
        paths = {name: name.removeprefix(self.prefix) for name in inside if is_markdown(name)}
        return {
            os.fsencode(path).decode(errors="replace"): self.log[name]
            for name, path in paths.items()
            if path not in self.survey.files and self._would_be_read(path)
        }

    def _would_be_read(self, path: str) -> bool:
        is_skipped = any(
            is_skipped_name(name, self.survey.layout.dot_folders) for name in path.split("/")[:-1]
        )
        return not is_skipped and not any((self.root / path).is_relative_to(each) for each in self._skipped)

    def is_on_disk(self, path: str, blob: str) -> bool:
        """Whether the file is that blob now. It needs no git process, as a preview asks after each edit."""
        source, found = self.survey.sources.get(path), self.survey.files.get(path)
        if not (blob and source and found and found.on_disk):
            return False
        if path not in self._ids or self._ids[path][0] is not source:
            data, algorithm = content_of(found.on_disk), "sha1" if len(blob) == 40 else "sha256"
            exact = _blob_id(data, algorithm)
            with_line_feeds = _blob_id(data.replace(b"\r\n", b"\n"), algorithm) if b"\r" in data else exact
            self._ids[path] = source, exact, with_line_feeds
        return blob in self._ids[path][1:]

    def is_committed(self, path: str) -> bool:
        revisions = self.revisions[path]
        if not revisions or self.is_on_disk(path, revisions[0].new):
            return bool(revisions)
        # A merge may have kept one branch's text, although the other branch's is newer.
        ends = Counter(each.new for each in revisions) - Counter(each.old for each in revisions)
        return not revisions[0].is_merge and any(self.is_on_disk(path, blob) for blob in ends)

    @cached_property
    def uncommitted(self) -> list[str]:
        """The files that are edited or new. What git ignores, or leaves to a submodule, is neither."""
        differing = [p for p in self.revisions if self.survey.files[p].on_disk and not self.is_committed(p)]
        new = {path for path in differing if not self.revisions[path]}
        foreign = {path for path in new if repository_of((self.root / path).parent) != self.top}
        ignored = new & ignored_paths(self.root, list(self.survey.files.values())) if new else set()
        return [path for path in differing if path not in foreign and path not in ignored]

    @property
    def deleted(self) -> list[str]:
        """Since the last commit."""
        return [path for path, revisions in self.gone.items() if revisions[0].new]

    def of(self, path: str) -> Sequence[Revision]:
        return self.revisions.get(path) or self.gone.get(path, ())

    def at_head(self, path: str) -> str:
        return revisions[0].new if (revisions := self.of(path)) else ""

    def modified(self, path: str) -> int:
        try:
            return int(os.stat(self.survey.files[path].on_disk or "").st_mtime)
        except OSError:
            return 0


def content_of(file: str | Path) -> bytes:
    """Empty for a file that has just been deleted."""
    try:
        with open(file, "rb", buffering=0) as stream:
            return stream.read()
    except OSError:
        return b""


def _blob_id(data: bytes, algorithm: str) -> str:
    return hashlib.new(algorithm, b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()
