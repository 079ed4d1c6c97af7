"""The repository that holds a world. Neither its work tree nor its index is ever touched."""

from __future__ import annotations

import os
from dataclasses import dataclass
from datetime import UTC, datetime, time, tzinfo
from pathlib import Path

from ..findings import UserError
from ..progress import progress
from ..source.times import read_time
from .log import content_of, fetch_missing, git_folders
from .process import ask, output, repository_of
from .tree import Blobs, listing, path_in_git

_LINK, _SUBMODULE, _EXECUTABLE = b"120000", b"160000", b"100755"
NO_COMMIT = "is no commit and no date. Write v1.0, HEAD~3 or 2026-07-22."


@dataclass(frozen=True)
class Repository:
    top: Path
    world: Path
    """The world's folder, relative to the repository."""

    @classmethod
    def of(cls, root: Path) -> Repository | None:
        top = repository_of(root)
        # A snapshot's sources hold a `.git` with at most a list of ignored files, which is no repository.
        if top is None or ((top / ".git").is_dir() and set(os.listdir(top / ".git")) <= {"info"}):
            return None
        return cls(top, root.relative_to(top))

    @classmethod
    def needed_by(cls, option: str, root: Path) -> Repository:
        if not (repository := cls.of(root)):
            raise UserError(f"{option} needs a git repository, and {root} is in none. Drop {option}.")
        return repository

    @property
    def root(self) -> Path:
        return self.top / self.world

    @property
    def is_shallow(self) -> bool:
        return bool(content_of(git_folders(self.top)[1] / "shallow"))

    def resolve(self, revision: str) -> str | None:
        """A commit's id. It takes two steps: in `:/words^{commit}` git would search for the suffix."""
        parse = ("rev-parse", "--verify", "--quiet", "--end-of-options")
        if not (found := ask(self.top, *parse, revision)):
            output(self.top, "rev-parse", "--git-dir")  # It raises if the repository is at fault.
        return ask(self.top, *parse, f"{found}^{{commit}}") if found and not found.startswith("^") else None

    def date_of(self, commit: str) -> datetime:
        seconds = output(self.top, "rev-list", "-1", "--timestamp", commit, "--").split()[0]
        return datetime.fromtimestamp(int(seconds), UTC)

    def find(self, revision_or_date: str, zone: tzinfo, option: str = "--at") -> str:
        """A date means the current branch's last commit by then; a day lasts until its midnight."""
        commit, moment = self.resolve(revision_or_date), read_time(revision_or_date, zone)
        if not commit and moment.at:
            until = moment.at if moment.has_time else datetime.combine(moment.at, time.max, zone)
            before = f"--min-age={max(int(until.timestamp()), 0)}"
            if not (commit := ask(self.top, "rev-list", "-1", "--first-parent", before, "HEAD", "--")):
                raise UserError(f"No commit is as old as {revision_or_date}. Choose a later date.")
        if not commit:
            raise UserError(f"{option} '{revision_or_date}' {NO_COMMIT}")
        if not self.holds_world(commit):
            raise UserError(f"{self.world} did not exist at {revision_or_date}. Choose a later one.")
        fetch_missing(self.top, ("--no-walk", commit, "--"))
        return commit

    def holds_world(self, commit: str) -> bool:
        tree = f"{commit}:{self.world.as_posix() if self.world.parts else ''}"
        return ask(self.top, "cat-file", "-t", tree) == "tree"

    def export(self, commit: str, folder: Path) -> list[str]:
        """Writes the world and the `.gitignore` files above it. Returns the submodules, which it cannot.

        `git archive` would leave files out and rewrite others, as `.gitattributes` says.
        """
        wanted = [self.world, *(parent / ".gitignore" for parent in self.world.parents)]
        listed = list(listing(self.top, commit, *(path.as_posix() for path in wanted)))
        files = [(mode, blob, _inside(name)) for mode, blob, name in listed if mode != _SUBMODULE]
        (folder / ".git").mkdir(parents=True)
        # Every folder comes first, so that no file is written through a link.
        for path in {self.world, *(path.parent for _, _, path in files)}:
            (folder / path).mkdir(parents=True, exist_ok=True)
        with Blobs(self.top) as blobs:
            for mode, blob, path in progress(files, "Reading the commit"):
                if mode == _LINK:
                    os.symlink(blobs.read(blob), os.fsencode(folder / path))
                else:
                    (folder / path).touch(0o777 if mode == _EXECUTABLE else 0o666, exist_ok=False)
                    (folder / path).write_bytes(blobs.read(blob))
        return [path_in_git(name) for mode, _, name in listed if mode == _SUBMODULE]

    def changed_files(self) -> dict[str, bool]:
        """The files of the world that differ from HEAD, by their path in it, and whether git tracks each."""
        changed: dict[str, bool] = {}
        options = ("--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=none")
        for row in output(self.root, "status", *options, "--", ".").split(b"\0")[:-1]:
            name, is_tracked = row[3:].rstrip(b"/").split(b"/", len(self.world.parts))[-1], row[:2] != b"??"
            path, folder = path_in_git(name), self.root / _inside(name)
            is_submodule = is_tracked and (folder / ".git").exists()
            inner = Repository(folder, Path()).changed_files() if is_submodule else {}
            changed |= {f"{path}/{each}": inner[each] for each in inner} or {path: is_tracked}
        return changed


def _inside(name: bytes) -> Path:
    try:
        path = Path(os.fsdecode(name))
    except UnicodeDecodeError:  # Windows takes only UTF-8.
        path = Path(path_in_git(name))
    if path.anchor or {"..", ".git"}.intersection(step.lower() for step in path.parts):
        raise UserError(f"This commit holds the forbidden path {path}. Choose another commit.")
    return path
