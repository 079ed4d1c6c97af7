"""A copy of the project that no agent can edit, from which a private or a past snapshot is built."""

import os
from collections.abc import Iterable
from pathlib import Path

from ..build.reporting import log
from ..findings import UserError, printable
from ..source.scan import Found
from . import sources
from .project import Builder


class FrozenProject:
    """Folders keep their relative places, as pages link across them. No name above them is stored."""

    def __init__(self, builder: Builder, source: Path, folder: Path) -> None:
        """`source` is where the world is read: its own folder, or that of a past state."""
        self.folder = folder
        self._builder, self._source = builder, source
        _, self._world, self._docs, self._custom, self._hooks, *_ = builder.folders
        self._ignores = sources.outer_ignores(source)
        levels = len(source.relative_to(self._ignores[-1].parent).parts) if self._ignores else 0
        self._top = [self._world, *self._world.parents][levels]
        self._names = self._name_the_roots()
        self.world, self.docs_dir = self._place(self._world), self._place(self._docs)

    def copy_whole_world(self, skipped: Iterable[Path]) -> None:
        settings = self._builder.today.settings
        for path in sources.copy_world(self._source, set(skipped), settings, self._place(self._world)):
            log.info("%s is an earlier snapshot, and is left out of this one.", printable(path))
        if self._custom:
            sources.copy_folder(self._custom, self._place(self._custom), self._world)
        for hook in self._hooks:
            sources.copy_file(hook, self._place(hook))
        self._copy_docs_dir()
        for file in self._ignores:
            above = self._world / os.path.relpath(file, self._source)
            sources.copy_file(file, self._place(Path(os.path.normpath(above))))
        if listed := self._withheld_by_the_machine():
            exclude = self._place(self._top) / ".git/info/exclude"
            exclude.parent.mkdir()
            exclude.write_bytes(listed)

    def copy_part_of_world(self, files: Iterable[Found]) -> None:
        """Without `custom_dir`, which may lie in the world and would bring files that nobody let through."""
        sources.copy_files(files, self._place(self._world))
        self._copy_docs_dir()
        # The copy has no `.gitignore` to withhold them.
        for path in self._builder.withheld_docs():
            (self.docs_dir / path).unlink(missing_ok=True)

    def complete(self) -> None:
        """Adds what a later build needs beside the pages and the world."""
        custom = self._custom and self._relative(self._custom)
        places = {"world": self._relative(self._world), "docs_dir": self._relative(self._docs)}
        hooks = [self._relative(hook) for hook in self._hooks]
        text = self._builder.effective_config({**places, "custom_dir": custom, "hooks": hooks})
        (self.folder / "mkdocs.yml").write_bytes(text)
        marker = self._place(self._top) / ".git"
        if not self._ignores and not any(marker.iterdir()):
            marker.rmdir()

    def _withheld_by_the_machine(self) -> bytes:
        """The copy has no git configuration and no folders above it, so what those withhold is listed."""
        try:
            return self._builder.today.survey.exclude_file(self._world.relative_to(self._top).parts)
        except UserError:
            if self._source == self._world:
                raise
            return b""  # A past state can be archived even when today's world is empty.

    def _copy_docs_dir(self) -> None:
        """It stands to the copy of the world as the original does."""
        sources.copy_folder(self._docs, self._place(self._docs), self._world)
        # An empty `.git` marks the top of the repository, so that no `.gitignore` above the copy applies.
        (self._place(self._top) / ".git").mkdir()

    def _name_the_roots(self) -> dict[Path, str]:
        names = {self._docs: "docs", self._top: "repository", self._world: "world"}
        names |= {hook.parent: f"hooks-{number}" for number, hook in enumerate(self._hooks, 1)}
        if self._custom:
            names[self._custom] = "overrides"
        if (relative := self._builder.folders.relative) is not None:
            # Only a relative path tells how the folders stand to each other on any machine.
            names[Path(os.path.commonpath([self._builder.folders.config_file.parent, *relative]))] = "project"
        return names

    def _relative(self, path: Path) -> str:
        outermost = min((root for root in self._names if path.is_relative_to(root)), key=lambda r: r.parts)
        return Path(self._names[outermost], path.relative_to(outermost)).as_posix()

    def _place(self, path: Path) -> Path:
        return self.folder / self._relative(path)
