"""What `agentic-site export` does."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from ..archive.export import gather, unedited_files, write
from ..archive.export_report import ExportReport
from ..findings import Refusal
from ..source.scan import MANIFEST
from .commands import inspect
from .output import replacing
from .project import Project
from .reporting import report


def export(project: Project, output: Path) -> ExportReport:
    output = output.resolve()
    root, inspection, *_ = inspect(project)
    if root.is_relative_to(output):
        raise Refusal(f"The output folder {output} is or holds the world. Choose another folder.")
    template = gather(inspection)
    report(template.findings, replace(inspection.world.settings, audience="public"))
    with replacing(output, lambda folder: {MANIFEST, *unedited_files(folder)}) as new:
        write(template, new)
        if output.is_relative_to(root):
            (new / MANIFEST).touch()  # So that the world does not read its own copy.
    return ExportReport(template, inspection.world)
