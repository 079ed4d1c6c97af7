"""What a link, a path, a handle or a protocol number leads to.

Only what the audience gets is known here, so a withheld file is exactly a missing one.
"""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Literal
from urllib.parse import unquote

from ...findings import Report
from ...privacy.attachments import served_suffix
from ...privacy.survey import DocsDir
from ...source.dialect import PROSE
from ...source.markdown import parse
from ...source.names import PathIndex, caseless, fold, is_markdown, without_suffix
from ...source.raw_html import PLAYERS
from ...source.tree import Node, Nodes, walk_with_lines
from ...world.agents import Agent
from ...world.assembly import World
from ...world.documents import INLINE_TAG, Document
from ...world.handles import FOUNDER, FOUNDER_NAMES, NAME_PATTERN
from ...world.protocols import Protocol
from ...world.scribes import ARROWS
from ..addresses import urls
from ..addresses.url_map import UrlMap

_EXTERNAL = re.compile(r"(?:https?|ftp)://|mailto:|tel:", re.IGNORECASE)
_LAST_ENTITY = re.compile(r"&[A-Za-z0-9]++;$")
_AFTER_P = r"(?<![\w@-]P)[-‑](?P<number>\d{3,6})\b"
PROTOCOL_NUMBER = f"P{_AFTER_P}"
_PROTOCOL_NAME = re.compile(r"(?:proto-)?p[-‑](\d{3,6})(?:\.md)?", re.IGNORECASE)
# It starts with a set of first characters, by which a search skips ahead quickly.
_MENTION = re.compile(
    r"[@PShw](?<![\w@].)(?:"
    rf"(?<=@)(?P<handle>{NAME_PATTERN})"
    rf"|(?<=P){_AFTER_P}"
    r"|(?:(?<=h)ttps?://|(?<=w)ww\.)\w[^\s<>«»“”\"]*+"
    rf"|(?<=S)ignal (?:à )?(?P<signalled>{NAME_PATTERN})(?= ?:|\Z)"
    r")"
)
Form = Literal["link", "wikilink", "picture", "embed", "code"]
LINKING_KINDS = frozenset({"link", "wikilink", "image", "tag"})


@dataclass(frozen=True, slots=True)
class Target:
    url: str
    """Relative to the site's root, unless it is external."""
    subject: Agent | Protocol | Document | None = None
    is_external: bool = False
    attachment: str = ""
    lost_fragment: str = ""
    """A fragment that names nothing in the document."""


class Links:
    def __init__(self, world: World, url_map: UrlMap) -> None:
        self._world = world
        self._url_map = url_map
        by_depth = sorted(world.agents, key=lambda agent: agent.pack.count("/"), reverse=True)
        self._agents = {agent.slug: agent for agent in by_depth}
        self.handle = cache(self._handle)

    @classmethod
    def within(cls, world: World) -> Links:
        """For asking what a link leads to, where no site is made."""
        return cls(world, UrlMap(world, home="", directory_urls=True))

    def agent(self, handle: str) -> Agent | None:
        return self._agents.get(self._world.handles.seat(handle))

    def heading(self, document: Document, fragment: str) -> str:
        """The URL of the heading that a fragment names, however it was slugged; else the document's."""
        return self._in_document(document, fragment).url

    def mentions(self, text: str) -> Iterator[tuple[int, int, Target]]:
        """The handles, protocol numbers, signals and bare URLs of a text that lead somewhere."""
        for match in _MENTION.finditer(text):
            end = match.end()
            if match["handle"]:
                target = self.handle(match["handle"])
            elif match["number"]:
                target = self._protocol(int(match["number"]))
            elif match["signalled"]:
                yield from self._signal(match)
                continue
            else:
                url = _without_punctuation(match[0])
                end = match.start() + len(url)
                target = Target(url if url[0] == "h" else f"http://{url}", is_external=True)
            if target:
                yield match.start(), end, target

    def tags(self, text: str, origin: Document) -> Iterator[tuple[int, int, Target]]:
        for tag in INLINE_TAG.finditer(text):
            if tag[2] in origin.tags and fold(tag[2]) in self._world.tags:
                yield *tag.span(), Target(self._url_map.tag(tag[2]))

    def follow(self, form: Form, written: str, origin: Document | None) -> Target | None:
        if form == "code":
            return self.code_path(written, origin)
        target = (self.wikilink if form in ("wikilink", "embed") else self.link)(written, origin)
        if form in ("embed", "picture") and target and isinstance(note := target.subject, Document):
            return self._export_of(note) or target
        return target

    def _export_of(self, note: Document) -> Target | None:
        """The picture that Excalidraw keeps beside its note."""
        stem = without_suffix(note.path)
        paths = (stem + end for end in (".svg", ".png", ".light.svg", ".light.png") if note.is_drawing)
        return next((self._exact(path, "") for path in paths if path in self._world.attachments), None)

    def link(self, destination: str, origin: Document | None) -> Target | None:
        """A name with no folder may be that of a file anywhere, as Obsidian writes it."""
        name, _, fragment = map(unquote, destination.strip().partition("#"))
        found = self._at_path(destination, origin)
        path = not found and self._by_file_name.get(caseless(name).removesuffix(".md"))
        return self._exact(path, fragment) if path else found

    def _at_path(self, destination: str, origin: Document | None) -> Target | None:
        destination = destination.strip()
        if destination.startswith("//"):
            destination = f"https:{destination}"
        if _EXTERNAL.match(destination):
            return Target(destination, is_external=True)
        path, _, fragment = destination.partition("#")
        if not path:
            return self._in_document(origin, unquote(fragment)) if origin else None
        folder = origin.folder if origin else ""
        if found := self._paths.find(destination, folder):
            return self._exact(*found)
        found = self._old_paths.find(destination, folder)
        return self._exact(self._aliases[found[0]], found[1]) if found else None

    def wikilink(self, destination: str, origin: Document | None) -> Target | None:
        destination = destination.removesuffix("\\")  # `[[a\|b]]`, as a table needs it.
        name, _, fragment = (part.strip() for part in destination.partition("#"))
        found = self._at_path(destination, origin)
        if found and (found.subject or found.attachment or found.is_external):
            return found
        if path := self._by_name.get(caseless(name).removesuffix(".md")) or self._paths.find_by_end(name):
            return self._exact(path, fragment)
        mentioned = (target for start, end, target in self.mentions(name) if end - start == len(name))
        return next(mentioned, None) or self.handle(name) or found

    def code_path(self, code: str, origin: Document | None) -> Target | None:
        """A code span that holds the path of a Markdown file, or only a protocol's number."""
        is_path = is_markdown(code) or is_markdown(code.rpartition("#")[0])
        target = self._at_path(code, origin) if is_path else None
        if target and target.subject:
            return target
        named = _PROTOCOL_NAME.fullmatch(code.strip())
        return self._protocol(int(named[1])) if named else None

    def _handle(self, name: str) -> Target | None:
        world, url_map = self._world, self._url_map
        seat = world.handles.seat(name)
        if agent := self._agents.get(seat) or (seat in FOUNDER_NAMES and self._agents.get(FOUNDER)):
            return Target(url_map.agent(agent), agent)
        if seat in FOUNDER_NAMES and any(r.subject == FOUNDER for a in world.agents for r in a.regards):
            return Target(url_map.subject(FOUNDER))
        if seat == "all" and world.agents:
            return Target("agents/")
        if guild := world.guilds.get(fold(name)):
            return Target(url_map.guild(guild))
        return Target(f"seats/{urls.segment(seat)}/") if seat in self._world.seats_without_a_pack else None

    def _signal(self, match: re.Match[str]) -> Iterator[tuple[int, int, Target]]:
        """A scribe is linked even without the arrow. "Signal reçu :" names no agent."""
        name = match["signalled"]
        roster = self._world.scribes.seen_by(self._world.settings.audience)
        if (_has_arrow(match) or roster.is_scribe(name)) and (agent := self.agent(name)):
            yield *match.span("signalled"), Target(self._url_map.agent(agent), agent)
        elif writer := roster.is_scribe(name) and roster.writer(name):
            yield *match.span("signalled"), Target(f"scribes/#{writer.anchor}")

    def _protocol(self, number: int) -> Target | None:
        protocol = self._world.protocols.get(number)
        return Target(self._url_map.protocol(protocol), protocol) if protocol else None

    def _exact(self, path: str, fragment: str) -> Target:
        if path.endswith("/"):
            return Target(self._url_map.folder("" if path == "./" else path[:-1]))
        if path in self._documents:
            return self._in_document(self._documents[path], fragment)
        return Target(urls.attachment_url(path, served_suffix(path)), attachment=path)

    def _in_document(self, document: Document, fragment: str) -> Target:
        if url := fragment and self._url_map.fragment(document, fragment):
            return Target(url, document)
        return Target(self._url_map.document(document), document, lost_fragment=fragment)

    @cached_property
    def _aliases(self) -> dict[str, str]:
        """For each alias, spelt as a path, the path of its document."""
        documents = reversed(self._world.documents)
        return {f"{without_suffix(alias).strip('/')}.md": d.path for d in documents for alias in d.aliases}

    @cached_property
    def _old_paths(self) -> PathIndex:
        return PathIndex([*self._aliases])

    @cached_property
    def _documents(self) -> dict[str, Document]:
        return {document.path: document for document in self._world.documents}

    @cached_property
    def _paths(self) -> PathIndex:
        folders = (f"{folder or '.'}/" for folder in self._url_map.folders)
        return PathIndex([*folders, *self._world.attachments, *self._documents])

    @cached_property
    def _deepest_first(self) -> list[Document]:
        return sorted(self._world.documents, key=lambda document: document.path.count("/"))[::-1]

    @cached_property
    def _by_file_name(self) -> dict[str, str]:
        """The shallowest file of each name."""
        attachments = sorted(self._world.attachments, key=lambda path: path.count("/"))[::-1]
        names = {caseless(path.rpartition("/")[2]): path for path in attachments}
        return names | {caseless(document.stem): document.path for document in self._deepest_first}

    @cached_property
    def _by_name(self) -> dict[str, str]:
        """What a wikilink may name: a file wherever it is, else a label or alias."""
        aliases = {caseless(without_suffix(alias)): path for alias, path in self._aliases.items()}
        return aliases | {caseless(d.label): d.path for d in self._deepest_first} | self._by_file_name


def mention_texts(text: str) -> list[str]:
    """What may be mentions, each cut out so that it still leads to the same place."""
    return [f"→ {m[0]}" if m["signalled"] and _has_arrow(m) else m[0] for m in _MENTION.finditer(text)]


def _has_arrow(signal: re.Match[str]) -> bool:
    return signal.string[max(0, signal.start() - 4) : signal.start()].rstrip().endswith(ARROWS)


def _without_punctuation(url: str) -> str:
    url = _LAST_ENTITY.sub("", url) if url[-1] == ";" else url
    unopened, end = url.count(")") - url.count("("), len(url)
    while url[end - 1] in "?!.,:;*_~'’…]" or (url[end - 1] == ")" and unopened > 0):
        unopened -= url[end - 1] == ")"
        end -= 1
    return url[:end]


def written_link(node: Node) -> tuple[Form, str] | None:
    if node.kind == "link" or node.kind == "wikilink":
        return node.kind, node.value
    if node.kind == "image":
        return "embed" if node.get("embed") else "picture", node.value
    if source := source_of(node):
        return "picture", source
    if node.kind == "tag" and node.value == "a" and node.get("href"):
        return "link", node.get("href")
    return None


def links_in(nodes: Nodes) -> Iterator[tuple[Node, int, tuple[Form, str]]]:
    """Each with its line."""
    for node, line in walk_with_lines(nodes):
        if node.kind in LINKING_KINDS and (link := written_link(node)):
            yield node, line, link


def source_of(node: Node) -> str:
    """The file that a raw tag shows or plays. Of a `srcset`, the first."""
    if node.kind != "tag" or node.value not in ("img", "source", *PLAYERS):
        return ""
    return node.get("src") or next(iter(node.get("srcset").split()), "").rstrip(",")


def path_in_docs(page: str, written: str) -> str:
    """A link's path from `docs_dir`, which it may climb out of."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(page), unquote(written.partition("#")[0])))


def path_in_world(docs_dir: Path | str, path: str, root: Path) -> str | None:
    """Where a path that climbs out of `docs_dir` leads. Names on disk are UTF-8, whatever the locale says."""
    if not path.startswith(".."):
        return None
    name = os.fsdecode(path.replace("\0", "").encode(errors="surrogateescape"))
    on_disk = Path(os.path.realpath(Path(docs_dir, name)))
    if not on_disk.is_relative_to(root):
        return None
    return os.fsencode(on_disk.relative_to(root).as_posix()).decode(errors="replace")


def linked_attachments(docs_dir: DocsDir, world: World, root: Path) -> Iterator[str]:
    """The world's attachments that public pages of `docs_dir` link or embed."""
    links, own_files = Links.within(world), {*docs_dir.public, *docs_dir.withheld}
    for path, page in docs_dir.public.items() if world.attachments else ():
        body = page.text if is_markdown(path) else ""
        for _, _, (form, written) in links_in(parse(body, 1, PROSE, Report("", []))):
            if (own := path_in_docs(path, written)) not in own_files:
                inside = path_in_world(docs_dir.folder, own, root)
                target = links.follow(form, f"/{inside}" if inside else written, None)
                if target and target.attachment:
                    yield target.attachment
