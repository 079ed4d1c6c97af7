"""Freezes the files that a site is built from, and packs them.

Agents write all day: only a site that is built from the frozen copy is sure to match the tar.
"""

import os
import shutil
import stat
import tarfile
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from ..build.build import Build
from ..build.reporting import log
from ..findings import Finding, UserError, printable
from ..git.process import repository_of
from ..layouts.layout import find_files
from ..progress import progress
from ..settings import Settings
from ..source.decoding import NotText
from ..source.names import is_markdown
from ..source.scan import Found
from ..source.sources import read_text
from .bag import is_snapshot, utf8_name

_NEVER_COPIED = (".git", "__pycache__")


class ProjectFolders(NamedTuple):
    world: Path
    docs_dir: Path
    custom_dir: Path | None
    hooks: Sequence[Path]
    project: Path | None
    """What holds `mkdocs.yml` and the folders that it names by a relative path, if the user has one."""


class FrozenProject:
    """Folders keep their relative places, as pages link across them. No name above them is stored."""

    def __init__(self, folders: ProjectFolders, today: Build, source: Path, folder: Path) -> None:
        """`source` is where the world is read: its own folder, or that of a past state."""
        self.folder = folder
        self._today, self._source = today, source
        self._world, self._docs, self._custom, self._hooks, project = folders
        self._ignores = _outer_ignores(source)
        levels = len(source.relative_to(self._ignores[-1].parent).parts) if self._ignores else 0
        self._top = [self._world, *self._world.parents][levels]
        self._names = {self._docs: "docs", self._top: "repository", self._world: "world"}
        self._names |= {hook.parent: f"hooks-{number}" for number, hook in enumerate(self._hooks, 1)}
        self._names |= {at: name for at, name in ((self._custom, "overrides"), (project, "project")) if at}
        self.world, self.docs_dir = self._place(self._world), self._place(self._docs)

    def copy_whole_world(self, skipped: Iterable[Path]) -> None:
        listed = self._withheld_by_the_machine()  # First, as it refuses a world that is missing or empty.
        _copy_world(self._source, set(skipped), self._today.settings, self.world)
        if self._custom:
            _copy_folder(self._custom, self._place(self._custom), self._world)
        for hook in self._hooks:
            _copy_file(hook, self._place(hook))
        self._copy_docs_dir()
        for file in self._ignores:
            above = self._world / os.path.relpath(file, self._source)
            _copy_file(file, self._place(Path(os.path.normpath(above))))
        if listed:
            exclude = self._place(self._top) / ".git/info/exclude"
            exclude.parent.mkdir()
            exclude.write_bytes(listed)

    def copy_part_of_world(self, files: Iterable[Found], withheld_docs: Iterable[str]) -> None:
        """Without `custom_dir`, which may lie in the world and would bring files that nobody let through."""
        for found in files:
            if found.file:  # Each goes under its path in the world, so that no link is left.
                _copy_file(found.file, self.world / _on_disk(found.path))
        self._copy_docs_dir()
        # The copy has no `.gitignore` to withhold them.
        for path in withheld_docs:
            (self.docs_dir / path).unlink(missing_ok=True)

    def places(self) -> dict[str, Any]:
        """The value of each path option, for a later build from this copy."""
        custom = self._custom and self._relative(self._custom)
        places = {"world": self._relative(self._world), "docs_dir": self._relative(self._docs)}
        return {**places, "custom_dir": custom, "hooks": [self._relative(hook) for hook in self._hooks]}

    def pack(self, config: bytes, file: Path, date: datetime | None) -> None:
        (self.folder / "mkdocs.yml").write_bytes(config)
        marker = self._place(self._top) / ".git"
        if not self._ignores and not any(marker.iterdir()):
            marker.rmdir()
        _write_tar(self.folder, file, date)

    def _withheld_by_the_machine(self) -> bytes:
        """The copy has no git configuration and no folders above it, so what those withhold is listed."""
        try:
            return self._today.survey.exclude_file(self._world.relative_to(self._top).parts)
        except UserError:
            if self._source == self._world:
                raise
            return b""  # A past state can be archived even when today's world is empty.

    def _copy_docs_dir(self) -> None:
        """It stands to the copy of the world as the original does."""
        _copy_folder(self._docs, self._place(self._docs), self._world)
        # An empty `.git` marks the top of the repository, so that no `.gitignore` above the copy applies.
        (self._place(self._top) / ".git").mkdir()

    def _relative(self, path: Path) -> str:
        outermost = min((root for root in self._names if path.is_relative_to(root)), key=lambda r: r.parts)
        return Path(self._names[outermost], path.relative_to(outermost)).as_posix()

    def _place(self, path: Path) -> Path:
        return self.folder / self._relative(path)


def _outer_ignores(root: Path) -> list[Path]:
    """The `.gitignore` files above a world, which take part in deciding what is withheld."""
    repository = repository_of(root) or root
    above = (folder / ".gitignore" for folder in root.parents if folder.is_relative_to(repository))
    return [file for file in above if file.is_file()]


def _copy_world(root: Path, skipped: Collection[Path], settings: Settings, copy: Path) -> None:
    """Every file that a build reads, and each link as a link."""
    findings: list[Finding] = []
    _, files = find_files(root, skipped, settings, findings)
    if unreadable := [finding for finding in findings if finding.rule == "unreadable-file"]:
        raise UserError(f"The archive would lose text: {unreadable[0]}")
    for found in progress(files, "Copying the sources"):
        if found.file and not found.target and found.file.name != ".git":
            if is_snapshot(found.file):
                log.info("%s is an earlier snapshot, and is left out of this one.", printable(found.path))
            else:
                _copy_file(found.file, copy / found.file.relative_to(root))
    linked = [found.path for found in files if found.target or not found.file]
    for link in _links_on_the_way(root, [*linked, *(finding.path for finding in findings)]):
        place = copy / link.relative_to(root)
        place.parent.mkdir(parents=True, exist_ok=True)
        place.symlink_to(_portable_target(link, root))


def _copy_folder(folder: Path, copy: Path, world: Path) -> None:
    """Follows links, as MkDocs does, but never into the world, whose files are not this folder's."""

    def is_in_world(path: Path) -> bool:
        is_own = folder != world and folder.is_relative_to(world) and path.is_relative_to(folder)
        return path.is_relative_to(world) and not is_own

    def walk(current: Path, place: Path, seen: frozenset[Path]) -> None:
        for each in current.iterdir():
            real = Path(os.path.realpath(each))
            if each.name in _NEVER_COPIED or real in seen or is_in_world(real) or is_in_world(each):
                continue
            if real.is_dir():
                walk(real, place / each.name, seen | {real})
            elif real.is_file():
                _copy_file(real, place / each.name)

    copy.mkdir(parents=True, exist_ok=True)
    walk(folder, copy, frozenset([folder]))


def _copy_file(file: Path, place: Path) -> None:
    place.parent.mkdir(parents=True, exist_ok=True)
    place.unlink(missing_ok=True)  # It may be a link.
    try:
        before = file.stat()
        shutil.copy2(file, place)
        if is_markdown(file.name) and (not before.st_size or file.stat().st_mtime_ns != before.st_mtime_ns):
            with suppress(NotText):
                read_text(file)  # It waits for the file's writer.
            shutil.copy2(file, place)
    except FileNotFoundError:
        place.unlink(missing_ok=True)  # It was deleted a moment ago.
    except OSError as error:
        problem = f"{file} cannot be copied ({error.strerror}), so nothing was written."
        raise UserError(f"{problem} Check its permissions, and the room in TMPDIR.") from None


def _on_disk(path: str) -> Path:
    return Path(os.fsdecode(path.encode()))


def _links_on_the_way(root: Path, paths: Iterable[str]) -> set[Path]:
    ways = ([root / step for step in (*reversed(path.parents), path)] for path in map(_on_disk, paths))
    return {link for way in ways if (link := next(filter(Path.is_symlink, way), None))}


def _portable_target(link: Path, root: Path) -> str:
    """As written, unless it reaches a file of the world by way of the folders around it."""
    written, real = os.readlink(link), Path(os.path.realpath(link))
    from_root = os.path.normpath(link.parent.relative_to(root) / written)
    goes_outside = os.path.isabs(from_root) or from_root.split(os.sep)[0] == ".."
    return os.path.relpath(real, link.parent) if goes_outside and real.is_relative_to(root) else written


def _write_tar(folder: Path, file: Path, date: datetime | None) -> None:
    """With no owner, time or order of the machine's."""
    seconds = max(int(date.timestamp()), 0) if date else 0

    def anonymous(found: tarfile.TarInfo) -> tarfile.TarInfo:
        member = tarfile.TarInfo(found.name)
        member.type, member.size, member.linkname = found.type, found.size, utf8_name(found.linkname)
        member.mtime, member.mode = seconds, 0o755 if found.mode & stat.S_IXUSR else 0o644
        return member

    entries = sorted((utf8_name(each.relative_to(folder).as_posix()), each) for each in folder.rglob("*"))
    with tarfile.open(file, "w", format=tarfile.PAX_FORMAT, encoding="utf-8") as tar:
        for name, entry in progress(entries, "Packing the sources"):
            tar.add(entry, name, recursive=False, filter=anonymous)
