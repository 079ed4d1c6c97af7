"""The open tasks that name the founder."""

from collections.abc import Iterator
from typing import NamedTuple

from ..layouts.kinds import FROZEN_KINDS, Kind
from ..source.tree import BLOCK_KINDS, Node, one_line, unstruck, walk
from .assembly import World
from .documents import Document
from .handles import FOUNDER, HANDLE


class Task(NamedTuple):
    document: Document
    text: str


def founder_tasks(world: World) -> Iterator[Task]:
    """The latest changed files first. A letter is read, not ticked, so its tasks would never close."""
    founder = world.handles.seat(FOUNDER)
    files = (
        d
        for d in world.documents
        if "[ ]" in (d.source.body or "") and d.kind not in (*FROZEN_KINDS, Kind.MAIL)
    )
    for document in sorted(files, key=lambda document: document.last_change.order, reverse=True):
        for item in (node for node in walk(document.body) if node.kind == "item"):
            own = _own_line(item)
            is_open = any(node.kind == "task" and not node.level for node in own)
            if is_open and founder in map(world.handles.seat, HANDLE.findall(unstruck(own))):
                yield Task(document, one_line(own))


def _own_line(item: Node) -> list[Node]:
    """Without the items below it."""
    inlines = [node for node in item.children if node.kind not in BLOCK_KINDS]
    return [
        *inlines,
        *(node for first in item.children[:2] if first.kind == "paragraph" for node in first.children),
    ]
