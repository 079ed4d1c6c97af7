"""One entry of a stream: `[stamp] author · level · text`, as a heading or as a bullet."""

import re
from dataclasses import dataclass
from datetime import tzinfo
from functools import lru_cache
from sys import intern

from ..layouts.kinds import Kind
from ..source.dialect import STAMP
from ..source.names import fold, slug
from ..source.times import Moment, read_time
from ..source.tree import BLOCK_KINDS, Node, Nodes, cut, join_lines, lines, plain, without_outer_rules
from .documents import Document, slug_of
from .handles import HANDLE, NAME_PATTERN

LEVELS = ("routine", "significatif", "pivot", "fondateur")
TURNING_LEVELS = ("pivot", "fondateur")

_LEVEL = rf"(?P<level>(?i:{'|'.join(LEVELS)}))"
_SEPARATOR = r"(?: *[·—–] *| +-(?: +|$)| *:(?: +|$)| *(?:\n|$))"
_STAMP = re.compile(rf"{STAMP}(?:{_SEPARATOR}| *)")
_AUTHOR = re.compile(rf"(?P<author>@{NAME_PATTERN}){_SEPARATOR}")
_LEVEL_FIRST = re.compile(rf"{_LEVEL}(?: *[·—–] *| +-(?: +|$)| *(?:\n|$))")
_SOURCE = re.compile(rf"(?P<author>[^·\n]{{1,60}}?) · (?={_LEVEL} *(?:·|$))")
_ANY_SOURCE = re.compile(rf"{_SOURCE.pattern}|(?P<word>[^·\s]{{1,40}}) · ")
_OLD_LEVEL = re.compile(rf"(?i:niveau) *: *{_LEVEL}\b(?: *[·—–-] *| *\.?$| +)")


@dataclass(eq=False, slots=True)
class Entry:
    document: Document
    line: int
    moment: Moment
    author: str
    """As written: a handle, any other source, or nothing."""
    level: str
    title: Nodes
    body: Nodes
    name: str = ""
    """Its family, time and author, which others may share. Never its file's name, as files are rotated."""

    def __post_init__(self) -> None:
        self.name = self.name or entry_name(self.document, self.moment, self.author)


def entry_name(document: Document, moment: Moment, author: str) -> str:
    if at := moment.at:  # Formatting a number is slow, so there are two and not six.
        day, clock = (
            at.year * 10_000 + at.month * 100 + at.day,
            at.hour * 10_000 + at.minute * 100 + at.second,
        )
    when = f"{day:08}-{clock:06}" if at else slug(moment.written)
    return f"{document.family}_{when}{_signature(author.removeprefix('@'), document.pack)}"


@lru_cache(maxsize=2**12)
def _signature(author: str, pack: str | None) -> str:
    owner = slug_of(pack or "")
    names = slug(f"{author} {owner}" if owner != author else author)
    return names and f"-{names}"


def starts_entry(node: Node) -> bool:
    """Whether a heading or a list item opens with a stamp."""
    if node.children and node.children[0].kind == "text" and _STAMP.match(node.children[0].value):
        return True  # Nearly every entry, and quicker than the general case.
    inlines = node.children if node.kind == "heading" else _split_item(node)[0]
    return bool(_STAMP.match(plain(inlines[:3])))


def read_entry(document: Document, start: Node, following: Nodes, zone: tzinfo) -> Entry:
    inlines, blocks = (start.children, following) if start.kind == "heading" else _split_item(start)
    sources = _SOURCE if start.kind == "heading" else _ANY_SOURCE
    written, author, level, length = _read_head(plain(inlines), sources)
    rest = cut(inlines, 0, length)
    title: Nodes = rest
    if start.kind != "heading":
        title, blocks = (), [Node("paragraph", children=rest, line=start.line), *blocks] if rest else blocks
        blocks = [*blocks, *following]
    body = without_outer_rules(blocks)
    if not level:
        level, body = _take_level(body, labelled=document.kind is not Kind.CHAT)
    return Entry(document, start.line, read_time(written, zone), author, level, tuple(title), tuple(body))


def _split_item(item: Node) -> tuple[Nodes, Nodes]:
    """An item's first inlines and its other blocks, in a tight list or a loose one."""
    children = item.children
    if children and children[0].kind in ("paragraph", "heading"):
        return children[0].children, children[1:]
    for count, child in enumerate(children):
        if child.kind in BLOCK_KINDS:
            return children[:count], children[count:]
    return children, ()


def _read_head(text: str, sources: re.Pattern[str]) -> tuple[str, str, str, int]:
    """The stamp, the author, the level, and how many characters they take."""
    stamp = _STAMP.match(text)
    assert stamp
    position, author, level = stamp.end(), "", ""
    if named := _AUTHOR.match(text, position):
        author, position = named["author"], named.end()
    elif not _LEVEL_FIRST.match(text, position) and (source := sources.match(text, position)):
        author, position = source["author"] or source["word"], source.end()
    elif subject := HANDLE.match(text, position):
        author = subject[0]  # "@iris a rallumé la lampe": the handle stays in its sentence.
    if leveled := _LEVEL_FIRST.match(text, position):
        level, position = fold(leveled["level"]), leveled.end()
    return stamp[1], intern(author), intern(level), position


def _take_level(body: list[Node], *, labelled: bool) -> tuple[str, list[Node]]:
    """`**Niveau :**` is a quotation in a chat, past a heading or a rule, and after a line ending in `:`."""

    def replaced(index: int, inlines: Nodes) -> list[Node]:
        return [*body[:index], *([body[index].holding(inlines)] if inlines else []), *body[index + 1 :]]

    for index, block in enumerate(body):
        if block.kind in ("heading", "rule") or (index and _introduces(body[index - 1 : index])):
            break
        if block.kind == "list" and (listed := _take_level(list(block.children), labelled=labelled))[0]:
            return listed[0], replaced(index, listed[1])
        if block.kind not in ("paragraph", "item") or not block.children:
            continue
        first = block.children[0]
        opens = index == 0 and block.kind == "paragraph"
        if opens and (leveled := _LEVEL_FIRST.match(plain(block.children))):
            return fold(leveled["level"]), replaced(0, cut(block.children, 0, leveled.end()))
        if opens and first.kind == "code" and fold(first.value) in LEVELS:
            return fold(first.value), replaced(0, block.children[1:])
        found = lines(block.children)
        for number, line in enumerate(found if labelled else ()):
            if number and _introduces(found[number - 1]):
                break
            if line and line[0].kind == "strong" and (old := _OLD_LEVEL.match(plain(line))):
                found[number] = cut(line, 0, old.end())
                return fold(old["level"]), replaced(index, join_lines(found))
    return "", body


def _introduces(nodes: Nodes) -> bool:
    """Whether it announces a quotation. A bold label alone, such as `**Observation :**`, does not."""
    text = plain(nodes).rstrip()
    return text.endswith((":", "«", "“")) and len(text.rpartition("\n")[2].split()) > 2
