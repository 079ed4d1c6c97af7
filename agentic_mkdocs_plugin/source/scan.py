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
    files = list(islice(_Walk(root, skipped, findings, dot_folders).files(), MAX_FILES + 1))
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
        if (
            dotted
            and not is_foreign
            and any(is_markdown(prefix + n) and not is_read(prefix + n) for n in names)
        ):
            found.add(dotted[0])
        is_done = is_foreign or folder.endswith(_WORK_TREES) or (dotted and dotted[0] in found)
        inner[:] = (name for name in inner if not is_done and name not in (".git", *_SKIPPED_FOLDERS))
    return sorted(found)


class _Walk:
    def __init__(
        self, root: Path, skipped: Collection[Path], findings: list[Finding], dot_folders: Collection[str]
    ) -> None:
        self._dot_folders = dot_folders
        self._root = root
        self._skipped = set(map(str, skipped))
        self._findings = findings
        self._folders = [(str(root), "", False)]

    def files(self) -> Iterator[Found]:
        while self._folders:
            folder, prefix, through_link = self._folders.pop()
            try:
                with os.scandir(folder) as listing:
                    entries = list(listing)
                if not prefix or _SKIPPED_IF_HOLDING.isdisjoint([entry.name for entry in entries]):
                    for entry in entries:
                        yield from self._visit(entry, prefix + _printable(entry.name), through_link)
            except OSError as error:
                message = f"this folder cannot be read ({error.strerror}). Check its permissions."
                self._findings.append(Finding(prefix or ".", 1, "unreadable-file", message))

    def _visit(self, entry: os.DirEntry[str], path: str, through_link: bool) -> Iterator[Found]:
        if entry.name.startswith(_EDITOR_FILES):
            return
        if entry.is_symlink():
            yield from self._follow(Path(entry.path), path, through_link)
        elif entry.is_dir():
            if not self._is_skipped_by_path(entry.path):
                self._folders.append((entry.path, f"{path}/", through_link))
        elif entry.is_file():
            yield Found(path, entry.path, self._path_of(Path(entry.path)) if through_link else None)

    def _follow(self, link: Path, path: str, through_link: bool) -> Iterator[Found]:
        real = Path(os.path.realpath(link))
        is_folder = os.path.isdir(real)
        if is_folder and self._is_skipped(link):
            return
        if not os.path.exists(real):
            problem = "leads nowhere"
        elif not self._holds(real if is_folder else real.parent):
            problem = "leaves the world"
        elif is_folder and (through_link or link.is_relative_to(real)):
            problem = "may loop"
        else:
            if is_folder:
                self._folders.append((str(real), f"{path}/", True))
            elif real.is_file():
                yield Found(path, str(real), self._path_of(real))
            return
        if is_folder or is_markdown(path):
            message = f"this symbolic link {problem}, and is not followed. Replace it with a copy."
            self._findings.append(Finding(path, 1, "unfollowed-link", message))
        if not is_folder:
            yield Found(path, None)

    def _holds(self, folder: Path) -> bool:
        if not folder.is_relative_to(self._root):
            return False
        steps = len(folder.relative_to(self._root).parts)
        return not any(map(self._is_skipped, [folder, *folder.parents][:steps]))

    def _is_skipped(self, folder: Path) -> bool:
        marks = (folder / mark for mark in _SKIPPED_IF_HOLDING)
        return self._is_skipped_by_path(str(folder)) or any(map(os.path.exists, marks))

    def _is_skipped_by_path(self, folder: str) -> bool:
        return is_skipped_path(folder, self._dot_folders) or folder in self._skipped

    def _path_of(self, file: Path) -> str:
        return "/".join(map(_printable, file.relative_to(self._root).parts))


def _printable(name: str) -> str:
    return name if name.isascii() else printable_name(os.fsencode(name))


def printable_name(name: bytes) -> str:
    """A name that is not UTF-8 comes from an old Windows archive."""
    try:
        return name.decode()
    except UnicodeDecodeError:
        return name.decode("cp1252", errors="backslashreplace")
