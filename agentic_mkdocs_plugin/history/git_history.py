"""What git tells one audience. The public gets only what happened to a file while it was public."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import datetime, tzinfo
from functools import cached_property, lru_cache, partial
from pathlib import Path

from ..git.log import TEXTS, Commit, Edit, read_log
from ..git.process import ask, repository_of
from ..git.work_tree import WorkTree
from ..layouts.layout import Place
from ..privacy.past import ConfigFiles, PastJudge, would_be_read
from ..privacy.redaction import public_sources
from ..privacy.selection import Selection
from ..privacy.survey import Survey
from ..source.sources import Source
from ..source.times import Moment, read_time
from .record import with_equal_redactions

_WEEK = 7 * 24 * 3600
_Times = Mapping[str, int | None]
"""The last changes that are known already, by path."""


class GitHistory:
    """Paths are those on disk; `shown` gives the ones that the audience sees."""

    def __init__(
        self, work: WorkTree, survey: Survey, given: Selection, config: ConfigFiles, times: _Times
    ) -> None:
        self.work, self.survey, self.given, self.settings = work, survey, given, survey.inputs.settings
        self.judge, self.is_private = PastJudge(work, survey, config), self.settings.audience == "private"
        self.shown = {given.real_paths.get(source.path, source.path): source.path for source in given.sources}
        with work.blobs:
            self.times = {p: times[p] if p in times else self._last_change(p) for p in self.shown}
        self.dates = {self.shown[p]: self.moment(time) for p, time in self.times.items() if time is not None}
        """When each file last changed, by the path that is shown."""

    def place(self, path: str) -> Place:
        return self.given.places[self.shown[path]] if path in self.shown else self.survey.place(path)

    def moment(self, time: int) -> Moment:
        return _moment(time, self.settings.timezone)

    def _last_change(self, path: str) -> int | None:
        if not self.is_private:
            last = self.judge.last_public_edit(path)
            return last.commit.time if last else None
        edits = filter(self.work.is_its_own, self.work.edits_of(path))
        changes = (edit.commit for edit in edits if edit.new != (edit.origin or edit).old)
        if not (commit := next(changes, None)):
            return None
        return commit.time if commit.id else max(commit.time, next(changes, commit).time)

    @cached_property
    def turned_public(self) -> list[str]:
        """Since the last push or, where nothing was ever pushed, in the last week of commits."""
        log = self.work.log
        unpushed = set((ask(log.top, "rev-list", "HEAD", "--not", "--remotes", "--") or "").split())
        start = log.mainline[0].time - _WEEK if log.mainline[-1].id in unpushed else 0
        positions = (each.position for each in log.mainline if each.id in unpushed and each.time >= start)
        with self.work.blobs:
            return self.judge.turned_public(max(positions, default=-1))

    def newest_texts(self) -> dict[str, str]:
        """The blob of each file, in the state from which the story goes back."""
        work = self.work
        paths = [path for path in self.shown if not self.survey.files[path].target]
        if self.is_private:
            return {path: work.blob_on_disk(path) for path in paths}
        committed = ((path, work.log.at_head.get(work.names.get(path, ""), "")) for path in paths)
        return {path: blob for path, blob in committed if self.judge.is_public(path, blob)}

    def mainline(self) -> list[Commit]:
        """For the private audience, it opens with what is not committed."""
        work = self.work
        if self.is_private:
            return [Commit(-1, edits=list(work.uncommitted.values())), *work.log.mainline]
        names = {work.names.get(path) for path in self.shown}
        return [commit for commit in work.log.mainline if any(edit.path in names for edit in commit.edits)]

    def as_shown(self, source: Source) -> Source:
        """An old text, through the function that gives the audience today's."""
        shown = self.shown.get(source.path, source.path)
        if not self.is_private:
            (source,) = public_sources([source], [self.place(source.path)], self.settings)
        return replace(source.with_body(with_equal_redactions(source.body or "")), path=shown)

    def net_edits(self, commits: Iterable[Commit], paths: Collection[str]) -> Iterator[Edit]:
        """What consecutive commits did to each file, by its path. The public knows only `paths`."""
        by_path: defaultdict[str, list[Edit]] = defaultdict(list)
        moved_from: dict[str, Edit] = {}
        for edit in (edit for commit in reversed(list(commits)) for edit in commit.edits):
            if edit.old != edit.new and (path := self.work.path_of(edit.path)):
                by_path[path].append(edit._replace(path=path))
                if edit.origin and (former := self.work.path_of(edit.origin.path)):
                    moved_from[path] = moved_from.pop(former, edit.origin._replace(path=former))
        for path, edits in by_path.items():
            if self.is_private:
                yield edits[-1]._replace(old=edits[0].old, origin=moved_from.get(path))
            elif path in paths and (part := self.judge.public_part(path, edits[::-1])):
                yield part


@lru_cache(maxsize=2**16)
def _moment(time: int, zone: tzinfo) -> Moment:
    at = datetime.fromtimestamp(time, zone)
    # The offset tells apart the two hours that bear one name when the clocks go back.
    return read_time(at.isoformat(), zone)._replace(written=f"{at:%Y-%m-%d %H:%M:%S}")


def read_work_tree(
    root: Path, survey: Survey, skipped: Collection[Path], config: ConfigFiles
) -> WorkTree | None:
    """None where git tracks nothing of the world. Raises UserError where it cannot tell."""
    if not (top := repository_of(root)):
        return None

    def is_ignored(path: str) -> bool:
        return path in survey.inputs.ignored_here or path in survey.inputs.gitignore

    log = read_log(top, (*TEXTS, *(f":(literal){name}" for name in config.inside(top))))
    is_read = partial(would_be_read, root, survey.layout, skipped)
    work = WorkTree(root, log, survey.files, survey.sources, is_read, is_ignored)
    has_edits = any(name in log.edits for name in work.names.values())
    return work if has_edits or any(map(work.path_of, log.at_head)) else None
