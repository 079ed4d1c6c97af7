"""The files of a repository, on disk or at a commit. Paths start at its top, and use `/`."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from ..source.sources import read_bytes
from .blobs import Blobs
from .process import ask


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
    top: Path

    def paths(self, folder: str = "") -> list[str]:
        inside = (file.relative_to(self.top) for file in (self.top / folder).rglob("*") if file.is_file())
        return sorted(path.as_posix() for path in inside if ".git" not in path.parts)

    def read(self, path: str) -> bytes | None:
        return read_bytes(self.top / path) if os.path.isfile(self.top / path) else None


class CommitTree:
    """Only plain files count: the blob of a symbolic link is not what a world reads."""

    def __init__(self, top: Path, commit: str, blobs: Blobs) -> None:
        self.top, self._blobs = top, blobs
        rows = (row.partition("\t") for row in (ask(top, "ls-tree", "-r", "-z", commit) or "").split("\0"))
        self._ids = {path: head.split()[2] for head, _, path in rows if head.startswith("100")}

    def paths(self, folder: str = "") -> list[str]:
        prefix = f"{folder.rstrip('/')}/" if folder else ""
        return sorted(path for path in self._ids if path.startswith(prefix))

    def read(self, path: str) -> bytes | None:
        return self._blobs.read(self._ids[path]) if path in self._ids else None
