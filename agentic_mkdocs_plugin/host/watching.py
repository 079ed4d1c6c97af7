"""Tells when something that a site is made from changes, by the system's own file events."""

from __future__ import annotations

import os
import tempfile
import threading
import time
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from ..source.git import repository_of
from ..source.scan import is_skipped_name
from .reporting import log

_QUIET_MS, _LONGEST_WAIT_MS = 15, 300


class Watcher:
    def __init__(self, on_change: Callable[[], object]) -> None:
        self._on_change = on_change
        self._paths: frozenset[Path] | None = None
        self._listeners: list[_Listener] = []

    def watch(self, paths: Iterable[Path | str], skipped: Collection[Path] = ()) -> None:
        """Call it before each reading of the files: it takes up a folder that was replaced."""
        wanted = frozenset(Path(path).resolve() for path in paths)
        if wanted == self._paths:
            return
        self.close()
        self._paths = wanted
        folders = [path for path in wanted if path.is_dir()]
        # A folder's own watch ends when it is replaced, as by a `git checkout`; its parent sees that.
        around = {parent for path in wanted for parent in _parents(path)}
        named = {*wanted, *around, *(folder / ".gitignore" for folder in around)}

        def is_inside(path: Path) -> bool:
            inside = (path.relative_to(folder).parts for folder in folders if path.is_relative_to(folder))
            is_read = any(
                parts != (".git",) and not any(map(is_skipped_name, parts[:-1])) for parts in inside
            )
            return is_read and not any(map(path.is_relative_to, skipped))

        def on_replaced() -> None:
            self._paths = None
            self._on_change()

        self._listeners = [
            _Listener(
                [folder for folder in around if folder.is_dir()],
                named.__contains__,
                on_replaced,
                recursive=False,
            ),
            _Listener(folders, is_inside, self._on_change, recursive=True),
        ]

    def close(self) -> None:
        for listener in self._listeners:
            listener.stop()
        self._paths, self._listeners = None, []


class Relay:
    """MkDocs' server can only poll, `.git` included. It polls this small folder in the world's place."""

    def __init__(self) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="agentic-changes-")
        self.folder = self._scratch.name
        self.watcher = Watcher(self._signal)

    def _signal(self) -> None:
        Path(self.folder, "changed").write_text(str(time.monotonic_ns()))

    def close(self) -> None:
        self.watcher.close()
        self._scratch.cleanup()


def _parents(path: Path) -> list[Path]:
    top = repository_of(path.parent) or path.parent
    return [parent for parent in path.parents if parent.is_relative_to(top)]


@dataclass
class _Listener:
    folders: list[Path]
    matters: Callable[[Path], bool]
    notify: Callable[[], object]
    recursive: bool

    def __post_init__(self) -> None:
        self._listening, self._stopped = threading.Event(), False
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()
        self._listening.wait()

    def is_set(self) -> bool:
        """watchfiles asks this whenever it wakes, so the first call shows that no change can be missed."""
        self._listening.set()
        return self._stopped

    def stop(self) -> None:
        self._stopped = True
        self._thread.join()

    def _run(self) -> None:
        import watchfiles

        polling = None
        while not self._stopped and (present := [folder for folder in self.folders if os.path.isdir(folder)]):
            try:
                for _ in watchfiles.watch(
                    *present,
                    watch_filter=lambda _, path: self.matters(Path(path)),
                    debounce=_LONGEST_WAIT_MS,
                    step=_QUIET_MS,
                    stop_event=self,
                    rust_timeout=0,
                    force_polling=polling,
                    recursive=self.recursive,
                    ignore_permission_denied=True,
                ):
                    self.notify()
            except (OSError, RuntimeError) as error:
                # A folder went, or a name is not UTF-8: listen anew. Without any native watch, poll.
                if not self._listening.is_set() and not isinstance(error, FileNotFoundError):
                    if polling:
                        log.warning("Changes cannot be followed (%s). Restart the preview after one.", error)
                        break
                    log.info("File events cannot be had (%s), so changes are polled for.", error)
                    polling = True
                time.sleep(_LONGEST_WAIT_MS / 1000)
                self.notify()
        self._listening.set()
