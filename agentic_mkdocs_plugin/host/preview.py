"""Makes the preview's site again after each change, with MkDocs unless only the world has changed."""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from mkdocs.config.defaults import MkDocsConfig

from .config_files import inheritance
from .plugin import Built
from .project import Project

_CLOCK_TICK_NS = 50_000_000
"""A file's times may lag behind the clock by this much."""


class _Stamp(NamedTuple):
    path: str
    size: int
    changed_ns: int


class PreviewBuilder:
    def __init__(self, project: Project, scratch: Path, address: str) -> None:
        self._project = project
        self._scratch = scratch
        self._address = address
        self._first_config: MkDocsConfig | None = None
        self._last_inputs: object = None
        """The files that MkDocs read in its last run, the world aside. None if it must run again."""
        self.url = f"http://{address}/"
        self.folder = scratch / "site"

    def rebuild(self, watch: Callable[[Iterable[Path | str]], None], server: object) -> Built:
        start, last_inputs, self._last_inputs = time.time_ns(), self._last_inputs, None
        loaded = self._project.load(self._scratch, dev_addr=self._address)
        config, is_first = loaded.config, self._first_config is None
        config.site_url = self.url = f"http://{self._address}{urlsplit(config.site_url or '/').path}"
        if is_first:
            self._first_config = config
            config.plugins.on_startup(command="serve", dirty=False)
        inherited = (file for file, _ in inheritance(Path(config.config_file_path)))
        named = (config.docs_dir, *inherited, config.theme.custom_dir, *config.watch)
        own = [path for path in named if path and not Path(path).is_relative_to(self._scratch)]
        watch([loaded.root, *own])
        stamps = {stamp for path in own for stamp in _stamps(str(path), str(loaded.root))}
        inputs, request = (loaded.root, stamps), replace(loaded.request, on_demand=True)
        built = loaded.plugin.refresh() if inputs == last_inputs else None
        built = built or loaded.plugin.run(config, request, self.url)
        # A file written during this very run may have been read before the write.
        if not any(start - _CLOCK_TICK_NS < stamp.changed_ns for stamp in stamps):
            self._last_inputs = inputs
        if is_first:
            config.plugins.on_serve(server, config=config, builder=lambda: None)  # type: ignore[arg-type]
        return built

    def close(self) -> None:
        if self._first_config:
            self._first_config.plugins.on_shutdown()


def _stamps(path: str, world: str) -> Iterator[_Stamp]:
    """Of a file, or of each file in a folder. It enters neither the world nor `.git`."""
    with suppress(OSError):
        if not os.path.isdir(path):
            status = os.stat(path)
            yield _Stamp(path, status.st_size, max(status.st_mtime_ns, status.st_ctime_ns))
        elif os.path.realpath(path) != world:
            for name in set(os.listdir(path)) - {".git"}:
                yield from _stamps(os.path.join(path, name), world)
