"""The files of a repository, on disk or at a commit. Paths start at its top, and use `/`."""

import os
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from subprocess import DEVNULL, Popen
from threading import Lock
from typing import Protocol

from ..findings import UserError
from ..source.scan import printable_name
from ..source.sources import read_bytes
from .process import output, running


class Tree(Protocol):
    @property
    def top(self) -> Path:
        """Where its files are, or would be, on disk."""

    def paths(self, folder: str = "") -> list[str]:
        """Of the files in a folder, at any depth, sorted."""

    def read(self, path: str) -> bytes | None:
        """None where there is no such file. Raises OSError or UserError where one cannot be read."""


@dataclass(frozen=True)
class DiskTree:
    """It lists nothing: the scan of a world decides which files on disk count."""

    top: Path

    def read(self, path: str) -> bytes | None:
        return read_bytes(self.top / path) if os.path.isfile(self.top / path) else None


class Blobs:
    """Reads stored files through one `git cat-file`, which each `with` ends, so that no fork shares it."""

    def __init__(self, top: Path) -> None:
        self.top, self._stack, self._lock = top, ExitStack(), Lock()
        self._git: Popen[bytes] | None = None
        self.read = lru_cache(maxsize=32)(self._read)  # One edit's old text is the next one's new text.

    def __enter__(self) -> "Blobs":
        return self

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._git = None
            self._stack.close()
            self.read.cache_clear()

    def _read(self, blob: str) -> bytes:
        """An empty id stands for a file that does not exist."""
        if not blob:
            return b""
        with self._lock:
            if not self._git:
                reader = running(self.top, "cat-file", "--batch", errors=DEVNULL)
                self._git = self._stack.enter_context(reader)
            assert self._git.stdin and self._git.stdout
            os.write(self._git.stdin.fileno(), f"{blob}\n".encode())
            header = self._git.stdout.readline().split()
            if len(header) != 3:
                raise UserError(
                    f"The repository lacks the object {blob}. Fetch it in full, or run `git fsck`."
                )
            return self._git.stdout.read(int(header[2]) + 1)[:-1]


@dataclass(frozen=True)
class CommitTree:
    blobs: Blobs
    ids: Mapping[str, str]
    """The blob of each path."""

    @property
    def top(self) -> Path:
        return self.blobs.top

    def paths(self, folder: str = "") -> list[str]:
        prefix = f"{folder.rstrip('/')}/" if folder else ""
        return sorted(path for path, blob in self.ids.items() if blob and path.startswith(prefix))

    def read(self, path: str) -> bytes | None:
        return self.blobs.read(self.ids[path]) if self.ids.get(path) else None


def listing(top: Path, commit: str, *paths: str) -> Iterator[tuple[bytes, str, bytes]]:
    """The mode, id and name of each file, link and submodule of a commit."""
    for row in output(top, "--literal-pathspecs", "ls-tree", "-rz", commit, "--", *paths).split(b"\0")[:-1]:
        head, _, name = row.partition(b"\t")
        mode, _, blob = head.split()
        yield mode, blob.decode(), name


def blob_ids(top: Path, commit: str) -> dict[str, str]:
    return {path_in_git(name): blob for mode, blob, name in listing(top, commit) if is_plain_file(mode)}


def is_plain_file(mode: bytes) -> bool:
    """The blob of a symbolic link is not what a world reads."""
    return mode.startswith(b"100")


def path_in_git(name: bytes) -> str:
    """Spelt as a world's paths are, with composed accents, as git stores them on macOS."""
    return unicodedata.normalize("NFC", printable_name(name))
