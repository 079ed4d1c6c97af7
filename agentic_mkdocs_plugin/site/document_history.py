"""Who changed a document and when, from its commits and from its copies in `versions/`. Private only."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property
from heapq import nlargest
from itertools import pairwise
from typing import NamedTuple

from ..git.log import Commit, Edit
from ..history.git_history import GitHistory
from ..layouts.kinds import Kind
from ..source.decoding import NotText, decode
from ..source.names import caseless, without_suffix
from ..source.times import Moment, time_in_name
from ..world.assembly import World
from ..world.documents import Document
from .addresses import urls

COMPARED = 20
"""How many of a document's latest changes come with their texts."""
LISTED = 200
PAGES_IN_A_BUILD = 500
"""A written site has them for the documents changed last. A preview makes any, as it makes few."""
_COPY = re.compile(r"(.*/|)versions/(.+?)[._-]\d{4}-\d\d-\d\d[^/]*")


class Step(NamedTuple):
    moment: Moment
    author: str
    texts: tuple[str, str] | None
    """Before and after."""
    commit: Commit | None = None
    copy: Document | None = None


class DocumentHistories:
    def __init__(self, world: World, past: GitHistory | None, *, on_demand: bool) -> None:
        self._world, self._past, self._on_demand = world, past, on_demand
        self._edits = cache(self._read_edits)

    def url(self, document: Document) -> str:
        """Empty where it has no page of history."""
        has_page = self._has_several_texts(document) if self._on_demand else document in self._written
        return f"history/{urls.file_url(document.path).removeprefix('files/')}" if has_page else ""

    @cached_property
    def _written(self) -> set[Document]:
        found = filter(self._has_several_texts, self._world.documents)
        return set(nlargest(PAGES_IN_A_BUILD, found, key=lambda document: document.last_change.order))

    def _has_several_texts(self, document: Document) -> bool:
        return document in self._copies or self.count(document) > 1

    def last_author(self, document: Document) -> str:
        edits = self._edits(document)
        return _author(edits[0].commit) if edits else ""

    def is_uncommitted(self, document: Document) -> bool:
        return any(not edit.commit.id for edit in self._edits(document)[:1])

    def count(self, document: Document) -> int:
        return len(self._edits(document))

    def commits(self, document: Document) -> list[Step]:
        """Newest first."""
        past, steps = self._past, []
        if not past:
            return []
        with past.work.blobs:
            for number, each in enumerate(self._edits(document)[:LISTED]):
                blobs = ((each.origin or each).old, each.new) if number < COMPARED else ()
                texts = [_text(past.work.read(document.path, blob)) for blob in blobs]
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

    def _read_edits(self, document: Document) -> Sequence[Edit]:
        if not self._past or document.kind is Kind.VERSION:
            return ()
        work = self._past.work
        with work.blobs:
            return list(filter(work.is_its_own, work.edits_of(document.path)))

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


def _author(commit: Commit) -> str:
    """The agents that sign the commit, else its author."""
    agents = (f"@{name.strip('`@')}" for name in commit.agents)
    return ", ".join(agents) or commit.author


def _text(data: bytes) -> str:
    try:
        return decode(data)
    except NotText:
        return ""
