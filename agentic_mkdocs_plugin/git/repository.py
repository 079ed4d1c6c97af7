"""A world's commits. Neither the work tree nor the index is ever touched."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, time, tzinfo
from pathlib import Path
from typing import NamedTuple

from ..findings import UserError, printable
from ..progress import progress
from ..source.decoding import decode
from ..source.names import caseless, is_markdown
from ..source.times import read_time
from .blobs import Blobs
from .process import ask, repository_of, running

_LINK, _SUBMODULE, _EXECUTABLE = "120000", "160000", "100755"


class Commit(NamedTuple):
    id: str
    date: datetime


class _Listed(NamedTuple):
    mode: str
    object: str
    path: str


def path_key(path: str) -> str:
    """The same for git's spelling of a path and the world's, in any locale, case or Unicode form."""
    return caseless(decode(path.encode(errors="surrogateescape")))


@dataclass(frozen=True)
class Repository:
    top: Path
    world: Path
    """The world's folder, relative to the repository."""
    is_shallow: bool = False

    @classmethod
    def of(cls, root: Path) -> Repository | None:
        repository = repository_of(root)
        if repository is None or _is_only_a_marker(repository / ".git"):
            return None
        if (shallow := ask(repository, "rev-parse", "--is-shallow-repository")) is None:
            raise UserError(
                f"git cannot read the repository {repository}. Run `git status` there to see why."
            )
        return cls(repository, root.relative_to(repository), shallow == "true")

    @property
    def root(self) -> Path:
        return self.top / self.world

    def commit(self, revision: str) -> Commit | None:
        # In two steps, as in `:/words^{commit}` git would search for the suffix too.
        found = self._object(revision)
        found = found and self._object(f"{found}^{{commit}}")
        if not found or found.startswith("^"):
            return None
        seconds = self._ask("rev-list", "-1", "--timestamp", found, "--").split()[0]
        return Commit(found, datetime.fromtimestamp(int(seconds), UTC))

    def find(self, revision_or_date: str, zone: tzinfo) -> Commit:
        """A date means the current branch's last commit by then; a day lasts until its midnight."""
        commit, moment = self.commit(revision_or_date), read_time(revision_or_date, zone)
        if not commit and moment.at:
            until = moment.at if moment.has_time else datetime.combine(moment.at, time.max, zone)
            before = f"--min-age={max(int(until.timestamp()), 0)}"
            last = ask(self.top, "rev-list", "-1", "--first-parent", before, "HEAD", "--")
            if not (commit := self.commit(last) if last else None):
                raise UserError(f"No commit is as old as {revision_or_date}. Choose a later date.")
        if not commit:
            message = f"--at '{revision_or_date}' is no commit and no date. Write v1.0, HEAD~3 or 2026-07-22."
            raise UserError(printable(message))
        if not self.holds_world(commit):
            raise UserError(
                printable(f"{self.world} did not exist at {revision_or_date}. Choose a later one.")
            )
        return commit

    def holds_world(self, commit: Commit) -> bool:
        tree = f"{commit.id}:{self.world.as_posix() if self.world.parts else ''}"
        return ask(self.top, "cat-file", "-t", tree) == "tree"

    def text(self, commit: Commit, file: Path) -> bytes | None:
        """A file of the repository as it was, if it was."""
        if not file.is_relative_to(self.top):
            return None
        name = f"{commit.id}:{file.relative_to(self.top).as_posix()}"
        text = ask(self.top, "cat-file", "blob", name)
        return None if text is None else os.fsencode(f"{text}\n")

    def export(self, commit: Commit, folder: Path) -> list[str]:
        """Writes the world and the `.gitignore` files above it. Returns the submodules, which it cannot.

        `git archive` would leave files out and rewrite others, as `.gitattributes` says.
        """
        wanted = [self.world, *(parent / ".gitignore" for parent in self.world.parents)]
        rows = self._fields("ls-tree", "-r", "-z", commit.id, "--", *(path.as_posix() for path in wanted))
        listed = list(map(_listed, rows))
        files = [each for each in listed if each.mode != _SUBMODULE]
        (folder / ".git").mkdir(parents=True)
        # Every folder comes first, so that no file is written through a link.
        for path in {self.world, *(_inside(each.path).parent for each in files)}:
            (folder / path).mkdir(parents=True, exist_ok=True)
        with Blobs(self.top) as blobs:
            for each in progress(files, "Reading the commit"):
                _write(blobs.read(each.object), each.mode, folder / each.path)
        return [each.path for each in listed if each.mode == _SUBMODULE]

    def changed_files(self) -> dict[Path, bool]:
        """The world's files that differ from HEAD, and whether git tracks each."""
        changed: dict[Path, bool] = {}
        options = ("--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=none")
        for row in self._fields("status", *options, "--", self.world.as_posix()):
            file, is_tracked = self.top / row[3:], not row.startswith("??")
            inner = (
                Repository(file, Path()).changed_files() if is_tracked and (file / ".git").exists() else {}
            )
            changed |= inner or {file: is_tracked}
        return changed

    def renames_since(self, commit: Commit) -> Iterator[tuple[Path, Path]]:
        """Asks for each commit and for the whole range: git misses a rename with a large edit."""
        options = ("-M", "-l0", "-z", "--name-status", "--diff-filter=R")
        fields = [
            *self._steps_since(commit, *options),
            *self._fields("diff-index", *options, commit.id, "--"),
        ]
        for old, new in zip(fields[1::3], fields[2::3], strict=True):
            yield self.top / old, self.top / new

    def last_texts_since(self, commit: Commit) -> Iterator[tuple[Path, bytes]]:
        """Each Markdown file that has been deleted since, as it was last committed."""
        options = ("--raw", "--no-abbrev", "--no-renames", "-z", "--diff-filter=D")
        if not self.commit("HEAD"):
            return
        fields = [*self._steps_since(commit, *options), *self._fields("diff-index", *options, "HEAD", "--")]
        for head, path in zip(fields[::2], fields[1::2], strict=True):
            if is_markdown(path) and (text := ask(self.top, "cat-file", "blob", head.split()[2])):
                yield self.top / path, os.fsencode(text)

    def ids_since(self, commit: Commit) -> list[str]:
        return self._ask("rev-list", f"{commit.id}..HEAD", "--").split() if self.commit("HEAD") else []

    def _steps_since(self, commit: Commit, *options: str) -> list[str]:
        commits = "\n".join(self.ids_since(commit))
        with running(self.top, "diff-tree", "--stdin", "-r", "--no-commit-id", *options) as git:
            return os.fsdecode(git.communicate(f"{commits}\n".encode())[0]).split("\0")[:-1]

    def _object(self, name: str) -> str | None:
        return ask(self.top, "rev-parse", "--verify", "--quiet", "--end-of-options", name)

    def _ask(self, *arguments: str) -> str:
        answer = ask(self.top, "--literal-pathspecs", *arguments)
        if answer is None:
            raise UserError(f"git {arguments[0]} failed in {self.top}. Run `git fsck` there to see why.")
        return answer

    def _fields(self, *arguments: str) -> Sequence[str]:
        return self._ask(*arguments).split("\0")[:-1]


def _listed(row: str) -> _Listed:
    head, path = row.split("\t", 1)
    mode, _, name = head.split()
    return _Listed(mode, name, path)


def _is_only_a_marker(path: Path) -> bool:
    """A snapshot's sources hold a `.git` with at most a list of ignored files, which is no repository."""
    return path.is_dir() and all(each.name == "info" for each in path.iterdir())


def _inside(path: str) -> Path:
    if Path(path).anchor or {"..", ".git"}.intersection(step.lower() for step in Path(path).parts):
        raise UserError(printable(f"This commit holds the forbidden path {path}. Choose another commit."))
    return Path(path)


def _write(content: bytes, mode: str, file: Path) -> None:
    if mode == _LINK:
        file.symlink_to(os.fsdecode(content))
    else:
        with file.open("xb") as target:
            target.write(content)
        if mode == _EXECUTABLE:
            file.chmod(0o755)
