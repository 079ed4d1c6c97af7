"""Rules for protocols, beyond what choosing their best source reports."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ..findings import Finding, Problems
from ..layouts.kinds import FROZEN_KINDS
from ..site.markdown.links import PROTOCOL_NUMBER
from ..source.names import fold
from ..source.tree import walk_with_lines
from ..world.assembly import World
from ..world.documents import Document
from ..world.protocols import Protocol

_CITED = re.compile(PROTOCOL_NUMBER)
_FACTS = {"source": "Source", "formalisepar": "Formalisé par", "date": "Date"}


def register(world: World) -> Iterator[Finding]:
    for (previous, _), (number, protocol) in pairwise([(0, None), *world.protocols.items()]):
        if protocol:
            for rule, line, message in (*_gap(protocol, previous + 1, number - 1), *_facts(protocol)):
                yield Finding(protocol.best.document.path, line, rule, message)


def _gap(protocol: Protocol, first: int, last: int) -> Problems:
    if first <= last:
        missing = f"P-{first:03}" if first == last else f"P-{first:03} to P-{last:03}"
        yield "protocol-gap", protocol.best.line, f"no file states {missing}. Restore it, even if deprecated."


def _facts(protocol: Protocol) -> Problems:
    best = protocol.best
    if missing := [name for key, name in _FACTS.items() if not best.fact(key)]:
        yield (
            "protocol-fields",
            best.line,
            f"{protocol.id} lacks {', '.join(missing)}. Add them beside Statut.",
        )
    if fold(protocol.level) not in ("", "pivot", "fondateur"):
        yield (
            "protocol-fields",
            best.line,
            f"{protocol.id} has a level that is not pivot or fondateur. Drop it.",
        )


def citations(document: Document, world: World) -> Problems:
    if document.kind in FROZEN_KINDS:
        return
    seen = set(world.protocols)
    for node, line in walk_with_lines(document.body):
        for cited in _CITED.finditer(node.value) if node.kind == "text" else ():
            if int(cited["number"]) not in seen:
                seen.add(int(cited["number"]))
                yield "unknown-protocol", line, f"no file states {cited[0]}. Check the number."
