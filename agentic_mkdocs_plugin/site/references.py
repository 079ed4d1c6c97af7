"""Who cites whom. A file's pointers are kept unresolved, so they stay cached when another file changes."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property, partial
from operator import itemgetter
from typing import Any, NamedTuple

from ..grouping import grouped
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
_WITHOUT_NAMES = (Kind.VERSION, Kind.PROTOCOL)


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


def pointers_in(world: World, documents: Iterable[Document]) -> list[Pointers]:
    return world.cache.each(documents, "pointers", lambda document: Pointers(passages_of(world, document)))


def _in_statement(statement: Statement) -> Pointers:
    facts = (node for value in statement.facts.values() for node in value)
    sources = _sources(statement.document) if statement.is_sheet else ()
    return Pointers([("", [*statement.body, *facts, *sources])])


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


class Citation(NamedTuple):
    label: str
    document: Document
    passages: int
    find_url: Callable[[], str]

    @property
    def url(self) -> str:
        """The first passage that cites; in a stream, the newest entry."""
        return self.find_url()


_Citer = tuple[Protocol | Document, Document, Pointers]


class References:
    def __init__(self, world: World, url_map: UrlMap, links: Links) -> None:
        self._world = world
        self._url_map = url_map
        self._links = links
        self.to = cache(self._to)

    def _to(self, subject: Subject) -> list[Citation]:
        """Protocols, then sessions, agents and documents, then the rest; within each, the newest first."""
        cited: dict[_Citer, set[int]] = defaultdict(set)
        holders = ((number, pointer) for pointer, numbers in self._pointers_to[subject] for number in numbers)
        for number, pointer in sorted(holders, key=itemgetter(0)):
            cited[each := self._citers[number]].update(each[2].passages[pointer])
        for name in subject.plain_names if isinstance(subject, Agent) else ():
            for document, numbers in self._namers[name]:
                cited[document, document, pointers_in(self._world, [document])[0]].update(numbers)
        found = []
        for (citer, document, citing), passages in cited.items():
            is_own = citer is document and subject is self._world.owner_of.get(document)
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
    def _shown_as(self) -> dict[Subject, Subject]:
        identities = ((agent.identity, agent) for agent in self._world.agents if agent.identity)
        return dict([*identities, *self._url_map.sheets.items()])

    @cached_property
    def _citers(self) -> list[_Citer]:
        world, protocols = self._world, self._world.protocols.values()
        apart = {*world.of_kind(Kind.VERSION), *(s.document for each in protocols for s in each.statements)}
        files = [document for document in world.documents if document not in apart]
        stating = ((each, each.best.document, _in_statement(each.best)) for each in protocols)
        first: list[_Citer] = world.cache.get(None, "citing protocols", [*protocols], lambda: [*stating])
        return [*first, *zip(files, files, pointers_in(world, files), strict=True)]

    @cached_property
    def _pointers_to(self) -> dict[Subject | None, list[tuple[Pointer, list[int]]]]:
        """Each with the numbers of the citers that hold it. A mention leads to one place from any file."""
        held, found = [citing.passages for _, _, citing in self._citers], defaultdict(list)
        pairs = ((pointer, number) for number, pointers in enumerate(held) for pointer in pointers)
        for pointer, numbers in self._world.cache.get(None, "holders", held, partial(grouped, pairs)).items():
            for some in [numbers] if isinstance(pointer, str) else ([number] for number in numbers):
                found[self._subject(pointer, self._citers[some[0]][1])].append((pointer, some))
        return found

    def _subject(self, pointer: Pointer, origin: Document) -> Subject | None:
        if isinstance(pointer, str):
            return next((target.subject for _, _, target in self._links.mentions(pointer)), None)
        target = self._links.follow(*pointer, origin)
        return self._shown_as.get(target.subject, target.subject) if target and target.subject else None

    @cached_property
    def _namers(self) -> dict[str, list[tuple[Document, list[int]]]]:
        """For each name of an agent, the files that have it without an `@`."""
        world = self._world
        found: dict[str, list[Any]] = {name: [] for agent in world.agents for name in agent.plain_names}
        spelt = "\0".join(found)
        by_key = grouped((max(_words(re.sub(" (?:sub)?agent$", "", name)), key=len), name) for name in found)

        def names_in(text: str) -> list[str]:
            return [name for key in by_key.keys() & _words(text) for name in by_key[key]]

        def find(document: Document) -> dict[str, list[int]]:
            passages = passages_of(world, document) if names_in(document.source.body or "") else ()
            return grouped(
                (name, number)
                for number, text in enumerate(_prose(nodes) for _, nodes in passages)
                for name in names_in(text)
                if name in text and re.search(rf"(?<![\w@-]){re.escape(name)}(?![\w@-])", text)
            )

        files = [document for document in world.documents if document.kind not in _WITHOUT_NAMES]
        for document, named in zip(files, world.cache.each(files, "names", find, spelt), strict=True):
            for name, numbers in named.items():
                found[name].append((document, numbers))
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
