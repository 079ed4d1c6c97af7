"""A world as it was at a commit, and whether the work tree differs from that commit."""

from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from ..build.build import Build
from ..build.reporting import log
from ..findings import UserError, printable
from ..git.repository import Commit, Repository, path_key
from ..layouts.choice import find_files
from ..privacy.past_privacy import State, still_public
from ..privacy.survey import Survey, survey
from ..source.names import is_markdown
from ..source.scan import Found
from .project import Builder


class Past:
    def __init__(self, repository: Repository, commit: Commit, builder: Builder, folder: Path) -> None:
        self._repository, self._commit, self._builder = repository, commit, builder
        self.root = folder / repository.world
        self.submodules = repository.export(commit, folder)
        inner = (each for each in builder.today.skipped if each.is_relative_to(repository.root))
        self.skipped = {self.root / each.relative_to(repository.root) for each in inner}
        _, self.files = find_files(self.root, self.skipped, builder.today.settings, [])

    @property
    def has_markdown(self) -> bool:
        return any(is_markdown(found.path) for found in self.files)

    def warn_of_submodules(self) -> None:
        for path in self.submodules:
            log.warning("%s is a submodule, so --at leaves its files out. Archive it apart.", printable(path))

    def public_files(self) -> list[Found]:
        now, repository, commit = self._builder.today, self._repository, self._commit
        today = State(now.root, now.survey, now.settings)
        files = still_public(
            self.state, today, repository.renames_since(commit), repository.last_texts_since(commit)
        )
        if not any(is_markdown(found.path) for found in files):
            raise UserError("Every file of that commit was or is withheld. Add --audience private.")
        return files

    @cached_property
    def state(self) -> State:
        settings = self._builder.settings_at(self._repository, self._commit)
        return State(self.root, survey(self.root, self.skipped, settings), settings)


def has_changes(repository: Repository, whole: Survey) -> bool:
    """An untracked file counts as a change only if it is in the snapshot."""
    changed = repository.changed_files()
    return any(changed.values()) or _touches(repository, changed, whole.files)


def has_public_changes(repository: Repository, build: Build, head: Callable[[], Past]) -> bool:
    """Ignores withheld files: even this flag must not tell that one was edited."""
    changed = repository.changed_files()
    if _touches(repository, changed, (file.path for file in build.audit if file.public)):
        return True
    return bool(changed) and _public_set_differs(head(), build.survey)


def _public_set_differs(past: Past, now: Survey) -> bool:
    """A deletion, a flag or a catalogue may have changed which files are public."""
    try:
        then = past.state
    except UserError:
        return True  # The commit alone gives no site at all.
    was_public = then.survey.public
    is_public = now.public
    differing = (was_public ^ is_public).intersection(then.survey.files)
    if any(map(is_markdown, differing)):
        return True
    # Any other file is public only where a page names it.
    names = [path.rpartition("/")[2] for path in differing if not then.survey.never_attached(path)]
    texts = (unquote(s.body or "") for path, s in then.survey.sources.items() if names and path in was_public)
    return any(name in text for text in texts for name in names)


def _touches(repository: Repository, changed: Iterable[Path], paths: Iterable[str]) -> bool:
    """git names a folder for a submodule, a nested repository or a link."""
    root = repository.root
    names = {path_key(file.relative_to(root).as_posix()) for file in changed}
    ways = (path_key(path).split("/") for path in paths) if names else ()
    return any("/".join(way[:depth]) in names for way in ways for depth in range(1, len(way) + 1))
