"""Paths with placeholders, such as `projets/<X>.md`: what one matches, and whether two meet."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from ...source.names import caseless

_PLACEHOLDER = re.compile(
    r"(?P<deep>\*\*/?)|(?P<star>\*)|<[^<>/]*>|\{[^{}/]*\}|\[[^\[\]/]*\]"
    r"|(?<![A-Za-z])(?:(?P<number>N{2,})|X{3,}|(?P<digits>(?:YYYY|AAAA|MM|DD|JJ|HH|SS)+)|(?P<slug>slug))(?![A-Za-z])"
)
# A token is one character, or one of these expressions.
_DIGIT, _DIGITS, _CHARACTER, _NAME, _PATH = r"\d", r"\d*", "[^/]", "[^/]*", "(?s:.)*"
_REPEATING = (_DIGITS, _NAME, _PATH)
_WILD = {"deep": [_PATH], "star": [_NAME], "number": [_DIGIT, _DIGITS]}


@dataclass(frozen=True)
class PathPattern:
    text: str
    """From the world's root. A folder ends with `/`, and the root itself is empty."""

    @cached_property
    def _tokens(self) -> tuple[str, ...]:
        found = list(_PLACEHOLDER.finditer(self.text))
        # `NNN-slug.md` stands for many files, but `slug.md` for one.
        found = found if any(not each["slug"] for each in found) else []
        tokens: list[str] = []
        position = 0
        for each in found:
            wild = _WILD.get(each.lastgroup or "", [_CHARACTER, _NAME])
            wild = [_DIGIT] * len(each[0]) if each["digits"] else wild
            tokens += [*caseless(self.text[position : each.start()]), *wild]
            position = each.end()
        is_folder = not self.text or self.text.endswith("/")
        return (*tokens, *caseless(self.text[position:]), *[_PATH] * is_folder)

    @cached_property
    def prefix(self) -> str:
        """What every path that it matches starts with."""
        return "".join(takewhile(lambda token: len(token) == 1, self._tokens))

    @property
    def is_only_placeholders(self) -> bool:
        """Such as a template's `<repo>/<fichier>`."""
        return "*" not in self.text and not re.search(r"\w", _PLACEHOLDER.sub("", self.text))

    def matches(self, path: str) -> bool:
        """`path` is caseless."""
        if not path.startswith(self.prefix):
            return False
        rest = self._tokens[len(self.prefix) :]
        return rest == (_PATH,) or _meet(rest, tuple(path[len(self.prefix) :]))

    def meets(self, other: PathPattern) -> bool:
        """Whether some path matches both."""
        agree = self.prefix.startswith(other.prefix) or other.prefix.startswith(self.prefix)
        return agree and _meet(self._tokens, other._tokens)


def _meet(left: tuple[str, ...], right: tuple[str, ...]) -> bool:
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


def _share_a_character(one: str, other: str) -> bool:
    """Any two expressions share the digits."""
    short, long = sorted((one, other), key=len)
    return short == long or len(short) > 1 or (len(long) > 1 and bool(re.fullmatch(long, short)))
