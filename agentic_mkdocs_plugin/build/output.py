"""Replaces an output folder only once the new site is whole, and only if all in it is ours."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ..findings import UserError
from ..source.scan import MANIFEST

_FILE_BROWSER_FILES = {".DS_Store", "Thumbs.db", "desktop.ini"}
_STAGING = ".agentic-staging-"


def _files(folder: Path) -> set[str]:
    found = set()
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(_STAGING)]
        links = [name for name in folders if os.path.islink(os.path.join(parent, name))]
        prefix = os.path.join(parent, "")[len(os.path.join(folder, "")) :].replace(os.sep, "/")
        found |= {prefix + name for name in (*names, *links) if name not in _FILE_BROWSER_FILES}
    return found


def write_manifest(site_dir: Path) -> None:
    """MkDocs leaves top-level dotfiles in place when it cleans, so those are not ours."""
    ours = sorted(path for path in _files(site_dir) if not path.startswith("."))
    (site_dir / MANIFEST).write_bytes(os.fsencode("".join(f"{path}\n" for path in ours)))


def _listed(folder: Path) -> set[str]:
    manifest = folder / MANIFEST
    return {MANIFEST, *os.fsdecode(manifest.read_bytes()).split("\n")} if manifest.is_file() else set()


def _check_replaceable(folder: Path, ours: Callable[[Path], set[str]]) -> None:
    if folder.exists() and not folder.is_dir():
        raise UserError(f"The output {folder} is a file. Choose a folder.")
    if foreign := _files(folder) - ours(folder):
        raise UserError(
            f"The output folder {folder} holds files that this command did not write, such as "
            f"{min(foreign)!r}. Move them, or choose another folder."
        )


@contextmanager
def replacing(folder: Path, ours: Callable[[Path], set[str]] = _listed) -> Iterator[Path]:
    """Yields a new folder, which takes the place of `folder` if the block ends well."""
    _check_replaceable(folder, ours)
    # A mount point cannot be renamed, and the current folder should not be: their content moves instead.
    stays = folder.is_dir() and (
        os.path.ismount(folder) or folder == Path.cwd() or not os.access(folder.parent, os.W_OK)
    )
    folder.parent.mkdir(parents=True, exist_ok=True)
    staging = Path(tempfile.mkdtemp(prefix=_STAGING, dir=folder if stays else folder.parent))
    new, old = staging / "new", staging / "old"
    try:
        new.mkdir()
        yield new
        _check_replaceable(folder, ours)
        if stays:
            old.mkdir()
            moves = [(each, old / each.name) for each in folder.iterdir() if each != staging]
            _move_all([*moves, *((each, folder / each.name) for each in new.iterdir())])
        else:
            _move_all([(folder, old), (new, folder)] if folder.exists() else [(new, folder)])
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """All of the moves, or none."""
    try:
        for source, destination in moves:
            source.rename(destination)
    except BaseException:
        for source, destination in reversed(moves):
            if destination.exists() and not source.exists():
                destination.rename(source)
        raise


def scratch_folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="agentic-site-")
