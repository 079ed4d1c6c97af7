"""Goes back through the commits a day at a time, and gives each changed file's text before and after."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from ..git.revisions import Commit, Revision
from ..layouts.kinds import Kind
from .excerpts import opening
from .old_files import ON_DISK, OldFiles
from .past import Past

LONG_FILE = 100_000
"""In characters. Of a longer file, only the texts that start and end a day are read."""
_FIRST_KINDS = (Kind.IDENTITY, Kind.SESSION, Kind.PROTOCOL, Kind.REGARD, Kind.RELATIONAL, Kind.FEED)


@dataclass(frozen=True)
class Edit:
    """What one day did to one file, on one branch. A side is None where there was no file."""

    path: str
    kind: Kind
    old: bytes | None
    new: bytes | None
    time: int


class Days:
    def __init__(self, past: Past, old: OldFiles, is_wanted: Callable[[Commit], bool]) -> None:
        self._past, self._old, self._is_wanted = past, old, is_wanted
        self._ended: set[str] = set()
        """The files whose public history has been followed back to its start."""
        self._content = lru_cache(maxsize=64)(old.content)

    def __iter__(self) -> Iterator[tuple[str | None, Iterator[Edit]]]:
        """Newest first; None is the day of what is not committed. Read each day before the next."""
        past, files = self._past, self._past.files
        if past.is_private:
            yield None, self._uncommitted()
        days: defaultdict[str, defaultdict[str, list[Revision]]] = defaultdict(lambda: defaultdict(list))
        for path in (*past.shown, *(files.gone if past.is_private else ())):
            day = "9999"
            for revision in past.revisions(path) if self._is_told(path) else ():
                if not self._is_wanted(revision.commit):
                    continue
                # After a rebase, dates may be out of order. A file's revisions must still be read in order.
                day = min(day, past.moment(revision.commit.time).day or "")
                days[day][path].append(revision)
        for day in sorted(days, reverse=True):
            paths = sorted(days[day], key=self._importance)
            yield day, (edit for path in paths for edit in self._edits(path, days[day][path]))

    def _kind(self, path: str) -> Kind:
        return self._past.place(path).kind

    def _is_told(self, path: str) -> bool:
        found = self._past.files.survey.files.get(path)
        return not (found and found.target) and self._kind(path) is not Kind.VERSION

    def _importance(self, path: str) -> tuple[int, str]:
        kind = self._kind(path)
        rank = _FIRST_KINDS.index(kind) if kind in _FIRST_KINDS else len(_FIRST_KINDS)
        return rank, self._past.shown.get(path, path)

    def _uncommitted(self) -> Iterator[Edit]:
        files = self._past.files
        edited = {path for path in files.uncommitted if path in self._past.shown}
        for path in sorted(filter(self._is_told, [*edited, *files.deleted]), key=self._importance):
            new, time = (ON_DISK, files.modified(path)) if path in edited else ("", 0)
            yield self._edit(path, files.at_head(path), new, time)

    def _edits(self, path: str, revisions: Sequence[Revision]) -> Iterator[Edit]:
        for run in _runs(revisions):
            if path in self._ended or not self._was_public(path, run[0].new):
                self._ended.add(path)
                return
            source = self._past.files.survey.sources.get(path)
            steps = run[-1:] if source and len(source.body or "") > LONG_FILE else run
            starts_here = not all(self._was_public(path, each.old) for each in steps)
            if starts_here:
                self._ended.add(path)
            edit = self._edit(path, "" if starts_here else run[-1].old, run[0].new, run[0].commit.time)
            # What a merge brings was told with the commits of its branch.
            if starts_here or not run[0].is_merge:
                yield edit

    def _was_public(self, path: str, blob: str) -> bool:
        if self._past.is_private or not blob or self._past.files.is_on_disk(path, blob):
            return True
        text = self._content(path, blob)
        return self._old.was_public(
            path, blob, self._old.source_from(path, opening(text) if len(text) > LONG_FILE else text)
        )

    def _edit(self, path: str, old: str, new: str, time: int) -> Edit:
        before, after = (self._content(path, blob) if blob else None for blob in (old, new))
        return Edit(path, self._kind(path), before, after, time)


def _runs(revisions: Sequence[Revision]) -> list[list[Revision]]:
    """Joins the revisions that follow each other. Those of two branches must not be compared."""
    runs: list[list[Revision]] = []
    for each in revisions:
        if runs and runs[-1][-1].old == each.new and not (each.is_merge or runs[-1][-1].is_merge):
            runs[-1].append(each)
        else:
            runs.append([each])
    return runs
