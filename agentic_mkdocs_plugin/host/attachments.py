"""The attachments that a site's rendered pages use."""

from __future__ import annotations

from collections.abc import Iterable

from ..checks.inspection import Inspection, leaks_in_attachment
from ..findings import Finding
from ..site.attachments import served_bytes
from ..world.assembly import World
from .reporting import report


def check_for_leaks(paths: Iterable[str], inspection: Inspection) -> None:
    """The inspection has not seen an attachment that only a page of `docs_dir` links."""
    world = inspection.world
    if world.settings.audience == "public":
        unchecked = set(paths).difference(file.path for file in inspection.audit if file.public)
        found = (leaks_in_attachment(path, world.attachments[path], world.settings) for path in unchecked)
        report((finding for findings in found for finding in findings), world.settings)


def attachment_bytes(world: World, path: str) -> bytes | None:
    redact = world.settings.redact if world.settings.audience == "public" else ()
    try:
        return served_bytes(path, world.attachments[path], redact)
    except OSError as error:
        message = f"this file cannot be read ({error.strerror}), and is left out. Mend it, and build again."
        report([Finding(path, 1, "unreadable-file", message)], world.settings)
        return None
