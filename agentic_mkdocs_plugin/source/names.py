"""Ways to compare and spell names, and to find the file that a written path means."""

import base64
import hashlib
import posixpath
import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property, lru_cache
from urllib.parse import unquote

_LIGATURES = str.maketrans({"œ": "oe", "æ": "ae", "ø": "o"})
_NOT_ASCII = re.compile("([^\0-\x7f])")
_SLUG_WORD = re.compile("[a-z0-9]+")
_MARKDOWN_SUFFIX = re.compile(r"\.(?:md|markdown)\Z", re.IGNORECASE)
_TOML_AGENT = re.compile(r"(?:^|/)\.codex/agents/.+\.toml\Z")
_DIGITS = re.compile(r"(\d+)")


def caseless(text: str) -> str:
    """The same for every letter case and Unicode form; accents still count."""
    return unicodedata.normalize("NFC", text.casefold())


def fold(text: str) -> str:
    """Lower case, without accents."""
    if text.isascii():
        return text.lower()
    parts = _NOT_ASCII.split(text)
    parts[1::2] = map(_fold_character, parts[1::2])
    return "".join(parts).lower()


@lru_cache(maxsize=4096)
def _fold_character(character: str) -> str:
    parts = unicodedata.normalize("NFKD", character).casefold().translate(_LIGATURES)
    return "".join(part for part in parts if not unicodedata.combining(part))


def letters(text: str) -> str:
    """Only the folded letters and digits: what two spellings of a heading share."""
    return "".join(filter(str.isalnum, fold(text)))


@lru_cache(maxsize=2**12)
def slug(text: str) -> str:
    return "-".join(_SLUG_WORD.findall(fold(text)))


def natural_order(text: str) -> list[str]:
    """A sort key that puts `doc-2` before `doc-10`."""
    return [part.zfill(20) if part.isdigit() else part for part in _DIGITS.split(fold(text))]


@lru_cache(maxsize=2**15)
def short_hash(text: str) -> str:
    return base64.b32encode(hashlib.sha256(text.encode(errors="replace")).digest())[:6].decode().lower()


def is_markdown(path: str) -> bool:
    return bool(_MARKDOWN_SUFFIX.search(path)) or is_toml_agent(path)


def is_toml_agent(path: str) -> bool:
    """Codex keeps an agent's Markdown in a TOML string."""
    return bool(_TOML_AGENT.search(path))


def folders_of(path: str) -> list[str]:
    """`a/b/c.md` gives `a/` and `a/b/`."""
    return [path[: slash.end()] for slash in re.finditer("/", path)]


def without_suffix(path: str) -> str:
    return _MARKDOWN_SUFFIX.sub("", path)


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
