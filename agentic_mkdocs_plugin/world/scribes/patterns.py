"""Paths with placeholders, such as `projets/<X>.md`: what one matches, and whether two meet."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from itertools import takewhile

from ...source.names import caseless

_PLACEHOLDER = re.compile(
    r"(?P<deep>\*\*/?)|(?P<star>\*)|(?P<name><[^<>/]*>|\{[^{}/]*\}|\[[^\[\]/]*\])"
    r"|(?<![A-Za-z])(?:(?P<number>N{2,}|X{3,})|(?P<digits>(?:YYYY|AAAA|MM|DD|JJ|HH|SS)+)|(?P<slug>slug))(?![A-Za-z])"
)


class _Wild(Enum):
    DIGIT = "one digit"
    CHARACTER = "one character of a name"
    DIGITS = "any digits"
    NAME = "any characters of a name"
    PATH = "anything"


_Token = str | _Wild
_REPEATING = (_Wild.DIGITS, _Wild.NAME, _Wild.PATH)


@dataclass(frozen=True)
class PathPattern:
    text: str
    """From the world's root. A folder ends with `/`, and the root itself is empty."""

    @cached_property
    def _tokens(self) -> tuple[_Token, ...]:
        found = list(_PLACEHOLDER.finditer(self.text))
        # `NNN-slug.md` stands for many files, but `slug.md` for one.
        found = found if any(not each["slug"] for each in found) else []
        tokens: list[_Token] = []
        position = 0
        for each in found:
            tokens += [*caseless(self.text[position : each.start()]), *_wild(each)]
            position = each.end()
        is_folder = not self.text or self.text.endswith("/")
        return (*tokens, *caseless(self.text[position:]), *[_Wild.PATH] * is_folder)

    @cached_property
    def prefix(self) -> str:
        """What every path that it matches starts with."""
        return "".join(map(str, takewhile(lambda token: isinstance(token, str), self._tokens)))

    @property
    def is_only_placeholders(self) -> bool:
        """Such as a template's `<repo>/<fichier>`."""
        return "*" not in self.text and not re.search(r"\w", _PLACEHOLDER.sub("", self.text))

    def matches(self, path: str) -> bool:
        """`path` is caseless."""
        if not path.startswith(self.prefix):
            return False
        rest = self._tokens[len(self.prefix) :]
        return rest == (_Wild.PATH,) or _meet(rest, tuple(path[len(self.prefix) :]))

    def meets(self, other: PathPattern) -> bool:
        """Whether some path matches both."""
        agree = self.prefix.startswith(other.prefix) or other.prefix.startswith(self.prefix)
        return agree and _meet(self._tokens, other._tokens)


def _wild(placeholder: re.Match[str]) -> list[_Wild]:
    if placeholder["deep"] or placeholder["star"]:
        return [_Wild.PATH if placeholder["deep"] else _Wild.NAME]
    if placeholder["digits"]:
        return [_Wild.DIGIT] * len(placeholder[0])
    if placeholder[0].startswith("NN"):
        return [_Wild.DIGIT, _Wild.DIGITS]
    return [_Wild.CHARACTER, _Wild.NAME]


def _meet(left: tuple[_Token, ...], right: tuple[_Token, ...]) -> bool:
    """Whether one path fits both. A regular expression could take exponential time on many placeholders."""
    pending, seen = [(0, 0)], set()
    while pending:
        i, j = state = pending.pop()
        if state == (len(left), len(right)):
            return True
        if state in seen:
            continue
        seen.add(state)
        one, other = left[i] if i < len(left) else None, right[j] if j < len(right) else None
        if one in _REPEATING:
            pending.append((i + 1, j))
        if other in _REPEATING:
            pending.append((i, j + 1))
        if one and other and _share_a_character(one, other):
            pending.append((i + (one not in _REPEATING), j + (other not in _REPEATING)))
    return False


def _share_a_character(one: _Token, other: _Token) -> bool:
    if isinstance(one, _Wild):
        return isinstance(other, _Wild) or _share_a_character(other, one)
    if other in (_Wild.DIGIT, _Wild.DIGITS):
        return one.isdigit()
    return one == other or other is _Wild.PATH or (isinstance(other, _Wild) and one != "/")
