"""Mermaid diagrams that cannot be drawn."""

from ..findings import Problems
from ..layouts.kinds import FROZEN_KINDS
from ..site.markdown.diagrams import drawing, is_diagram
from ..source.tree import walk_with_lines
from ..world.assembly import World
from ..world.documents import Document


def undrawn(document: Document, world: World) -> Problems:
    body = document.source.body or ""
    if document.kind in FROZEN_KINDS or ("ermaid" not in body and "MERMAID" not in body):
        return
    for node, line in walk_with_lines(document.body):
        if is_diagram(node) and (problem := drawing(node.value).problem):
            yield "undrawn-diagram", line, f"this diagram shows as its source ({problem}). Mend it."
