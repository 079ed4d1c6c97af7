"""The frozen copy of a project that a private or a past snapshot is built from."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig

from ...archive import sources
from ...findings import printable
from ...source.scan import Found
from ..plugin import AgenticPlugin
from ..reporting import log
from .config import as_written, effective


class FrozenProject:
    """Folders keep their places among each other, as pages link across; what is above them has no name."""

    def __init__(self, config: MkDocsConfig, plugin: AgenticPlugin, source: Path, folder: Path) -> None:
        """`source` is where the world is read: its own folder, or that of a past state."""
        self.folder = folder
        self._config, self._plugin, self._source = config, plugin, source
        self._written = as_written(config)
        self._home = home = Path(config.config_file_path).parent.resolve()
        self._world = plugin.world_root(config)
        self._docs = Path(config.docs_dir).resolve()
        self._custom = Path(config.theme.custom_dir).resolve() if config.theme.custom_dir else None
        self._hooks = [(home / hook).resolve() for hook in self._written.get("hooks") or ()]
        self._ignores = sources.outer_ignores(source)
        levels = len(source.relative_to(self._ignores[-1].parent).parts) if self._ignores else 0
        self._top = [self._world, *self._world.parents][levels]
        self._names = self._name_the_roots()

    def copy_whole_world(self, skipped: Iterable[Path]) -> None:
        for path in sources.copy_world(self._source, set(skipped), self._place(self._world)):
            log.info("%s is an earlier snapshot, and is left out of this one.", printable(path))
        if self._custom:
            sources.copy_folder(self._custom, self._place(self._custom), self._world)
        for hook in self._hooks:
            sources.copy_file(hook, self._place(hook))
        self._take_over()
        for file in self._ignores:
            above = self._world / os.path.relpath(file, self._source)
            sources.copy_file(file, self._place(Path(os.path.normpath(above))))

    def copy_part_of_world(self, files: Iterable[Found]) -> None:
        """Without `custom_dir`, which may lie in the world and would bring files that nobody let through."""
        sources.copy_files(files, self._place(self._world))
        self._take_over()

    def complete(self) -> None:
        """Adds what a later build needs beside the pages and the world."""
        custom = self._custom and self._relative(self._custom)
        places = {"world": self._relative(self._world), "docs_dir": self._relative(self._docs)}
        hooks = [self._relative(hook) for hook in self._hooks]
        text = effective(
            self._written, {**places, "custom_dir": custom, "hooks": hooks}, self._config.site_name
        )
        (self.folder / "mkdocs.yml").write_bytes(text)
        if not self._ignores:
            (self._place(self._top) / ".git").rmdir()

    def _take_over(self) -> None:
        """Points the build at the copy, with a `docs_dir` that stands to the world as the original does."""
        sources.copy_folder(self._docs, self._place(self._docs), self._world)
        # No `.gitignore` above this mark counts, as none did for the original.
        (self._place(self._top) / ".git").mkdir()
        self._plugin.config.world = str(self._place(self._world))
        self._config.docs_dir = str(self._place(self._docs))

    def _name_the_roots(self) -> dict[Path, str]:
        names = {self._docs: "docs", self._top: "repository", self._world: "world"}
        names |= {hook.parent: f"hooks-{number}" for number, hook in enumerate(self._hooks, 1)}
        if self._custom:
            names[self._custom] = "overrides"
        if not self._plugin.named_by_world:
            written = {self._world: self._plugin.config.world, self._docs: self._written.get("docs_dir", "")}
            # Only a relative path tells how the folders stand to each other on any machine.
            tied = [folder for folder, path in written.items() if not os.path.isabs(os.path.expanduser(path))]
            names[Path(os.path.commonpath([self._home, *tied]))] = "project"
        return names

    def _relative(self, path: Path) -> str:
        outermost = min((root for root in self._names if path.is_relative_to(root)), key=lambda r: r.parts)
        return Path(self._names[outermost], path.relative_to(outermost)).as_posix()

    def _place(self, path: Path) -> Path:
        return self.folder / self._relative(path)
