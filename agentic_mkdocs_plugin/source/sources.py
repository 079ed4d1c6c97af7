"""A world's Markdown files, read as far as is needed to decide who gets them."""

import os
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from ..findings import Finding, Report
from ..progress import progress
from ..workers import in_batches, in_parallel
from .decoding import NotText, decode, decode_with_spaces, garbled_line
from .fields import Fields
from .front_matter import split_front_matter
from .names import is_toml_agent
from .scan import Found

MAX_FILE_BYTES = 256 * 2**20
_File = TypeVar("_File")
_Read = TypeVar("_Read")
_FILES_A_TASK = 100
_ATTEMPTS = 20
_SETTLING_SECONDS = 0.2
_COARSEST_CLOCK_NS = 2 * 10**9


@dataclass(frozen=True)
class Source:
    path: str
    fields: Fields
    utf8: bytes | None
    """Its body; None where the file cannot be read. As a `str`, one dash would double its size."""
    length: int
    """Of its body, in characters."""
    body_line: int
    readable: bool
    """False where its privacy flags are unknown."""
    is_yaml: bool = True
    """False where its front matter is TOML or JSON."""
    findings: tuple[Finding, ...] = ()
    is_garbled: bool = False
    """Whether it mixes encodings, so that its accents may be wrong."""
    no_break_spaces: tuple[str, ...] = ()
    """The punctuation that it writes with a no-break space, which pages put back."""
    lost_a_part: bool = False
    """Whether a private part that may hold a ballot or a link was left out."""
    derived: dict[object, Any] = field(default_factory=dict, init=False, compare=False, repr=False)
    """What privacy has worked out from this text, so that a preview does so once."""

    @property
    def body(self) -> str | None:
        """It is decoded each time: `length` and `holds` are for a look at every file."""
        return None if self.utf8 is None else self.utf8.decode()

    def holds(self, text: str) -> bool:
        return text.encode() in (self.utf8 or b"")

    def with_body(self, body: str) -> "Source":
        return replace(self, utf8=body.encode(), length=len(body))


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
    split = split_front_matter(text, report, is_toml_agent=is_toml_agent(path))
    fields, body = split[:2]
    return Source(path, fields, body.encode(), len(body), *split[2:], tuple(findings), bool(garbled), spaces)


def _unreadable(path: str, *findings: Finding) -> Source:
    return Source(path, Fields(), None, 0, 1, readable=False, findings=findings)


def read_each(read: Callable[[_File], _Read], files: Iterable[_File], workers: int) -> list[_Read]:
    def read_all(batch: list[_File]) -> list[_Read]:
        return list(map(read, batch))

    tasks = [partial(read_all, batch) for batch in in_batches(files, lambda _: 1, _FILES_A_TASK)]
    with in_parallel(tasks, workers if len(tasks) > 3 else 1, here_too=True) as results:
        return [each for result in progress(results, "Reading", len(tasks)) for each in result]


class SourceCache:
    """Keeps the sources of the last reading, and reads again only the files that changed."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[object, Source]] = {}

    def read(
        self, files: Sequence[Found], workers: int = 1, prepare: Callable[[Source], object] = id
    ) -> dict[str, Source]:
        """`prepare` gets each new source, in the process that has read it."""

        def read_one(found: Found) -> tuple[object, Source]:
            state = _settled_state(found)
            old_state, old = self._kept.get(found.path, (None, None))
            if old and old.utf8 is not None and state and state == old_state:
                return state, old
            if (source := read_source(found)) == old and old:
                return state, old
            prepare(source)
            return state, source

        # What a worker reads comes back as a copy, so a second reading, which keeps most sources, uses none.
        read = read_each(read_one, files, 1 if self._kept else workers)
        self._kept = {source.path: (state, source) for state, source in read}
        return {source.path: source for _, source in read}


def _settled_state(found: Found) -> object:
    """Its size and times, or None if it is so recent that another write might not change them."""
    try:
        state = os.stat(found.on_disk or "")
    except OSError:
        return None
    if abs(time.time_ns() - max(state.st_mtime_ns, state.st_ctime_ns)) < _COARSEST_CLOCK_NS:
        return None
    return state.st_ino, state.st_size, state.st_mtime_ns, state.st_ctime_ns
