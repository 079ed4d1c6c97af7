"""The two registers, `protocols/` and `decisions/`, which filter alike."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from ...grouping import grouped
from ...layouts.kinds import Kind
from ...source.names import natural_order
from ...world import decisions
from ...world.protocol_status import STATUSES
from ...world.protocols import Protocol
from ..context import SiteContext
from ..pages import Crumb, Page, Pages, contents_of, in_sequence, paginate, section

ROWS_A_PAGE = 300


def pages(context: SiteContext) -> Pages:
    _ = context.language.gettext
    if context.world.protocols:
        yield section(_("Protocols"), "protocols/", partial(_protocols, context), "protocols.html")
    if context.world.decisions:
        yield section(_("Decisions"), "decisions/", partial(_decisions, context), "decisions.html")


def _statuses(found: list[str], known: Iterable[str], word: Callable[[str], str]) -> dict[str, object]:
    """The known ones are counted above the table. The filter offers them first."""
    counts = {status: found.count(status) for status in known if status in found}
    return {"counts": counts, "statuses": {name: word(name) for name in [*counts, *sorted(found)] if name}}


def _decisions(context: SiteContext, register: Page) -> Pages:
    every, word = context.world.decisions, context.language.decision_status
    authors = sorted({name for each in every for name in each.author.split(", ") if name})
    variables = _statuses([each.status.lower() for each in every], decisions.STATUSES, word)
    variables["authors"] = {name: name for name in sorted(authors, key=natural_order)}
    register = replace(register, context=variables, withheld=all(each.document.withheld for each in every))
    yield from paginate(register, every, ROWS_A_PAGE)
    for each in every:
        if not context.url_map.is_at_its_file(each):
            url, withheld = context.url_map.decision(each), each.document.withheld
            page = Page(url, each.label, "decision.html", {"decision": each}, withheld=withheld)
            yield page.under(register)


def _protocols(context: SiteContext, register: Page) -> Pages:
    protocols = list(context.world.protocols.values())
    sections = grouped((each.section, each) for each in sorted(protocols, key=lambda each: not each.section))
    variables = {
        "levels": {name: name for name in sorted({protocol.level for protocol in protocols}) if name},
        "registers": list(filter(context.url_map.has_plain_page, context.world.of_kind(Kind.PROTOCOL)))[:20],
        **_statuses([protocol.status for protocol in protocols], STATUSES, str),
    }
    register = replace(register, context=variables, withheld=all(map(_withheld, protocols)))
    yield from paginate(register, [each for members in sections.values() for each in members], ROWS_A_PAGE)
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
