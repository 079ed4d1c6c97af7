"""Entries in order: the one timeline, with each event once; mail as conversations; the chat as threads."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta

from ..grouping import grouped
from ..layouts.kinds import Kind
from ..source.names import fold, letters
from ..source.tree import one_line
from .documents import Document
from .entries import Entry
from .handles import FOUNDER_NAMES, Handles
from .streams import newest_first

# The kinds among which one event may be written twice.
_COPIED_AMONG = {
    Kind.EVOLUTION: "log", Kind.LOG: "log", Kind.REGISTER: "register", Kind.FEED: "feed", Kind.MAIL: "mail",
}  # fmt: skip
_MAIL_NAME = re.compile(r"(.+?)-to-(.+?)(?:-\d{4}-\d\d-\d\d.*)?")
_UNREAD = ("unread", "nonlu", "nonlue", "paslu", "alire", "new", "nouveau")
_REPLY = re.compile(r"\W*(?:r[eé]p? ?: *)+", re.IGNORECASE)
_DIRECTLY = timedelta(hours=6)
"""After this, a reply with a subject of its own is about something else."""
_RECENT_PROMPTS = 20
"""How far back a subject that is only a part of a prompt is looked for."""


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
    sender = document.fields.text("from") if document.kind is Kind.MAIL else ""
    return Entry(document, 1, document.date, sender and f"@{sender.removeprefix('@')}", "", (), ())


def merge(entries: Iterable[Entry], handles: Handles) -> list[Event]:
    events: list[Event] = []
    at_one_time: defaultdict[object, list[Entry]] = defaultdict(list)
    for entry in entries:
        family = _COPIED_AMONG.get(entry.document.kind, entry.document.path)
        at_one_time[family, entry.moment.order if entry.moment.at else entry.moment.written].append(entry)
    for simultaneous in at_one_time.values():
        if len(simultaneous) == 1:
            events.append(Event(simultaneous))
        else:
            events += (Event(sorted(c, key=_fullest_first)) for c in _without_copies(simultaneous, handles))
    return newest_first(events)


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
            copies.append(entry)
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


@dataclass(frozen=True, eq=False)
class Letter:
    copies: Sequence[Document]
    """In `inbox/` and in `sent/`."""
    sender: str
    recipients: tuple[str, ...]

    @property
    def document(self) -> Document:
        return self.copies[0]

    @property
    def is_unread(self) -> bool:
        """Only a recipient marks a letter as read, so the copy in `sent/` counts only where it is alone."""
        received = [copy for copy in self.copies if box_of(copy) != "sent"] or self.copies
        return any(letters(copy.fields.text("status")) in _UNREAD for copy in received)


def box_of(document: Document) -> str:
    """The folder below `mail/`, such as `inbox` or `sent`."""
    return f"/{fold(document.folder)}".rpartition("/mail/")[2].partition("/")[0]


def named_in_file(document: Document) -> tuple[str, str] | None:
    """The sender and the recipient in `iris-to-orso-2026-07-22-20:42:33.md`."""
    name = _MAIL_NAME.fullmatch(document.stem)
    return (name[1], name[2]) if name else None


def _letter(copies: Sequence[Document], handles: Handles) -> Letter:
    fields = copies[0].fields
    sender, recipient = named_in_file(copies[0]) or ("?", "?")
    recipients = tuple(map(handles.seat, fields.list("to") or (recipient,)))
    return Letter(copies, handles.seat(fields.text("from") or sender), recipients)


def conversations(documents: Iterable[Document], handles: Handles) -> dict[tuple[str, ...], list[Letter]]:
    """For each set of correspondents, the latest first, their letters in order, each once."""
    events = merge((whole_file_entry(d) for d in documents if d.kind is Kind.MAIL), handles)
    mail = (_letter([copy.document for copy in event.copies], handles) for event in events)
    found = grouped((tuple(sorted({each.sender, *each.recipients})), each) for each in mail)
    return {names: newest_first[::-1] for names, newest_first in found.items()}


class Chat:
    def __init__(self, entries: Iterable[Entry], handles: Handles) -> None:
        replies: dict[Entry, list[Entry]] = {}
        prompts: list[Entry] = []
        by_title: dict[str, Entry] = {}
        thread: list[Entry] = []  # The last prompt and its replies, until another entry comes between.
        for entry in sorted(entries, key=lambda entry: entry.moment.order):
            if handles.seat(entry.author) in FOUNDER_NAMES:
                replies[entry], thread = [], [entry]
                prompts.append(entry)
                by_title[_words(_REPLY.sub("", _title(entry), 1))] = entry
                continue
            prompt = None
            if mark := _REPLY.match(_title(entry)):
                subject = _words(mark.string[mark.end() :])
                named = subject and (by_title.get(subject) or _quoted(subject, prompts[-_RECENT_PROMPTS:]))
                is_soon = thread and entry.moment.order - thread[-1].moment.order <= _DIRECTLY
                prompt = named or (thread[0] if thread and (is_soon or not subject) else None)
            if prompt:
                replies[prompt].append(entry)
            thread = [*thread, entry] if prompt in thread else []
        self.replies: Mapping[Entry, Sequence[Entry]] = replies
        """For each prompt, its replies; both oldest first."""
        self.prompt_of = {reply: prompt for prompt, found in replies.items() for reply in found}
        self.unanswered = [prompt for prompt in reversed(prompts) if not replies[prompt]]


class Reply(Event):
    """An event that is listed under the prompt that it answers."""

    __slots__ = ()


def in_threads(events: Sequence[Event], chat: Chat) -> list[Event]:
    """With each reply moved under its prompt, where that is among them."""
    listed = {event.entry for event in events}
    found: list[Event] = []
    for event in events:
        if chat.prompt_of.get(event.entry) not in listed:
            found += [event, *(Reply([each]) for each in chat.replies.get(event.entry, ()) if each in listed)]
    return found


def _title(entry: Entry) -> str:
    return one_line(entry.title or entry.body[:1])


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", fold(text)))


def _quoted(subject: str, prompts: Sequence[Entry]) -> Entry | None:
    """The latest prompt that holds the subject, or whose title the subject starts with."""
    for prompt in reversed(prompts):
        title, text = _words(_title(prompt)), _words(one_line(prompt.body[:1]))
        if f" {subject} " in f" {title} {text} " or f"{subject} ".startswith(f"{title} "):
            return prompt
    return None
