"""Reads any number of stored files through one `git cat-file`."""

from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from subprocess import Popen

from ..findings import UserError
from .process import running


class Blobs(ExitStack):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder

    @cached_property
    def _git(self) -> Popen[bytes]:
        return self.enter_context(running(self._folder, "cat-file", "--batch"))

    def read(self, blob: str) -> bytes:
        """An empty id stands for a file that does not exist."""
        if not blob:
            return b""
        asking, answer = self._git.stdin, self._git.stdout
        assert asking and answer
        asking.write(f"{blob}\n".encode())
        asking.flush()
        header = answer.readline().split()
        if len(header) != 3:
            raise UserError(f"The repository lacks the object {blob}. Fetch it in full, or run `git fsck`.")
        return answer.read(int(header[2]) + 1)[:-1]
