"""Writes a file that appears whole, or not at all."""

from __future__ import annotations

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ..findings import Refusal

_OPEN_FILES = Path("/proc/self/fd")


def check_free(path: Path, *, force: bool) -> None:
    if path.is_dir():
        raise Refusal(f"The output {path} is a folder. Name a file.")
    if not force and os.path.lexists(path):
        raise Refusal(f"{path} exists. Choose another name, or add --force to replace it.")


@contextmanager
def new_file(path: Path, *, force: bool, mode: int) -> Iterator[BinaryIO]:
    path.parent.mkdir(parents=True, exist_ok=True)
    spare = path.with_name(f".agentic-{secrets.token_hex(6)}.part")
    nameless = _open_nameless(path.parent, mode)
    try:
        with nameless or open(spare, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
            if nameless:
                _give_name(nameless, spare)
        check_free(path, force=force)
        spare.replace(path)
    finally:
        spare.unlink(missing_ok=True)


def _open_nameless(folder: Path, mode: int) -> BinaryIO | None:
    """Linux can write a file that has no name yet, of which even `kill -9` leaves nothing."""
    if (flag := getattr(os, "O_TMPFILE", 0)) and _OPEN_FILES.is_dir():
        with suppress(OSError):
            return os.fdopen(os.open(folder, flag | os.O_WRONLY, mode), "wb")
    return None


def _give_name(stream: BinaryIO, path: Path) -> None:
    folder = os.open(path.parent, os.O_PATH)
    try:
        # Only with a folder's descriptor does Python call linkat, which follows the link in /proc.
        os.link(_OPEN_FILES / str(stream.fileno()), path.name, dst_dir_fd=folder)
    finally:
        os.close(folder)
