"""Who writes where, who signals whom, and the order in which scribes commit."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from ...grouping import grouped
from ...layouts.kinds import Kind
from ...privacy.agent_lists import is_refused, map_rows, may_hold_a_map, names_in
from ...settings import Audience
from ...source.fields import Fields
from ...source.names import caseless, fold, natural_order, short_hash, slug
from ...source.tree import Node, Row, lines, one_line, plain, walk
from ..agents import Agent
from ..documents import Document, slug_of
from ..handles import FOUNDER_NAMES, NAME_PATTERN, Handles
from .declarations import read_declaration, read_sentences, section_after
from .scopes import BRAIN, Claim, Scope, read_clause

_ORDER_HEADING = re.compile(r"\b(?:ordre|order)\b")
_NUMBERED = re.compile(r"^ *(\d{1,9})[.)] +(.*)", re.MULTILINE)
_STEP = re.compile(rf"[^\w<]*({NAME_PATTERN})[\s→:—–,>-]*(.*)")
SATELLITES = ("progression/", "toolkit/")
"""The repos that the scribe pattern keeps beside the brain, whether or not a scope names them."""
# A scribe map in a mail, a session or an old version is only quoted, and declares nothing.
_STATING = (Kind.DOCUMENT, Kind.IDENTITY, Kind.PROTOCOL)

HUMAN, EVERYONE = "human", "*"
HUMAN_NAMES = (HUMAN, "humain", *FOUNDER_NAMES)
ARROWS = ("→", "->")
_SIGNAL = re.compile(rf"(?:{'|'.join(ARROWS)}) *Signal (?:à )?@?({NAME_PATTERN}) ?:")
# "Signal reçu :" describes a signal, and "Signal HANDOFF :" gives its type.
_NO_AGENT = re.compile(
    r"[A-Z\d_]+|\w+ée?s?|(?i:re[çc]us?|d[ée]tecte|[ée]mis|ambigu|faible|fort|possible|standard|retour|absent"
    r"|entrant|sortant|explicite|implicite|inconnu|urgent|final|suivant|attendu|transmis|perdu)"
)


def inner(fields: Fields, key: str) -> Fields:
    found = [field.value for field in fields if isinstance(field.value, Fields) and fold(field.key) == key]
    return found[-1] if found else Fields()


def signalled_in(document: Document) -> Iterator[tuple[int, str]]:
    """The line and the name of each signal outside code blocks."""
    if not document.source.holds("Signal "):
        return
    for block in walk(document.body):
        if block.kind in ("paragraph", "item", "cell"):
            for number, line in enumerate(lines(block.inlines), block.line):
                names = _SIGNAL.findall(plain(line))
                yield from ((number, name) for name in names if not _NO_AGENT.fullmatch(name))


class MapEntry(NamedTuple):
    document: Document
    row: Row


class Writer:
    """What an agent's identity and the scribe map say of where it writes. A scribe may have only a row."""

    def __init__(self, slug: str, agent: Agent | None, entries: Sequence[MapEntry]) -> None:
        self.slug, self.agent, self.entries = slug, agent, entries
        self.identity = identity = agent.identity if agent else None
        self.label = (identity and identity.given_label) or slug
        self.is_unexportable = any(is_refused(entry.row) for entry in entries)
        fields = identity.fields if identity else Fields()
        self.brain, own = inner(fields, "brain"), read_declaration(identity) if identity else None
        is_typed = "scribe" in (fold(self.brain.text("type")), fold(fields.text("type")))
        self.is_described = bool(own or entries or is_typed or any(self.brain))
        speaks = identity if self.is_described else None
        quoted = read_sentences(speaks, has_a_section=bool(own), is_scribe=is_typed) if speaks else []
        mapped = [entry for entry in entries if "files" in entry.row.columns]
        clauses = list(own.clauses if own else quoted)
        clauses += (read_clause(d, row.line, row["files"], row["repo"]) for d, row in mapped if row["files"])
        self.scope = Scope(clauses, bool(own and own.says_nothing_is_written), quoted if own else ())
        self.is_scribe = is_typed or bool(mapped or self.scope.claims)
        self.layer = self._layer(self.brain.text("scope") or fields.text("scope"))
        lists = {key: inner(self.brain, "ipc").list(key) for key in ("sends_to", "receives_from", "signals")}
        self.ipc = lists if any(lists.values()) else {}

    def _layer(self, declared: str) -> str:
        """As for privacy, one "personal" outweighs the rest."""
        stated = fold(" ".join([declared, *(one_line(entry.row["layer"]) for entry in self.entries)])).strip()
        is_universal = re.search("univers|kernel|project", stated)
        if "perso" in stated or (self.is_unexportable and not is_universal):
            return "personal"
        return "universal" if is_universal or (self.is_scribe and not stated) else ""

    @property
    def withheld(self) -> bool:
        holders = [self.agent] if self.agent else [entry.document for entry in self.entries]
        return self.is_unexportable or all(each.withheld for each in holders)

    @property
    def anchor(self) -> str:
        """Of its row among the scribes."""
        name = slug(self.slug)
        return f"scribe_{name}" if name == self.slug else f"scribe_{name}_{short_hash(self.slug)}"


class Step(NamedTuple):
    number: int
    name: str
    text: str


class CommitOrder(NamedTuple):
    document: Document
    heading: Node
    steps: Sequence[Step]


def _read_orders(document: Document, is_scribe: Callable[[str], bool]) -> Iterator[CommitOrder]:
    text = document.source.body or ""
    if not ("rdre" in text or "RDRE" in text or "rder" in text):
        return
    for index, heading in enumerate(document.body):
        if heading.kind == "heading" and _ORDER_HEADING.search(fold(one_line(heading.children))):
            for block in section_after(document.body, index):
                steps = list(_steps(block))
                words = fold(" ".join([one_line(heading.children), *(step.text for step in steps)]))
                by_scribes = sum(is_scribe(step.name) for step in steps)
                if by_scribes > max(1, len(steps) / 2) and ("commit" in words or "session" in words):
                    yield CommitOrder(document, heading, steps)
                    break


def _steps(block: Node) -> Iterator[Step]:
    numbered = _NUMBERED.findall(block.value) if block.kind == "code_block" else []
    if block.kind == "list" and block.value:
        numbered += enumerate((one_line(item.children) for item in block.children), int(block.value))
    for number, written in numbered:
        named = _STEP.fullmatch(line := " ".join(written.split()))
        yield Step(int(number), named[1], named[2]) if named else Step(int(number), "", line)


class Roster:
    def __init__(
        self, every: Mapping[str, Writer], documents: Sequence[Document], handles: Handles, *, is_public: bool
    ) -> None:
        self._every, self._documents, self._handles = every, documents, handles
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
        for seat, writer in self.writers.items():
            for peer in filter(None, map(self.peer, writer.ipc.get("sends_to", ()))):
                found[seat, peer] = True
            for peer in filter(None, map(self.peer, writer.ipc.get("receives_from", ()))):
                found.setdefault((peer, seat), False)
        return dict(sorted(found.items()))

    @cached_property
    def orders(self) -> list[CommitOrder]:
        def is_known(name: str) -> bool:
            writer = self._every.get(self._handles.seat(name))
            return bool(writer and writer.is_scribe)

        def is_shown(step: Step) -> bool:
            return bool(self.writer(step.name)) or not is_known(step.name)

        orders = (order for each in self._documents if self.scribes for order in _read_orders(each, is_known))
        return [order._replace(steps=list(filter(is_shown, order.steps))) for order in orders]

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


class Scribes:
    def __init__(self, documents: Sequence[Document], agents: Sequence[Agent], handles: Handles) -> None:
        stating = [document for document in documents if document.kind in _STATING]
        maps = (document for document in stating if may_hold_a_map(document.source))
        rows = (MapEntry(document, row) for document in maps for row in map_rows(document.body))
        entries = grouped((handles.seat(name), e) for e in rows for name in names_in(e.row["scribe"]))
        by_slug = {agent.slug: agent for agent in sorted(agents, key=lambda agent: -agent.pack.count("/"))}
        slugs = sorted({*by_slug, *entries}, key=lambda slug: (natural_order(slug), slug))
        every = (Writer(slug, by_slug.get(slug), entries.get(slug, ())) for slug in slugs)
        writers = {writer.slug: writer for writer in every if writer.is_described}
        self.whole = Roster(writers, stating, handles, is_public=False)
        self._public = Roster(writers, stating, handles, is_public=True)

    def seen_by(self, audience: Audience) -> Roster:
        """A public map may name a scribe that it withholds: the public's roster leaves it out."""
        return self._public if audience == "public" else self.whole


def is_own_memory(slug: str, pack: str | None, kind: Kind) -> bool:
    """The format has every agent keep its own pack. Its identity is apart, as it holds its scope."""
    return pack is not None and slug_of(pack) == slug and kind is not Kind.IDENTITY
