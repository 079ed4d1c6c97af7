"""A guild's name, however it is written."""

import re

_ARTICLE = r"(?:de l['’] ?|de la |des |du |de |d['’] ?|of the |of )?"
_HEADING = re.compile(
    rf"[\W\d]*+(?:la |the )?guilde?\b[ :—–-]*+{_ARTICLE}(.+)|[\W\d]*+(?:the )?(.+) guild\W*", re.I
)
_REMARK = re.compile(r" ?\(.*| [—–·-] .*| ?:.*")
_NAME = re.compile(r"[\w█▉](?:.*[\w█▉+#])?")


def guild_in_heading(text: str) -> str:
    """`Olympe` for "🏛️ Guilde de l'Olympe (7 agents)"; nothing for a heading that names no guild."""
    named = _HEADING.fullmatch(text[:200])
    return _without_decoration(named[1] or named[2]) if named else ""


def guild_name(written: str) -> str:
    """From `@Veille`, `Guilde Veille` or `Veille`."""
    return guild_in_heading(written) or _without_decoration(written[:200]) or written.strip("@ ")


def _without_decoration(text: str) -> str:
    name = _NAME.search(_REMARK.sub("", text))
    return name[0] if name else ""
