"""The questions that pages and checks ask about a world's writers."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from ...layouts.kinds import Kind
from ...source.names import caseless
from ..documents import Document, slug_of
from ..handles import Handles
from .commit_order import CommitOrder, read_orders
from .scopes import BRAIN, Claim
from .signals import EVERYONE, HUMAN, HUMAN_NAMES
from .writers import Writer

SATELLITES = ("progression/", "toolkit/")
"""The repos that the scribe pattern keeps beside the brain, whether or not a scope names them."""


class Roster:
    def __init__(
        self, every: Mapping[str, Writer], documents: Sequence[Document], handles: Handles, *, is_public: bool
    ) -> None:
        self._every = every
        self._documents = documents
        self._handles = handles
        self.writers = {slug: w for slug, w in every.items() if not (is_public and w.is_unexportable)}
        self.scribes = [writer for writer in self.writers.values() if writer.is_scribe]
        self.others = [w for w in self.writers.values() if w.scope.is_declared and not w.is_scribe]
        """Those that say where they write without being scribes."""

    def __bool__(self) -> bool:
        return bool(self.scribes or self.others or self.signals)

    def writer(self, name: str) -> Writer | None:
        return self.writers.get(self._handles.seat(name))

    def is_scribe(self, name: str) -> bool:
        writer = self.writer(name)
        return bool(writer and writer.is_scribe)

    def peer(self, name: str) -> str | None:
        """The slug, `human` or `*` that a name stands for; None for an agent that does not exist."""
        seat = self._handles.seat(name)
        if seat in HUMAN_NAMES:
            return HUMAN
        if seat in self._handles or seat in self.writers:
            return seat
        return EVERYONE if seat in (EVERYONE, "all") else None

    @cached_property
    def signals(self) -> dict[tuple[str, str], bool]:
        """For each sender and receiver, whether the sender declares it, and not the receiver alone."""
        found: dict[tuple[str, str], bool] = {}
        for slug, writer in self.writers.items():
            for peer in filter(None, map(self.peer, writer.ipc.sends_to if writer.ipc else ())):
                found[slug, peer] = True
            for peer in filter(None, map(self.peer, writer.ipc.receives_from if writer.ipc else ())):
                found.setdefault((peer, slug), False)
        return dict(sorted(found.items()))

    @cached_property
    def orders(self) -> list[CommitOrder]:
        def is_known(name: str) -> bool:
            writer = self._every.get(self._handles.seat(name))
            return bool(writer and writer.is_scribe)

        def without_the_withheld(order: CommitOrder) -> CommitOrder:
            return replace(
                order, steps=[s for s in order.steps if self.writer(s.name) or not is_known(s.name)]
            )

        documents = self._documents if self.scribes else ()
        return [without_the_withheld(order) for each in documents for order in read_orders(each, is_known)]

    def writers_of(self, path: str) -> list[tuple[Writer, Claim]]:
        """Each scribe that claims a file, with its widest claim."""
        spellings = self.spellings(path) if self.scribes else ()
        claimed = ((scribe, scribe.scope.claims_on(spellings)) for scribe in self.scribes)
        return [
            (scribe, min(claims, key=lambda claim: (bool(claim.elsewhere), bool(claim.sections))))
            for scribe, claims in claimed
            if claims
        ]

    def spellings(self, path: str) -> list[str]:
        """A path as a scope may write it: from the world's root, or from the brain's."""
        path = caseless(path)
        found = [path, *(path.removeprefix(root) for root in self._roots)]
        return list(dict.fromkeys([*found, *(each.removeprefix(f"{BRAIN}-") for each in found)]))

    def repo_of(self, path: str) -> str:
        spellings = self.spellings(path)
        return next((repo for repo in self._repos if any(s.startswith(repo) for s in spellings)), f"{BRAIN}/")

    @cached_property
    def _roots(self) -> list[str]:
        packs = (caseless(writer.agent.pack) for writer in self.writers.values() if writer.agent)
        return sorted({f"{BRAIN}/", *(pack.rpartition("agents/")[0] for pack in packs)})

    @cached_property
    def _repos(self) -> list[str]:
        clauses = [clause for writer in self.writers.values() for clause in writer.scope.clauses]
        in_the_brain = [c.pattern.prefix for each in clauses if each.repo_folder == "" for c in each.claims]
        usual = (repo for repo in SATELLITES if not any(path.startswith(repo) for path in in_the_brain))
        return sorted({*usual, *(each.repo_folder for each in clauses if each.repo_folder)}, reverse=True)


def is_own_memory(slug: str, pack: str | None, kind: Kind) -> bool:
    """The format has every agent keep its own pack. Its identity is apart, as it holds its scope."""
    return pack is not None and slug_of(pack) == slug and kind is not Kind.IDENTITY
