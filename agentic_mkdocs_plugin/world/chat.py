"""The chat as threads: each prompt of the founder, with the replies to it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta

from ..source.names import fold
from ..source.tree import one_line
from .entries import Entry
from .handles import FOUNDER_NAMES, Handles
from .timeline import Event

_REPLY = re.compile(r"\W*(?:r[eé]p? ?: *)+", re.IGNORECASE)
_DIRECTLY = timedelta(hours=6)
"""After this, a reply with a subject of its own is about something else."""
_RECENT_PROMPTS = 20
"""How far back a subject that is only a part of a prompt is looked for."""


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
