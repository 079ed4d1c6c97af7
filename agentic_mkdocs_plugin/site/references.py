"""Who cites whom."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ..source.kinds import Kind
from ..source.tree import Node, Nodes
from ..world.agents import Agent
from ..world.assembly import World
from ..world.documents import Document
from ..world.protocols import Protocol
from ..world.sessions import Voice
from ..world.streams import newest_first
from .atlas import Atlas
from .links import Links, Target

Subject = Agent | Protocol | Document
_FIRST_KINDS = (Kind.PROTOCOL, Kind.SESSION, Kind.IDENTITY, Kind.DOCUMENT)


@dataclass(slots=True)
class Citation:
    label: str
    url: str
    """The first passage that cites; in a stream, the newest entry."""
    document: Document
    passages: int = 0


def explicit_link(links: Links, node: Node, origin: Document) -> tuple[str, Target | None] | None:
    """Where a node that is written as a link or a picture points, and what is there."""
    if node.kind == "link":
        return node.value, links.link(node.value, origin)
    if node.kind == "wikilink":
        return node.value, links.wikilink(node.value, origin)
    if node.kind == "image" or (node.kind == "tag" and node.value == "img"):
        source = node.value if node.kind == "image" else node.get("src")
        return source, links.picture(source, origin)
    if node.kind == "tag" and node.value == "a" and node.get("href"):
        return node.get("href"), links.link(node.get("href"), origin)
    return None


class References:
    def __init__(self, world: World, atlas: Atlas, links: Links) -> None:
        self._world = world
        self._atlas = atlas
        self._links = links
        self._shown_as: dict[Subject, Subject] = {a.identity: a for a in world.agents if a.identity}
        self._shown_as |= {p.best.document: p for p in world.protocols.values() if p.best.is_sheet}

    def to(self, subject: Subject) -> list[Citation]:
        """Protocols, then sessions, agents and documents, then the rest; within each, the newest first."""
        found = list(self._citations.get(subject, {}).values())
        found.sort(key=lambda citation: citation.document.last_change.order, reverse=True)
        return sorted(found, key=lambda c: (*_FIRST_KINDS, c.document.kind).index(c.document.kind))

    @cached_property
    def _citations(self) -> dict[Subject, dict[Subject, Citation]]:
        found: defaultdict[Subject, dict[Subject, Citation]] = defaultdict(dict)
        for citer, document, url, nodes in self._passages():
            cited: set[Subject] = set()
            self._collect(nodes, document, cited)
            own = (self._shown_as.get(citer, citer), self._world.owner_of.get(document))
            for subject in cited:
                if subject is not own[0] and (subject is not own[1] or isinstance(citer, Protocol)):
                    if citer not in found[subject]:
                        found[subject][citer] = Citation(citer.label, url, document)
                    found[subject][citer].passages += 1
        return found

    def _passages(self) -> Iterator[tuple[Subject, Document, str, Nodes]]:
        world, atlas = self._world, self._atlas
        for protocol in world.protocols.values():
            best = protocol.best
            facts = [node for value in best.facts.values() for node in value]
            yield protocol, best.document, atlas.protocol(protocol), [*best.body, *facts]
        stating = {s.document for protocol in world.protocols.values() for s in protocol.statements}
        for document in world.documents:
            url = atlas.document(document)
            if session := world.session_in.get(document):
                yield document, document, url, session.context
                for part in session.parts:  # A voice's own heading cites no one.
                    anchor = f"#{part.heading.value}" if isinstance(part, Voice) else ""
                    yield document, document, url + anchor, part.blocks
            elif document.kind is not Kind.VERSION and document not in stating:
                stream = world.streams.get(document)
                for entry in newest_first(stream.entries) if stream else ():
                    yield document, document, atlas.permalink(entry), [*entry.title, *entry.body]
                yield document, document, url, atlas.blocks_at_home(document)

    def _collect(self, nodes: Nodes, origin: Document, cited: set[Subject]) -> None:
        for node in nodes:
            targets: list[Target | None] = []
            if node.kind == "text":
                targets = [target for _, _, target in self._links.mentions(node.value)]
            elif node.kind == "code":
                targets = [self._links.code_path(node.value, origin)]
            elif link := explicit_link(self._links, node, origin):
                targets = [link[1]]
            elif node.children or node.footnote:
                self._collect(node.footnote.children if node.footnote else node.children, origin, cited)
            for target in targets:
                if target and target.subject:
                    cited.add(self._shown_as.get(target.subject, target.subject))
