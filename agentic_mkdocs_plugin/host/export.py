"""What `agentic-site export` does."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from ..archive.export import gather, write
from ..archive.export_report import ExportReport
from ..findings import Refusal
from .commands import inspect
from .output import replacing, write_manifest
from .project import Project
from .reporting import report


def export(project: Project, output: Path) -> ExportReport:
    output = output.resolve()
    root, inspection = inspect(project)
    if root.is_relative_to(output):
        raise Refusal(f"The output folder {output} is or holds the world. Choose another folder.")
    template = gather(inspection)
    report(template.findings, replace(inspection.world.settings, audience="public"))
    with replacing(output) as new:
        write(template, new)
        write_manifest(new)
    return ExportReport(template, inspection.world)
