"""Open tasks: the boxes that name the founder, and the files that are tasks."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..layouts.kinds import FROZEN_KINDS, Kind
from ..source.names import fold
from ..source.tree import BLOCK_KINDS, Node, one_line, unstruck, walk
from .assembly import World
from .decisions import facts_in
from .documents import Document
from .handles import FOUNDER, HANDLE

_TASK_PATH = re.compile(r"(?:^|/)(?:tasks?|to-?dos?|taches|tickets|issues)(?:/|\.md$)")
_CLOSED = re.compile(
    r"\W*(?:done|complet|clos|cancel|resolved|merged|shipped|finished|implemented|won.?t ?(?:do|fix)|dropped"
    r"|fixed|abandon|reject|duplicate|archiv|deprecat|obsolet|super[sc]ed"
    r"|fait|fini|termin|ferme|annul|livre|resolu)[delns]*\b"
)
"""Any other status is open: a task that is listed wrongly costs less than one that is missed."""


class Task(NamedTuple):
    document: Document
    line: int
    text: str
    """A box's own words, or a file's status."""
    seats: tuple[str, ...]


def is_closed(status: str) -> bool:
    return bool(_CLOSED.match(fold(status)))


def is_put_away(document: Document) -> bool:
    """Whether it is in a folder such as `done/` or `archive/`."""
    return any(is_closed(name.strip("_")) for name in document.folder.split("/"))


def task_files(world: World) -> Iterator[Task]:
    """The latest changed first. With no status, a file is open while it has an open box."""
    for document in sorted(world.of_kind(Kind.DOCUMENT), key=lambda d: d.last_change.order, reverse=True):
        fields = document.fields
        is_task = _TASK_PATH.search(fold(document.path)) or fold(fields.text("type")) == "task"
        if is_task and not (document.is_template or document.is_index or is_put_away(document)):
            status = facts_in(document, document.body).get("status", "")
            if not is_closed(status) if status else any(map(_is_open_box, walk(document.body))):
                owners = (name for key in ("assignee", "assigned_to", "owner") for name in fields.list(key))
                yield Task(document, fields.line("status"), status, tuple(map(world.handles.seat, owners)))


def founder_tasks(world: World) -> Iterator[Task]:
    """The latest changed files first. A letter is read, not ticked, so its tasks would never close."""
    founder = world.handles.seat(FOUNDER)
    files = (d for d in world.documents if "[ ]" in (d.source.body or "") and not d.is_template)
    for document in sorted(files, key=lambda document: document.last_change.order, reverse=True):
        for item in walk(document.body) if document.kind not in (*FROZEN_KINDS, Kind.MAIL) else ():
            own = _own_line(item) if item.kind == "item" else []
            named = map(world.handles.seat, HANDLE.findall(unstruck(own)))
            if any(map(_is_open_box, own)) and founder in named:
                yield Task(document, item.line, one_line(own), (founder,))


def _is_open_box(node: Node) -> bool:
    return node.kind == "task" and not node.level


def _own_line(item: Node) -> list[Node]:
    """Without the items below it."""
    firsts = (node for first in item.children[:2] if first.kind == "paragraph" for node in first.children)
    return [*(node for node in item.children if node.kind not in BLOCK_KINDS), *firsts]
