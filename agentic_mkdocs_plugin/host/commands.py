"""What the `agentic-site` commands do, on MkDocs' own machinery."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from mkdocs.commands.build import build as mkdocs_build
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort

from ..checks.inspection import Inspection
from ..findings import Refusal
from ..settings import Audience
from ..source.scan import MANIFEST
from ..workers import without_collecting
from . import guards
from .output import replacing
from .project import Project


@contextmanager
def scratch_folder() -> Iterator[Path]:
    try:
        with tempfile.TemporaryDirectory(prefix="agentic-site-") as folder:
            yield Path(folder)
    except Abort as abort:
        raise Refusal(abort.message) from None


def build(
    project: Project, output: Path, *, site_url: str | None, strict: bool, workers: int | None = None
) -> int:
    """Writes the site, and returns its number of pages."""
    output = output.resolve()
    with scratch_folder() as scratch:
        overrides = {"site_dir": str(scratch / "site"), "site_url": site_url, "strict": strict or None}
        config, plugin = project.load(scratch, **overrides)
        plugin.config.workers = workers or plugin.config.workers
        guards.check_site_dir(output, plugin.world_root(config))
        if output.is_relative_to(Path(config.docs_dir).resolve()):
            raise Refusal(f"The output folder {output} lies in docs_dir. Choose another folder.")
        with replacing(output) as new:
            config.site_dir = str(new)
            run_build(config)
            return (new / MANIFEST).read_bytes().count(b".html\n")


def run_build(config: MkDocsConfig) -> None:
    config.plugins.on_startup(command="build", dirty=False)
    try:
        mkdocs_build(config)
    finally:
        config.plugins.on_shutdown()


def read(project: Project, audience: Audience) -> tuple[Path, Inspection, int]:
    """The world's folder, what an audience gets of it, and the number of workers to use."""
    with scratch_folder() as scratch:
        config, plugin = project.load(scratch, site_dir=str(scratch / "site"))
        root, settings = (
            plugin.world_root(config),
            replace(plugin.config.settings(audience), audience=audience),
        )
        return root, Inspection(root, plugin.skipped_folders(config), settings), plugin.workers


def inspect(project: Project) -> tuple[Path, Inspection]:
    """All that is in a world, whatever audience the configuration names."""
    with without_collecting():
        root, inspection, workers = read(project, "private")
        inspection.run(workers)
    return root, inspection
