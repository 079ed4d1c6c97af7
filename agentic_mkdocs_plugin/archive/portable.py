"""Names that unpack on Windows and macOS, and that every BagIt tool reads alike."""

import os
import re
from collections.abc import Iterable

from ..findings import UserError, printable
from ..source.names import caseless

# Tools disagree on whether a manifest's `%` is encoded.
_UNSAFE = re.compile(r'.*[<>:"\\|?*%].*|.*[. ]|(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?', re.IGNORECASE)


def utf8_name(name: str) -> str:
    """A name from the file system, the same in any locale."""
    return os.fsencode(name).decode(errors="surrogateescape")


def check_names(paths: Iterable[str]) -> None:
    """The world's pages always pass; the files of `docs_dir` and `custom_dir` keep their own names."""
    spellings: dict[str, str] = {}
    files: set[str] = set()
    for path in paths:
        if path in files:
            raise _error(path, "is a name that the snapshot needs")
        files.add(path)
        while path and spellings.get(caseless(path)) != path:
            if (other := spellings.setdefault(caseless(path), path)) != path:
                raise _error(path, f"and {other} would be one file on Windows and macOS")
            folder, _, name = path.rpartition("/")
            if _UNSAFE.fullmatch(name) or not name.isprintable():
                raise _error(path, "is a name that does not unpack on every system")
            path = folder


def _error(path: str, problem: str) -> UserError:
    return UserError(printable(f"{path} {problem}. Rename it in docs_dir or custom_dir."))
