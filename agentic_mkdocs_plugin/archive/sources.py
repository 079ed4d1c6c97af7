"""Freezes the files that a site is built from, and packs them.

Agents write all day: only a site that is built from the frozen copy is sure to match the tar.
"""

import os
import shutil
import stat
import tarfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from ..findings import Finding, UserError, printable
from ..git.process import repository_of
from ..layouts.choice import find_files
from ..progress import progress
from ..settings import Settings
from ..source.decoding import NotText
from ..source.names import is_markdown
from ..source.scan import Found
from ..source.sources import read_text
from .portable import utf8_name
from .reader import is_snapshot

_NEVER_COPIED = (".git", "__pycache__")


def outer_ignores(root: Path) -> list[Path]:
    """The `.gitignore` files above a world, which take part in deciding what is withheld."""
    repository = repository_of(root) or root
    above = (folder / ".gitignore" for folder in root.parents if folder.is_relative_to(repository))
    return [file for file in above if file.is_file()]


def copy_world(root: Path, skipped: Collection[Path], settings: Settings, copy: Path) -> list[str]:
    """Every file that a build reads, and each link as a link. Returns the earlier snapshots, left out."""
    findings: list[Finding] = []
    _, files = find_files(root, skipped, settings, findings)
    if unreadable := [finding for finding in findings if finding.rule == "unreadable-file"]:
        raise UserError(f"The archive would lose text: {unreadable[0]}")
    if not any(is_markdown(found.path) for found in files):
        raise UserError(f"{root} holds no Markdown file. Give the folder that holds the world's .md files.")
    snapshots = []
    for found in progress(files, "Copying the sources"):
        if found.file and not found.target and found.file.name != ".git":
            if is_snapshot(found.file):
                snapshots.append(found.path)
            else:
                copy_file(found.file, copy / found.file.relative_to(root))
    linked = [found.path for found in files if found.target or not found.file]
    for link in _links_on_the_way(root, [*linked, *(finding.path for finding in findings)]):
        place = copy / link.relative_to(root)
        place.parent.mkdir(parents=True, exist_ok=True)
        place.symlink_to(_portable_target(link, root))
    return snapshots


def copy_files(files: Iterable[Found], copy: Path) -> None:
    """Each under its path in the world, with no link left."""
    for found in files:
        if found.file:
            copy_file(found.file, copy / _on_disk(found.path))


def copy_folder(folder: Path, copy: Path, world: Path) -> None:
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
                copy_file(real, place / each.name)

    copy.mkdir(parents=True, exist_ok=True)
    walk(folder, copy, frozenset([folder]))


def copy_file(file: Path, place: Path) -> None:
    place.parent.mkdir(parents=True, exist_ok=True)
    place.unlink(missing_ok=True)  # It may be a link.
    try:
        before = file.stat()
        shutil.copy2(file, place)
        if is_markdown(file.name) and (not before.st_size or file.stat().st_mtime_ns != before.st_mtime_ns):
            _wait_for_its_writer(file)
            shutil.copy2(file, place)
    except FileNotFoundError:
        place.unlink(missing_ok=True)  # It was deleted a moment ago.
    except OSError as error:
        problem = f"{file} cannot be copied ({error.strerror}), so nothing was written."
        raise UserError(printable(f"{problem} Check its permissions, and the room in TMPDIR.")) from None


def _wait_for_its_writer(file: Path) -> None:
    with suppress(NotText):
        read_text(file)


def _on_disk(path: str) -> str:
    return os.fsdecode(path.encode())


def _links_on_the_way(root: Path, paths: Iterable[str]) -> set[Path]:
    ways = (
        [root / step for step in (*reversed(path.parents), path)] for path in map(Path, map(_on_disk, paths))
    )
    return {link for way in ways if (link := next(filter(Path.is_symlink, way), None))}


def _portable_target(link: Path, root: Path) -> str:
    """As written, unless it reaches a file of the world by way of the folders around it."""
    written, real = os.readlink(link), Path(os.path.realpath(link))
    from_root = os.path.normpath(link.parent.relative_to(root) / written)
    goes_outside = os.path.isabs(from_root) or from_root.split(os.sep)[0] == ".."
    return os.path.relpath(real, link.parent) if goes_outside and real.is_relative_to(root) else written


def write_tar(folder: Path, file: Path, date: datetime | None) -> None:
    """With no owner, time or order of the machine's."""
    seconds = max(int(date.timestamp()), 0) if date else 0
    with tarfile.open(file, "w", format=tarfile.PAX_FORMAT, encoding="utf-8") as tar:
        for name, entry in progress(sorted(_entries(folder, "")), "Packing the sources"):
            member, status = tarfile.TarInfo(name), entry.lstat()
            member.mtime, member.mode = seconds, 0o755 if status.st_mode & stat.S_IXUSR else 0o644
            if stat.S_ISREG(status.st_mode):
                member.size = status.st_size
                with entry.open("rb") as stream:
                    tar.addfile(member, stream)
                continue
            if stat.S_ISLNK(status.st_mode):
                member.type, member.linkname = tarfile.SYMTYPE, utf8_name(os.readlink(entry))
            else:
                member.type = tarfile.DIRTYPE
            tar.addfile(member)


def _entries(folder: Path, prefix: str) -> Iterator[tuple[str, Path]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            name = prefix + utf8_name(entry.name)
            yield name, Path(entry)
            if entry.is_dir(follow_symlinks=False):
                yield from _entries(Path(entry), f"{name}/")
