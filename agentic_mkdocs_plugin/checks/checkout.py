"""Finds what a clone has left out: the files of a submodule, and content that Git LFS holds."""

import os
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from ..findings import Finding
from ..git.process import repository_of
from ..source.scan import is_skipped_name
from ..world.assembly import World

_POINTER = "version https://git-lfs.github.com/spec/v1\n"
_EMPTY = (
    "this submodule is empty, so the site lacks its files. "
    "Run `git submodule update --init --recursive`, or check out with `submodules: recursive`."
)
_NOT_FETCHED = (
    "this is a Git LFS pointer, not the file itself. Run `git lfs pull`, or check out with `lfs: true`."
)


def findings(root: Path, world: World, linked: Collection[str]) -> Iterator[Finding]:
    """`linked` are the attachments that pages link or embed."""
    for folder in _submodules(repository_of(root) or root):
        if folder.is_relative_to(root) and _is_empty(folder):
            path = folder.relative_to(root)
            if all(name in world.layout.dot_folders or not is_skipped_name(name) for name in path.parts):
                yield Finding(path.as_posix(), 1, "empty-submodule", _EMPTY)
    for document in world.documents:
        if (document.source.body or "").startswith(_POINTER):
            yield Finding(document.path, 1, "lfs-pointer", _NOT_FETCHED)
    for name in linked:
        if name in world.attachments and _is_pointer(world.attachments[name]):
            yield Finding(name, 1, "lfs-pointer", _NOT_FETCHED)


def _submodules(repository: Path) -> Iterator[Path]:
    """The folders that `.gitmodules` names, and their own submodules."""
    if not os.path.isfile(repository / ".gitmodules"):
        return
    from dulwich.config import read_submodules

    with suppress(OSError, ValueError):
        for path, _url, _name in read_submodules(repository / ".gitmodules"):
            folder = Path(os.path.realpath(repository / os.fsdecode(path)))
            if repository in folder.parents:
                yield folder
                yield from _submodules(folder)


def _is_empty(folder: Path) -> bool:
    """git makes the folder of each submodule, so a missing one is only a stale line of `.gitmodules`."""
    with suppress(OSError):
        return set(os.listdir(folder)) <= {".git"}
    return False


def _is_pointer(file: Path) -> bool:
    with suppress(OSError), file.open("rb") as stream:
        return stream.read(len(_POINTER)) == _POINTER.encode()
    return False
