"""A world's Markdown files, read as far as is needed to decide who gets them."""

import os
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..findings import Finding, Report
from ..progress import progress
from ..workers import in_batches, in_parallel
from .decoding import NotText, decode, decode_with_spaces, garbled_line
from .fields import Field, Fields
from .front_matter import split_front_matter, split_toml_agent
from .names import is_toml_agent
from .scan import Found
from .stray_fields import stray_fields

MAX_FILE_BYTES = 256 * 2**20
_FILES_A_TASK = 100
_ATTEMPTS = 20
_SETTLING_SECONDS = 0.2
_COARSEST_CLOCK_NS = 2 * 10**9


@dataclass(frozen=True)
class Source:
    path: str
    fields: Fields
    body: str | None
    """None where the file itself cannot be read."""
    body_line: int
    readable: bool
    """False where its privacy flags are unknown."""
    findings: tuple[Finding, ...] = ()
    is_garbled: bool = False
    """Whether it mixes encodings, so that its accents may be wrong."""
    stray_fields: tuple[Field, ...] = ()
    """The lines of its body that look like front matter. They are never redacted, and never shown."""
    is_yaml: bool = True
    """False where its front matter is TOML or JSON."""
    no_break_spaces: tuple[str, ...] = ()
    """The punctuation that it writes with a no-break space, which pages put back."""
    lost_a_part: bool = False
    """Whether a private part that may hold a ballot or a link was left out."""


def read_text(file: Path | str) -> str:
    return decode(read_bytes(file))


def read_bytes(file: Path | str) -> bytes:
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
            return data
    raise OSError(0, "it keeps changing")


def read_source(found: Found) -> Source:
    try:
        if found.on_disk:
            return source_from(found.path, read_bytes(found.on_disk))
    except OSError as error:
        message = f"this file cannot be read ({error.strerror}), and is left out. Mend it, and build again."
        return _unreadable(found.path, Finding(found.path, 1, "unreadable-file", message))
    return _unreadable(found.path)


def source_from(path: str, data: bytes) -> Source:
    try:
        text, spaces = decode_with_spaces(data)
    except NotText as error:
        message = "this file is not text, and is left out. Save it as UTF-8."
        return _unreadable(path, Finding(path, error.line, "unreadable-file", message))
    findings: list[Finding] = []
    report = Report(path, findings)
    if garbled := garbled_line(data):
        message = "this line is cut or not in UTF-8, so the file's other accents read wrongly. Retype it."
        report("damaged-text", garbled, message)
    elif "\ufffd" in text:
        line = text.count("\n", 0, text.index("\ufffd")) + 1
        report("damaged-text", line, "a character here is cut or in no known encoding. Retype it.")
    split = (split_toml_agent if is_toml_agent(path) else split_front_matter)(text, report)
    return Source(
        path,
        split.fields,
        split.body,
        split.body_line,
        split.readable,
        tuple(findings),
        is_garbled=bool(garbled),
        stray_fields=tuple(stray_fields(split.body, split.body_line, has_front_matter=split.body_line > 1)),
        is_yaml=split.is_yaml,
        no_break_spaces=spaces,
    )


def _unreadable(path: str, *findings: Finding) -> Source:
    return Source(path, Fields(), None, 1, False, findings)


class SourceCache:
    """Keeps the sources of the last reading, and reads again only the files that changed."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[object, Source]] = {}

    def read(self, files: Sequence[Found], workers: int = 1) -> dict[str, Source]:
        # What a worker reads comes back as a copy, so a second reading, which keeps most sources, uses none.
        batches = in_batches(files, lambda found: 1, _FILES_A_TASK)
        tasks = [partial(self._read_all, batch) for batch in batches]
        with in_parallel(tasks, 1 if self._kept or len(tasks) < 4 else workers, here_too=True) as results:
            read = dict(item for result in progress(results, "Reading", len(tasks)) for item in result)
        self._kept = {found.path: read[found.path] for found in files}
        return {path: source for path, (_, source) in self._kept.items()}

    def _read_all(self, files: Sequence[Found]) -> list[tuple[str, tuple[object, Source]]]:
        return [(found.path, self._read(found)) for found in files]

    def _read(self, found: Found) -> tuple[object, Source]:
        state = _settled_state(found)
        old_state, old = self._kept.get(found.path, (None, None))
        if old and old.body is not None and state and state == old_state:
            return state, old
        source = read_source(found)
        return state, old if old and old == source else source


def _settled_state(found: Found) -> object:
    """Its size and times, or None if it is so recent that another write might not change them."""
    try:
        state = os.stat(found.on_disk or "")
    except OSError:
        return None
    if abs(time.time_ns() - max(state.st_mtime_ns, state.st_ctime_ns)) < _COARSEST_CLOCK_NS:
        return None
    return state.st_ino, state.st_size, state.st_mtime_ns, state.st_ctime_ns
