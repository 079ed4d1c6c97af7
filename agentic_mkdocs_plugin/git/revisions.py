"""Every committed change of every file, from one `git log` that is run again only when HEAD moves."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ..findings import UserError, printable
from .process import ask

# Spelt out, so that no user's configuration changes the answer. `-c` gives what a merge itself changed.
# The author's date is used, as a rebase changes the committer's.
_LOG = (
    "--literal-pathspecs", "-c", "log.follow=false", "log", "-z", "--raw", "-c", "--root", "--no-abbrev",
    "--no-renames", "--no-color", "--no-notes", "--no-show-signature", "--ignore-submodules=all",
    "--full-history", "--author-date-order", "--encoding=UTF-8", "--format=%H%n%at%n%aN%n%B",
)  # fmt: skip
_LAST_SECOND = 253_370_764_800
"""The start of the year 9999: a wrong clock may give a later date, which Python cannot hold."""


class Commit(NamedTuple):
    position: int
    """0 for the newest."""
    id: str
    time: int
    author: str
    message: str


class Revision(NamedTuple):
    commit: Commit
    path: str
    """From the top of the repository."""
    old: str
    """A blob's id; empty where there is no file."""
    new: str
    is_merge: bool = False


Log = Mapping[str, Sequence[Revision]]
"""By path, newest first."""


def head_files(top: Path) -> list[Path]:
    """The files of which one changes when HEAD moves, or when the clone is deepened."""
    own, shared = _git_folders(top)
    branch = _content(own / "HEAD").strip()
    named = [shared / os.fsdecode(branch[5:])] if branch.startswith(b"ref: ") else []
    tables = [folder / "reftable/tables.list" for folder in (own, shared)]
    return [own / "HEAD", *named, *tables, shared / "packed-refs", shared / "shallow"]


def is_shallow(top: Path) -> bool:
    return os.path.exists(_git_folders(top)[1] / "shallow")


def read_log(top: Path, paths: tuple[str, ...]) -> Log:
    """Of the files in or at `paths`; of all, where there is none."""
    head = tuple(map(_content, head_files(top)))
    return _log_at(top, paths, head) if head[0] else {}


@lru_cache(maxsize=1)
def _log_at(top: Path, paths: tuple[str, ...], head: object) -> Log:
    answer = ask(top, *_LOG, "--ignore-missing", "HEAD", "--", *paths)
    if answer is None:
        raise UserError(printable(f"git cannot read the repository {top}. Run `git log` there to see why."))
    return _parse(os.fsencode(answer))


def _parse(answer: bytes) -> Log:
    log: dict[str, list[Revision]] = {}
    commit, fields = Commit(-1, "", 0, "", ""), iter(answer.split(b"\0"))
    for field in fields:
        line = field.lstrip(b"\n").decode(errors="replace")
        if line.startswith(":"):
            # `:mode mode blob blob status`, with one more colon, mode and blob for each other parent.
            words, path = line.split(), os.fsdecode(next(fields))
            sides = len(words) // 2
            old, new = _blob(words[0], words[sides]), _blob(words[sides - 1], words[-2])
            if old != new:
                log.setdefault(path, []).append(Revision(commit, path, old, new, sides > 2))
        elif line:
            name, time, author, message = line.split("\n", 3)
            commit = Commit(commit.position + 1, name, min(int(time or 0), _LAST_SECOND), author, message)
    return log


def _blob(mode: str, name: str) -> str:
    """Only a plain file counts: a link's blob is not what the world reads."""
    return name if mode.lstrip(":").startswith("100") else ""


def _git_folders(top: Path) -> tuple[Path, Path]:
    """The work tree's own, and the one that all work trees share. A submodule's `.git` is a file too."""
    own = top / os.fsdecode(_content(top / ".git").removeprefix(b"gitdir:").strip() or b".git")
    return own.resolve(), (own / os.fsdecode(_content(own / "commondir").strip())).resolve()


def _content(file: Path) -> bytes:
    with suppress(OSError):
        return file.read_bytes()
    return b""
