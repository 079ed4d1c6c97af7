"""Writes a BagIt 1.0 bag into a zip, one file at a time, with nothing of the machine in it."""

import hashlib
import io
import os
import stat
import zipfile
from collections.abc import Callable, Mapping
from datetime import datetime
from pathlib import Path
from typing import BinaryIO

from ..progress import progress
from . import bag_paths
from .description import Description

_DECLARATION = "BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n"
_ZIP_TIMES = datetime(1980, 1, 1), datetime(2107, 12, 31)
_UNIX = 3
_LEVEL = 1
"""zlib's default, 6, saves a seventh of the size, and takes more than twice as long."""
_CHUNK = 2**20

Content = Path | Callable[[], bytes]
"""A file, or a function that makes a small one when its turn comes."""


def write_bag(stream: BinaryIO, description: Description, payload: Mapping[str, Content]) -> None:
    """`payload` gives each file by its path in the bag."""
    with zipfile.ZipFile(stream, "w") as archive:
        writer = _Writer(archive, description)
        # It comes first, so that a zip that is cut short still shows what it was.
        tags = {bag_paths.DECLARATION: writer.add(bag_paths.DECLARATION, _DECLARATION.encode())}
        digests = {path: writer.add(path, payload[path]) for path in progress(sorted(payload), "Packing")}
        size = sum(member.file_size for member in archive.infolist()[1:])
        texts = description.tag_files(size, len(digests)) | {bag_paths.MANIFEST: _manifest(digests)}
        tags |= {path: writer.add(path, text.encode()) for path, text in texts.items()}
        writer.add(bag_paths.TAG_MANIFEST, _manifest(tags).encode())


def _manifest(digests: Mapping[str, str]) -> str:
    return "".join(f"{digests[path]}  {path}\n" for path in sorted(digests))


class _Writer:
    def __init__(self, archive: zipfile.ZipFile, description: Description) -> None:
        self._archive = archive
        self._folder = description.bag_name
        earliest, latest = _ZIP_TIMES
        clock = (description.date or earliest).replace(tzinfo=None)
        self._time = min(max(clock, earliest), latest).timetuple()[:6]

    def add(self, path: str, content: Content | bytes) -> str:
        """Returns the file's SHA-256."""
        member = zipfile.ZipInfo(f"{self._folder}/{path}", self._time)
        member.create_system, member.external_attr = _UNIX, (stat.S_IFREG | 0o644) << 16
        member.compress_type = zipfile.ZIP_DEFLATED
        # Public only from Python 3.13, which keeps this name too.
        member._compresslevel = _LEVEL  # type: ignore[attr-defined]
        digest = hashlib.sha256()
        content = content() if callable(content) else content
        with io.BytesIO(content) if isinstance(content, bytes) else content.open("rb") as source:
            member.file_size = source.seek(0, os.SEEK_END)  # zipfile chooses ZIP64 by it.
            source.seek(0)
            with self._archive.open(member, "w") as target:
                while chunk := source.read(_CHUNK):
                    digest.update(chunk)
                    target.write(chunk)
        return digest.hexdigest()
