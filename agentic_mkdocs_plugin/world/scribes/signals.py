"""Who signals whom: `brain.ipc`, and lines such as `→ Signal scribe : …`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ...source.fields import Fields
from ...source.names import fold
from ...source.tree import lines, plain, walk
from ..documents import Document
from ..handles import FOUNDER_NAMES, NAME_PATTERN

HUMAN, EVERYONE = "human", "*"
HUMAN_NAMES = (HUMAN, "humain", *FOUNDER_NAMES)
ARROWS = ("→", "->")
_SIGNAL = re.compile(rf"(?:{'|'.join(ARROWS)}) *Signal (?:à )?@?({NAME_PATTERN}) ?:")
# "Signal reçu :" describes a signal, and "Signal HANDOFF :" gives its type.
_NO_AGENT = re.compile(
    r"[A-Z\d_]+|\w+ée?s?|(?i:re[çc]us?|d[ée]tecte|[ée]mis|ambigu|faible|fort|possible|standard|retour|absent"
    r"|entrant|sortant|explicite|implicite|inconnu|urgent|final|suivant|attendu|transmis|perdu)"
)


@dataclass(frozen=True)
class Ipc:
    sends_to: tuple[str, ...]
    receives_from: tuple[str, ...]
    signals: tuple[str, ...]
    fields: Fields


def inner(fields: Fields, key: str) -> Fields:
    found = [field.value for field in fields if isinstance(field.value, Fields) and fold(field.key) == key]
    return found[-1] if found else Fields()


def read_ipc(brain: Fields) -> Ipc | None:
    fields = inner(brain, "ipc")
    lists = fields.list("sends_to"), fields.list("receives_from"), fields.list("signals")
    return Ipc(*lists, fields) if any(lists) else None


def signalled_in(document: Document) -> Iterator[tuple[int, str]]:
    """The line and the name of each signal outside code blocks."""
    if "Signal " not in (document.source.body or ""):
        return
    for block in walk(document.body):
        if block.kind in ("paragraph", "item", "cell"):
            for number, line in enumerate(lines(block.inlines), block.line):
                names = _SIGNAL.findall(plain(line))
                yield from ((number, name) for name in names if not _NO_AGENT.fullmatch(name))
