"""What waits for the founder, in groups. It is for the private audience alone."""

from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from ..source.names import short_hash
from ..source.times import NEVER, Moment
from ..source.tree import first_paragraph, one_line
from ..verdicts.binary import BinaryVerdict
from ..world.documents import Document
from ..world.entries import Entry
from ..world.sessions import Session
from ..world.streams import newest_first
from ..world.tasks import founder_tasks
from .context import SiteContext
from .pages import shortened
from .views.streams import TURNING_LEVELS

RECENT = timedelta(days=7)
"""Counted back from the world's newest event, so that no page depends on the clock."""


class Matter(NamedTuple):
    label: str
    url: str
    detail: str = ""
    moment: Moment = NEVER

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
            ("tasks", _("Tasks for the founder"), self._tasks, True),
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

    def _errors(self) -> Iterator[Matter]:
        for error in self._context.errors():
            yield Matter(
                f"{error.path}:{error.line}", self._url_of(error.path) or "audit/findings/", error.message
            )

    def _turned_public(self) -> Iterator[Matter]:
        for path in self._context.past.turned_public if self._context.past else ():
            if document := self._documents.get(path):
                yield Matter(document.label, self._url_of(path), path)

    def _unread_mail(self) -> Iterator[Matter]:
        letters = (
            each for letters in self._world.conversations.values() for each in letters if each.is_unread
        )
        found = (
            Matter(
                each.document.label,
                self._url_map.document(each.document),
                f"@{each.sender} → {', '.join(f'@{name}' for name in each.recipients)}",
                each.document.date,
            )
            for each in letters
        )
        yield from newest_first(found)

    def _prompts(self) -> Iterator[Matter]:
        return (self._entry(prompt, "") for prompt in self._world.chat.unanswered)

    def _votes(self) -> Iterator[Matter]:
        _ = self._
        for session in self._world.sessions:
            doubts = [
                (_is_tied(session), self._context.language.outcome(session)),
                (not session.certain, _("The count is uncertain")),
                (session.differences, _("The written verdict differs")),
            ]
            if detail := " · ".join(words for applies, words in doubts if applies):
                yield Matter(
                    session.document.label, self._url_map.document(session.document), detail, session.moment
                )

    def _protocols(self) -> Iterator[Matter]:
        for protocol in reversed(list(self._world.protocols.values())):
            if protocol.status == "proposé":
                rule = shortened(first_paragraph(protocol.best.body), 140)
                yield Matter(protocol.label, self._url_map.protocol(protocol), rule)

    def _tasks(self) -> Iterator[Matter]:
        for document, text in founder_tasks(self._world):
            yield Matter(shortened(text, 200), self._url_map.document(document), document.label)

    def _pivots(self) -> Iterator[Matter]:
        timeline = self._world.timeline
        recent = takewhile(
            lambda e: e.moment.at and timeline[0].moment.order - e.moment.order <= RECENT, timeline
        )
        turning = (event.entry for event in recent if event.entry.level in TURNING_LEVELS)
        return (
            self._entry(entry, " · ".join(filter(None, (entry.author, entry.level)))) for entry in turning
        )

    def _entry(self, entry: Entry, detail: str) -> Matter:
        text = shortened(one_line(entry.title) or one_line(entry.body), 140) or entry.document.label
        return Matter(text, self._url_map.permalink(entry), detail, entry.moment)


def _is_tied(session: Session) -> bool:
    verdict = session.verdict
    if isinstance(verdict, BinaryVerdict):
        return verdict.outcome == "split"
    return verdict is not None and len(verdict.winners) > 1
