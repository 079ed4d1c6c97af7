"""Runs git."""

import os
import re
import shlex
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from subprocess import PIPE, Popen

from ..findings import UserError

# A hook or a user may set these, and git would then answer for another folder, or for other paths.
_MISLEADING = re.compile(r"GIT_(?:DIR|WORK_TREE|INDEX_FILE|PREFIX|\w+_PATHSPECS)")
_OTHER_OWNER = re.compile(
    r"^fatal: (?:detected dubious ownership in repository at |unsafe repository \()'(.*)'", re.M
)


@contextmanager
def running(folder: Path, *arguments: str, errors: int = PIPE) -> Iterator[Popen[bytes]]:
    """git with its streams piped, for an answer that is read as it comes."""
    env = {name: value for name, value in os.environ.items() if not _MISLEADING.fullmatch(name)}
    # In a partial clone, git would make one fetch for each missing object.
    env |= {"GIT_TERMINAL_PROMPT": "0"} if "fetch" in arguments[:3] else {"GIT_ALLOW_PROTOCOL": "none"}
    command = ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", "-C", str(folder), *arguments]
    try:
        process = subprocess.Popen(command, env=env | {"LC_ALL": "C"}, stdin=PIPE, stdout=PIPE, stderr=errors)
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        raise UserError("This needs git, which is not on PATH. Install it.") from None
    with process:
        try:
            yield process
        finally:
            process.kill()


class GitFailed(UserError):
    def __init__(self, folder: Path, complaint: str) -> None:
        self.reason = complaint.strip().rpartition("fatal: ")[2].partition("\n")[0]
        problem = f"git cannot read the repository {folder} ({self.reason})."
        super().__init__(f"{problem} Run `git status` and `git fsck` there.")


def output(folder: Path, *arguments: str, question: bytes = b"") -> bytes:
    with running(folder, *arguments) as process:
        answer, errors = process.communicate(question)
    complaint = errors.decode(errors="replace")
    if refused := _OTHER_OWNER.search(complaint):  # Its configuration could run commands.
        command = f"git config --global --add safe.directory {shlex.quote(refused[1])}"
        problem = f"git refuses to read {refused[1]}, which belongs to another user."
        raise UserError(f"{problem} If you trust it, run `{command}`.")
    if process.returncode:
        raise GitFailed(folder, complaint)
    return answer


def ask(folder: Path, *arguments: str) -> str | None:
    """A name or an id, never a file's content. None where git fails."""
    try:
        return output(folder, *arguments).decode(errors="surrogateescape").removesuffix("\n")
    except GitFailed:
        return None


def repository_of(folder: Path) -> Path | None:
    """The top of the work tree that holds a resolved folder. It needs no git."""
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)
