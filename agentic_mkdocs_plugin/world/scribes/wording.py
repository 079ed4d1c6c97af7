"""Finds the paths and sections in a cell or a line that mixes them with prose, and which it forbids."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...source.names import fold
from ...source.tree import Nodes
from .patterns import PathPattern

_WORD = re.compile(r"(?:<[^<>]*>|\{[^{}]*\}|[^\s,;()+·«»\"'’])+|[,;()+·]")
_BARE_PATH = re.compile(r".*[^/]/\**|.*[^.]\.(?:md|markdown|ya?ml|json|toml|txt|csv)")
_CODED_PATH = re.compile(r"(?:<[^<>]*>|[^\s/:])*+(?:/.*)?")
_EXTENSION = re.compile(r"\.[A-Za-z]\w*\Z")
_ALTERNATIVES = re.compile(r"\{([^{}]*,[^{}]*)\}")
_SECTION = re.compile(r"(.*?) *(?:#{2,6} *|# |(?<=\.md)#)(.+)")

_DENIALS = {"pas", "jamais", "ni", "rien", "aucun", "aucune", "interdit", "interdits", "❌", "never", "not"}
_EXCEPTIONS = {"sauf", "hors", "hormis", "excepte", "ailleurs", "dehors", "except"}
_AFFIRMATIONS = {"uniquement", "seulement", "mais", "only", ";", "✅"}
_CONDITIONS = {
    "uniquement", "seulement", "si", "quand", "lors", "apres", "avant", "en", "sur", "a", "au", "voir",
}  # fmt: skip
_SEPARATORS = {",", ";", "+", "·"}
_FORBIDS_WHAT_PRECEDES = re.compile(r"\W*(?:en )?(?:interdit\w*|jamais|lecture seule)\W*")


@dataclass
class Target:
    path: str
    is_denied: bool
    sections: list[str] = field(default_factory=list)
    spared: list[str] = field(default_factory=list)
    """The sections of it that are forbidden."""
    following: str = ""


@dataclass
class Wording:
    targets: list[Target] = field(default_factory=list)
    loose: Target = field(default_factory=lambda: Target("", False))
    """The sections that follow no path."""
    has_prose_target: bool = False
    """Whether one of its parts names something in words alone."""
    opens_with_a_path: bool = False
    ends_denied: bool = False


def read_wording(inlines: Nodes, *, denied: bool = False) -> Wording:
    """`denied` is for what stands under a prohibition, such as the column "Jamais ailleurs"."""
    reader = _Reader(denied)
    for text, is_code in _words(inlines):
        reader.read(text, is_code)
    return reader.finish()


def _words(inlines: Nodes) -> Iterator[tuple[str, bool]]:
    text = ""  # The parser cuts a text at each `<` and `_`.
    for piece, is_code in (*_pieces(inlines), ("", True)):
        if is_code:
            yield from ((word, False) for word in _WORD.findall(text))
            yield from [(piece.strip(), True)] if piece.strip() else ()
        text = "" if is_code else text + piece


def _pieces(inlines: Nodes) -> Iterator[tuple[str, bool]]:
    for node in inlines:
        if node.kind in ("text", "code"):
            yield node.value, node.kind == "code"
        elif node.kind == "break" or (node.kind == "tag" and node.value == "br"):
            yield ",", False
        elif node.kind != "strike":
            yield from _pieces(node.children)


def _paths(text: str, is_code: bool) -> list[str]:
    if is_code:
        looks_right = _CODED_PATH.fullmatch(text) and ("/" in text or "*" in text or _EXTENSION.search(text))
    else:
        text = text.rstrip(".:")
        looks_right = _BARE_PATH.fullmatch(text)
    if not looks_right or "://" in text or text.startswith(("~", "$", "..")):
        return []
    if choice := _ALTERNATIVES.search(text):
        return [text[: choice.start()] + each.strip() + text[choice.end() :] for each in choice[1].split(",")]
    return [] if PathPattern(text).is_only_placeholders else [text]


class _Reader:
    def __init__(self, denied: bool) -> None:
        self._found = Wording()
        self._starts_denied = self._denied = denied
        self._excepted = False
        self._outside: list[tuple[bool, bool]] = []
        """For each open parenthesis, the state before it."""
        self._part_is_prose: bool | None = None
        self._has_read_a_word = False

    @property
    def _is_denied(self) -> bool:
        """An exception to a denial, as in "rien hors X", allows."""
        return self._denied != self._excepted

    def read(self, text: str, is_code: bool) -> None:
        section = _SECTION.fullmatch(text) if is_code else None
        paths = _paths(section[1] if section else text, is_code)
        if not paths and not section:
            self._word(fold(text) if not is_code else "code")
        elif self._is_denied or not self._outside or (section and not paths):  # Else it is an aside.
            self._found.opens_with_a_path |= bool(paths) and not self._has_read_a_word
            self._found.targets += (Target(path, self._is_denied) for path in paths)
            self._part_is_prose = False
            if section:
                target = self._found.targets[-1] if self._found.targets else self._found.loose
                (target.spared if self._is_denied and not paths else target.sections).append(section[2])

    def finish(self) -> Wording:
        self._end_part()
        self._found.ends_denied = self._is_denied
        for target in self._found.targets:
            target.is_denied |= bool(_FORBIDS_WHAT_PRECEDES.fullmatch(target.following))
        return self._found

    def _word(self, word: str) -> None:
        bare = word.strip(".:!\ufe0f")
        if self._found.targets and self._part_is_prose is False and word not in _SEPARATORS:
            self._found.targets[-1].following += f" {word}"
        if word == "(":
            self._outside.append((self._denied, self._excepted))
        elif word == ")" and self._outside:
            self._denied, self._excepted = self._outside.pop()
        elif bare in _DENIALS:
            self._denied, self._excepted = True, False
        elif bare in _EXCEPTIONS or (bare == "que" and self._denied):
            self._excepted = True
        elif bare in _AFFIRMATIONS:
            self._denied, self._excepted = bare == ";" and self._starts_denied, False
        if word in _SEPARATORS and not self._outside:
            self._end_part()
        elif any(map(str.isalnum, bare)) and not self._outside:
            self._has_read_a_word = True
            if self._part_is_prose is None:
                self._part_is_prose = not self._is_denied and bare not in _CONDITIONS
        if word.endswith(".") and not self._outside:
            self._denied, self._excepted = self._starts_denied, False

    def _end_part(self) -> None:
        self._found.has_prose_target |= bool(self._part_is_prose)
        self._part_is_prose = None
