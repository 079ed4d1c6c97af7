"""Where each thing of a world is shown. URLs are relative to the site's root."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property

from ..source.kinds import STREAM_KINDS, Kind
from ..source.names import letters, short_hash, slug
from ..source.tree import Node, Nodes, one_line, walk
from ..world.agents import Agent, Guild, slug_of
from ..world.assembly import World
from ..world.documents import Document
from ..world.entries import Entry
from ..world.protocols import Protocol
from . import urls

UNDATED = "undated"


class Atlas:
    def __init__(self, world: World, *, home: str, directory_urls: bool) -> None:
        self.home = home
        self._world = world
        self._directory_urls = directory_urls
        self._agents: dict[Agent, str] = {}
        self._homes: dict[Document, str] = {}
        self._shown: dict[Document, Nodes] = {}
        self._headings = cache(self._find_headings)
        self._place_agents()
        self._place_the_rest()

    def address(self, url: str) -> str:
        """The URL as a link must spell it."""
        page, mark, anchor = url.partition("#")
        if not self._directory_urls and (not page or page.endswith("/")):
            return f"{page}index.html{mark}{anchor}"
        return url

    def href(self, url: str) -> str:
        return urls.ROOT + self.address(url)

    def agent(self, agent: Agent) -> str:
        return self._agents[agent]

    def regards(self, agent: Agent) -> str:
        return f"{self._agents[agent]}regards/"

    def votes(self, agent: Agent) -> str:
        return f"{self._agents[agent]}votes/"

    def conversation(self, names: tuple[str, ...]) -> str:
        return f"mail/{urls.segment(' '.join(names))}/"

    def subject(self, subject: str) -> str:
        return f"regards/{urls.segment(subject)}/"

    def guild(self, guild: Guild) -> str:
        return urls.named_url("guilds", guild.name)

    def tag(self, tag: str) -> str:
        return urls.named_url("tags", tag)

    def folder(self, folder: str) -> str:
        return urls.folder_url(folder)

    def protocol(self, protocol: Protocol) -> str:
        return f"protocols/{protocol.id.lower()}/"

    def document(self, document: Document) -> str:
        return urls.file_url(document.path) if self.has_plain_page(document) else self._homes[document]

    def has_plain_page(self, document: Document) -> bool:
        """Whether no section shows this document in a form of its own."""
        return document not in self._homes

    def blocks_at_home(self, document: Document) -> Nodes:
        """The blocks that are shown, with their anchors, at the document's URL; its entries aside."""
        return self._shown.get(document, document.body)

    def day(self, entry: Entry) -> str:
        return f"timeline/{entry.moment.day or UNDATED}/"

    def anchor(self, entry: Entry) -> str:
        return self._anchors[entry]

    def permalink(self, entry: Entry) -> str:
        return f"{self.day(entry)}#{self._anchors[entry]}"

    def id_prefix(self, document: Document) -> str:
        """Keeps apart the headings of the documents that share a page."""
        card = self._homes.get(document, "").partition("#")[2]
        return card and f"{card}_"

    def heading(self, document: Document, fragment: str) -> str:
        """The heading that a fragment names, however it was slugged; else the document."""
        return self._headings(document).get(letters(fragment)) or self.document(document)

    @cached_property
    def folders(self) -> dict[str, list[Document]]:
        """Every folder with a document in or below it, and the documents directly in it."""
        history = {old for agent in self._world.agents for regard in agent.regards for old in regard.history}
        found: defaultdict[str, list[Document]] = defaultdict(list, {"": []})
        for document in self._world.documents:
            if document not in history:
                folder = document.folder
                found[folder].append(document)
                while folder and (folder := folder.rpartition("/")[0]) not in found:
                    found[folder] = []
        return dict(found)

    def _place_agents(self) -> None:
        taken = set()
        for agent in sorted(self._world.agents, key=lambda agent: (agent.pack.count("/"), agent.pack)):
            name = agent.pack.rpartition("/")[2]
            url = f"agents/{urls.segment(name, agent.pack if name in taken else None)}/"
            taken.add(name)
            self._agents[agent] = url
            if agent.identity:
                self._homes[agent.identity] = url
            if agent.evolution:
                self._homes[agent.evolution] = f"{url}evolution/"
            for regard in agent.regards:
                if not regard.is_superseded:
                    document = regard.document
                    card = f"{slug(document.stem)[:60]}_{short_hash(document.path)}"
                    self._homes[document] = f"{url}regards/#{card}"
                    self._shown[document] = regard.prose

    def _place_the_rest(self) -> None:
        world = self._world
        if world.home:
            self._homes[world.home] = self.home
        if feed := world.shallowest("records/feed"):
            self._homes[feed] = "feed/"
        for session in world.sessions:
            self._homes[session.document] = urls.session_url(session.document.path)
        for protocol in world.protocols.values():
            if protocol.best.is_sheet:
                self._homes[protocol.best.document] = self.protocol(protocol)
                self._shown[protocol.best.document] = protocol.best.body
        for document, stream in world.streams.items():
            if document.kind in STREAM_KINDS:
                self._homes.setdefault(document, urls.stream_url(document.path))
                self._shown[document] = ()
            if document in self._shown:
                self._shown[document] = [*self._shown[document], *stream.preamble, *stream.notes]

    def _find_headings(self, document: Document) -> dict[str, str]:
        page = self.document(document).partition("#")[0]
        found: dict[str, str] = {}
        if document in self._world.streams:
            by_line = {entry.line: entry for entry in self._world.streams[document].entries}
            for entry in by_line.values():
                found |= {letters(inner.value): self.permalink(entry) for inner in _headings_in(entry.body)}
            for heading in _headings_in(document.body):
                if heading.line in by_line:
                    found[letters(heading.value)] = self.permalink(by_line[heading.line])
        for heading in reversed(list(_headings_in(self.blocks_at_home(document)))):
            url = f"{page}#{self.id_prefix(document)}{heading.value}"
            found[letters(heading.value)] = found[letters(one_line(heading.children))] = url
        found.pop("", None)
        return found

    @cached_property
    def _anchors(self) -> dict[Entry, str]:
        anchors: dict[Entry, str] = {}
        taken: set[str] = set()
        entries = (entry for event in self._world.timeline for entry in event.copies)
        # What the public gets comes first, so that a permalink is the same for both audiences.
        for entry in sorted(entries, key=lambda entry: entry.document.withheld):
            anchor = _plain_anchor(entry)
            while anchor in taken:
                anchor += f"-{short_hash(one_line([*entry.title, *entry.body]))}"
                if anchor in taken:
                    anchor += f"-{entry.line}"
            taken.add(anchor)
            anchors[entry] = anchor
        return anchors


def _headings_in(nodes: Nodes) -> Iterator[Node]:
    return (node for node in walk(nodes) if node.kind == "heading")


def _plain_anchor(entry: Entry) -> str:
    """Time and author, and never the file's name, which a rotation changes."""
    document, at = entry.document, entry.moment.at
    stream = document.stem if document.kind is Kind.REGISTER else document.kind
    owner = slug_of(document.pack) if document.pack else ""
    author = entry.author.removeprefix("@")
    when = f"{at.year:04}{at:%m%d-%H%M%S}" if at else entry.moment.written
    return f"{slug(stream)}_{slug(f'{when} {author} {owner if owner != author else str()}')}"
