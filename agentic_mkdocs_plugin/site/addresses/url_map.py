"""Where each thing of a world is shown, down to an entry or a heading. URLs are relative to the root."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, partial
from itertools import chain, combinations, compress, takewhile
from operator import attrgetter

from ...grouping import grouped
from ...layouts.kinds import STREAM_KINDS, Kind
from ...source.names import fold, letters, short_hash, slug, without_suffix
from ...source.obsidian import target_id
from ...source.tree import Node, Nodes, one_line, walk
from ...world.agents import Agent, Guild
from ...world.assembly import World
from ...world.decisions import Decision
from ...world.documents import Document
from ...world.entries import Entry
from ...world.protocols import Protocol
from ...world.regards import REGARD_KINDS, Regard
from . import urls

UNDATED = "undated"
_ROTATED = re.compile(r"\d{4}|archiv", re.IGNORECASE)
# What a browser or GitHub understands on any page.
_WHOLE_PAGE = re.compile(r"top|readme|L\d+(?:-L\d+)?|:~:.*")


class Outline:
    """The places in one document that a `#fragment` can name: a heading, a given id, or a `^block`."""

    def __init__(self, document: Document) -> None:
        self._blocks = document.whole
        self._headings: dict[str, Node] = {}
        self._targets: dict[str, Node] = {}
        self._by_path: dict[tuple[str, ...], Node] = {}
        above: list[tuple[int, str]] = []
        for node in walk(self._blocks):
            if node.kind == "heading":
                words = letters(one_line(node.children))
                above = [*(each for each in above if each[0] < node.level), (node.level, words)]
                for size in range(1, len(above)):  # A path may skip levels.
                    for parents in combinations([name for _, name in above[:-1]], size):
                        self._by_path.setdefault((*parents, words), node)
                for name in (words, letters(node.value)):
                    self._headings.setdefault(name or node.value, node)
                self._targets |= {inner.target: node for inner in walk([node]) if inner.target}
            elif node.target:
                self._targets.setdefault(node.target, node)

    def find(self, fragment: str) -> Node | None:
        """`Two#Sub` is the heading `Sub` under `Two`."""
        name = fragment.removeprefix("user-content-")
        path = tuple(letters(part) for part in name.split("#"))
        return (
            self._targets.get(target_id(name.rpartition("#")[2]))
            or self._by_path.get(path)
            or self._headings.get(letters(name) or "section")
        )

    def part(self, fragment: str) -> Nodes:
        """A heading with all that is under it, or one named block."""
        node = self.find(fragment)
        if node is None or node.kind == "tag":
            return ()
        if node.kind == "item":
            return [Node("list", children=[node])]
        if node.kind != "heading" or node not in self._blocks:
            return [node]
        below = self._blocks[self._blocks.index(node) + 1 :]
        return [node, *takewhile(lambda block: block.kind != "heading" or block.level > node.level, below)]


class UrlMap:
    def __init__(self, world: World, *, home: str, directory_urls: bool) -> None:
        self.home = home
        self._world = world
        self._directory_urls = directory_urls
        self._agents = _agent_urls(world.agents)
        self._home_of = cache(self._find_home)
        self._places_in = cache(self._find_places)
        self._feed = world.shallowest(world.layout.feed)
        self._told_apart = cache(self._tell_family_apart)

    def address(self, url: str) -> str:
        """The URL as a link must spell it."""
        if self._directory_urls:
            return url
        page, mark, anchor = url.partition("#")
        return f"{page}index.html{mark}{anchor}" if not page or page.endswith("/") else url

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
        return f"guilds/{urls.segment(fold(guild.name))}/"

    def tag(self, tag: str) -> str:
        return f"tags/{urls.segment(fold(tag))}/"

    def folder(self, folder: str) -> str:
        """Folders have their own prefix, as `a/` and `a.md` may both exist."""
        return f"folders/{urls.segments(folder)}" if folder else "files/"

    def protocol(self, protocol: Protocol) -> str:
        return f"protocols/{protocol.id.lower()}/"

    def decision(self, decision: Decision) -> str:
        if self.is_at_its_file(decision):
            return self.document(decision.document)
        return f"decisions/{urls.segment(decision.label, decision.key)}/"

    def is_at_its_file(self, decision: Decision) -> bool:
        return decision.is_whole_file and self.has_plain_page(decision.document)

    def document(self, document: Document) -> str:
        home = self._home_of(document)
        return urls.file_url(document.path) if home is None else home

    def has_plain_page(self, document: Document) -> bool:
        """Whether no section shows this document in a form of its own."""
        return self._home_of(document) is None

    def blocks_at_home(self, document: Document) -> Nodes:
        """The blocks that are shown, with their anchors, at the document's URL; its entries aside."""
        if protocol := self._sheet(document):
            return protocol.best.body
        regard, stream = self._current_regard(document), self._world.streams.get(document)
        if regard or (stream and document.kind in STREAM_KINDS):
            return [*(regard.prose if regard else ()), *((*stream.preamble, *stream.notes) if stream else ())]
        return document.body

    def day(self, entry: Entry) -> str:
        return f"timeline/{entry.moment.day or UNDATED}/"

    def anchor(self, entry: Entry) -> str:
        return self._told_apart(entry.document.family).get(entry, (entry.name,))[0]

    def alias(self, entry: Entry) -> str:
        """Its other anchor, where it is the first of several entries with one name."""
        return self._told_apart(entry.document.family).get(entry, ("", ""))[1]

    def permalink(self, entry: Entry) -> str:
        return f"{self.day(entry)}#{self.anchor(entry)}"

    def outline(self, document: Document) -> Outline:
        return self._world.cache.get(document, "outline", None, lambda: Outline(document))

    def fragment(self, document: Document, fragment: str) -> str | None:
        """None where it names nothing. A place that no page shows with an id leads to its document."""
        if node := self.outline(document).find(fragment):
            return self._places_in(document).get(_id_of(node)) or self.document(document)
        if _WHOLE_PAGE.fullmatch(fragment):
            return self.document(document)
        return self._places_in(document).get(fragment)

    def id_prefix(self, document: Document) -> str:
        """What to put before the ids of its headings, where several documents share a page."""
        card = (self._home_of(document) or "").partition("#")[2]
        return card and f"{card}_"

    def has_folder_page(self, document: Document) -> bool:
        """Only a version can lack one, so most pages need not list the folders."""
        return document.kind is not Kind.VERSION or document.folder in self.folders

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

    def _tell_family_apart(self, family: str) -> dict[Entry, tuple[str, str]]:
        """The anchor and the alias of each entry that shares its name."""
        world = self._world
        streams = [world.streams[document] for document in world.streams if document.family == family]
        others = [entry for document, entry in world.whole_file_entries.items() if document.family == family]
        entries = chain(*(stream.entries for stream in streams), others)
        return world.cache.get(
            None, f"anchors of {family}", (streams, others), partial(_of_shared_names, entries)
        )

    def _find_places(self, document: Document) -> dict[str, str]:
        """The URL of each id and each entry's anchor. An id within an entry leads to the entry."""
        stream = self._world.streams.get(document)
        by_line = {entry.line: entry for entry in stream.entries} if stream else {}
        found = {self.anchor(entry): self.permalink(entry) for entry in stream.entries} if stream else {}
        for entry in by_line.values():
            found |= dict.fromkeys(filter(None, map(_id_of, walk(entry.body))), self.permalink(entry))
        for node in walk(document.body) if by_line else ():
            if _id_of(node) and node.line in by_line:
                found[_id_of(node)] = self.permalink(by_line[node.line])
        start = f"{self.document(document).partition('#')[0]}#{self.id_prefix(document)}"
        shown = filter(None, map(_id_of, walk(self.blocks_at_home(document))))
        return found | {name: start + name for name in shown}

    def _find_home(self, document: Document) -> str | None:
        world, path = self._world, document.path
        owner = world.owner_of.get(document)
        if document is world.home:
            return self.home
        if document.kind is Kind.SESSION:
            stem = without_suffix(path.rpartition("/")[2])
            return f"sessions/{urls.segment(stem, None if path == f'sessions/{stem}.md' else path)}/"
        if protocol := self._sheet(document):
            return self.protocol(protocol)
        if document is self._feed:
            return "feed/"
        if owner and document is owner.identity:
            return self.agent(owner)
        if owner and document is owner.soul:
            return f"{self.agent(owner)}#soul"
        if owner and document is owner.evolution:
            return f"{self.agent(owner)}evolution/"
        if owner and self._current_regard(document):
            return f"{self.regards(owner)}#{slug(document.stem)[:60]}_{short_hash(path)}"
        if document.kind in STREAM_KINDS:
            return f"streams/{urls.segment(without_suffix(path), path)}/"
        return None

    @cached_property
    def sheets(self) -> dict[Document, Protocol]:
        return {p.best.document: p for p in self._world.protocols.values() if p.best.is_sheet}

    def _sheet(self, document: Document) -> Protocol | None:
        return self.sheets.get(document) if document.kind is Kind.PROTOCOL else None

    def _current_regard(self, document: Document) -> Regard | None:
        owner = self._world.owner_of.get(document) if document.kind in REGARD_KINDS else None
        return owner.current_regards.get(document) if owner else None


def _id_of(node: Node) -> str:
    """It stays the same in the copies that readers make."""
    return node.value if node.kind == "heading" else node.target


def _agent_urls(agents: Iterable[Agent]) -> dict[Agent, str]:
    found, taken = {}, set()
    for agent in sorted(agents, key=lambda agent: (agent.pack.count("/"), agent.pack)):
        name = re.sub(r"\.(?:agent|toml)\Z", "", agent.pack.rpartition("/")[2]) or agent.slug
        found[agent] = f"agents/{urls.segment(name, agent.pack if name in taken else None)}/"
        taken.add(name)
    return found


def _of_shared_names(given: Iterable[Entry]) -> dict[Entry, tuple[str, str]]:
    names = list(map(attrgetter("name"), entries := list(given)))
    repeated = {name for name, count in Counter(names).items() if count > 1}
    # What the public gets comes first, so that a permalink is the same for both audiences.
    shared = sorted(compress(entries, map(repeated.__contains__, names)), key=attrgetter("document.withheld"))
    return dict(chain.from_iterable(map(_tell_apart, grouped((e.name, e) for e in shared).values())))


def _tell_apart(entries: Sequence[Entry]) -> Iterator[tuple[Entry, tuple[str, str]]]:
    """Each is anchored by its text, since a rotation changes which of them is read first.

    The one written first was once alone, so the bare name leads to it too.
    """
    name, hashes = entries[0].name, {e: short_hash(one_line([*e.title, *e.body])) for e in entries}
    rivals = [entry for entry in entries if entry.document.withheld == entries[0].document.withheld]
    are_copies = len({hashes[entry] for entry in rivals}) == 1
    # A rotation takes the oldest entries, to a file with a date or `archive` in its path.
    rotated = [entry for entry in rivals if _ROTATED.search(entry.document.path)]
    oldest = min(rotated, key=lambda entry: entry.document.path, default=rivals[0])
    taken = {name}
    for entry in entries[are_copies:]:
        anchor = name
        while anchor in taken:
            anchor += f"-{hashes[entry]}"
            if anchor in taken:
                anchor += f"-{entry.line}"
        taken.add(anchor)
        if are_copies or entry is not oldest:
            yield entry, (anchor, "")
        else:  # Once rotated, it will not move again.
            yield entry, (name, anchor) if rotated else (anchor, name)
