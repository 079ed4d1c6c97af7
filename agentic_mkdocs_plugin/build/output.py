"""Replaces an output only once the new one is whole, and a folder only if all in it is ours."""

import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ..findings import UserError, printable
from ..source.scan import MANIFEST
from .reporting import log

LOCK_FILE = "agentic-lock.json"
_FILE_BROWSER_FILES = {".DS_Store", "Thumbs.db", "desktop.ini"}
_STAGING = ".agentic-staging-"
_ONLY_IN_A_PRIVATE_SITE = "audit/findings/index.html"
_MOST_FILES, _LARGEST_FILE, _LARGEST_SITE = 20_000, 25 * 2**20, 10**9
_WEEK_SECONDS = 7 * 24 * 3600


def files_in(folder: Path) -> set[str]:
    found = set()
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(_STAGING)]
        links = [name for name in folders if os.path.islink(os.path.join(parent, name))]
        prefix = os.path.join(parent, "")[len(os.path.join(folder, "")) :].replace(os.sep, "/")
        found |= {prefix + name for name in (*names, *links) if name not in _FILE_BROWSER_FILES}
    return found


def _write_list(site_dir: Path, paths: Collection[str]) -> None:
    (site_dir / MANIFEST).write_bytes(os.fsencode("".join(f"{path}\n" for path in sorted(paths))))


def write_manifest(site_dir: Path, ignored_rules: Collection[str] = ()) -> None:
    """MkDocs leaves top-level dotfiles in place when it cleans, so those are not ours."""
    ours = sorted(path for path in files_in(site_dir) if not path.startswith("."))
    _write_list(site_dir, ours)
    if _ONLY_IN_A_PRIVATE_SITE not in ours and "host-limit" not in ignored_rules:
        for excess in past_host_limits({path: os.lstat(site_dir / path).st_size for path in ours}):
            log.warning("%s [host-limit]", printable(excess))


def past_host_limits(sizes: Mapping[str, int]) -> Iterator[str]:
    """What the usual static hosts would refuse of a site whose files have these sizes."""
    remedy = "Withhold what need not be there; for another host, add this rule to `ignore_rules`."
    if len(sizes) > _MOST_FILES:
        yield f"The site has {len(sizes):,} files; Cloudflare Pages' free plan takes 20,000. {remedy}"
    for path, size in sizes.items():
        if size > _LARGEST_FILE:
            yield f"{path} weighs {size / 2**20:.1f} MiB; Cloudflare Pages takes 25 MiB a file. {remedy}"
    if (total := sum(sizes.values())) > _LARGEST_SITE:
        yield f"The site weighs {total / 10**9:.2f} GB; GitHub Pages takes 1 GB. {remedy}"


def _listed(folder: Path) -> set[str]:
    manifest = folder / MANIFEST
    return {MANIFEST, *os.fsdecode(manifest.read_bytes()).split("\n")} if manifest.is_file() else set()


def _locked_sites(folder: Path) -> list[Path]:
    """Those that other builds wrote into a site, as under `private/`. They stay when it is replaced."""
    return [lock.parent for lock in folder.glob(f"*/{LOCK_FILE}")]


def check_replaceable(folder: Path, ours: Callable[[Path], set[str]] = _listed) -> None:
    if folder.exists() and not folder.is_dir():
        raise UserError(f"The output {folder} is a file. Choose a folder.")
    kept = {site.name for site in _locked_sites(folder)}
    if foreign := {path for path in files_in(folder) - ours(folder) if path.partition("/")[0] not in kept}:
        raise UserError(
            f"The output folder {folder} holds files that this command did not write, such as "
            f"{min(foreign)!r}. Move them, or choose another folder."
        )


@contextmanager
def replacing(
    folder: Path, ours: Callable[[Path], set[str]] = _listed, *, in_place: bool = False
) -> Iterator[Path]:
    """Yields a new folder, which takes the place of `folder` if the block ends well.

    With `in_place` it stands in `folder`, so that nothing is ever written beside that.
    """
    check_replaceable(folder, ours)
    if in_place:
        folder.mkdir(parents=True, exist_ok=True)
    # A mount point cannot be renamed, and the current folder should not be: their content moves instead.
    stays = folder.is_dir() and (
        in_place or os.path.ismount(folder) or folder == Path.cwd() or not os.access(folder.parent, os.W_OK)
    )
    folder.parent.mkdir(parents=True, exist_ok=True)
    with _temporary_folder(_STAGING, folder if stays else folder.parent) as staging:
        new, old = staging / "new", staging / "old"
        new.mkdir()
        yield new
        if ours is _listed:
            _write_list(
                new, files_in(new) - {MANIFEST}
            )  # The folder was empty, so its dot-folders are ours too.
        check_replaceable(folder, ours)
        kept = _locked_sites(folder)
        if taken := [site for site in kept if (new / site.name).exists()]:
            raise UserError(f"The site has files where the locked site {taken[0]} stands. Move one of them.")
        if not in_place and _ONLY_IN_A_PRIVATE_SITE in ours(folder):
            # Set aside, a private site would outlive a killed build next to the public one.
            for each in set(folder.iterdir()) - {staging, folder / MANIFEST, *kept}:
                shutil.rmtree(each) if each.is_dir() and not each.is_symlink() else each.unlink()
        if stays:
            old.mkdir()
            moves = [(each, old / each.name) for each in folder.iterdir() if each not in (staging, *kept)]
            _move_all([*moves, *((each, folder / each.name) for each in new.iterdir())])
        else:
            moves = [(folder, old), (new, folder)] if folder.exists() else [(new, folder)]
            _move_all([*moves, *((old / site.name, site) for site in kept)])


def check_free(path: Path, *, force: bool) -> None:
    if path.is_dir():
        raise UserError(f"The output {path} is a folder. Name a file.")
    if not force and os.path.lexists(path):
        raise UserError(f"{path} exists. Choose another name, or add --force to replace it.")


@contextmanager
def new_file(path: Path, *, force: bool, mode: int) -> Iterator[BinaryIO]:
    """Written beside its place first, so that a kill or a full disk cannot cost the earlier file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".agentic-", dir=path.parent) as folder:
        spare = Path(folder, "part")
        spare.touch(mode)
        with spare.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        check_free(path, force=force)
        os.replace(spare, path)


def move_content(source: Path, destination: Path) -> None:
    """File by file: for a whole folder, `shutil.move` loses the number of an error such as a full disk."""
    for path in sorted(files_in(source)):
        (destination / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(source / path, destination / path)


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


def scratch_folder() -> AbstractContextManager[Path]:
    return _temporary_folder("agentic-site-scratch-", Path(tempfile.gettempdir()))


@contextmanager
def _temporary_folder(prefix: str, parent: Path) -> Iterator[Path]:
    """It first removes those that killed commands left there."""
    for left in parent.glob(f"{prefix}*"):
        # An empty one may be so new that its command has not claimed it yet.
        with suppress(OSError), _claimed(left) as is_ours:
            if is_ours and any(left.iterdir()):
                shutil.rmtree(left)
    made = tempfile.TemporaryDirectory(prefix=prefix, dir=parent, ignore_cleanup_errors=True)
    with made as name, _claimed(Path(name), waits=True):
        yield Path(name)


@contextmanager
def _claimed(folder: Path, *, waits: bool = False) -> Iterator[bool]:
    """Whether no other command uses the folder. The system ends a claim with its process."""
    if sys.platform == "win32":  # It cannot lock a folder.
        yield time.time() - folder.stat().st_mtime > _WEEK_SECONDS
        return
    import fcntl

    descriptor, is_ours = os.open(folder, os.O_RDONLY | os.O_DIRECTORY), False
    try:
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if waits else fcntl.LOCK_NB))
            is_ours = True
        yield is_ours
    finally:
        os.close(descriptor)
