"""What waits for the founder, in groups. It is for the private audience alone."""

import re
from collections.abc import Iterator
from datetime import timedelta
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from ..findings import STALE_RULES
from ..layouts.kinds import FROZEN_KINDS, Kind
from ..source.names import fold, short_hash
from ..source.times import NEVER, Moment
from ..source.tree import BLOCK_KINDS, Node, first_paragraph, one_line, unstruck, walk
from ..world.decisions import facts_in, is_closed
from ..world.documents import Document
from ..world.entries import TURNING_LEVELS, Entry
from ..world.handles import FOUNDER, HANDLE
from ..world.streams import newest_first
from .context import SiteContext
from .pages import shortened
from .views.sessions import outcomes

RECENT = timedelta(days=7)
"""Counted back from the world's newest event, so that no page depends on the clock."""
_TASK_PATH = re.compile(r"(?:^|/)(?:tasks?|to-?dos?|taches|tickets|issues)(?:/|\.md$)")
_Seats = tuple[str, ...]


class Matter(NamedTuple):
    label: str
    url: str
    source: str
    line: int = 1
    detail: str = ""
    moment: Moment = NEVER
    seats: _Seats = ()
    """Those for whom it waits, where it names any."""

    @property
    def key(self) -> str:
        """The same at each build, so that a browser can tell which it has shown."""
        return short_hash(f"{self.label} {self.url} {self.detail}")


class Group(NamedTuple):
    name: str
    title: str
    matters: list[Matter]


class Attention:
    def __init__(self, context: SiteContext) -> None:
        self._context, self._world, self._url_map = context, context.world, context.url_map
        self._ = context.language.gettext

    def groups(self) -> list[Group]:
        """The gravest first, and none that is empty."""
        _ = self._
        every = [
            ("errors", _("Errors"), self._errors()),
            ("public", _("Turned public, and not pushed yet"), self._turned_public()),
            ("mail", _("Unread mail"), self._unread_mail()),
            ("prompts", _("Prompts with no reply"), self._prompts()),
            ("votes", _("Votes to look at"), self._votes()),
            ("protocols", _("Proposed protocols"), self._protocols()),
            ("decisions", _("Decisions not settled"), self._decisions()),
            ("tasks", _("Tasks for the founder"), self._tasks()),
            ("task-files", _("Open task files"), self._task_files()),
            ("stale", _("Gone stale"), self._stale()),
            ("pivots", _("Recent pivots"), self._pivots()),
        ]
        made = (Group(name, title, list(found)) for name, title, found in every)
        return [group for group in made if group.matters]

    def groups_for(self, seat: str) -> list[Group]:
        """What names that seat, and the errors in its pack."""
        world = self._world

        def is_theirs(group: Group, matter: Matter) -> bool:
            if group.name == "errors" and (document := self._documents.get(matter.source)):
                return world.seat_in(document, "") == seat
            return seat in matter.seats or "all" in matter.seats

        own = (g._replace(matters=[m for m in g.matters if is_theirs(g, m)]) for g in self.groups())
        return [group for group in own if group.matters]

    @cached_property
    def _documents(self) -> dict[str, Document]:
        """By path, the latest changed first."""
        latest = sorted(self._world.documents, key=lambda document: document.last_change.order, reverse=True)
        return {document.path: document for document in latest}

    def _about(
        self, document: Document, detail: str, line: int = 1, when: Moment = NEVER, seats: _Seats = ()
    ) -> Matter:
        url = self._url_map.document(document)
        return Matter(document.label, url, document.path, line, detail, when, seats)

    def _entry(self, entry: Entry, detail: str, seats: _Seats = ()) -> Matter:
        text = shortened(one_line(entry.title) or one_line(entry.body), 140) or entry.document.label
        url = self._url_map.permalink(entry)
        return Matter(text, url, entry.document.path, entry.line, detail, entry.moment, seats)

    def _errors(self) -> Iterator[Matter]:
        for error in (each for each in self._context.findings() if each.severity == "error"):
            document = self._documents.get(error.path)
            url = self._url_map.document(document) if document else "audit/findings/"
            yield Matter(f"{error.path}:{error.line}", url, error.path, error.line, error.message)

    def _stale(self) -> Iterator[Matter]:
        notes = (f for f in self._context.findings() if f.rule in STALE_RULES and f.path in self._documents)
        for note in sorted(notes, key=lambda each: (STALE_RULES.index(each.rule), each)):
            document = self._documents[note.path]
            stream = self._world.streams.get(document)
            entry = next((e for e in stream.entries if e.line == note.line), None) if stream else None
            seats = tuple(filter(None, [self._world.seat_in(document, entry.author if entry else "")]))
            if entry:
                yield self._entry(entry, note.message, seats)
            else:
                yield self._about(document, note.message, note.line, seats=seats)

    def _turned_public(self) -> Iterator[Matter]:
        for path in self._context.past.turned_public if self._context.past else ():
            if document := self._documents.get(path):
                yield self._about(document, path)

    def _unread_mail(self) -> Iterator[Matter]:
        """The founder's own first."""
        founder, found = self._world.handles.seat(FOUNDER), []
        for letter in chain.from_iterable(self._world.conversations.values()):
            if letter.is_unread:
                detail = f"@{letter.sender} → {', '.join(f'@{name}' for name in letter.recipients)}"
                found.append(self._about(letter.document, detail, 1, letter.document.date, letter.recipients))
        yield from sorted(newest_first(found), key=lambda matter: founder not in matter.seats)

    def _prompts(self) -> Iterator[Matter]:
        for prompt in self._world.chat.unanswered:
            named = HANDLE.findall(one_line([*prompt.title, Node("break"), *prompt.body]))
            yield self._entry(prompt, "", tuple(dict.fromkeys(map(self._world.handles.seat, named))))

    def _votes(self) -> Iterator[Matter]:
        _ = self._
        words = {"uncertain": _("The count is uncertain"), "differs": _("The written verdict differs")}
        for session in self._world.sessions:
            doubts = [each for each in outcomes(session) if each in ("split", "tie", *words)]
            detail = " · ".join(words.get(each) or self._context.language.outcome(session) for each in doubts)
            if detail:
                yield self._about(session.document, detail, when=session.moment)

    def _protocols(self) -> Iterator[Matter]:
        for protocol in reversed(list(self._world.protocols.values())):
            if protocol.status == "proposé":
                rule = shortened(first_paragraph(protocol.best.body), 140)
                url, best = self._url_map.protocol(protocol), protocol.best
                yield Matter(protocol.label, url, best.document.path, best.line, rule)

    def _decisions(self) -> Iterator[Matter]:
        for each in self._world.decisions:
            if each.is_waiting:
                url = self._url_map.decision(each)
                status = self._context.language.decision_status(each.status)
                detail = " · ".join(filter(None, (status, each.author)))
                yield Matter(each.label, url, each.document.path, each.line, detail, each.moment)

    def _tasks(self) -> Iterator[Matter]:
        """A letter is read, not ticked, so its tasks would never close."""
        seat = self._world.handles.seat
        for document in self._documents.values():
            is_live = document.kind not in (*FROZEN_KINDS, Kind.MAIL) and not document.is_template
            for item in walk(document.body) if is_live and document.source.holds("[ ]") else ():
                own = _own_line(item) if item.kind == "item" else []
                if any(map(_is_open_box, own)) and seat(FOUNDER) in map(seat, HANDLE.findall(unstruck(own))):
                    matter = self._about(document, document.label, item.line, seats=(seat(FOUNDER),))
                    yield matter._replace(label=shortened(one_line(own), 200))

    def _task_files(self) -> Iterator[Matter]:
        """With no status, a file is open while it has an open box."""
        for path, document in self._documents.items():
            fields = document.fields
            is_task = _TASK_PATH.search(fold(path)) or fold(fields.text("type")) == "task"
            if not is_task or document.kind is not Kind.DOCUMENT or document.is_template or document.is_index:
                continue
            status = facts_in(document, document.body).get("status", "")
            if not is_closed(document, status) and (status or any(map(_is_open_box, walk(document.body)))):
                owners = (name for key in ("assignee", "assigned_to", "owner") for name in fields.list(key))
                seats = tuple(map(self._world.handles.seat, owners))
                detail = " · ".join(filter(None, (shortened(status, 60), *(f"@{seat}" for seat in seats))))
                line = fields.line("status")
                yield self._about(document, detail or path, line, document.last_change, seats)

    def _pivots(self) -> Iterator[Matter]:
        events = self._world.timeline
        for entry in (event.entry for event in events):
            if not entry.moment.at or events[0].moment.order - entry.moment.order > RECENT:
                return
            if entry.level in TURNING_LEVELS:
                yield self._entry(entry, " · ".join(filter(None, (entry.author, entry.level))))


def _is_open_box(node: Node) -> bool:
    return node.kind == "task" and node.value == " "


def _own_line(item: Node) -> list[Node]:
    """Without the items below it."""
    firsts = (node for first in item.children[:2] if first.kind == "paragraph" for node in first.children)
    return [*(node for node in item.children if node.kind not in BLOCK_KINDS), *firsts]
