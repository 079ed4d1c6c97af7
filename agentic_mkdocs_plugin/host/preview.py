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

from ..build.artifacts import Artifacts
from ..build.build import Build
from ..findings import UserError
from .config_files import check_none_is_passed_over
from .project import Loaded, Project
from .world_site import MkDocsRun

_Watch = Callable[[Iterable[Path | str]], None]
_CLOCK_TICK_NS = 50_000_000
"""A file's times may lag behind the clock by this much."""
_Stamp = tuple[str, int, int]
"""A file's path, its size, and when it last changed."""


class _LastRun(NamedTuple):
    loaded: Loaded
    inputs: set[_Stamp]
    """What MkDocs has read, the world's own files aside."""
    run: MkDocsRun


class PreviewBuilder:
    def __init__(self, project: Project, scratch: Path, address: str) -> None:
        self._project = project
        self._scratch = scratch
        self._address = address
        self._first_config: MkDocsConfig | None = None
        self._config_name = ""
        self._last: _LastRun | None = None
        """None if MkDocs must run again."""
        self.url = f"http://{address}/"
        self.folder = scratch / "site"

    def rebuild(
        self, watch: _Watch, server: object, build: Build | None = None
    ) -> tuple[Build, Artifacts | None]:
        last, self._last = self._last, None
        is_same = last and self._inputs(last.loaded, watch) == last.inputs
        if last and build and is_same and (artifacts := last.run.follow(build)):
            self._last = last
        else:
            build, artifacts = self._run_mkdocs(watch, server)
        if not self._config_name:
            check_none_is_passed_over(build.root, build.survey.files.values())
        return build, artifacts

    def _run_mkdocs(self, watch: _Watch, server: object) -> tuple[Build, Artifacts | None]:
        is_first = self._first_config is None
        # The configuration tells what to watch, so a save between its reading and the watch sends no event.
        while True:
            start, before = time.time_ns(), self._config_stamps()
            loaded = self._load()
            inputs = self._inputs(loaded, watch)
            if self._config_stamps() == before:
                break
        config = loaded.config
        build, artifacts, run = loaded.plugin.run(config, replace(loaded.request, on_demand=True), self.url)
        # A file written since the start may have been read before the write.
        if run and all(changed < start - _CLOCK_TICK_NS for _, _, changed in inputs):
            self._last = _LastRun(loaded, inputs, run)
        if is_first:
            config.plugins.on_serve(server, config=config, builder=lambda: None)  # type: ignore[arg-type]
        return build, artifacts

    def _load(self) -> Loaded:
        loaded = self._project.load(self._scratch, dev_addr=self._address)
        config = loaded.config
        if not loaded.request.named_by_world:
            self._config_name = os.path.basename(config.config_file_path)
        elif self._config_name:
            # A file is empty while it is saved. To go on without it would show what it withholds.
            raise UserError(
                f"{self._config_name} is gone or no longer names the plugin. "
                "Put it back, or start the preview again to do without it."
            )
        config.site_url = self.url = f"http://{self._address}{urlsplit(config.site_url or '/').path}"
        if self._first_config is None:
            self._first_config = config
            config.plugins.on_startup(command="serve", dirty=False)
            # Workers cannot be forked once the watcher's thread runs, so they fill the caches now.
            loaded.plugin.make_build(config, loaded.request, "private").survey  # noqa: B018
        return loaded

    def _config_stamps(self) -> set[_Stamp]:
        return {stamp for file in self._project.possible_configs() for stamp in _stamps(str(file), "")}

    def _inputs(self, loaded: Loaded, watch: _Watch) -> set[_Stamp]:
        """Watches them before it looks at them, so that no change is missed."""
        config, root = loaded.config, loaded.root
        named = (*self._project.possible_configs(), config.docs_dir, config.theme.custom_dir, *config.watch)
        own = {
            os.path.abspath(path) for path in named if path and not Path(path).is_relative_to(self._scratch)
        }
        watch([root, *(root / path for path in loaded.plugin.config.include), *own])
        # The world's path may be a symbolic link that now leads elsewhere.
        return {(str(root), 0, 0), *(stamp for path in own for stamp in _stamps(path, str(root)))}

    def close(self) -> None:
        if self._first_config:
            self._first_config.plugins.on_shutdown()


def _stamps(path: str, world: str) -> Iterator[_Stamp]:
    """Of a file, or of each file in a folder. It enters neither the world nor `.git`."""
    with suppress(OSError):
        if not os.path.isdir(path):
            status = os.stat(path)
            yield path, status.st_size, max(status.st_mtime_ns, status.st_ctime_ns)
        elif os.path.realpath(path) != world:
            for name in set(os.listdir(path)) - {".git"}:
                yield from _stamps(os.path.join(path, name), world)
