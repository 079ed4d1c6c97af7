import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ...layouts.kinds import Kind
from ...source.names import slug
from ...source.tree import one_line
from ...world.protocol_status import STATUSES
from ...world.protocols import Protocol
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
        "statuses": [*filter(counts.get, STATUSES), *sorted(counts.keys() - {"", *STATUSES})],
        "levels": sorted({protocol.level for protocol in protocols} - {""}),
    }
    listed = [protocol for members in sections.values() for protocol in members]
    is_long = len(listed) > PROTOCOLS_A_PAGE
    index = {f"{register.url}filter.json": partial(_filter_index, context, listed)} if is_long else {}
    register = replace(register, context=variables, withheld=all(map(_withheld, protocols)), files=index)
    yield from paginate(register, listed, PROTOCOLS_A_PAGE)
    yield from in_sequence(
        protocols,
        lambda p: Crumb(p.label, context.url_map.protocol(p)),
        lambda p: _protocol_page(context, p, register),
    )


def _filter_index(context: SiteContext, protocols: Sequence[Protocol]) -> str:
    """The rows of all the register's pages."""
    rows = [
        {
            "url": context.url_map.address(context.url_map.protocol(p)),
            "label": p.numbered_label,
            "status": p.status,
            "level": p.level,
            "date": one_line(p.best.fact("date")),
            "classes": [
                f"ag-status--{slug(p.status)}" * (p.status in STATUSES),
                f"ag-level--{slug(p.level)}",
            ],
        }
        for p in protocols
    ]
    return json.dumps({"protocols": rows}, separators=(",", ":"))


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
