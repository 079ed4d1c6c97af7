"""Reads and verifies a snapshot in its zip, without unpacking it."""

from __future__ import annotations

import hashlib
import json
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, Literal, NamedTuple

from ..findings import UserError
from ..grouping import grouped
from ..progress import progress
from . import bag

# What zipfile raises on damaged bytes; a flipped flag may claim encryption or an unknown method.
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError, OSError)
_MANIFEST_LINE = re.compile(r"^([0-9a-f]{64})  (.+)$", re.MULTILINE)
_LARGEST_TAG_FILE = 2**28
_DESCRIBED = {"name": str, "audience": str, "date": str | None, "commit": str | None}


class Fault(NamedTuple):
    path: str
    state: Literal["changed", "missing", "extra"]


@contextmanager
def open_snapshot(file: Path) -> Iterator[Snapshot]:
    if not file.is_file():
        raise UserError(f"{file} {'is not a file' if file.exists() else 'does not exist'}. Name a snapshot.")
    with file.open("rb") as stream:
        begins_as_zip = stream.read(2) == b"PK"
        try:
            archive = zipfile.ZipFile(stream)
        except _DAMAGE:
            if begins_as_zip:
                raise UserError(f"{file} is a zip that is cut short or damaged. Get another copy.") from None
            raise _not_a_snapshot(file, "it is no zip") from None
        with archive:
            yield Snapshot(file, archive)


def is_snapshot(file: Path) -> bool:
    if file.suffix.lower() == ".zip":
        with suppress(UserError, OSError), open_snapshot(file):
            return True
    return False


class Snapshot:
    def __init__(self, file: Path, archive: zipfile.ZipFile) -> None:
        self.file = file
        self._archive = archive
        self._members = grouped((m.filename, m) for m in archive.infolist() if not m.filename.endswith("/"))
        self._folder = self._find_bag()
        number = self._unverified_description().get("format")
        if isinstance(number, int) and number > bag.FORMAT:
            raise UserError(f"{file} is a snapshot of format {number}. Upgrade agentic-site to read it.")
        self._listed = self._manifest(bag.TAG_MANIFEST) | self._manifest(bag.MANIFEST)

    def __len__(self) -> int:
        return len(self._members)

    def faults(self) -> list[Fault]:
        """Where a manifest is lost or damaged, what it listed cannot be judged."""
        if not self._manifest(bag.TAG_MANIFEST):
            is_there = self._folder + bag.TAG_MANIFEST in self._members
            return [Fault(bag.TAG_MANIFEST, "changed" if is_there else "missing")]
        found = [fault for path in progress(self._listed, "Verifying") if (fault := self._fault(path))]
        known = {self._folder + path for path in (*self._listed, bag.TAG_MANIFEST)}
        knows_payload = bool(self._manifest(bag.MANIFEST))
        for name, copies in self._members.items():
            is_unjudged = not knows_payload and name.startswith(self._folder + bag.PAYLOAD)
            if len(copies) > 1 or not (name in known or is_unjudged):
                path = name.removeprefix(self._folder) if name.startswith(self._folder) else f"../{name}"
                found.append(Fault(path, "extra"))
        return sorted(found)

    def description(self) -> dict[str, Any]:
        self._check_intact(bag.DESCRIPTION)
        fields = self._unverified_description()
        if not all(isinstance(fields.get(key, ...), kind) for key, kind in _DESCRIBED.items()):
            raise self.damaged(bag.DESCRIPTION)
        return fields

    def open(self, path: str) -> IO[bytes]:
        self._check_intact(bag.MANIFEST)
        self._check_intact(path)
        return self._archive.open(self._folder + path)

    def damaged(self, path: str) -> UserError:
        return UserError(f"{self.file} is damaged: its {path} is missing or was changed. Get another copy.")

    def _fault(self, path: str) -> Fault | None:
        if self._folder + path not in self._members:
            return Fault(path, "missing")
        try:
            with self._archive.open(self._folder + path) as stream:
                digest = hashlib.file_digest(stream, "sha256").hexdigest()  # type: ignore[call-overload]
        except _DAMAGE:
            return Fault(path, "changed")
        return None if digest == self._listed[path] else Fault(path, "changed")

    def _check_intact(self, path: str) -> None:
        if path not in self._listed or self._fault(path):
            raise self.damaged(path)

    def _text(self, path: str) -> str:
        try:
            with self._archive.open(self._folder + path) as stream:
                return stream.read(_LARGEST_TAG_FILE).decode(errors="replace")
        except (KeyError, *_DAMAGE):
            return ""

    def _manifest(self, path: str) -> dict[str, str]:
        return {name: digest for digest, name in _MANIFEST_LINE.findall(self._text(path))}

    def _find_bag(self) -> str:
        """Its folder, with the slash. One of our own files tells it from any other bag."""
        for name in self._members:
            folder, _, path = name.partition("/")
            is_described = path == bag.DESCRIPTION and f"{folder}/{bag.DECLARATION}" in self._members
            if is_described or path == bag.RECORD:
                return f"{folder}/"
        raise _not_a_snapshot(self.file, f"it is a zip, but holds no bag with a {bag.DESCRIPTION}")

    def _unverified_description(self) -> dict[str, Any]:
        try:
            fields = json.loads(self._text(bag.DESCRIPTION))
        except (ValueError, RecursionError):
            return {}
        return fields if isinstance(fields, dict) else {}


def _not_a_snapshot(file: Path, reason: str) -> UserError:
    return UserError(f"{file} is not a snapshot: {reason}. Name a file that `agentic-site snapshot` wrote.")
