"""One line of the story. For the public, its words come from today's world alone: old text never shows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ..layouts.kinds import Kind
from ..world.assembly import World
from ..world.documents import Document
from ..world.protocol_status import STATUSES
from ..world.protocols import Protocol
from .comparison import FIELDS, Change


@dataclass(frozen=True)
class News:
    item: str
    """As `diff` has it: agent, session, protocol, regard, entry or file."""
    change: str
    source: str
    label: str
    kind: Kind
    """That of its file."""
    document: Document | None
    """None for a file that is gone."""
    protocol: Protocol | None = None
    status: str = ""
    """The one that it took that day."""
    former: str = ""
    """The status or the path that it had. Only the private audience is told."""
    stamps: tuple[str, ...] = ()
    """Of the entries, one for each."""
    is_recounted: bool = False
    time: int = 0
    """Of that day's last change to its file."""


class Teller:
    def __init__(self, world: World) -> None:
        self._world = world
        self._is_private = world.settings.audience == "private"
        self._documents = {document.path: document for document in world.documents}

    def news(self, changes: Sequence[Change], before: World, after: World) -> Iterator[News]:
        then = _Then(before), _Then(after)
        for change in changes:
            is_rotation = change.item == "entry" and change.change == "moved"
            if not is_rotation and (news := self._told(change, then[bool(change.new)])):
                yield news

    def joined(self, news: Sequence[News]) -> list[News]:
        """One line for all of a file's entries, and none for a file that has a more precise line."""
        found: dict[object, News] = {}
        stamps: dict[object, list[str]] = {}
        precise = {each.source for each in news if each.item != "file"}
        for each in news:
            is_deleted_stream = each.change == "removed" and each.kind.dialect.has_entries
            if each.item != "file" or each.source not in precise or is_deleted_stream:
                key = each.item, each.change, each.source, each.label
                found.setdefault(key, each)
                stamps.setdefault(key, []).extend(each.stamps)
        lines = (replace(each, stamps=tuple(stamps[key])) for key, each in found.items())
        return sorted(lines, key=lambda each: (list(FIELDS).index(each.item), -len(each.stamps), each.source))

    def _told(self, change: Change, then: "_Then") -> News | None:
        item, old = change.latest, change.old or {}
        written = then.document_of(change)
        document = self._documents.get(written.path)
        news = News(
            change.item, change.change, written.path, (document or written).label, written.kind, document
        )
        if change.item == "protocol":
            protocol = self._protocols.get(item["id"])
            label = protocol.label if protocol else f"{item['id']} — {item['name']}".removesuffix(" — ")
            news = replace(news, label=label, protocol=protocol)
        elif change.item == "entry":
            news = replace(news, stamps=(item["stamp"],))
        elif change.item == "session":
            news = replace(news, is_recounted="verdict" in change.fields)
        if "status" in change.fields or (change.item == "protocol" and not old):
            news = replace(news, status=item["status"] or "", former=old.get("status") or "")
        elif "source" in change.fields:
            news = replace(news, former=old["source"])
        return news if self._is_private else self._for_the_public(news)

    def _for_the_public(self, news: News) -> News | None:
        is_gone = (
            not news.document or news.change == "removed" or (news.item == "protocol" and not news.protocol)
        )
        if is_gone or not news.document or (news.item == "entry" and news.change != "added"):
            return None
        is_known = news.status in (*STATUSES, "active", "inactive", news.protocol and news.protocol.status)
        return replace(news, kind=news.document.kind, status=news.status if is_known else "", former="")

    @cached_property
    def _protocols(self) -> dict[str, Protocol]:
        return {protocol.id: protocol for protocol in self._world.protocols.values()}


class _Then:
    """Finds the file of an item, in a world that holds a day's changed files."""

    def __init__(self, world: World) -> None:
        self._by_name = {
            "source": {document.path: document for document in world.documents},
            "slug": {agent.slug: agent.identity for agent in world.agents if agent.identity},
            "id": {protocol.id: protocol.best.document for protocol in world.protocols.values()},
        }

    def document_of(self, change: Change) -> Document:
        name = next(name for name in self._by_name if name in change.latest)
        return self._by_name[name][change.latest[name]]
