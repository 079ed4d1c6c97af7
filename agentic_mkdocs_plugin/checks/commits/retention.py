"""What must be kept: the old text of an identity or a regard, every mail and every protocol."""

from collections.abc import Iterator
from functools import cached_property

from ...git.log import Change, LoggedCommit
from ...layouts.kinds import Kind
from ...source.tree import Nodes
from ...world.documents import Document
from ...world.streams import log_start
from .past import Past, Words, words
from .problem import Breach

_VERSIONED = (Kind.IDENTITY, Kind.REGARD, Kind.RELATIONAL)
_NOT_YET = ("pas", "encore")


class Retention:
    def __init__(self, past: Past) -> None:
        self._past = past
        self._copied_blobs: set[str] = set()
        self._unread_copies: list[Change] = []

    def breaches(self, commit: LoggedCommit) -> Iterator[Breach]:
        kinds = {change: self._past.kind(change.path) for change in commit.changes}
        copies = [change for change, kind in kinds.items() if kind is Kind.VERSION and change.new]
        self._copied_blobs.update(change.new for change in copies)
        self._unread_copies += copies
        for change, kind in kinds.items():
            if not change.old or change.old == change.new:
                continue
            if kind in _VERSIONED and change.new and self._overwrites(change):
                predicate = f"rewrites this {kind} with no copy. Save its former text under versions/."
                yield Breach("unversioned-rewrite", change.path, 1, predicate)
            elif kind is Kind.MAIL and not change.new and not self._is_moved(change, commit):
                yield Breach("deleted-mail", change.path, 1, "deletes this mail. Restore it.")
            elif kind is Kind.PROTOCOL:
                yield from self._protocols(change, [c for c in kinds if kinds[c] is Kind.PROTOCOL and c.new])

    def _overwrites(self, change: Change) -> bool:
        """Adding to a text, or changing only its form or its front matter, loses nothing."""
        if change.old in self._copied_blobs:
            return False
        old, new = (_prose(self._past.document(change.path, blob)) for blob in (change.old, change.new))
        text, kept = words(old), set(_passages(new))
        if text in (_NOT_YET, words(new)[: len(text)]) or kept.issuperset(_passages(old)):
            return False
        while self._unread_copies:
            copy = self._unread_copies.pop()
            self._copies.update(_texts(self._past.document(copy.path, copy.new)))
        return text not in self._copies

    @cached_property
    def _copies(self) -> set[Words]:
        """Today's count too: they may predate the range, or make up for an omission."""
        return {text for version in self._past.today.of_kind(Kind.VERSION) for text in _texts(version)}

    def _is_moved(self, mail: Change, commit: LoggedCommit) -> bool:
        name = mail.path.rpartition("/")[2]
        added = (change for change in commit.changes if not change.old)
        return any(change.new == mail.old or change.path.endswith(f"/{name}") for change in added)

    def _protocols(self, change: Change, written: list[Change]) -> Iterator[Breach]:
        if self._past.content(change.new).startswith(self._past.content(change.old)):
            return
        old = self._past.world(change.path, change.old).protocols
        kept = {number for other in written for number in self._past.world(other.path, other.new).protocols}
        if lost := [old[number] for number in old if number not in kept]:
            ids = ", ".join(protocol.id for protocol in lost)
            predicate = f"deletes {ids}. Restore it, with the status `déprécié`."
            yield Breach("deleted-protocol", change.path, lost[0].best.line, predicate)


def _prose(document: Document) -> Nodes:
    return document.body[: log_start(document)] if document.kind is Kind.RELATIONAL else document.body


def _passages(blocks: Nodes) -> Iterator[Words]:
    return (
        words([part]) for block in blocks for part in (block.children if block.kind == "list" else [block])
    )


def _texts(version: Document) -> set[Words]:
    """With and without a relational's log."""
    return {words(version.body), words(version.body[: log_start(version)])}
