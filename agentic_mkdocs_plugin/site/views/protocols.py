from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from ...source.kinds import Kind
from ...world.protocols import STATUSES, Protocol
from ..pages import Page, contents_of, in_sequence, paginate
from ..stage import Stage

PROTOCOLS_A_PAGE = 300


def pages(stage: Stage) -> Iterator[Page]:
    protocols, _ = list(stage.world.protocols.values()), stage.language.gettext
    if not protocols:
        return
    counts = Counter(protocol.status for protocol in protocols)
    sections: dict[str, list[Protocol]] = {}
    for protocol in sorted(protocols, key=lambda protocol: not protocol.section):
        sections.setdefault(protocol.section, []).append(protocol)
    context = {
        "counts": {status: counts[status] for status in STATUSES if counts[status]},
        "registers": [
            d for d in stage.world.documents if d.kind is Kind.PROTOCOL and stage.atlas.has_plain_page(d)
        ][:20],
    }
    register = Page(
        "protocols/", _("Protocols"), "protocols.html", context, withheld=all(map(_withheld, protocols))
    )
    yield from paginate(register, [p for members in sections.values() for p in members], PROTOCOLS_A_PAGE)
    yield from in_sequence(
        [
            Page(
                stage.atlas.protocol(protocol),
                protocol.label,
                "protocol.html",
                {"protocol": protocol},
                register.below,
                contents_of(protocol.best.body),
                protocol.best.document if protocol.best.is_sheet else None,
                _withheld(protocol),
                subject=protocol,
            )
            for protocol in protocols
        ]
    )


def _withheld(protocol: Protocol) -> bool:
    return all(statement.document.withheld for statement in protocol.statements)
