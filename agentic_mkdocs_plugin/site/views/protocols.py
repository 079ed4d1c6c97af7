from __future__ import annotations

from collections import Counter
from dataclasses import replace
from functools import partial

from ...source.kinds import Kind
from ...world.protocols import STATUSES, Protocol
from ..pages import Crumb, Page, Pages, contents_of, in_sequence, paginate, section
from ..stage import Stage

PROTOCOLS_A_PAGE = 300


def pages(stage: Stage) -> Pages:
    if stage.world.protocols:
        yield section(
            stage.language.gettext("Protocols"), "protocols/", partial(_section, stage), "protocols.html"
        )


def _section(stage: Stage, register: Page) -> Pages:
    protocols = list(stage.world.protocols.values())
    counts = Counter(protocol.status for protocol in protocols)
    sections: dict[str, list[Protocol]] = {}
    for protocol in sorted(protocols, key=lambda protocol: not protocol.section):
        sections.setdefault(protocol.section, []).append(protocol)
    context = {
        "counts": {status: counts[status] for status in STATUSES if counts[status]},
        "registers": list(filter(stage.atlas.has_plain_page, stage.world.of_kind(Kind.PROTOCOL)))[:20],
    }
    register = replace(register, context=context, withheld=all(map(_withheld, protocols)))
    yield from paginate(register, [p for members in sections.values() for p in members], PROTOCOLS_A_PAGE)
    yield from in_sequence(
        protocols,
        lambda p: Crumb(p.label, stage.atlas.protocol(p)),
        lambda p: _protocol_page(stage, p, register),
    )


def _protocol_page(stage: Stage, protocol: Protocol, register: Page) -> Page:
    return Page(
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


def _withheld(protocol: Protocol) -> bool:
    return all(statement.document.withheld for statement in protocol.statements)
