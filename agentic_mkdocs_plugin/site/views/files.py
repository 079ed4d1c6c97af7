"""Folders, tags, and a page for each document that no other section shows."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from itertools import pairwise
from typing import NamedTuple, TypeVar

from ...grouping import grouped
from ...source.names import natural_order
from ...world.agents import Agent
from ...world.documents import INDEX_NAMES, Document
from ...world.regards import Regard
from ..addresses import urls
from ..context import SiteContext
from ..pages import (
    Branch,
    Crumb,
    Excerpt,
    Heading,
    Page,
    Pages,
    Sidebar,
    contents_of,
    document_crumb,
    document_page,
    in_sequence,
    paginate,
)
from .agents import trail_below

ROWS_A_PAGE = 200
RECENT_DOCUMENTS = 100
SIDEBAR_PAGES = 30
SIDEBAR_FOLDERS = 12
_Item = TypeVar("_Item")


class Folder(NamedTuple):
    path: str
    size: int
    readme: Document | None = None


def ancestry(folder: str) -> list[str]:
    """The root, then each folder down to this one."""
    names = folder.split("/") if folder else []
    return ["/".join(names[:depth]) for depth in range(len(names) + 1)]


class FolderTree:
    def __init__(self, context: SiteContext) -> None:
        self._context = context
        self.documents = cache(lambda folder: sorted(context.url_map.folders[folder], key=lambda d: d.order))
        self.crumb = cache(self._crumb)
        self._document_crumb = cache(lambda document: document_crumb(context, document))
        self._positions = cache(lambda folder: {d: n for n, d in enumerate(self.documents(folder))})

    def trail(self, folder: str) -> list[Crumb]:
        return list(map(self.crumb, ancestry(folder)))

    def readme(self, folder: str) -> Document | None:
        """One that a section already shows, as the home page may, is not shown again."""
        url_map = self._context.url_map
        named = {d.stem.lower(): d for d in url_map.folders[folder] if d.is_index}
        return next(filter(url_map.has_plain_page, (named[n] for n in INDEX_NAMES if n in named)), None)

    def sidebar(self, folder: str, document: Document | None = None) -> Sidebar:
        """Of the document's page, or without one of the folder's own."""
        position = self._positions(folder)[document] if document else 0
        parent = folder.rpartition("/")[0]
        siblings = self.subfolders[parent] if folder else ()
        return Sidebar(
            self.crumb(folder),
            _excerpt(self.documents(folder), position, SIDEBAR_PAGES, self._document_crumb),
            _excerpt(self.subfolders[folder], 0, SIDEBAR_FOLDERS, self.crumb),
            self.crumb(parent) if folder else None,
            _excerpt(siblings, siblings.index(folder) if folder else 0, SIDEBAR_FOLDERS, self.crumb),
        )

    def _crumb(self, folder: str) -> Crumb:
        label = folder.rpartition("/")[2] or self._context.language.gettext("Documents")
        return Crumb(label, self._context.url_map.folder(folder))

    @cached_property
    def subfolders(self) -> dict[str, list[str]]:
        folders = sorted(sorted(filter(None, self._context.url_map.folders)), key=natural_order)
        return defaultdict(list, grouped((folder.rpartition("/")[0], folder) for folder in folders))


def _excerpt(items: Sequence[_Item], position: int, size: int, crumb: Callable[[_Item], Crumb]) -> Excerpt:
    start = max(0, min(position - size // 2, len(items) - size))
    return Excerpt(list(map(crumb, items[start : start + size])), start > 0, start + size < len(items))


def pages(context: SiteContext) -> Pages:
    if context.world.documents:
        tree = FolderTree(context)
        under = ("files/index.html", "files/page-", "folders/")
        yield Branch(under, partial(_folders, context, tree), tree.crumb(""))
        yield Branch("files/", partial(_documents, context, tree))
        yield Branch("recent/", partial(_recent, context, tree))
        yield Branch("tags/", partial(_tags, context, tree))


def _folders(context: SiteContext, tree: FolderTree) -> Pages:
    counts: Counter[str] = Counter()
    public: set[str] = set()
    for folder, documents in context.url_map.folders.items():
        counts.update(dict.fromkeys(ancestry(folder), len(documents)))
        if not all(document.withheld for document in documents):
            public.update(ancestry(folder))

    def pages_of(folder: str) -> Iterator[Page]:
        *trail, own = tree.trail(folder)
        bare = Page(own.url, own.label, "folder.html", {"folder": folder, "readme": None}, trail)
        page = replace(bare, withheld=folder not in public, sidebar=partial(tree.sidebar, folder))
        below = [Folder(path, counts[path], tree.readme(path)) for path in tree.subfolders[folder]]
        first, *others = paginate(page, [*below, *tree.documents(folder)], ROWS_A_PAGE)
        yield _with_readme(first, readme) if (readme := tree.readme(folder)) else first
        yield from others

    return (Branch(tree.crumb(f).url, partial(pages_of, f)) for f in sorted(context.url_map.folders))


def _with_readme(page: Page, readme: Document) -> Page:
    parts = [heading._replace(level=3) for heading in contents_of(readme.body) if heading.level == 2]
    title = Heading(readme.heading if readme.title else readme.label, "folder_readme")
    return replace(page, context={**page.context, "readme": readme}, contents=[title, *parts])


def _documents(context: SiteContext, tree: FolderTree) -> Pages:
    for folder in sorted(context.url_map.folders):
        yield Branch(urls.files_in(folder), partial(_plain_pages, context, tree, folder))
    for agent in context.world.agents:
        for regard in agent.regards:
            if regard.history:
                under = tuple({urls.files_in(version.folder) for version in regard.history})
                yield Branch(under, partial(_history, context, agent, regard))


def _plain_pages(context: SiteContext, tree: FolderTree, folder: str) -> Pages:
    plain = list(filter(context.url_map.has_plain_page, tree.documents(folder)))
    trail = tree.trail(folder) if plain else ()

    def page(document: Document) -> Page:
        bare = document_page(context, document, "document.html", trail)
        return replace(bare, sidebar=partial(tree.sidebar, folder, document))

    return in_sequence(plain, partial(document_crumb, context), page)


def _history(context: SiteContext, agent: Agent, regard: Regard) -> Pages:
    regards = Crumb(context.language.gettext("Regards"), context.url_map.regards(agent))
    trail = [*trail_below(context, agent), regards]
    successors = dict(pairwise([*reversed(regard.history), regard.document]))
    return in_sequence(
        list(successors),
        partial(document_crumb, context),
        lambda old: document_page(context, old, "version.html", trail, successor=successors[old]),
    )


def _recent(context: SiteContext, tree: FolderTree) -> Iterator[Page]:
    letters = (letter for each in context.world.conversations.values() for letter in each)
    second_copies = {copy for letter in letters for copy in letter.copies[1:]}
    listed = (d for folder in context.url_map.folders.values() for d in folder if d not in second_copies)
    dated = [document for document in listed if document.last_change.at and not document.is_template]
    dated.sort(key=lambda document: document.last_change.order, reverse=True)
    label = context.language.gettext("Recently updated")
    yield Page("recent/", label, "recent.html", {"documents": dated[:RECENT_DOCUMENTS]}, tree.trail(""))


def _tags(context: SiteContext, tree: FolderTree) -> Iterator[Page]:
    tags, _ = context.world.tags, context.language.gettext
    if not tags:
        return
    index = Page("tags/", _("Tags"), "tags.html", trail=tree.trail(""))
    yield from paginate(index, list(tags.values()), 5 * ROWS_A_PAGE)
    for tag, documents in tags.values():
        url, withheld = context.url_map.tag(tag), all(document.withheld for document in documents)
        page = Page(url, tag, "tag.html", {"total": len(documents)}, index.below, withheld=withheld)
        yield from paginate(page, sorted(documents, key=lambda document: document.order), ROWS_A_PAGE)
