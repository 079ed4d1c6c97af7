"""Writes a file that appears whole, or not at all."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ..findings import UserError


def check_free(path: Path, *, force: bool) -> None:
    if path.is_dir():
        raise UserError(f"The output {path} is a folder. Name a file.")
    if not force and os.path.lexists(path):
        raise UserError(f"{path} exists. Choose another name, or add --force to replace it.")


@contextmanager
def new_file(path: Path, *, force: bool, mode: int) -> Iterator[BinaryIO]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".agentic-", dir=path.parent) as folder:
        spare = Path(folder, "part")
        spare.touch(mode)
        with spare.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        check_free(path, force=force)
        os.replace(spare, path)
