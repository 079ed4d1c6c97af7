"""Streams a range of commits from one `git log`."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO, NamedTuple

from ..findings import UserError, printable
from .process import running
from .repository import Repository
from .trailers import agent_trailers

DEEPEN = "Run `git fetch --unshallow`, or check out with `fetch-depth: 0`."
_FORMAT = "%H%n%P%n%an%n%B"
# Spelt out, so that no user's configuration changes the answer.
_OPTIONS = (
    "-z", "--raw", "--root", "--relative", "--reverse", "--no-abbrev", "--no-renames", "--no-color",
    "--no-notes", "--no-show-signature", "--ignore-submodules=all", "--encoding=UTF-8", f"--format={_FORMAT}",
)  # fmt: skip


class Change(NamedTuple):
    path: str
    old: str
    """The blob's id, empty for a file that is added."""
    new: str


@dataclass
class LoggedCommit:
    id: str
    has_parent: bool
    author: str
    trailers: list[str]
    """The values of its `Agent:` lines."""
    changes: list[Change] = field(default_factory=list)
    """Those inside the world; a merge has none."""


def commits(repository: Repository, revisions: str) -> Iterator[LoggedCommit]:
    """Oldest first."""
    with running(repository.root, "log", *_OPTIONS, "--end-of-options", revisions, "--") as process:
        assert process.stdout and process.stderr
        yield from _commits(_fields(process.stdout))
        complaint = process.stderr.read().decode(errors="replace").strip()
        if process.wait():
            reason = complaint.partition("\n")[0].removeprefix("fatal: ")
            remedy = "Give a range such as HEAD, HEAD~10.. or origin/main..HEAD."
            remedy = f"This clone is shallow. {DEEPEN}" if repository.is_shallow else remedy
            raise UserError(printable(f"git cannot read the commits {revisions!r} ({reason}). {remedy}"))


def _fields(stream: IO[bytes]) -> Iterator[bytes]:
    rest = b""
    while chunk := stream.read(1 << 16):
        *whole, rest = (rest + chunk).split(b"\0")
        yield from whole


def _commits(fields: Iterator[bytes]) -> Iterator[LoggedCommit]:
    commit = None
    for each in fields:
        if commit and each.lstrip(b"\n").startswith(b":"):
            old, new = (blob if blob.strip("0") else "" for blob in each.decode().split()[2:4])
            commit.changes.append(Change(os.fsdecode(next(fields, b"")), old, new))
        else:
            yield from [commit] if commit else ()
            name, parents, author, message = each.decode(errors="replace").split("\n", 3)
            commit = LoggedCommit(name, bool(parents), author, agent_trailers(message))
    yield from [commit] if commit else ()
