"""Finds the file that a written path means."""

import posixpath
import unicodedata
from collections.abc import Sequence
from functools import cached_property
from urllib.parse import unquote

from .names import caseless, without_suffix


class PathIndex:
    def __init__(self, paths: Sequence[str]) -> None:
        """A folder's path ends with `/`."""
        self._exact = set(paths)
        self._composed = {unicodedata.normalize("NFC", path): path for path in reversed(paths)}
        self._caseless = {caseless(path): path for path in reversed(paths)}

    def find(self, destination: str, folder: str) -> tuple[str, str] | None:
        """The known path and the fragment of a link written in `folder`."""
        path, _, fragment = destination.partition("#")
        # A file's name may itself hold `#`, `?` or `%`.
        for name, anchor in dict.fromkeys(
            [(path, fragment), (path.partition("?")[0], fragment), (destination, "")]
        ):
            for spelling in dict.fromkeys((unquote(name), name, name.replace("\\", "/"))):
                if known := self._from(spelling, folder):
                    return known, unquote(anchor)
        return None

    def find_by_end(self, name: str) -> str | None:
        """The shallowest file whose path ends with these folders and this name, as in `[[south/port]]`."""
        return self._by_end.get(caseless(without_suffix(name))) if "/" in name else None

    @cached_property
    def _by_end(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for path in sorted(self._exact, key=lambda path: (path.count("/"), path)):
            parts = caseless(without_suffix(path)).split("/")
            for start in range(1, len(parts) - 1) if parts[-1] else ():
                found.setdefault("/".join(parts[start:]), path)
        return found

    def _from(self, path: str, folder: str) -> str | None:
        from_root = posixpath.normpath(path).lstrip("/")
        from_folder = posixpath.normpath(posixpath.join(folder, path))
        for candidate in dict.fromkeys((from_folder, from_root, from_root.removeprefix("brain/"))):
            for ending in ("/",) if path.endswith("/") else ("", ".md", "/"):
                if known := self._spelt(candidate + ending):
                    return known
        return None

    def _spelt(self, name: str) -> str | None:
        if name in self._exact:
            return name
        return self._composed.get(unicodedata.normalize("NFC", name)) or self._caseless.get(caseless(name))
