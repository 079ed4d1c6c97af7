"""Tells when something that a site is made from changes, by the system's own file events."""

import os
import tempfile
import threading
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ..build.reporting import log
from ..git.log import head_files
from ..git.process import repository_of
from ..layouts.layout import dot_folders_to_scan
from ..settings import Settings
from ..source.scan import is_skipped_path

_QUIET_MS, _LONGEST_WAIT_MS = 5, 300
_TOOL_FOLDERS = dot_folders_to_scan(Settings())


@dataclass(frozen=True)
class _Watched:
    folders: set[str]
    """A change of any file in these folders counts."""
    above: set[str]
    """Folders in which only the `named` files count."""
    named: set[str]
    deciding: set[str]
    """After a change of one of these, there are other folders to watch."""
    skipped: Collection[Path]

    @classmethod
    def around(cls, paths: Collection[Path], skipped: Collection[Path]) -> Self:
        # A folder's own watch ends when it is replaced, as by a `git checkout`; its parent sees that.
        heads = {file for top in {*map(repository_of, paths)} if top for file in head_files(top)}
        parents = {str(parent) for path in paths for parent in _parents_in_repository(path)}
        parents |= {str(folder) for file in (*paths, *heads) for folder in _way_to(file)}
        above = {parent for parent in parents if os.access(parent, os.R_OK)}
        ignore_files = (os.path.join(folder, ".gitignore") for folder in above)
        return cls(
            folders={folder for path in paths for folder in _folders(path, skipped)},
            above=above,
            named={*map(str, (*paths, *heads)), *parents, *ignore_files},
            deciding={*parents, *(str(file) for file in heads if file.name == "HEAD")},
            skipped=skipped,
        )

    def holds(self, path: str) -> bool:
        is_inside = os.path.dirname(path) in self.folders and not _is_skipped(path, self.skipped)
        return is_inside or path in self.named

    def is_outdated_by(self, path: str) -> bool:
        return path in self.folders or path in self.deciding or os.path.isdir(path)


class Watcher:
    """Watches each folder that a build reads on its own, and so none that is skipped or unreadable.

    Of `.git`, it follows only the few files that tell where HEAD is.
    """

    def __init__(self, on_change: Callable[[set[str]], object]) -> None:
        self._on_change = on_change
        self._paths: frozenset[Path] | None = None
        self._thread: threading.Thread | None = None
        self._listening = threading.Event()

    def watch(self, paths: Iterable[Path | str], skipped: Collection[Path] = ()) -> None:
        """Call it before each reading of the files: it takes up the folders that have appeared."""
        wanted = frozenset(Path(path).resolve() for path in paths)
        if wanted == self._paths:
            return
        # What changes before the listener starts sends no event, so the folders are listed again after.
        watched = None
        while watched != (listed := _Watched.around(wanted, skipped)):
            self.close()
            self._paths, watched = wanted, listed
            self._thread = threading.Thread(target=self._listen, args=(listed,), daemon=True)
            self._thread.start()
            self._listening.wait()

    def is_set(self) -> bool:
        """watchfiles asks whether to stop whenever it wakes, so its first call shows that it listens."""
        self._listening.set()
        return self._thread is None

    def _listen(self, watched: _Watched) -> None:
        folders = watched.folders | watched.above
        try:
            import watchfiles

            for changes in watchfiles.watch(
                *folders,
                watch_filter=None,
                debounce=_LONGEST_WAIT_MS,
                step=_QUIET_MS,
                stop_event=self,
                rust_timeout=0,
                recursive=False,
            ):
                self._notice(watched, {path for _, path in changes})
        except (OSError, RuntimeError) as error:
            if isinstance(error, FileNotFoundError) or not all(os.access(each, os.R_OK) for each in folders):
                self._notice(watched, folders)  # One was removed or closed: the next build lists them anew.
            else:
                remedy = "Raise fs.inotify.max_user_watches, or set WATCHFILES_FORCE_POLLING=true"
                log.warning("Changes cannot be followed (%s). %s, and start again.", error, remedy)
        finally:
            self._listening.set()

    def _notice(self, watched: _Watched, changed: set[str]) -> None:
        relevant = set(filter(watched.holds, changed))
        if any(map(watched.is_outdated_by, relevant)):
            self._paths = None
        if relevant:
            self._on_change(relevant)

    def close(self) -> None:
        thread, self._thread = self._thread, None
        if thread:
            thread.join()
        self._listening.clear()
        self._paths = None


class Relay:
    """MkDocs' server can only poll, `.git` included. It polls this small folder in the world's place."""

    def __init__(self) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="agentic-changes-")
        self.folder = self._scratch.name
        self.watcher = Watcher(self._signal)

    def _signal(self, paths: set[str]) -> None:
        Path(self.folder, "changed").write_text(str(time.monotonic_ns()))

    def close(self) -> None:
        self.watcher.close()
        self._scratch.cleanup()


def _parents_in_repository(path: Path) -> list[Path]:
    top = repository_of(path.parent)
    return [parent for parent in path.parents if top and parent.is_relative_to(top)]


def _way_to(file: Path) -> Iterator[Path]:
    """The folders above it, as far as the first that exists, which sees the others come."""
    for parent in file.parents:
        yield parent
        if os.path.isdir(parent):
            return


def _is_skipped(path: str, skipped: Collection[Path]) -> bool:
    return (is_skipped_path(path, _TOOL_FOLDERS) and os.path.isdir(path)) or Path(path) in skipped


def _folders(top: Path, skipped: Collection[Path]) -> Iterator[str]:
    for folder, inner, _ in os.walk(top):
        inner[:] = [name for name in inner if not _is_skipped(os.path.join(folder, name), skipped)]
        yield folder
