"""What the `agentic-site` commands do, on MkDocs' own machinery."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from mkdocs.commands.build import build as mkdocs_build
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort

from ..checks.audit import Exposure
from ..checks.inspection import Inspection
from ..findings import Refusal
from ..settings import Audience
from ..source.scan import MANIFEST
from ..workers import without_collecting
from . import guards
from .docs_privacy import DocsDir
from .output import replacing
from .project import Project
from .world_page import template_errors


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
        with template_errors("main.html"):
            mkdocs_build(config)
    finally:
        config.plugins.on_shutdown()


class Reading(NamedTuple):
    root: Path
    inspection: Inspection
    docs_dir: list[Exposure]
    """The files of a `docs_dir` that lies in the world."""
    workers: int


def read(project: Project, audience: Audience) -> Reading:
    with scratch_folder() as scratch:
        config, plugin = project.load(scratch, site_dir=str(scratch / "site"))
        root, settings = plugin.world_root(config), plugin.config.settings(audience)
        inspection = Inspection(root, plugin.skipped_folders(config), replace(settings, audience=audience))
        docs_dir = DocsDir(config, root)
        inspection.also_link(docs_dir.attachments(inspection.world))
        return Reading(root, inspection, list(docs_dir.exposures()), plugin.workers)


def inspect(project: Project) -> Reading:
    """All that is in a world, checked, whatever audience the configuration names."""
    with without_collecting():
        reading = read(project, "private")
        reading.inspection.run(reading.workers)
    return reading
