from collections import Counter
from dataclasses import replace
from functools import partial

from ...layouts.kinds import Kind
from ...world.protocols import STATUSES, Protocol
from ..context import SiteContext
from ..pages import Crumb, Page, Pages, contents_of, in_sequence, paginate, section

PROTOCOLS_A_PAGE = 300


def pages(context: SiteContext) -> Pages:
    if context.world.protocols:
        yield section(
            context.language.gettext("Protocols"), "protocols/", partial(_section, context), "protocols.html"
        )


def _section(context: SiteContext, register: Page) -> Pages:
    protocols = list(context.world.protocols.values())
    counts = Counter(protocol.status for protocol in protocols)
    sections: dict[str, list[Protocol]] = {}
    for protocol in sorted(protocols, key=lambda protocol: not protocol.section):
        sections.setdefault(protocol.section, []).append(protocol)
    variables = {
        "counts": {status: counts[status] for status in STATUSES if counts[status]},
        "registers": list(filter(context.url_map.has_plain_page, context.world.of_kind(Kind.PROTOCOL)))[:20],
    }
    register = replace(register, context=variables, withheld=all(map(_withheld, protocols)))
    yield from paginate(register, [p for members in sections.values() for p in members], PROTOCOLS_A_PAGE)
    yield from in_sequence(
        protocols,
        lambda p: Crumb(p.label, context.url_map.protocol(p)),
        lambda p: _protocol_page(context, p, register),
    )


def _protocol_page(context: SiteContext, protocol: Protocol, register: Page) -> Page:
    return Page(
        context.url_map.protocol(protocol),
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
