"""A world's Markdown files, read as far as is needed to decide who gets them."""

from __future__ import annotations

import os
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ..findings import Finding, Report
from .decoding import NotText, decode
from .fields import Fields
from .front_matter import Split, split_front_matter
from .kinds import Place, locate
from .scan import Found

MAX_FILE_BYTES = 256 * 2**20
_ATTEMPTS = 20
_SETTLING_SECONDS = 0.2
_COARSEST_CLOCK_NS = 2 * 10**9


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


def read_text(file: Path | str) -> str:
    """Waits for a file that is being written: an emptied identity would seem to withhold nothing."""
    for _ in range(_ATTEMPTS):
        before = os.stat(file)
        if before.st_size > MAX_FILE_BYTES:
            raise OSError(0, f"it is larger than {MAX_FILE_BYTES >> 20} MB")
        with open(file, "rb", buffering=0) as stream:
            data = stream.read()
        if not data and 0 <= time.time() - before.st_mtime < _SETTLING_SECONDS:
            time.sleep(_SETTLING_SECONDS)
        after = os.stat(file)
        if (before.st_mtime_ns, before.st_size) == (after.st_mtime_ns, after.st_size):
            return decode(data)
    raise OSError(0, "it keeps changing")


def read_source(found: Found) -> Source:
    findings: list[Finding] = []
    report = Report(found.path, findings)
    split: Split | None = None
    try:
        if found.on_disk:
            text = read_text(found.on_disk)
            if "\ufffd" in text:
                line = text.count("\n", 0, text.index("\ufffd")) + 1
                report("damaged-text", line, "a character here is cut or in no known encoding. Retype it.")
            split = split_front_matter(text, report)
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


class Shelf:
    """Keeps the sources of the last reading, and reads again only the files that changed."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[object, Source]] = {}

    def read(self, files: Iterable[Found]) -> dict[str, Source]:
        self._kept = {found.path: self._read(found) for found in files}
        return {path: source for path, (_, source) in self._kept.items()}

    def _read(self, found: Found) -> tuple[object, Source]:
        state = _settled_state(found)
        old_state, old = self._kept.get(found.path, (None, None))
        if old and old.body is not None and state and state == old_state:
            return state, old
        source = read_source(found)
        return state, old if old and old == source else source


def _settled_state(found: Found) -> object:
    """None for a file so new that another write could leave its times as they are."""
    try:
        state = os.stat(found.on_disk or "")
    except OSError:
        return None
    if abs(time.time_ns() - max(state.st_mtime_ns, state.st_ctime_ns)) < _COARSEST_CLOCK_NS:
        return None
    return state.st_ino, state.st_size, state.st_mtime_ns, state.st_ctime_ns
