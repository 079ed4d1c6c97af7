"""Finds the file that a written path means."""

import posixpath
import unicodedata
from collections.abc import Sequence
from urllib.parse import unquote

from .names import caseless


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
