"""What waits for the founder, in groups. It is for the private audience alone."""

from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import cached_property
from itertools import takewhile
from typing import Any, NamedTuple

from ..findings import STALE_RULES
from ..source.names import short_hash
from ..source.times import NEVER, Moment
from ..source.tree import Node, first_paragraph, one_line
from ..verdicts.binary import BinaryVerdict
from ..world.documents import Document
from ..world.entries import Entry
from ..world.handles import FOUNDER, HANDLE
from ..world.sessions import Session
from ..world.streams import newest_first
from ..world.tasks import founder_tasks, task_files
from .context import SiteContext
from .pages import shortened
from .views.streams import TURNING_LEVELS

RECENT = timedelta(days=7)
"""Counted back from the world's newest event, so that no page depends on the clock."""


class Matter(NamedTuple):
    label: str
    url: str
    source: str
    line: int = 1
    detail: str = ""
    moment: Moment = NEVER
    seats: tuple[str, ...] = ()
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

    def groups(self, *, only_quick: bool = False) -> list[Group]:
        """The gravest first, and none that is empty. A slow group needs most of the world to be read."""
        _ = self._
        every: list[tuple[str, str, Callable[[], Iterator[Matter]], bool]] = [
            ("errors", _("Errors"), self._errors, False),
            ("public", _("Turned public since the last commit"), self._turned_public, False),
            ("mail", _("Unread mail"), self._unread_mail, True),
            ("prompts", _("Prompts with no reply"), self._prompts, False),
            ("votes", _("Votes to look at"), self._votes, False),
            ("protocols", _("Proposed protocols"), self._protocols, True),
            ("decisions", _("Proposed decisions"), self._decisions, True),
            ("tasks", _("Tasks for the founder"), self._tasks, True),
            ("task-files", _("Open task files"), self._task_files, True),
            ("stale", _("Gone stale"), self._stale, False),
            ("pivots", _("Recent pivots"), self._pivots, False),
        ]
        made = (
            Group(name, title, list(find()))
            for name, title, find, is_quick in every
            if is_quick or not only_quick
        )
        return [group for group in made if group.matters]

    @cached_property
    def _documents(self) -> dict[str, Document]:
        return {document.path: document for document in self._world.documents}

    def _url_of(self, path: str) -> str:
        return self._url_map.document(self._documents[path]) if path in self._documents else ""

    def _about(self, document: Document, detail: str, line: int = 1, **rest: Any) -> Matter:
        return Matter(document.label, self._url_map.document(document), document.path, line, detail, **rest)

    def _errors(self) -> Iterator[Matter]:
        for path, line, message in (
            (e.path, e.line, e.message) for e in self._context.findings() if e.severity == "error"
        ):
            yield Matter(f"{path}:{line}", self._url_of(path) or "audit/findings/", path, line, message)

    def _stale(self) -> Iterator[Matter]:
        for note in sorted(
            (each for each in self._context.findings() if each.rule in STALE_RULES),
            key=lambda each: (STALE_RULES.index(each.rule), each),
        ):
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
        found = (
            self._about(
                each.document,
                f"@{each.sender} → {', '.join(f'@{name}' for name in each.recipients)}",
                moment=each.document.date,
                seats=each.recipients,
            )
            for letters in self._world.conversations.values()
            for each in letters
            if each.is_unread
        )
        founder = self._world.handles.seat(FOUNDER)
        yield from sorted(newest_first(found), key=lambda matter: founder not in matter.seats)

    def _prompts(self) -> Iterator[Matter]:
        for prompt in self._world.chat.unanswered:
            named = HANDLE.findall(one_line([*prompt.title, Node("break"), *prompt.body]))
            yield self._entry(prompt, "", tuple(dict.fromkeys(map(self._world.handles.seat, named))))

    def _votes(self) -> Iterator[Matter]:
        _ = self._
        for session in self._world.sessions:
            doubts = [
                (_is_tied(session), self._context.language.outcome(session)),
                (not session.certain, _("The count is uncertain")),
                (session.differences, _("The written verdict differs")),
            ]
            if detail := " · ".join(words for applies, words in doubts if applies):
                yield self._about(session.document, detail, moment=session.moment)

    def _protocols(self) -> Iterator[Matter]:
        for protocol in reversed(list(self._world.protocols.values())):
            if protocol.status == "proposé":
                rule = shortened(first_paragraph(protocol.best.body), 140)
                url, best = self._url_map.protocol(protocol), protocol.best
                yield Matter(protocol.label, url, best.document.path, best.line, rule)

    def _decisions(self) -> Iterator[Matter]:
        for each in self._world.decisions:
            if each.status == "proposed":
                url = self._url_map.decision(each)
                yield Matter(each.label, url, each.document.path, each.line, each.author, each.moment)

    def _tasks(self) -> Iterator[Matter]:
        for document, line, text, seats in founder_tasks(self._world):
            yield self._about(document, document.label, line, seats=seats)._replace(
                label=shortened(text, 200)
            )

    def _task_files(self) -> Iterator[Matter]:
        for document, line, status, seats in task_files(self._world):
            detail = " · ".join(filter(None, (shortened(status, 60), *(f"@{seat}" for seat in seats))))
            yield self._about(
                document, detail or document.path, line, moment=document.last_change, seats=seats
            )

    def _pivots(self) -> Iterator[Matter]:
        timeline = self._world.timeline
        recent = takewhile(
            lambda e: e.moment.at and timeline[0].moment.order - e.moment.order <= RECENT, timeline
        )
        turning = (event.entry for event in recent if event.entry.level in TURNING_LEVELS)
        return (
            self._entry(entry, " · ".join(filter(None, (entry.author, entry.level)))) for entry in turning
        )

    def _entry(self, entry: Entry, detail: str, seats: tuple[str, ...] = ()) -> Matter:
        text = shortened(one_line(entry.title) or one_line(entry.body), 140) or entry.document.label
        return Matter(
            text, self._url_map.permalink(entry), entry.document.path, entry.line, detail, entry.moment, seats
        )


def _is_tied(session: Session) -> bool:
    verdict = session.verdict
    if isinstance(verdict, BinaryVerdict):
        return verdict.outcome == "split"
    return verdict is not None and len(verdict.winners) > 1
