"""Finds the files of a world, without ever leaving it."""

import os
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ..findings import Finding, UserError
from .names import is_markdown

MAX_FILES = 1_000_000
MANIFEST = ".agentic-site"
"""Lists the files of a built site, and so marks its folder."""

_SKIPPED_FOLDERS = ("node_modules", "__pycache__")
_SKIPPED_IF_HOLDING = frozenset({"pyvenv.cfg", "conda-meta", MANIFEST})
_WORK_TREES = os.path.join("", ".claude", "worktrees")
"""Claude Code keeps whole copies of the repository there."""
_EDITOR_FILES = ("._", ".#")


@dataclass(frozen=True, slots=True)
class Found:
    path: str
    """Relative to the world, with `/`."""
    on_disk: str | None
    """None for a symbolic link that leads nowhere, or out of the world."""
    target: str | None = None
    """The path of the real file, where this one is reached through a symbolic link."""

    @property
    def file(self) -> Path | None:
        return Path(self.on_disk) if self.on_disk else None


def is_skipped_name(folder: str, dot_folders: Collection[str] = ()) -> bool:
    """`dot_folders` are the names of those that are read all the same."""
    return (folder.startswith(".") and folder not in dot_folders) or folder in _SKIPPED_FOLDERS


def is_skipped_path(folder: str, dot_folders: Collection[str]) -> bool:
    return folder.endswith(_WORK_TREES) or is_skipped_name(os.path.basename(folder), dot_folders)


def scan(
    root: Path, skipped: Collection[Path], findings: list[Finding], dot_folders: Collection[str] = ()
) -> list[Found]:
    """Every file under `root`, sorted by path. `root` and `skipped` are resolved paths."""
    files = list(islice(_walk(root, set(map(str, skipped)), findings, dot_folders), MAX_FILES + 1))
    if len(files) > MAX_FILES:
        raise UserError(f"The world {root} holds more than {MAX_FILES:,} files. Give a smaller folder.")
    return sorted(files, key=lambda found: found.path)


def skipped_dot_folders(root: Path, is_read: Callable[[str], bool]) -> list[str]:
    """The outermost ones that hold Markdown which is not read."""
    found = set()
    for folder, inner, names in os.walk(root):
        prefix = folder[len(str(root)) + 1 :].replace(os.sep, "/") + "/"
        dotted = re.match(r"(?:[^./][^/]*/)*\.[^/]+", prefix)
        is_foreign = prefix != "/" and not _SKIPPED_IF_HOLDING.isdisjoint(names)
        is_missed = (is_markdown(prefix + name) and not is_read(prefix + name) for name in names)
        if dotted and not is_foreign and any(is_missed):
            found.add(dotted[0])
        is_done = is_foreign or folder.endswith(_WORK_TREES) or (dotted and dotted[0] in found)
        inner[:] = (name for name in inner if not is_done and name not in (".git", *_SKIPPED_FOLDERS))
    return sorted(found)


def _walk(
    root: Path, skipped: Collection[str], findings: list[Finding], dot_folders: Collection[str]
) -> Iterator[Found]:
    def is_skipped(folder: Path) -> bool:
        marks = (os.path.exists(folder / mark) for mark in _SKIPPED_IF_HOLDING)
        return is_skipped_path(str(folder), dot_folders) or str(folder) in skipped or any(marks)

    def problem_of(link: Path, real: Path, through_link: bool) -> str | None:
        if not os.path.exists(real):
            return "leads nowhere"
        inner = [real] * real.is_dir() + [*real.parents]
        if root not in inner or any(map(is_skipped, inner[: inner.index(root)])):
            return "leaves the world"
        return "may loop" if real.is_dir() and (through_link or link.is_relative_to(real)) else None

    folders = [(str(root), "", False)]
    for folder, prefix, through_link in folders:
        try:
            for entry in list(os.scandir(folder)):
                path = prefix + printable_name(os.fsencode(entry.name))
                real, is_link = entry.path, entry.is_symlink()
                is_folder = os.path.isdir(real) if is_link else entry.is_dir()
                if entry.name.startswith(_EDITOR_FILES) or (is_folder and is_skipped(Path(real))):
                    continue
                real = os.path.realpath(real) if is_link else real
                if is_link and (problem := problem_of(Path(entry.path), Path(real), through_link)):
                    if is_folder or is_markdown(path):
                        message = f"this symbolic link {problem}, and is not followed."
                        findings.append(
                            Finding(path, 1, "unfollowed-link", f"{message} Replace it with a copy.")
                        )
                    if not is_folder:
                        yield Found(path, None)
                elif is_folder:
                    folders.append((real, f"{path}/", through_link or is_link))
                elif entry.is_file():
                    target = Path(real).relative_to(root).as_posix() if through_link or is_link else None
                    yield Found(path, real, target and printable_name(os.fsencode(target)))
        except OSError as error:
            message = f"this folder cannot be read ({error.strerror}). Check its permissions."
            findings.append(Finding(prefix or ".", 1, "unreadable-file", message))


def printable_name(name: bytes) -> str:
    """A name that is not UTF-8 comes from an old Windows archive."""
    try:
        return name.decode()
    except UnicodeDecodeError:
        return name.decode("cp1252", errors="backslashreplace")
