"""An agent's name and its allies' names, as identities write them."""

import re

from ..source.names import slug
from .handles import HANDLE, NAME_PATTERN, Handles

_FILE_WORDS = r"(?:identity|identité|charter|soul|agent)(?:\.md)?"
_AROUND_A_NAME = re.compile(
    rf"^\W*{_FILE_WORDS} *(?:[:—–|-]+ *|$)| +(?:identity|charter|soul)$", re.IGNORECASE
)
_ROLE = re.compile(r" [—–|-] .*| ?: .*| \(.*")
_NO_NAME = re.compile(rf"\W*(?:{_FILE_WORDS}|(?:who|qui) (?:am|are|i|you|suis|je)\b.*)?\W*|.*[{{<].*", re.I)
_NO_ALLY = re.compile(r"aucune?|personne|none|null|n|a|tbd|pas encore", re.IGNORECASE)
_BETWEEN_ALLIES = re.compile(r"[,;·&/]| et | and ")


def name_in_heading(heading: str) -> str:
    """`Ada` for "Ada — Tester" or "IDENTITY.md - Ada"; nothing for "SOUL.md - Who You Are"."""
    name = _AROUND_A_NAME.sub("", _ROLE.sub("", _AROUND_A_NAME.sub("", heading[:200]))).strip()
    return "" if _NO_NAME.fullmatch(name) else name


def allies_in(written: str, handles: Handles) -> tuple[str, ...]:
    """The names in `@iris @orso (depuis l'hiver), numa — parfois`, known or not."""
    names = []
    for part in _BETWEEN_ALLIES.split(re.sub(r"\([^()]*\)", "", written)):
        name = _ROLE.sub("", part).strip()
        words = re.findall(NAME_PATTERN, name)
        if "@" in name:
            names += HANDLE.findall(name)
        elif slug(name) in handles:
            names.append(slug(name))
        elif words and not _NO_ALLY.fullmatch(name):
            names += [word for word in words if handles.seat(word) in handles] or [name]
    return tuple(dict.fromkeys(names))
