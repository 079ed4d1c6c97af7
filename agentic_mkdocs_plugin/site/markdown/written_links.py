"""The links and mentions of a file, unresolved: they stay cached when another file changes."""

import os
import posixpath
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import unquote

from ...findings import Report
from ...privacy.survey import DocsDir
from ...source.dialect import PROSE
from ...source.markdown import parse
from ...source.names import is_markdown
from ...source.raw_html import PLAYERS
from ...source.tree import Node, Nodes, walk_with_lines
from ...world.assembly import World
from ...world.documents import Document
from ...world.entries import Entry
from ...world.protocols import Statement
from ...world.sessions import Voice
from ...world.streams import newest_first
from .links import Form, Links, mention_texts

Pointer = str | tuple[Form, str]
"""The text of a mention such as `@iris`, or the form and destination of a link."""
_Passage = tuple[Entry | str, Nodes]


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
            elif node.kind in _LINKING_KINDS and (link := written_link(node)):
                self.passages.setdefault(link, []).append(passage)
            elif node.children or node.footnote:
                self._collect(node.footnote.children if node.footnote else node.children, passage)


_LINKING_KINDS = frozenset({"link", "wikilink", "image", "tag"})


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
        if node.kind in _LINKING_KINDS and (link := written_link(node)):
            yield node, line, link


def source_of(node: Node) -> str:
    """The file that a raw tag shows or plays. Of a `srcset`, the first."""
    if node.kind != "tag" or node.value not in ("img", "source", *PLAYERS):
        return ""
    return node.get("src") or next(iter(node.get("srcset").split()), "").rstrip(",")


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
