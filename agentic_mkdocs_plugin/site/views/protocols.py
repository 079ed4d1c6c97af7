"""The two registers, `protocols/` and `decisions/`, which filter alike."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeVar

from ...grouping import grouped
from ...layouts.kinds import Kind
from ...source.names import natural_order, slug
from ...source.tree import one_line
from ...world import decisions
from ...world.decisions import Decision
from ...world.documents import Document
from ...world.protocol_status import STATUSES
from ...world.protocols import Protocol
from ..context import SiteContext
from ..pages import Crumb, Page, Pages, contents_of, in_sequence, paginate, section, shortened

ROWS_A_PAGE = 300
_Item = TypeVar("_Item")


class Row(NamedTuple):
    url: str
    label: str
    is_retired: bool
    filtered: dict[str, str]
    """For each filter its values, joined by commas."""
    cells: list[dict[str, str]]
    """For each, its texts by their classes."""


def pages(context: SiteContext) -> Pages:
    _ = context.language.gettext
    if context.world.protocols:
        yield section(_("Protocols"), "protocols/", partial(_protocols, context), "protocols.html")
    if context.world.decisions:
        yield section(_("Decisions"), "decisions/", partial(_decisions, context), "decisions.html")


def _register(
    context: SiteContext,
    page: Page,
    items: Sequence[_Item],
    row: Callable[[SiteContext, _Item], tuple[Row, Document]],
    **variables: object,
) -> Iterator[Page]:
    """A long one has an index of the rows of all its pages."""

    def index() -> str:
        rows = (row(context, item)[0] for item in items)
        linked = [each._replace(url=context.url_map.address(each.url))._asdict() for each in rows]
        return json.dumps({"rows": linked}, separators=(",", ":"))

    url = f"{page.url}filter.json" if len(items) > ROWS_A_PAGE else ""
    variables |= {"index": url, "rows_of": partial(map, partial(row, context))}
    return paginate(replace(page, context=variables, files={url: index} if url else {}), items, ROWS_A_PAGE)


def _statuses(found: list[str], known: Iterable[str], word: Callable[[str], str]) -> dict[str, object]:
    """The known ones are counted above the table. The filter offers them first."""
    counts = {status: found.count(status) for status in known if status in found}
    return {"counts": counts, "statuses": {name: word(name) for name in [*counts, *sorted(found)] if name}}


def _decisions(context: SiteContext, register: Page) -> Pages:
    every, word = context.world.decisions, context.language.decision_status
    authors = sorted({name for each in every for name in each.author.split(", ") if name})
    statuses = _statuses([each.status.lower() for each in every], decisions.STATUSES, word)
    register = replace(register, withheld=all(each.document.withheld for each in every))
    names = {name: name for name in sorted(authors, key=natural_order)}
    yield from _register(context, register, every, _decision_row, authors=names, **statuses)
    for each in every:
        if not context.url_map.is_at_its_file(each):
            url, withheld = context.url_map.decision(each), each.document.withheld
            page = Page(url, each.label, "decision.html", {"decision": each}, withheld=withheld)
            yield page.under(register)


def _decision_row(context: SiteContext, decision: Decision) -> tuple[Row, Document]:
    status, language = decision.status, context.language
    cells = [
        {f"ag-badge ag-status--{slug(status)}": language.decision_status(status)},
        {"": decision.author},
        {"ag-quiet": language.day(decision.moment.day) if decision.moment.at else ""},
    ]
    filtered = {"status": status.lower(), "author": decision.author}
    url = context.url_map.decision(decision)
    return Row(url, decision.label, decision.is_retired, filtered, cells), decision.document


def _protocols(context: SiteContext, register: Page) -> Pages:
    protocols = list(context.world.protocols.values())
    sections = grouped((each.section, each) for each in sorted(protocols, key=lambda each: not each.section))
    yield from _register(
        context,
        replace(register, withheld=all(map(_withheld, protocols))),
        [protocol for members in sections.values() for protocol in members],
        _protocol_row,
        levels={name: name for name in sorted({protocol.level for protocol in protocols}) if name},
        registers=list(filter(context.url_map.has_plain_page, context.world.of_kind(Kind.PROTOCOL)))[:20],
        **_statuses([protocol.status for protocol in protocols], STATUSES, str),
    )
    yield from in_sequence(
        protocols,
        lambda p: Crumb(p.label, context.url_map.protocol(p)),
        lambda p: _protocol_page(context, p, register),
    )


def _protocol_row(context: SiteContext, protocol: Protocol) -> tuple[Row, Document]:
    status, level = protocol.status, protocol.level
    states = {f"ag-badge ag-status--{slug(status) if status in STATUSES else 'unknown'}": status}
    if protocol.doubts:
        states["ag-badge ag-tone--unsure"] = context.language.gettext("To be checked").lower()
        states["ag-doubt"] = shortened(protocol.doubts[0].text, 120)
    date = one_line(protocol.best.fact("date"))
    cells = [states, {f"ag-badge ag-level--{slug(level)}": level}, {"ag-quiet": date}]
    url, filtered = context.url_map.protocol(protocol), {"status": status, "level": level}
    return Row(url, protocol.numbered_label, status == "déprécié", filtered, cells), protocol.best.document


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
