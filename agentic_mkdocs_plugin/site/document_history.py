"""Who changed a document, when, and which words: from its commits and its copies in `versions/`."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cache, cached_property, lru_cache, partial
from heapq import nlargest
from itertools import groupby, islice, pairwise
from typing import NamedTuple

from ..git.log import Commit, Edit
from ..grouping import grouped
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
MAX_WORDS = 50_000
_MOST_PAIRS = 150 * 150
"""The matcher is quadratic or worse, so longer texts are cut in two."""
_MAX_PASSAGES = 1000
_CONTEXT = 80
_LONGEST_RUN = 1200
Runs = Sequence[tuple[str, str]]


class Step(NamedTuple):
    moment: Moment
    author: str
    commit: Commit | None = None
    copy: Document | None = None
    is_creation: bool = False
    passages: Sequence[Runs] | None = None
    """None where its texts are not compared."""

    def between(self, new: str, old: str) -> "Step":
        return self._replace(is_creation=not old, passages=changed_passages(old, new) if old else None)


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
        return bool(self._copies_of(document)) or self.count(document) > 1

    def last_author(self, document: Document) -> str:
        edits = self._edits(document)
        return _author(edits[0].commit) if edits else ""

    def is_uncommitted(self, document: Document) -> bool:
        return any(not edit.commit.id for edit in self._edits(document)[:1])

    def count(self, document: Document) -> int:
        return len(self._edits(document))

    def commits(self, document: Document) -> list[Step]:
        """Newest first."""
        return (self._commits_of([document]) if self._on_demand else self._written_commits).get(document, [])

    @cached_property
    def _written_commits(self) -> dict[Document, list[Step]]:
        """All at once, so that git is started once."""
        return self._commits_of(self._written)

    def _commits_of(self, documents: Iterable[Document]) -> dict[Document, list[Step]]:
        if not (past := self._past):
            return {}

        @lru_cache(maxsize=2)
        def text(path: str, blob: str) -> str:
            try:
                return decode(past.work.read(path, blob))
            except NotText:
                return ""

        def steps(document: Document) -> Iterator[Step]:
            for number, edit in enumerate(self._edits(document)[:LISTED]):
                step = Step(past.moment(edit.commit.time), _author(edit.commit), edit.commit)
                texts = (text(document.path, blob) for blob in (edit.new, (edit.origin or edit).old))
                yield step.between(*texts) if number < COMPARED else step

        with past.work.blobs:
            return {document: list(steps(document)) for document in documents}

    def copies(self, document: Document) -> Iterator[Step]:
        """Newest first. A copy is stamped with the time at which the next text replaced it."""
        for number, (later, copy) in enumerate(pairwise([document, *self._copies_of(document)])):
            step = Step(time_in_name(copy.stem, copy.zone), later.fields.text("updated_by"), copy=copy)
            yield step.between(later.source.body or "", copy.source.body or "") if number < COMPARED else step

    def _read_edits(self, document: Document) -> Sequence[Edit]:
        if not self._past or document.kind is Kind.VERSION:
            return ()
        work = self._past.work
        with work.blobs:
            return list(filter(work.is_its_own, work.edits_of(document.path)))

    def _copies_of(self, document: Document) -> Sequence[Document]:
        """Newest first."""
        return self._copies.get(caseless(without_suffix(document.path)), ())

    @cached_property
    def _copies(self) -> dict[str, list[Document]]:
        versions = self._world.of_kind(Kind.VERSION)
        return self._world.cache.get(None, "copies", versions, partial(_by_original, versions))


def _by_original(versions: Iterable[Document]) -> dict[str, list[Document]]:
    newest_first = sorted(versions, key=lambda copy: copy.stem, reverse=True)
    named = ((_COPY.fullmatch(caseless(without_suffix(copy.path))), copy) for copy in newest_first)
    return grouped((name[1] + name[2], copy) for name, copy in named if name)


def _author(commit: Commit) -> str:
    """The agents that sign the commit, else its author."""
    agents = (f"@{name.strip('`@')}" for name in commit.agents)
    return ", ".join(agents) or commit.author


def word_diff(old: str, new: str) -> Iterator[tuple[str, str]]:
    """Runs of words, each with `del`, `ins` or no mark."""
    before, after = (iter(re.findall(r"\S+\s*", text)) for text in (old, new))
    for is_same, was, now in _runs(old.split(), new.split()):
        removed, added = "".join(islice(before, len(was))), "".join(islice(after, len(now)))
        runs = [("", added)] if is_same else [("del", removed), ("ins", added)]
        yield from (run for run in runs if run[1])


def changed_passages(old: str, new: str) -> list[Runs]:
    """A word diff of each group of lines that differ. `[…]` stands for whatever is left out."""
    pairs = [(was, now) for is_same, was, now in _runs(old.split("\n"), new.split("\n")) if not is_same]
    diffs = (list(word_diff("\n".join(was), "\n".join(now))) for was, now in pairs[:_MAX_PASSAGES])
    passages: list[Runs] = [
        [(mark, _shortened(words, _LONGEST_RUN if mark else 2 * _CONTEXT)) for mark, words in runs]
        for runs in diffs
        if any(mark for mark, _ in runs)
    ]
    return [*passages, [("", "[…]")]] if len(pairs) > _MAX_PASSAGES else passages


def _runs(old: list[str], new: list[str]) -> Iterator[tuple[bool, list[str], list[str]]]:
    """By turns what both hold and what differs, as it was and as it is."""
    for is_same, group in groupby(_aligned(old, new), lambda pair: pair[0] == pair[1]):
        was, now = ([item for part in side for item in part] for side in zip(*group, strict=True))
        yield is_same, was, now


def _aligned(old: list[str], new: list[str], cuts: int = 20) -> Iterator[tuple[list[str], list[str]]]:
    if old == new or not cuts or min(len(old), len(new)) > MAX_WORDS:
        yield old, new
    elif len(old) * len(new) <= _MOST_PAIRS:
        opcodes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
        yield from ((old[a:b], new[c:d]) for _, a, b, c, d in opcodes)
    else:
        # The cut is at the most central item that each holds once; else in the middle of each.
        in_old, in_new = Counter(old), Counter(new)
        unique = [n for n, item in enumerate(old) if n and in_old[item] == 1 == in_new[item]]
        here = unique[len(unique) // 2] if unique else len(old) // 2
        there = new.index(old[here]) if unique else len(new) // 2
        yield from _aligned(old[:here], new[:there], cuts - 1)
        yield from _aligned(old[here:], new[there:], cuts - 1)


def _shortened(text: str, length: int) -> str:
    if len(text) <= length + _CONTEXT:
        return text
    return f"{text[: length // 2].rsplit(' ', 1)[0]} […] {text[-length // 2 :].split(' ', 1)[-1]}"
