"""Adds to the site the attachments that its rendered pages use."""

from __future__ import annotations

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel

from ..checks.inspection import Inspection, leaks_in_attachment
from ..findings import Finding
from ..site.attachments import served_bytes
from ..site.site import Site
from .reporting import report


def generated(config: MkDocsConfig, url: str, content: bytes) -> File:
    return File.generated(config, url, content=content, inclusion=InclusionLevel.INCLUDED)


def add_attachments(site: Site, inspection: Inspection, files: Files, config: MkDocsConfig) -> None:
    world = inspection.world
    findings: list[Finding] = []
    is_public = world.settings.audience == "public"
    checked = {file.path for file in inspection.audit if file.public}
    for path, url in site.attachments().items():
        file = world.attachments[path]
        if is_public and path not in checked:  # Only a page of docs_dir links it.
            findings += leaks_in_attachment(path, file, world.settings)
        try:
            files.append(
                generated(config, url, served_bytes(path, file, world.settings.redact if is_public else ()))
            )
        except OSError as error:
            message = (
                f"this file cannot be read ({error.strerror}), and is left out. Mend it, and build again."
            )
            findings.append(Finding(path, 1, "unreadable-file", message))
    report(findings, world.settings)
