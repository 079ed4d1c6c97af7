"""Which documents have a page of history, and where."""

from functools import cached_property
from heapq import nlargest

from ...history.document_history import DocumentHistories
from ...history.git_history import GitHistory
from ...world.assembly import World
from ...world.documents import Document
from . import urls

PAGES_IN_A_BUILD = 500
"""A written site has them for the documents changed last. A preview makes any, as it makes few."""


class HistoryPages(DocumentHistories):
    def __init__(self, world: World, past: GitHistory | None, *, on_demand: bool) -> None:
        super().__init__(world, past)
        self._on_demand = on_demand

    def url(self, document: Document) -> str:
        """Empty where it has no such page."""
        has_page = self.has_several_texts(document) if self._on_demand else document in self._written
        return f"history/{urls.file_url(document.path).removeprefix('files/')}" if has_page else ""

    @cached_property
    def _written(self) -> set[Document]:
        found = filter(self.has_several_texts, self._world.documents)
        return set(nlargest(PAGES_IN_A_BUILD, found, key=lambda document: document.last_change.order))
