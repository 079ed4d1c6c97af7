"""Runs git."""

import os
import re
import shlex
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..findings import UserError, printable

# A hook sets these, and they would point git at another folder than the one that is asked about.
_LOCATING = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX")
_OTHER_OWNER = re.compile(
    r"^fatal: (?:detected dubious ownership in repository at |unsafe repository \()'(.*)'", re.M
)


class NotOwner(UserError):
    """git refuses a repository of another user, as its configuration could run commands."""

    def __init__(self, repository: str) -> None:
        command = f"git config --global --add safe.directory {shlex.quote(repository)}"
        problem = f"git refuses to read {repository}, which belongs to another user."
        super().__init__(printable(f"{problem} If you trust it, run `{command}`."))


@contextmanager
def running(folder: Path, *arguments: str) -> Iterator[subprocess.Popen[bytes]]:
    """git with its three streams piped, for an answer that is read as it comes."""
    env = {name: value for name, value in os.environ.items() if name not in _LOCATING} | {"LC_ALL": "C"}
    command = ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-C", str(folder), *arguments]
    pipe = subprocess.PIPE
    try:
        process = subprocess.Popen(command, env=env, stdin=pipe, stdout=pipe, stderr=pipe)
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        raise UserError("This needs git, which is not on PATH. Install it.") from None
    with process:
        try:
            yield process
        finally:
            process.kill()


def ask(folder: Path, *arguments: str) -> str | None:
    """git's answer without its last line feed, or None where git fails. Raises NotOwner."""
    with running(folder, *arguments) as process:
        answer, complaint = process.communicate()
        if process.returncode and (refused := _OTHER_OWNER.search(os.fsdecode(complaint))):
            raise NotOwner(refused[1])
        return None if process.returncode else os.fsdecode(answer).removesuffix("\n")


def repository_of(folder: Path) -> Path | None:
    """The top of the work tree that holds a resolved folder. It needs no git."""
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)
