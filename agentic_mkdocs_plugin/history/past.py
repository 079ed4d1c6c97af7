"""The past that one audience gets. The public gets only what happened to a file while it was public."""

import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager
from datetime import datetime, tzinfo
from functools import cached_property, lru_cache
from itertools import takewhile
from pathlib import Path

from ..findings import Finding, UserError
from ..git.process import repository_of
from ..git.revisions import Revision, is_shallow
from ..layouts.layout import Place
from ..privacy.selection import Selection
from ..privacy.survey import Survey
from ..settings import Settings
from ..source.sources import SourceCache
from ..source.times import Moment, read_time
from .config import ConfigFiles
from .files import TrackedFiles
from .old_files import OldFiles, old_files
from .publicity import public_since, turned_public


class Past:
    """Paths are those on disk; `shown` gives the ones that the audience sees."""

    def __init__(
        self, files: TrackedFiles, given: Selection, settings: Settings, config: ConfigFiles | None
    ) -> None:
        self.files, self.given, self.settings, self._config = files, given, settings, config
        self.is_private = settings.audience == "private"
        self.shown = {given.real_paths.get(source.path, source.path): source.path for source in given.sources}
        self._since: dict[str, int] = {}
        with self.reading() as old:
            if not self.is_private:
                self._since = public_since(old, config, self.shown)
            self.dates = {self.shown[path]: self.moment(time) for path, time in self._last_changes(old)}
            """When each file last changed, by the path that is shown."""

    def reading(self) -> AbstractContextManager[OldFiles]:
        return old_files(self.files, self.settings)

    def place(self, path: str) -> Place:
        return self.given.places[self.shown[path]] if path in self.shown else self.files.survey.place(path)

    def revisions(self, path: str) -> Sequence[Revision]:
        """Newest first. For the public, a text's own flags are still to be checked: see `OldFiles`."""
        if self.is_private:
            return self.files.of(path)
        since, found = self._since.get(path, sys.maxsize), []
        for each in takewhile(lambda r: r.new and r.commit.position <= since, self.files.revisions[path]):
            found.append(each._replace(old="") if each.commit.position == since else each)
        return found

    @cached_property
    def turned_public(self) -> list[str]:
        """For the private audience."""
        with self.reading() as old:
            return turned_public(old, self._config)

    def _last_changes(self, old: OldFiles) -> Iterator[tuple[str, int]]:
        edited = set(self.files.uncommitted if self.is_private else ())
        for path in self.shown:
            last = next(iter(self.revisions(path)), None)
            if path in edited:
                yield path, max(self.files.modified(path), last.commit.time if last else 0)
            elif last and (self.is_private or old.was_public(path, last.new)):
                yield path, last.commit.time

    def moment(self, time: int) -> Moment:
        return _moment(time, self.settings.timezone)


@lru_cache(maxsize=2**16)
def _moment(time: int, zone: tzinfo) -> Moment:
    at = datetime.fromtimestamp(time, zone)
    # The offset tells apart the two hours that bear one name when the clocks go back.
    return read_time(at.isoformat(), zone)._replace(written=f"{at:%Y-%m-%d %H:%M:%S}")


def read_past(
    root: Path,
    survey: Survey,
    given: Selection,
    settings: Settings,
    skipped: Collection[Path],
    cache: SourceCache,
    config: ConfigFiles | None,
) -> tuple[Past | None, list[Finding]]:
    """No past, where git has none to give. A site is then made from the files alone."""
    top = repository_of(root)
    if not top or not settings.history:
        return None, []
    if is_shallow(top):
        problem = "this clone is shallow. Run `git fetch --unshallow`, or check out with `fetch-depth: 0`."
        return None, [_no_history(problem)]
    ignores = [folder / ".gitignore" for folder in root.parents]
    try:
        files = TrackedFiles(top, root, survey, skipped, cache, [*ignores, *(config.files if config else ())])
        past = Past(files, given, settings, config) if any(files.revisions.values()) else None
    except UserError as error:
        return None, [_no_history(str(error))]
    return past if past and past.dates else None, []


def _no_history(reason: str) -> Finding:
    return Finding(".", 1, "shallow-history", f"the site has no dates from git and no changes/: {reason}")
