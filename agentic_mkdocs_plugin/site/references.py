"""Who cites whom."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, partial

from ..layouts.kinds import Kind
from ..world.agents import Agent
from ..world.assembly import World
from ..world.documents import Document
from ..world.entries import Entry
from ..world.protocols import Protocol
from .addresses.url_map import UrlMap
from .markdown.links import Links, Target
from .markdown.written_links import Form, Pointer, Pointers, pointers_in, pointers_in_statement

Subject = Agent | Protocol | Document
_Citer = tuple[Protocol | Document, Document, Pointers]
_FIRST_KINDS = (Kind.PROTOCOL, Kind.SESSION, Kind.IDENTITY, Kind.DOCUMENT)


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


def follow(links: Links, form: Form, written: str, origin: Document) -> Target | None:
    find = {"link": links.link, "wikilink": links.wikilink, "picture": links.picture, "code": links.code_path}
    return find[form](written, origin)


class References:
    def __init__(self, world: World, url_map: UrlMap, links: Links) -> None:
        self._world = world
        self._url_map = url_map
        self._links = links
        self._shown_as: dict[Subject, Subject] = {a.identity: a for a in world.agents if a.identity}
        self._shown_as |= {p.best.document: p for p in world.protocols.values() if p.best.is_sheet}
        self._mentioned = cache(self._subject_mentioned)
        self.to = cache(self._to)

    def _to(self, subject: Subject) -> list[Citation]:
        """Protocols, then sessions, agents and documents, then the rest; within each, the newest first."""
        found = []
        for (citer, document, citing), pointers in self._citers.get(subject, {}).items():
            is_own = subject is self._world.owner_of.get(document) and not isinstance(citer, Protocol)
            if subject is not self._shown_as.get(citer, citer) and not is_own:
                passages = {number for pointer in pointers for number in citing.passages[pointer]}
                url = partial(self._url, citer, citing.places[min(passages)])
                found.append(Citation(citer.label, document, len(passages), url))
        # Not by git's date: one new line in the feed would reorder the lists of all that it ever cited.
        found.sort(key=lambda c: max(c.document.date.order, c.document.updated.order), reverse=True)
        return sorted(found, key=lambda c: (*_FIRST_KINDS, c.document.kind).index(c.document.kind))

    def _url(self, citer: Protocol | Document, place: Entry | str) -> str:
        if isinstance(place, Entry):
            return self._url_map.permalink(place)
        return (
            self._url_map.protocol(citer)
            if isinstance(citer, Protocol)
            else self._url_map.document(citer) + place
        )

    @cached_property
    def _citers(self) -> dict[Subject, dict[_Citer, list[Pointer]]]:
        found: defaultdict[Subject, dict[_Citer, list[Pointer]]] = defaultdict(dict)
        for citer in self._every_citer():
            _, document, citing = citer
            for pointer in citing.passages:
                subject = (
                    self._mentioned(pointer) if isinstance(pointer, str) else self._linked(*pointer, document)
                )
                if subject:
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

    def _linked(self, form: Form, written: str, origin: Document) -> Subject | None:
        target = follow(self._links, form, written, origin)
        return self._shown_as.get(target.subject, target.subject) if target and target.subject else None
