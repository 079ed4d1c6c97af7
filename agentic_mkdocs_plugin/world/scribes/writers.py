"""What the identities and the scribe maps together say of each agent."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

from ...privacy.agent_lists import is_refused, map_rows, may_hold_a_map, names_in
from ...source.fields import Fields
from ...source.names import fold, natural_order, short_hash, slug
from ...source.tables import Row
from ...source.tree import one_line
from ..agents import Agent
from ..documents import Document
from ..handles import Handles
from .declarations import read_declaration
from .other_words import read_other_words
from .scopes import Scope, read_clause
from .signals import Ipc, inner, read_ipc

Layer = Literal["universal", "personal", ""]
_ROWS: WeakKeyDictionary[Document, Sequence[Row]] = WeakKeyDictionary()


class MapEntry(NamedTuple):
    document: Document
    row: Row


@dataclass(frozen=True, eq=False)
class Writer:
    """An agent with a scope, a type, a layer or peers; or a scribe that only a map names."""

    slug: str
    agent: Agent | None
    is_scribe: bool
    scope: Scope
    layer: Layer
    ipc: Ipc | None
    entries: Sequence[MapEntry]

    @property
    def is_unexportable(self) -> bool:
        return any(is_refused(entry.row) for entry in self.entries)

    @property
    def withheld(self) -> bool:
        return self.is_unexportable or (
            self.agent.withheld if self.agent else all(entry.document.withheld for entry in self.entries)
        )

    @property
    def label(self) -> str:
        identity = self.agent.identity if self.agent else None
        return identity.given_label if identity and identity.given_label else self.slug

    @property
    def anchor(self) -> str:
        """Of its row among the scribes."""
        plain = slug(self.slug)
        return f"scribe_{plain}" if plain == self.slug else f"scribe_{plain}_{short_hash(self.slug)}"


def read_writers(
    documents: Iterable[Document], agents: Sequence[Agent], handles: Handles
) -> dict[str, Writer]:
    entries: defaultdict[str, list[MapEntry]] = defaultdict(list)
    for document in documents:
        for row in _rows(document):
            for name in names_in(row["scribe"]):
                entries[handles.seat(name)].append(MapEntry(document, row))
    by_slug = {agent.slug: agent for agent in sorted(agents, key=lambda agent: -agent.pack.count("/"))}
    found = (_writer(slug, by_slug.get(slug), entries.get(slug, ())) for slug in {*by_slug, *entries})
    return {w.slug: w for w in sorted(filter(None, found), key=lambda w: (natural_order(w.slug), w.slug))}


def _rows(document: Document) -> Sequence[Row]:
    if (rows := _ROWS.get(document)) is None:
        is_candidate = may_hold_a_map(document.source.body or "")
        rows = _ROWS[document] = list(map_rows(document.body)) if is_candidate else ()
    return rows


def _writer(slug: str, agent: Agent | None, entries: Sequence[MapEntry]) -> Writer | None:
    identity = agent.identity if agent else None
    fields = identity.fields if identity else Fields()
    brain, own = inner(fields, "brain"), read_declaration(identity) if identity else None
    mapped = [entry for entry in entries if "files" in entry.row.columns]
    is_typed = "scribe" in (fold(brain.text("type")), fold(fields.text("type")))
    if not (own or entries or is_typed or any(brain)):
        return None
    if identity and not own:
        own = read_other_words(identity, is_scribe=is_typed)
    clauses = list(own.clauses) if own else []
    clauses += (read_clause(d, row.line, row["files"], row["repo"]) for d, row in mapped if row["files"])
    scope = Scope(clauses, bool(own and own.says_nothing_is_written))
    is_scribe = is_typed or bool(mapped or scope.claims)
    declared = brain.text("scope") or fields.text("scope")
    return Writer(
        slug, agent, is_scribe, scope, _layer(declared, entries, is_scribe), read_ipc(brain), entries
    )


def _layer(declared: str, entries: Sequence[MapEntry], is_scribe: bool) -> Layer:
    """As for privacy, one "personal" outweighs the rest."""
    stated = [fold(text) for text in (declared, *(one_line(e.row["layer"]) for e in entries)) if text]
    if any("perso" in text for text in stated):
        return "personal"
    if any(word in text for text in stated for word in ("univers", "kernel", "project")):
        return "universal"
    if any(is_refused(entry.row) for entry in entries):
        return "personal"
    return "universal" if is_scribe and not stated else ""
