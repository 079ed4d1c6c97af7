"""Rules for protocols, beyond what choosing their best source reports."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from ..findings import Finding, Problems
from ..layouts.kinds import FROZEN_KINDS
from ..site.markdown.links import PROTOCOL_NUMBER
from ..source.names import fold
from ..source.tree import walk_with_lines
from ..world.assembly import World
from ..world.documents import Document
from ..world.entries import TURNING_LEVELS

_CITED = re.compile(PROTOCOL_NUMBER)
_FACTS = {"source": "Source", "formalisepar": "Formalisé par", "date": "Date"}


def register(world: World) -> Iterator[Finding]:
    for previous, number in pairwise([0, *world.protocols]):
        protocol = world.protocols[number]
        finding = partial(Finding, protocol.best.document.path, protocol.best.line)
        first, last = previous + 1, number - 1
        if first <= last:
            gap = f"P-{first:03}" if first == last else f"P-{first:03} to P-{last:03}"
            yield finding("protocol-gap", f"no file states {gap}. Restore it, even if deprecated.")
        if missing := ", ".join(name for key, name in _FACTS.items() if not protocol.best.fact(key)):
            yield finding("protocol-fields", f"{protocol.id} lacks {missing}. Add them beside Statut.")
        if fold(protocol.level) not in ("", *TURNING_LEVELS):
            message = f"{protocol.id} has a level that is not pivot or fondateur. Drop it."
            yield finding("protocol-fields", message)


def citations(document: Document, world: World) -> Problems:
    if document.kind in FROZEN_KINDS:
        return
    seen = set(world.protocols)
    for node, line in walk_with_lines(document.body):
        for cited in _CITED.finditer(node.value) if node.kind == "text" else ():
            if int(cited["number"]) not in seen:
                seen.add(int(cited["number"]))
                yield "unknown-protocol", line, f"no file states {cited[0]}. Check the number."
