"""A world as it was at a commit, and whether the work tree differs from that commit."""

from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from ..build.build import Build
from ..findings import UserError
from ..git.log import content_of
from ..git.repository import Repository
from ..git.tree import Blobs, CommitTree, blob_ids
from ..layouts.layout import find_files
from ..privacy.past import still_public
from ..privacy.survey import Survey, survey
from ..source.names import caseless, is_markdown


class WorldAtCommit:
    """Written out to a folder, as a site is built from files."""

    def __init__(self, repository: Repository, commit: str, today: Build, folder: Path) -> None:
        self._repository, self._commit, self._today = repository, commit, today
        self.root = folder / repository.world
        self.submodules = repository.export(commit, folder)
        inner = (each for each in today.skipped if each.is_relative_to(repository.root))
        self.skipped = {self.root / each.relative_to(repository.root) for each in inner}
        _, self.files = find_files(self.root, self.skipped, today.settings, [])

    @cached_property
    def survey(self) -> Survey:
        """Under the commit's own privacy options, else today's."""
        top, config, settings = self._repository.top, self._today.config, self._today.settings
        with Blobs(top) as blobs:
            tree = CommitTree(blobs, blob_ids(top, self._commit))
            try:
                settings = config.settings(settings, tree)
            except UserError:
                problem = "That commit's configuration cannot be read, so what was private is unknown."
                raise UserError(f"{problem} Choose another commit, or add --audience private.") from None
        return survey(self.root, self.skipped, settings)

    @cached_property
    def public(self) -> dict[str, str | None]:
        """Each file that the public may have, with its path today."""
        return still_public(self.survey, self._today.survey, self._repository, self._commit)

    def has_old_text(self, path: str) -> bool:
        """Whether that public file holds a line that it no longer has."""
        today = self._today.survey.files.get(self.public[path] or "")
        then, now = content_of(self.survey.files[path].on_disk), content_of(today.on_disk if today else None)
        return bool(set(then.splitlines()).difference(now.splitlines(), [b""]))


def has_changes(repository: Repository, build: Build, head: Callable[[], WorldAtCommit]) -> bool:
    """An untracked file counts only if it is in the snapshot. For the public, no withheld file does."""
    changed = repository.changed_files()
    if build.settings.audience == "private":
        return any(changed.values()) or _touches(changed, build.survey.files)
    if _touches(changed, (file.path for file in build.audit if file.public)):
        return True
    try:
        return bool(changed) and _public_set_differs(head().survey, build.survey)
    except UserError:
        return True  # The commit alone gives no site at all.


def _public_set_differs(then: Survey, now: Survey) -> bool:
    """A deletion, a flag or a catalogue may have changed which files are public."""
    was_public = then.public
    differing = (was_public ^ now.public).intersection(then.files)
    if any(map(is_markdown, differing)):
        return True
    # Any other file is public only where a page names it.
    names = [path.rpartition("/")[2] for path in differing if not then.never_attached(path)]
    texts = (unquote(s.body or "") for path, s in then.sources.items() if names and path in was_public)
    return any(name in text for text in texts for name in names)


def _touches(changed: Iterable[str], paths: Iterable[str]) -> bool:
    """git names a folder for a submodule, a nested repository or a link."""
    names = set(map(caseless, changed))
    ways = (caseless(path).split("/") for path in paths) if names else ()
    return any("/".join(way[:depth]) in names for way in ways for depth in range(1, len(way) + 1))
