"""The world's story by day: its records at each day's start and end, compared as `diff` compares them."""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from ..git.log import Commit, Edit
from ..grouping import grouped
from ..layouts.kinds import Kind
from ..source.times import Moment
from ..world.assembly import World
from ..world.documents import Document
from ..world.entries import Entry
from ..world.protocol_status import STATUSES
from ..world.protocols import Protocol
from .compare import FIELDS, Change
from .git_history import GitHistory
from .record import Item, entry_item, gist, text_of
from .rewind import Difference, Rewind

_FIRST_KINDS = (Kind.IDENTITY, Kind.SESSION, Kind.PROTOCOL, Kind.REGARD, Kind.RELATIONAL, Kind.FEED)
_MARKUP_OF_THE_RECORD = re.compile(r" <(?:https?:|mailto:)[^>]*>")


class Bounds(NamedTuple):
    days: int = sys.maxsize
    files: int = sys.maxsize
    """In all. A file counts once a day, and once more for each 250 kB."""
    parsed: int = sys.maxsize
    """In bytes. Where more of a file differs, it is only said to have changed. Protocols are always read."""


ON_THE_SITE = Bounds(days=30, files=300, parsed=150_000)


class NamedEntry(NamedTuple):
    name: str
    """Its title, else its first line."""
    today: Entry | None


class News(NamedTuple):
    """One line of the story. For the public its words come from today's world, so no old text shows."""

    item: str
    """As `diff` has it: agent, session, protocol, regard, entry or file."""
    change: str
    source: str
    label: str
    kind: Kind
    """That of its file."""
    document: Document | None
    """None for a file that is gone."""
    time: int
    """Of that day's last change to its file."""
    agent: str = ""
    """The seat that wrote the entries, or that owns the file."""
    protocol: Protocol | None = None
    status: str = ""
    """The one that it took that day."""
    former: str = ""
    """The status or the path that it had. Only the private audience is told."""
    entries: tuple[NamedEntry, ...] = ()
    is_recounted: bool = False
    is_edited: bool = False
    """As well as moved."""


class Day(NamedTuple):
    day: str | None
    """None for what is not committed."""
    moment: Moment
    news: Sequence[News]


class Story(NamedTuple):
    days: Sequence[Day] = ()
    """Newest first."""
    is_whole: bool = True


def tell(past: GitHistory, today: World, bounds: Bounds, is_wanted: Callable[[Commit], bool] = bool) -> Story:
    told: defaultdict[str | None, list[News]] = defaultdict(list)
    left, is_whole = bounds.files, True

    def importance(edit: Edit) -> tuple[int, str]:
        kinds = (*_FIRST_KINDS, kind := past.place(edit.path).kind)
        return kinds.index(kind), past.shown.get(edit.path, edit.path)

    def day_of(commit: Commit) -> tuple[str | None, bool]:
        return (past.moment(commit.time).day, is_wanted(commit)) if commit.id else (None, True)

    with past.work.blobs:
        rewind, writer, commits = Rewind(past, today, bounds.parsed), _NewsWriter(today), past.mainline()
        while commits and not day_of(commits[-1])[1]:
            commits.pop()
        # After a rebase, one day may come twice.
        for (day, is_told), run in groupby(commits, day_of):
            edits = []
            for edit in sorted(past.net_edits(run, rewind.blobs), key=importance):
                if not (is_whole := left > 0 and (day in told or len(told) < bounds.days)):
                    break
                if edit.old != edit.new and past.place(edit.path).kind is not Kind.VERSION:
                    source = past.survey.sources.get(edit.path)
                    left -= 1 + (source.length if source else 0) // 250_000
                    edits.append(edit)
            if edits and (news := writer.news(rewind.undo(edits))) and is_told:
                told[day] += news
            if not is_whole:
                break
    days = sorted(told, key=lambda day: day or "9999-99", reverse=True)
    times = (past.moment(max(news.time for news in told[day])) for day in days)
    return Story([Day(day, time, folded(told[day])) for day, time in zip(days, times, strict=True)], is_whole)


def folded(news: Iterable[News]) -> list[News]:
    """One line for each thing that happened, with all the entries that one agent put in one file."""
    lines = grouped(((n.item, n.change, n.source, n.label, n.agent, n.status), n) for n in news)
    joined = (same[0]._replace(entries=tuple(e for n in same for e in n.entries)) for same in lines.values())
    return sorted(joined, key=lambda n: (list(FIELDS).index(n.item), n.agent * bool(n.entries), n.source))


class _NewsWriter:
    def __init__(self, today: World) -> None:
        self._today, self._is_private = today, today.settings.audience == "private"
        self._documents = {document.path: document for document in today.documents}
        self._agent_labels = {agent.slug: agent.label for agent in today.agents}
        self._feeds, self._by_stamp = today.of_kind(Kind.FEED), cache(self._index_entries)

    def news(self, difference: Difference) -> list[News]:
        before, after, _, edits, moves, _ = difference
        old, new = ({each.path: each for each in world.documents} for world in (before, after))
        kept = (each for each in difference.changes if each.item == "entry")
        found, went = [], {each.old["source"]: each.new["source"] for each in kept if each.old and each.new}
        for change in difference.changes:
            if change.item == "file" and not change.new and (heir := went.get(change.latest["source"])):
                change = Change("file", change.old, change.latest | {"source": heir, "digest": ""})
            path = _source_of(change, difference)
            # Only a file's own line tells a move, so a rotation of the feed is no news.
            if path and (change.item == "file" or change.change != "moved"):
                world, written = (after, new[path]) if path in new else (before, old[path])
                found.append(self._told(change, world, written, edits[path].commit.time))
        # On earlier days, a file that moved leads to where it is today.
        self._documents |= {was: self._documents[now] for was, now in moves.items() if now in self._documents}
        told = found if self._is_private else list(filter(None, map(self._for_the_public, found)))
        precise = {news.source for news in told if news.item not in ("file", "agent")}
        precise |= {news.source for news in told if news.item == "agent" and news.kind is Kind.IDENTITY}

        def adds_something(news: News) -> bool:
            """Beside a more precise line, a file has one only if it went, or its introduction changed."""
            if news.item != "file" or news.change == "moved" or news.source not in precise:
                return True
            if news.change == "changed":
                return _introduction(old[news.source], before) != _introduction(new[news.source], after)
            return news.change == "removed" and news.kind.dialect.has_entries

        return list(self._each_letter_once(filter(adds_something, told), difference))

    def _told(self, change: Change, then: World, written: Document, time: int) -> News:
        item, old, document = change.latest, change.old or {}, self._documents.get(written.path)
        shown, author = document or written, item.get("author") or ""
        seat = self._today.seat_in(shown, author) or ("" if document else then.seat_in(written, author))
        news = News(change.item, change.change, written.path, shown.label, written.kind, document, time, seat)
        if change.item == "entry":
            return news._replace(entries=(self._named(item),))
        if change.item == "protocol":
            protocol = self._today.protocols.get(int(item["id"][2:]))
            label = protocol.label if protocol else f"{item['id']} — {item['name']}".removesuffix(" — ")
            news = news._replace(label=label, protocol=protocol, agent="")
        elif change.item == "agent":
            label = self._agent_labels.get(item["slug"]) or item["label"]
            news = news._replace(label=label, agent=item["slug"])
        if "status" in change.fields or (change.item == "protocol" and not old):
            return news._replace(status=item["status"] or "", former=old.get("status") or "")
        if change.item == "file" and "source" in change.fields:
            return news._replace(change="moved", former=old["source"], is_edited="digest" in change.fields)
        return news._replace(is_recounted="verdict" in change.fields)

    def _for_the_public(self, news: News) -> News | None:
        if not news.document or news.change == "removed" or (news.item == "protocol" and not news.protocol):
            return None
        if news.item == "agent" and news.agent not in self._agent_labels:
            return None
        if news.entries:
            return news if news.change == "added" and news.entries[0].today else None
        is_known = news.status in (*STATUSES, "active", "inactive", news.protocol and news.protocol.status)
        return news._replace(status=news.status if is_known else "", former="")

    def _named(self, item: Item) -> NamedEntry:
        """Today's, if one still has its stamp, author and name, in its file or in a rotated feed."""
        name, feeds = _name(item), self._feeds if item["kind"] == "feed" else ()
        for document in filter(None, (self._documents.get(item["source"]), *feeds)):
            for entry in self._by_stamp(document).get((item["stamp"], item["author"] or ""), ()):
                if gist(today := _name(entry_item(entry))) == gist(name):
                    return NamedEntry(today, entry)
        return NamedEntry(name, None)

    def _index_entries(self, document: Document) -> Mapping[tuple[str, str], list[Entry]]:
        entries = self._today.streams[document].entries if document in self._today.streams else ()
        return grouped(((entry.moment.written, entry.author), entry) for entry in entries)

    def _each_letter_once(self, news: Iterable[News], difference: Difference) -> Iterator[News]:
        """A letter has a copy in `inbox/` and one in `sent/`, which may come on different days."""
        news, seen = list(news), Counter[object]()
        worlds = (*difference[:2], self._today) if any(each.kind is Kind.MAIL for each in news) else ()
        letters = (letter for world in worlds for some in world.conversations.values() for letter in some)
        copies = {c.path: frozenset(d.path for d in each.copies) for each in letters for c in each.copies}
        for each in news:
            same = copies.get(each.source if each.item == "file" else "", frozenset())
            seen[each.change, same] += 1
            is_known = each.change == "added" and any(map(difference.was_there, same))
            if not same or (seen[each.change, same] == 1 and not is_known):
                yield each


def _source_of(change: Change, difference: Difference) -> str | None:
    """The changed file to which a change is due."""
    item, worlds = change.latest, (difference.after, difference.before)
    if change.item == "protocol":
        protocols = filter(None, (world.protocols.get(int(item["id"][2:])) for world in worlds))
        paths = [each.document.path for protocol in protocols for each in protocol.statements]
    elif change.item == "agent":
        agents = (agent for world in worlds for agent in world.agents if agent.slug == item["slug"])
        paths = [each.path for agent in agents for each in (agent.identity, *agent.documents) if each]
        paths += difference.edits  # A team's table gives statuses too.
    else:
        paths = [item["source"]]
    return next((path for path in paths if path in difference.edits), None)


def _introduction(document: Document, world: World) -> str:
    """What a stream or a register says outside its entries and protocols."""
    if document.kind is Kind.PROTOCOL:
        stated = (each for protocol in world.protocols.values() for each in protocol.statements)
        own = [each for each in stated if each.document is document]
        if any(each.is_sheet for each in own):
            return ""
        inside = {id(block) for each in own for block in each.span}
        blocks = [block for block in document.body if id(block) not in inside]
    elif document in world.streams and document.kind is not Kind.RELATIONAL:
        blocks = list(world.streams[document].outside_entries)
    else:
        return ""
    return gist(text_of([*filter(None, [document.title]), *blocks]))


def _name(entry: Item) -> str:
    name = _MARKUP_OF_THE_RECORD.sub("", entry["text"].partition("\n")[0]) or str(entry["stamp"])
    return name if len(name) <= 120 else f"{name[:120].rpartition(' ')[0] or name[:120]}…"
