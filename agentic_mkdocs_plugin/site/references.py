"""Who cites whom. A file's pointers are kept unresolved, so they stay cached when another file changes."""

import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, partial

from ..layouts.kinds import Kind
from ..source.tree import Node, Nodes, plain
from ..world.agents import Agent
from ..world.assembly import World
from ..world.documents import Document
from ..world.entries import Entry
from ..world.protocols import Protocol, Statement
from ..world.sessions import Voice
from ..world.streams import newest_first
from .addresses.url_map import UrlMap
from .markdown.links import LINKING_KINDS, Form, Links, mention_texts, written_link

Pointer = str | tuple[Form, str]
"""The text of a mention such as `@iris`, or the form and destination of a link."""
_Passage = tuple[Entry | str, Nodes]
CITATIONS_ON_THE_PAGE = 10
CITATIONS_A_PAGE = 300
Subject = Agent | Protocol | Document
_WORD_BYTES = bytes(code if re.match(rb"[A-Za-z0-9@-]", bytes([code])) else 32 for code in range(256))
_FIRST_KINDS = (Kind.PROTOCOL, Kind.SESSION, Kind.IDENTITY, Kind.DOCUMENT)


class Pointers:
    def __init__(self, passages: Iterable[_Passage]) -> None:
        self.places: list[Entry | str] = []
        """For each passage, its entry or its `#anchor`."""
        self.passages: dict[Pointer, list[int]] = {}
        for place, nodes in passages:
            self._collect(nodes, len(self.places))
            self.places.append(place)

    def _collect(self, nodes: Nodes, passage: int) -> None:
        for node in nodes:
            if node.kind == "text":
                for mention in mention_texts(node.value):
                    self.passages.setdefault(mention, []).append(passage)
            elif node.kind == "code":
                if "." in node.value or node.value[:2].lower() in ("p-", "p‑", "pr"):
                    self.passages.setdefault(("code", node.value), []).append(passage)
            elif node.kind in LINKING_KINDS and (link := written_link(node)):
                self.passages.setdefault(link, []).append(passage)
            elif node.children or node.footnote:
                self._collect(node.footnote.children if node.footnote else node.children, passage)


def pointers_in(world: World, document: Document) -> Pointers:
    read = world.streams.get(document)
    return world.cache.get(document, "pointers", read, lambda: Pointers(passages_of(world, document)))


def pointers_in_statement(world: World, statement: Statement) -> Pointers:
    def make() -> Pointers:
        facts = (node for value in statement.facts.values() for node in value)
        sources = _sources(statement.document) if statement.is_sheet else ()
        return Pointers([("", [*statement.body, *facts, *sources])])

    return world.cache.get(statement.document, f"pointers of {statement.number}", None, make)


def passages_of(world: World, document: Document) -> Iterator[_Passage]:
    if session := world.session_in.get(document):
        yield "", session.context
        for part in session.parts:  # A voice's own heading cites no one.
            yield f"#{part.heading.value}" if isinstance(part, Voice) else "", part.blocks
    elif stream := world.streams.get(document):
        yield from ((entry, [*entry.title, *entry.body]) for entry in newest_first(stream.entries))
        yield "", stream.outside_entries
    else:
        yield "", document.body
    if in_fields := [*_sources(document), *(node for node, _ in document.property_links)]:
        yield "", in_fields


def _sources(document: Document) -> list[Node]:
    """Each item of `sources:` may be a path, or a text that names a protocol or an agent."""
    items = document.fields.list("sources")
    return [node for item in items for node in (Node("code", item), Node("text", item))]


_Citer = tuple[Protocol | Document, Document, Pointers]


@dataclass(slots=True)
class Citation:
    label: str
    document: Document
    passages: int
    _find_url: Callable[[], str]

    @property
    def url(self) -> str:
        """The first passage that cites; in a stream, the newest entry."""
        return self._find_url()


class References:
    def __init__(self, world: World, url_map: UrlMap, links: Links) -> None:
        self._world = world
        self._url_map = url_map
        self._links = links
        self._shown_as: dict[Subject, Subject] = {a.identity: a for a in world.agents if a.identity}
        self._shown_as |= {p.best.document: p for p in world.protocols.values() if p.best.is_sheet}
        self._names = cache(partial(_plain_names, world))
        self._mentioned = cache(self._subject_mentioned)
        self.to = cache(self._to)

    def _to(self, subject: Subject) -> list[Citation]:
        """Protocols, then sessions, agents and documents, then the rest; within each, the newest first."""
        found = []
        cited = {
            citer: {number for pointer in pointers for number in citer[2].passages[pointer]}
            for citer, pointers in self._citers.get(subject, {}).items()
        }
        names = subject.plain_names if isinstance(subject, Agent) else ()
        for document, numbers in (each for name in names for each in self._names()[name].items()):
            cited.setdefault((document, document, pointers_in(self._world, document)), set()).update(numbers)
        for (citer, document, citing), passages in cited.items():
            is_own = subject is self._world.owner_of.get(document) and not isinstance(citer, Protocol)
            if subject is not self._shown_as.get(citer, citer) and not is_own:
                url = partial(self._url, citer, citing.places[min(passages)])
                found.append(Citation(citer.label, document, len(passages), url))
        # Not by git's date: one new line in the feed would reorder the lists of all that it ever cited.
        found.sort(key=lambda c: max(c.document.date.order, c.document.updated.order), reverse=True)
        return sorted(found, key=lambda c: (*_FIRST_KINDS, c.document.kind).index(c.document.kind))

    def _url(self, citer: Protocol | Document, place: Entry | str) -> str:
        if isinstance(citer, Protocol):
            return self._url_map.protocol(citer)
        if isinstance(place, Entry):
            return self._url_map.permalink(place)
        return self._url_map.document(citer) + place

    @cached_property
    def _citers(self) -> dict[Subject, dict[_Citer, list[Pointer]]]:
        found: defaultdict[Subject, dict[_Citer, list[Pointer]]] = defaultdict(dict)
        for citer in self._every_citer():
            _, document, citing = citer
            for pointer in citing.passages:
                if subject := self._subject(pointer, document):
                    found[subject].setdefault(citer, []).append(pointer)
        return found

    def _every_citer(self) -> Iterator[_Citer]:
        world = self._world
        for protocol in world.protocols.values():
            yield protocol, protocol.best.document, pointers_in_statement(world, protocol.best)
        stating = {s.document for protocol in world.protocols.values() for s in protocol.statements}
        for document in world.documents:
            if document.kind is not Kind.VERSION and document not in stating:
                yield document, document, pointers_in(world, document)

    def _subject_mentioned(self, text: str) -> Subject | None:
        return next((target.subject for _, _, target in self._links.mentions(text)), None)

    def _subject(self, pointer: Pointer, origin: Document) -> Subject | None:
        if isinstance(pointer, str):
            return self._mentioned(pointer)
        target = self._links.follow(*pointer, origin)
        return self._shown_as.get(target.subject, target.subject) if target and target.subject else None


def _plain_names(world: World) -> dict[str, dict[Document, list[int]]]:
    """For each name of an agent, the files that have it without an `@`, and the numbers of their passages."""
    found: dict[str, dict[Document, list[int]]] = {n: {} for agent in world.agents for n in agent.plain_names}
    spelt, by_key = sys.intern("\0".join(found)), defaultdict(list)
    for name in found:
        by_key[max(_words(re.sub(" (?:sub)?agent$", "", name)), key=len)].append(name)

    def names_in(text: str) -> list[str]:
        return [name for key in by_key.keys() & _words(text) for name in by_key[key]]

    def find(document: Document) -> list[tuple[str, int]]:
        passages = passages_of(world, document) if names_in(document.source.body or "") else ()
        return [
            (name, number)
            for number, text in enumerate(_prose(nodes) for _, nodes in passages)
            for name in names_in(text)
            if name in text and re.search(rf"(?<![\w@-]){re.escape(name)}(?![\w@-])", text)
        ]

    for document in (d for d in world.documents if d.kind not in (Kind.VERSION, Kind.PROTOCOL)):
        given = spelt, world.streams.get(document)
        for name, number in world.cache.get(document, "names", given, partial(find, document)):
            found[name].setdefault(document, []).append(number)
    return found


def _words(text: str) -> list[bytes]:
    """Its runs of ASCII letters, and the empty one, which is the key of a name that has none."""
    return [b"", *text.encode(errors="replace").translate(_WORD_BYTES).split()]


def _prose(nodes: Nodes) -> str:
    """The text without its code blocks, and with what is in code or bold between backticks."""
    return "".join(
        node.value if node.kind == "text"
        else f"`{plain([node])}`" if node.kind in ("code", "strong")
        else f" {_prose(node.children)} "
        for node in nodes
    )  # fmt: skip
