"""A world's folders as a reader walks them: what each holds, and the sidebar of a page in one."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import TypeVar

from ..source.names import natural_order
from ..world.documents import Document
from .context import SiteContext
from .pages import Crumb, Excerpt, Sidebar, document_crumb

SIDEBAR_PAGES = 30
SIDEBAR_FOLDERS = 12
_README_NAMES = ("readme", "index", "_index")
_Item = TypeVar("_Item")


def ancestry(folder: str) -> list[str]:
    """The root, then each folder down to this one."""
    names = folder.split("/") if folder else []
    return ["/".join(names[:depth]) for depth in range(len(names) + 1)]


class FolderTree:
    def __init__(self, context: SiteContext) -> None:
        self._context = context
        self.documents = cache(self._in_order)
        self.crumb = cache(self._crumb)
        self._document_crumb = cache(lambda document: document_crumb(context, document))
        self._positions = cache(lambda folder: {d: n for n, d in enumerate(self.documents(folder))})

    def subfolders(self, folder: str) -> Sequence[str]:
        return self._subfolders.get(folder, ())

    def trail(self, folder: str) -> list[Crumb]:
        return list(map(self.crumb, ancestry(folder)))

    def readme(self, folder: str) -> Document | None:
        """One that a section already shows, as the home page may, is not shown again."""
        url_map = self._context.url_map
        named = {d.stem.lower(): d for d in url_map.folders[folder] if d.stem.lower() in _README_NAMES}
        return next(filter(url_map.has_plain_page, (named[n] for n in _README_NAMES if n in named)), None)

    def sidebar(self, folder: str, document: Document | None = None) -> Sidebar:
        """Of the document's page, or without one of the folder's own."""
        position = self._positions(folder)[document] if document else 0
        parent = folder.rpartition("/")[0]
        siblings = self.subfolders(parent) if folder else ()
        return Sidebar(
            self.crumb(folder),
            _excerpt(self.documents(folder), position, SIDEBAR_PAGES, self._document_crumb),
            _excerpt(self.subfolders(folder), 0, SIDEBAR_FOLDERS, self.crumb),
            self.crumb(parent) if folder else None,
            _excerpt(siblings, siblings.index(folder) if folder else 0, SIDEBAR_FOLDERS, self.crumb),
        )

    def _in_order(self, folder: str) -> list[Document]:
        return sorted(self._context.url_map.folders[folder], key=lambda document: document.order)

    def _crumb(self, folder: str) -> Crumb:
        label = folder.rpartition("/")[2] or self._context.language.gettext("Documents")
        return Crumb(label, self._context.url_map.folder(folder))

    @cached_property
    def _subfolders(self) -> dict[str, list[str]]:
        found: defaultdict[str, list[str]] = defaultdict(list)
        for folder in sorted(sorted(filter(None, self._context.url_map.folders)), key=natural_order):
            found[folder.rpartition("/")[0]].append(folder)
        return found


def _excerpt(items: Sequence[_Item], position: int, size: int, crumb: Callable[[_Item], Crumb]) -> Excerpt:
    start = max(0, min(position - size // 2, len(items) - size))
    return Excerpt(list(map(crumb, items[start : start + size])), start > 0, start + size < len(items))
