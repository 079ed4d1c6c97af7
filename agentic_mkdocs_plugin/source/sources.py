"""A world's Markdown files, read as far as is needed to decide who gets them."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from ..findings import Finding, Report
from .decoding import NotText, decode
from .fields import Fields
from .front_matter import Split, split_front_matter
from .kinds import Place, locate
from .scan import Found

MAX_FILE_BYTES = 256 * 2**20


@dataclass(frozen=True)
class Source:
    path: str
    place: Place
    fields: Fields
    body: str | None
    """None where the file itself cannot be read."""
    body_line: int
    readable: bool
    """False where its privacy flags are unknown."""
    findings: tuple[Finding, ...]


def read_text(file: Path) -> str:
    if file.stat().st_size > MAX_FILE_BYTES:
        raise OSError(0, f"it is larger than {MAX_FILE_BYTES >> 20} MB")
    return decode(file.read_bytes())


def read_source(found: Found) -> Source:
    findings: list[Finding] = []
    report = Report(found.path, findings)
    split: Split | None = None
    try:
        if found.file:
            split = split_front_matter(read_text(found.file), report)
    except NotText as error:
        report("unreadable-file", error.line, "this file is not text, and is left out. Save it as UTF-8.")
    except OSError as error:
        message = f"this file cannot be read ({error.strerror}), and is left out. Mend it, and build again."
        report("unreadable-file", 1, message)
    if split is None:
        return Source(found.path, locate(found.path), Fields(), None, 1, False, tuple(findings))
    place = locate(found.path, split.fields.text("section_type"))
    return Source(
        found.path, place, split.fields, split.body, split.body_line, split.readable, tuple(findings)
    )
