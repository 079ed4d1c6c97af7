"""What the `#fragment` of a link names: a heading, a name that its author gave, a `^block` or an entry."""

import re
from functools import cache
from itertools import combinations, takewhile

from ...source.names import letters
from ...source.obsidian import target_id
from ...source.tree import Node, Nodes, one_line, walk
from ...world.assembly import World
from ...world.documents import Document
from .url_map import UrlMap

# What a browser or GitHub understands on any page.
_WHOLE_PAGE = re.compile(r"top|readme|L\d+(?:-L\d+)?|:~:.*")


class Outline:
    """The places in one document that a fragment can name."""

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


class Fragments:
    def __init__(self, world: World, url_map: UrlMap) -> None:
        self._world = world
        self._url_map = url_map
        self._urls = cache(self._find_urls)
        self._entries = cache(self._find_entries)

    def outline(self, document: Document) -> Outline:
        return self._world.cache.get(document, "outline", None, lambda: Outline(document))

    def url(self, document: Document, fragment: str) -> str | None:
        """None where it names nothing. A place that no page shows with an id leads to its document."""
        if node := self.outline(document).find(fragment):
            return self._urls(document).get(_key(node)) or self._url_map.document(document)
        if _WHOLE_PAGE.fullmatch(fragment):
            return self._url_map.document(document)
        return self._entries(document).get(fragment)

    def _find_urls(self, document: Document) -> dict[str, str]:
        url_map, stream = self._url_map, self._world.streams.get(document)
        found: dict[str, str] = {}
        by_line = {entry.line: entry for entry in stream.entries} if stream else {}
        for entry in by_line.values():
            found |= dict.fromkeys(filter(None, map(_key, walk(entry.body))), url_map.permalink(entry))
        for node in walk(document.body) if by_line else ():
            if _key(node) and node.line in by_line:
                found[_key(node)] = url_map.permalink(by_line[node.line])
        start = f"{url_map.document(document).partition('#')[0]}#{url_map.id_prefix(document)}"
        shown = filter(None, map(_key, walk(url_map.blocks_at_home(document))))
        return found | {key: start + key for key in shown}

    def _find_entries(self, document: Document) -> dict[str, str]:
        stream, url_map = self._world.streams.get(document), self._url_map
        return {url_map.anchor(entry): url_map.permalink(entry) for entry in stream.entries} if stream else {}


def _key(node: Node) -> str:
    """Its id, which stays the same in the copies that readers make."""
    return node.value if node.kind == "heading" else node.target
