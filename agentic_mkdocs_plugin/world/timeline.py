"""Entries in order: the one timeline, with each event once."""

from bisect import insort
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import attrgetter

from ..grouping import grouped
from ..layouts.kinds import Kind
from ..source.fields import Fields
from ..source.times import read_time
from ..source.tree import one_line
from .documents import Document
from .entries import Entry, entry_name
from .handles import Handles
from .streams import newest_first

# The kinds among which one event may be written twice.
_COPIED_AMONG = {
    Kind.EVOLUTION: "log", Kind.LOG: "log", Kind.REGISTER: "register", Kind.FEED: "feed", Kind.MAIL: "mail",
}  # fmt: skip


class Event:
    __slots__ = ("copies", "entry", "moment")

    def __init__(self, copies: Sequence[Entry]) -> None:
        """`copies` are the same event in each file that holds it; the first is the one to show."""
        self.copies = tuple(copies)
        self.entry = copies[0]
        self.moment = self.entry.moment

    @property
    def withheld(self) -> bool:
        return all(copy.document.withheld for copy in self.copies)


def whole_file_entry(document: Document) -> Entry:
    """A mail or a session, as one line of the timeline."""
    fields = document.fields if document.kind is Kind.MAIL else Fields()
    sender, stated = fields.text("from"), read_time(fields.text("date"), document.zone)
    author = sender and f"@{sender.removeprefix('@')}"
    # A letter's name follows its `date:`, even where the time in its file's name orders it.
    name = entry_name(document, stated if stated.at else document.date, author)
    return Entry(document, 1, document.date, author, "", (), (), name)


def merge(entries: Iterable[Entry], handles: Handles) -> list[Event]:
    """Newest first."""
    events: list[Event] = []
    for _, group in groupby(newest_first(entries), attrgetter("moment.order")):
        if len(simultaneous := tuple(group)) == 1:
            events.append(Event(simultaneous))
        else:
            for alike in grouped((_copy_key(entry), entry) for entry in simultaneous).values():
                events += map(Event, _without_copies(alike, handles) if len(alike) > 1 else [alike])
    return events


def _copy_key(entry: Entry) -> tuple[str, str]:
    """The same for an entry and its copies. Those with no date must have the same stamp."""
    family = _COPIED_AMONG.get(entry.document.kind, entry.document.path)
    return family, "" if entry.moment.at else entry.moment.written


def _without_copies(entries: Sequence[Entry], handles: Handles) -> list[list[Entry]]:
    events: list[list[Entry]] = []
    # By text, then by the file that began each event: a file never holds a copy of its own entry.
    by_text: defaultdict[str, dict[Document, list[list[Entry]]]] = defaultdict(dict)
    for entry in entries:
        files = by_text[_text(entry)]
        others = (
            event for document, found in files.items() if document is not entry.document for event in found
        )
        copies = next((event for event in others if _is_copy(entry, event, handles)), None)
        if copies is None:
            events.append([entry])
            files.setdefault(entry.document, []).append(events[-1])
        else:
            insort(copies, entry, key=_fullest_first)
    return events


def _text(entry: Entry) -> str:
    if entry.document.kind is Kind.MAIL:
        mail = entry.document
        return " ".join((entry.author, mail.fields.text("to"), mail.label, one_line(mail.body)))
    return f"{one_line(entry.title)} {one_line(entry.body)}".strip()


def _is_copy(entry: Entry, event: Sequence[Entry], handles: Handles) -> bool:
    """The same words by two agents are two events. A log entry and its copy in an evolution are one."""
    if any(copy.document is entry.document for copy in event):
        return False
    return entry.document.kind is Kind.MAIL or any(
        copy.document.kind is not entry.document.kind or _same_author(copy, entry, handles) for copy in event
    )


def _same_author(one: Entry, other: Entry, handles: Handles) -> bool:
    if one.author.startswith("@") and other.author.startswith("@"):
        return handles.seat(one.author) == handles.seat(other.author)
    packs = {one.document.pack, other.document.pack}
    return len(packs) == 1 or None in packs


def _fullest_first(entry: Entry) -> tuple[bool, bool, bool]:
    return entry.document.withheld, not entry.author.startswith("@"), not entry.level
