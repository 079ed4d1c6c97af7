"""Atom feeds (RFC 4287) for the world, its verdicts, its protocols and each agent."""

import re
import uuid
from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import islice
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ...grouping import grouped
from ...source.times import Moment, read_time
from ...source.tree import first_paragraph, one_line, plain
from ...world.agents import Agent
from ...world.entries import Entry
from ...world.protocols import Protocol
from ...world.sessions import Session
from ...world.streams import newest_first
from ..addresses import urls
from ..context import SiteContext
from ..pages import shortened
from . import Files

ENTRIES_A_FEED = 30
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_NO_DATE = "1970-01-01T00:00:00Z"


class FeedItem(NamedTuple):
    url: str
    title: str
    text: str
    moment: Moment
    author: str = ""
    id: str = ""
    """For an item whose URL may change."""


def agent_feed(context: SiteContext, agent: Agent) -> str:
    return f"{context.url_map.agent(agent)}atom.xml"


def world_feeds(context: SiteContext) -> dict[str, str]:
    """The URL and the title of each feed that is not an agent's."""
    world, _ = context.world, context.language.gettext
    feeds = [
        ("atom.xml", context.name, world.has_events),
        ("sessions/atom.xml", context.name + " — " + _("Verdicts"), world.has_ballots),
        ("protocols/atom.xml", context.name + " — " + _("Protocols"), world.protocols),
    ]
    return {url: title for url, title, content in feeds if content}


def files(context: SiteContext) -> Files:
    world = context.world

    def world_feed(url: str, title: str) -> str:
        if url == "atom.xml":
            items: Iterable[FeedItem] = (_entry(context, event.entry) for event in world.timeline)
        elif url == "sessions/atom.xml":
            items = (_verdict(context, session) for session in world.votes.sessions)
        else:
            items = newest_first(_protocol(context, each) for each in [*world.protocols.values()][::-1])
        return feed_xml(context, url, title, items)

    @cache
    def by_seat() -> dict[str, list[Entry]]:
        return grouped((seat, e.entry) for e in world.timeline for seat in set(map(world.seat_of, e.copies)))

    def own_feed(agent: Agent) -> str:
        items = _agent_items(context, agent, by_seat().get(agent.slug, []))
        return feed_xml(context, agent_feed(context, agent), f"{context.name} — {agent.label}", items)

    return {
        **{url: partial(world_feed, url, title) for url, title in world_feeds(context).items()},
        **{agent_feed(context, agent): partial(own_feed, agent) for agent in world.agents},
    }


def _agent_items(context: SiteContext, agent: Agent, entries: list[Entry]) -> Iterator[FeedItem]:
    yield from (_entry(context, entry) for entry in entries)
    if agent.identity:
        yield FeedItem(context.url_map.agent(agent), agent.label, agent.identity.summary, agent.identity.date)


def _entry(context: SiteContext, entry: Entry) -> FeedItem:
    if session := context.world.session_in.get(entry.document):
        return _verdict(context, session)
    text = plain(entry.body).strip()
    title = one_line(entry.title) or shortened(text, 80) or entry.document.label
    return FeedItem(context.url_map.permalink(entry), title, text, entry.moment, entry.author)


def _verdict(context: SiteContext, session: Session) -> FeedItem:
    verdict = session.verdict
    counts = (f"{side} {len(v)}/{verdict.ballots}" for side, v in verdict.voters.items()) if verdict else ()
    tally = ", ".join(counts)
    text = "\n".join(filter(None, (context.language.outcome(session), tally, one_line(session.context))))
    return FeedItem(context.url_map.document(session.document), session.document.label, text, session.moment)


def _protocol(context: SiteContext, protocol: Protocol) -> FeedItem:
    best = protocol.best
    stated = read_time(one_line(best.fact("date")), context.world.settings.timezone)
    text = "\n".join(filter(None, (protocol.status, first_paragraph(best.body))))
    moment = stated if stated.at else best.document.date
    return FeedItem(context.url_map.protocol(protocol), protocol.label, text, moment)


def feed_xml(context: SiteContext, url: str, title: str, every: Iterable[FeedItem]) -> str:
    """`url` ends with `atom.xml`. `every` comes newest first, and only its start is read."""
    items = list(islice(every, ENTRIES_A_FEED))
    base = context.site_url or urls.way_to_root(url)
    world_id = context.name
    if world_id == context.language.gettext("A world of agents"):  # Every unnamed world has that name.
        oldest = (one_line([*e.entry.title, *e.entry.body]) for e in context.world.timeline[-1:])
        world_id = context.site_url or "".join(oldest)

    def describe(element: Element, page: str, name: str, updated: str, identity: str) -> None:
        # A feed reader knows an item by its id, so a named world's must not change with the host.
        SubElement(element, "id").text = uuid.uuid5(uuid.NAMESPACE_URL, f"{world_id}/{identity}").urn
        SubElement(element, "title").text = name
        SubElement(element, "updated").text = updated
        SubElement(element, "link", rel="alternate", href=base + context.url_map.address(page))

    feed = Element("feed", {"xmlns": "http://www.w3.org/2005/Atom", "xml:lang": context.language.code})
    updated = max((_instant(item.moment) for item in items), default=_NO_DATE)
    describe(feed, url.removesuffix("atom.xml"), title, updated, url)
    SubElement(feed, "link", rel="self", href=base + url)
    SubElement(SubElement(feed, "author"), "name").text = context.name
    for item in items:
        entry = SubElement(feed, "entry")
        describe(entry, item.url, item.title, _instant(item.moment), item.id or item.url)
        if item.author:
            SubElement(SubElement(entry, "author"), "name").text = item.author
        SubElement(entry, "content", type="text").text = item.text or item.title
    indent(feed)
    return _NOT_XML.sub("", f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(feed, encoding="unicode")}\n')


def _instant(moment: Moment) -> str:
    return moment.order.isoformat().replace("+00:00", "Z") if moment.at else _NO_DATE
