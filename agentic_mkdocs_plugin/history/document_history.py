"""Who changed a document and when, from its commits and from its copies in `versions/`. Private only."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from ..git.revisions import Commit, Revision
from ..git.trailers import agent_trailers
from ..layouts.kinds import Kind
from ..source.decoding import NotText, decode
from ..source.names import caseless, without_suffix
from ..source.times import Moment, time_in_name
from ..world.assembly import World
from ..world.documents import Document
from .old_files import ON_DISK
from .past import Past

COMPARED = 20
"""How many of a document's latest changes come with their texts."""
LISTED = 200
_COPY = re.compile(r"(.*/|)versions/(.+?)[._-]\d{4}-\d\d-\d\d[^/]*")


class Step(NamedTuple):
    moment: Moment
    author: str
    texts: tuple[str, str] | None
    """Before and after."""
    commit: Commit | None = None
    copy: Document | None = None


class DocumentHistories:
    def __init__(self, world: World, past: Past | None) -> None:
        self._world, self._past = world, past

    def has_several_texts(self, document: Document) -> bool:
        return document in self._copies or self.count(document) > 1

    def last_author(self, document: Document) -> str:
        revisions = self._revisions(document)
        return _author(revisions[0].commit) if revisions else ""

    def is_uncommitted(self, document: Document) -> bool:
        return document.path in self._uncommitted

    def count(self, document: Document) -> int:
        return len(self._revisions(document))

    def commits(self, document: Document) -> list[Step]:
        """Newest first."""
        past, steps = self._past, []
        if not past:
            return []
        with past.reading() as old:
            for number, each in enumerate(self._revisions(document)[:LISTED]):
                blobs = (each.old, each.new) if number < COMPARED else ()
                texts = [_text(old.content(document.path, blob)) for blob in blobs]
                commit = each.commit if each.commit.id else None
                pair = (texts[0], texts[1]) if texts else None
                steps.append(Step(past.moment(each.commit.time), _author(each.commit), pair, commit))
        return steps

    def copies(self, document: Document) -> list[Step]:
        """Newest first. A copy is stamped with the time at which the next text replaced it."""
        zone = self._world.settings.timezone
        return [
            Step(
                time_in_name(copy.stem, zone),
                later.fields.text("updated_by"),
                (copy.source.body or "", later.source.body or "") if number < COMPARED else None,
                copy=copy,
            )
            for number, (later, copy) in enumerate(pairwise([document, *self._copies.get(document, ())]))
        ]

    def _revisions(self, document: Document) -> Sequence[Revision]:
        if not self._past or document.kind is Kind.VERSION:
            return ()
        revisions = list(self._following_moves(self._past.files.of(document.path)))
        if self.is_uncommitted(document):
            commit = Commit(-1, "", self._past.files.modified(document.path), "", "")
            revisions.insert(
                0, Revision(commit, document.path, self._past.files.at_head(document.path), ON_DISK)
            )
        return revisions

    def _following_moves(self, revisions: Sequence[Revision]) -> Iterator[Revision]:
        """A file was moved if its first commit deleted one other with the same text, or the same name."""
        while revisions:
            *later, first = revisions
            yield from later
            position = first.commit.position
            found = self._deleted.get((position, first.new)) or self._deleted.get(
                (position, _name(first)), []
            )
            if first.old or len(found) != 1:
                yield first
                return
            yield first._replace(old=found[0][0].old)
            revisions = found[0][1:]

    @cached_property
    def _deleted(self) -> dict[tuple[int, str], list[Sequence[Revision]]]:
        found = defaultdict(list)
        for revisions in self._past.files.gone.values() if self._past else ():
            for key in () if revisions[0].new else (revisions[0].old, _name(revisions[0])):
                found[revisions[0].commit.position, key].append(revisions)
        return found

    @cached_property
    def _uncommitted(self) -> set[str]:
        return set(self._past.files.uncommitted if self._past else ())

    @cached_property
    def _copies(self) -> dict[Document, list[Document]]:
        """Newest first."""
        found: defaultdict[Document, list[Document]] = defaultdict(list)
        versions = sorted(self._world.of_kind(Kind.VERSION), key=lambda copy: copy.stem, reverse=True)
        by_path = {caseless(without_suffix(d.path)): d for d in self._world.documents} if versions else {}
        for copy in versions:
            named = _COPY.fullmatch(caseless(without_suffix(copy.path)))
            if named and (document := by_path.get(named[1] + named[2])):
                found[document].append(copy)
        return dict(found)


def _name(revision: Revision) -> str:
    return revision.path.rpartition("/")[2]


def _author(commit: Commit) -> str:
    """The agents that sign the commit, else its author."""
    agents = (f"@{name.strip('`@')}" for name in agent_trailers(commit.message))
    return ", ".join(agents) or commit.author


def _text(data: bytes) -> str:
    try:
        return decode(data)
    except NotText:
        return ""
