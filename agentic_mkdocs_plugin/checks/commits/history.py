"""Streams a range of commits from one `git log`, and the files' texts from one `git cat-file`."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from subprocess import Popen
from typing import IO, NamedTuple

from ...findings import Refusal, printable
from ...source.git import ask, repository_of, running

DEEPEN = "Run `git fetch --unshallow`, or check out with `fetch-depth: 0`."
_FORMAT = "%H%n%P%n%an%n%(trailers:key=Agent,valueonly,unfold)"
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
class Commit:
    id: str
    has_parent: bool
    author: str
    trailers: list[str]
    changes: list[Change] = field(default_factory=list)
    """Those inside the world; a merge has none."""


class History(ExitStack):
    def __init__(self, root: Path) -> None:
        super().__init__()
        self._root = root
        if not repository_of(root):
            raise Refusal(f"{root} is in no git repository, so it has no commits to check. Drop --commits.")
        self.is_shallow = ask(root, "rev-parse", "--is-shallow-repository") == "true"
        # A stream's new text is the old one of its next change.
        self.content = lru_cache(maxsize=64)(self._content)

    def commits(self, revisions: str) -> Iterator[Commit]:
        """Oldest first."""
        with running(self._root, "log", *_OPTIONS, "--end-of-options", revisions, "--") as process:
            assert process.stdout and process.stderr
            yield from _commits(_fields(process.stdout))
            complaint = process.stderr.read().decode(errors="replace").strip()
            if process.wait():
                reason = complaint.partition("\n")[0].removeprefix("fatal: ")
                remedy = "Give a range such as HEAD, HEAD~10.. or origin/main..HEAD."
                remedy = f"This clone is shallow. {DEEPEN}" if self.is_shallow else remedy
                raise Refusal(printable(f"git cannot read the commits {revisions!r} ({reason}). {remedy}"))

    @cached_property
    def _store(self) -> Popen[bytes]:
        return self.enter_context(running(self._root, "cat-file", "--batch"))

    def _content(self, blob: str) -> bytes:
        if not blob:
            return b""
        asking, answer = self._store.stdin, self._store.stdout
        assert asking and answer
        asking.write(f"{blob}\n".encode())
        asking.flush()
        header = answer.readline().split()
        if len(header) != 3:
            raise Refusal(f"The repository lacks the object {blob}. Fetch it in full, or run `git fsck`.")
        data = answer.read(int(header[2]))
        answer.read(1)
        return data


def _fields(stream: IO[bytes]) -> Iterator[bytes]:
    rest = b""
    while chunk := stream.read(1 << 16):
        *whole, rest = (rest + chunk).split(b"\0")
        yield from whole


def _commits(fields: Iterator[bytes]) -> Iterator[Commit]:
    commit = None
    for each in fields:
        if commit and each.lstrip(b"\n").startswith(b":"):
            old, new = (blob if blob.strip("0") else "" for blob in each.decode().split()[2:4])
            commit.changes.append(Change(os.fsdecode(next(fields, b"")), old, new))
        else:
            yield from [commit] if commit else ()
            name, parents, author, *trailers = each.decode(errors="replace").split("\n")
            commit = Commit(name, bool(parents), author, [trailer for trailer in trailers if trailer])
    yield from [commit] if commit else ()
