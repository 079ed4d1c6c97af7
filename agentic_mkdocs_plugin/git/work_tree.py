"""A world's files on disk, beside their commits. A `path` starts at the world, a `name` at the repository."""

import hashlib
import os
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from itertools import islice, takewhile
from pathlib import Path

from ..source.names import is_markdown
from ..source.scan import Found
from ..source.sources import Source, source_from
from .log import Commit, Edit, Log, content_of
from .process import repository_of
from .tree import Blobs, path_in_git

_ADDED_AT_CHECKOUT = re.compile(rb"\r(?=\n)|(?<=\$Id): [0-9a-f]+ (?=\$)")
"""By `core.autocrlf` and by the `ident` attribute."""
_MOST_PAIRS = 10_000
"""Of a deleted and a new file, among which a move with an edit is looked for."""


def prefix_of(root: Path, top: Path) -> str:
    return "".join(f"{path_in_git(os.fsencode(step))}/" for step in root.relative_to(top).parts)


class WorkTree:
    def __init__(
        self,
        root: Path,
        log: Log,
        files: Mapping[str, Found],
        sources: Mapping[str, Source],
        is_read: Callable[[str], bool],
        is_ignored: Callable[[str], bool],
    ) -> None:
        self.root, self.log, self.prefix, self.blobs = root, log, prefix_of(root, log.top), Blobs(log.top)
        self._files, self._sources, self._is_read, self._is_ignored = files, sources, is_read, is_ignored
        self.names = {
            path: self.prefix + unicodedata.normalize("NFC", files[path].target or path)
            for path in sources
            if files[path].on_disk
        }
        """Of each Markdown file that is here now. A symbolic link has its target's."""
        self._paths = {name: path for path, name in self.names.items() if not files[path].target}
        self.source = lru_cache(maxsize=4096)(self._source)

    def path_of(self, name: str) -> str | None:
        """None unless it is a Markdown file that the world reads, or would read if it were still here."""
        if name in self._paths or not (name.startswith(self.prefix) and is_markdown(name)):
            return self._paths.get(name)
        path = name.removeprefix(self.prefix)
        is_passed_over = path not in self._files and os.path.isfile(self.root / path)
        return path if self._is_read(path) and not is_passed_over else None

    def blob_on_disk(self, path: str) -> str:
        """The id that the file would have in git. It takes no process, as a preview asks after each edit."""
        if path not in self.names:
            return ""
        source, name = self._sources[path], self.names[path]
        known = self.log.hashed.get(path)
        if not known or known[0] is not source:
            blob = self._blob_id(content_of(self._files[path].on_disk), self.log.at_head.get(name, ""))
            known = self.log.hashed[path] = source, blob
        return known[1]

    def read(self, path: str, blob: str) -> bytes:
        is_uncommitted = blob == self.blob_on_disk(path) != self.log.at_head.get(self.names.get(path, ""), "")
        return content_of(self._files[path].on_disk) if blob and is_uncommitted else self.blobs.read(blob)

    def _source(self, path: str, blob: str) -> Source:
        is_on_disk = blob == self.blob_on_disk(path)
        return self._sources[path] if is_on_disk else source_from(path, self.read(path, blob))

    def edits_of(self, path: str) -> Iterator[Edit]:
        """Newest first, from the one that is not committed, and through each move."""
        name = self.names.get(path, self.prefix + path)
        if edit := self.uncommitted.get(name):
            yield edit
        yield from self.log.follow(edit.origin.path if edit and edit.origin else name)

    def is_its_own(self, edit: Edit) -> bool:
        """A merge has an edit of its own only if it wrote a line that no earlier text had."""
        if not edit.commit.is_merge:
            return True
        if edit not in self.log.own_merges:
            earlier = [each.new for each in islice(self.log.follow(edit.path, edit.commit.position), 50)]
            lines = set() if edit.new in earlier else set(self.blobs.read(edit.new).splitlines())
            for blob in takewhile(lambda _: lines, (edit.old, *earlier)):
                lines.difference_update(self.blobs.read(blob).splitlines())
            self.log.own_merges[edit] = bool(lines)
        return self.log.own_merges[edit]

    def edit_on_disk(self, name: str) -> Edit | None:
        """Of a committed file that is no page."""
        old = self.log.at_head[name]
        new = self._blob_id(content_of(self.log.top / name), old)
        return Edit(Commit(-1), name, old, "") if new != old else None

    @cached_property
    def uncommitted(self) -> dict[str, Edit]:
        """By name. A new file that git ignores, or leaves to a submodule, is none."""
        at_head, edits = self.log.at_head, {}
        for name, path in self._paths.items():
            old, new = at_head.get(name, ""), self.blob_on_disk(path)
            if old != new and (old or self._could_be_added(path)):
                edits[name] = Edit(commit := Commit(-1), name, old, new)
                with suppress(OSError):
                    commit.time = int(os.path.getmtime(self._files[path].on_disk or ""))
        gone = [name for name in sorted(at_head.keys() - self._paths.keys()) if self.path_of(name)]
        deleted = {name: Edit(Commit(-1), name, at_head[name], "") for name in gone}
        added = [edit for edit in edits.values() if not edit.old]
        with self.blobs:
            return edits | deleted | dict(self._moves(added, list(deleted.values())))

    def _could_be_added(self, path: str) -> bool:
        return not self._is_ignored(path) and repository_of((self.root / path).parent) == self.log.top

    def _moves(self, added: list[Edit], deleted: list[Edit]) -> Iterator[tuple[str, Edit]]:
        """As git will see them: a file was moved if half of its text is the same."""

        @cache
        def lines(edit: Edit) -> set[bytes]:
            return set(self.read(self.path_of(edit.path) or "", edit.old or edit.new).splitlines())

        def likeness(one: Edit, other: Edit) -> float:
            sizes = [sum(map(len, each)) for each in (lines(one) & lines(other), lines(one), lines(other))]
            return sizes[0] / max(*sizes, 1)

        by_blob, is_small = {edit.old: edit for edit in deleted}, len(added) * len(deleted) <= _MOST_PAIRS
        for edit in added:
            alike = (other for other in deleted if is_small and likeness(edit, other) >= 0.5)
            if origin := by_blob.get(edit.new) or max(alike, key=lambda o: likeness(edit, o), default=None):
                yield edit.path, edit._replace(origin=origin)

    def _blob_id(self, data: bytes, at_head: str) -> str:
        def hashed(text: bytes) -> str:
            return algorithm(b"blob %d\0%b" % (len(text), text), usedforsecurity=False).hexdigest()

        algorithm = hashlib.sha1 if len(self.log.mainline[0].id) == 40 else hashlib.sha256
        exact = hashed(data)
        may_be_changed = exact != at_head and (b"\r" in data or b"$Id" in data)
        return at_head if may_be_changed and hashed(_ADDED_AT_CHECKOUT.sub(b"", data)) == at_head else exact
