"""Warns of what was written to withhold, and withholds nothing."""

import os
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from ..findings import Finding, Report
from ..layouts.layout import Layout
from ..settings import Settings
from ..source.scan import Found
from .catalog import read_catalog
from .patterns import matches_any

RULES = ("repeated-key", "unmatched-pattern")
"""Those that are about `mkdocs.yml`."""


def configuration_findings(
    root: Path, files: Sequence[Found], layout: Layout, settings: Settings
) -> Iterator[Finding]:
    paths = [found.path for found in files]
    for file, line, key in settings.config.repeated_keys:
        message = f"`{key}:` is given again, and only this one counts. Join the two."
        yield Finding(file, line, "repeated-key", message)
    for pattern, (file, line) in settings.config.withhold_lines.items():
        if not matches_any(pattern, chain(paths, _on_disk(root))):
            message = f"`{pattern}` in `withhold` matches no file. Write it from the world's folder."
            yield Finding(file, line, "unmatched-pattern", message)
    for found in files:
        if layout.is_catalog(found.path):
            for entry in read_catalog(found, Report(found.path, [])).unmatched(paths):
                message = (
                    f"`{entry.names[0]}` names no agent, so it withholds none. Write the agent's file name."
                )
                yield Finding(found.path, entry.line, "unmatched-catalog-id", message)


def _on_disk(root: Path) -> Iterator[str]:
    """A pattern may name `docs_dir`, an empty folder, or one that is not read."""
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if name != ".git"]
        prefix = Path(folder).relative_to(root)
        yield from ((prefix / name).as_posix() for name in names)
        yield from (f"{(prefix / name).as_posix()}/" for name in folders)
