"""Folders, tags, and a page for each document that no other section shows."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from ...source.names import natural_order
from ...world.agents import Agent
from ...world.regards import Regard
from .. import urls
from ..context import SiteContext
from ..pages import Branch, Crumb, Page, Pages, document_crumb, document_page, in_sequence, paginate
from .agents import trail_below

ROWS_A_PAGE = 200
RECENT_DOCUMENTS = 100


class Folder(NamedTuple):
    path: str
    size: int


def pages(context: SiteContext) -> Pages:
    if context.world.documents:
        label = context.language.gettext("Documents")
        yield Branch(
            ("files/index.html", "files/page-", "folders/"),
            partial(_folders, context),
            Crumb(label, "files/"),
        )
        yield Branch("files/", partial(_documents, context))
        yield Branch("recent/", partial(_recent, context))
        yield Branch("tags/", partial(_tags, context))


def _around(folder: str) -> list[str]:
    """The root, then each folder down to this one."""
    names = folder.split("/") if folder else []
    return ["/".join(names[:depth]) for depth in range(len(names) + 1)]


def _trail(context: SiteContext, folder: str) -> list[Crumb]:
    _ = context.language.gettext
    return [
        Crumb(path.rpartition("/")[2] or _("Documents"), context.url_map.folder(path))
        for path in _around(folder)
    ]


def _folders(context: SiteContext) -> Iterator[Page]:
    counts: Counter[str] = Counter()
    public: set[str] = set()
    children: defaultdict[str, list[str]] = defaultdict(list)
    for folder, documents in context.url_map.folders.items():
        counts.update(dict.fromkeys(_around(folder), len(documents)))
        if not all(document.withheld for document in documents):
            public.update(_around(folder))
        if folder:
            children[folder.rpartition("/")[0]].append(folder)
    for folder, documents in sorted(context.url_map.folders.items()):
        *trail, own = _trail(context, folder)
        page = Page(
            own.url, own.label, "folder.html", {"folder": folder}, trail, withheld=folder not in public
        )
        below = [Folder(path, counts[path]) for path in sorted(sorted(children[folder]), key=natural_order)]
        yield from paginate(page, [*below, *sorted(documents, key=lambda d: d.order)], ROWS_A_PAGE)


def _documents(context: SiteContext) -> Pages:
    for folder in sorted(context.url_map.folders):
        yield Branch(urls.files_in(folder), partial(_plain_pages, context, folder))
    for agent in context.world.agents:
        for regard in agent.regards:
            if regard.history:
                under = tuple({urls.files_in(version.folder) for version in regard.history})
                yield Branch(under, partial(_history, context, agent, regard))


def _plain_pages(context: SiteContext, folder: str) -> Pages:
    plain = sorted(
        filter(context.url_map.has_plain_page, context.url_map.folders[folder]), key=lambda d: d.order
    )
    trail = _trail(context, folder) if plain else ()
    return in_sequence(
        plain, partial(document_crumb, context), lambda d: document_page(context, d, "document.html", trail)
    )


def _history(context: SiteContext, agent: Agent, regard: Regard) -> Pages:
    trail = [
        *trail_below(context, agent),
        Crumb(context.language.gettext("Regards"), context.url_map.regards(agent)),
    ]
    successors = dict(pairwise([*reversed(regard.history), regard.document]))
    return in_sequence(
        list(successors),
        partial(document_crumb, context),
        lambda old: document_page(context, old, "version.html", trail, successor=successors[old]),
    )


def _recent(context: SiteContext) -> Iterator[Page]:
    dated = [d for folder in context.url_map.folders.values() for d in folder if d.last_change.at]
    dated.sort(key=lambda document: document.last_change.order, reverse=True)
    label = context.language.gettext("Recently updated")
    yield Page("recent/", label, "recent.html", {"documents": dated[:RECENT_DOCUMENTS]}, _trail(context, ""))


def _tags(context: SiteContext) -> Iterator[Page]:
    tags, _ = context.world.tags, context.language.gettext
    if not tags:
        return
    index = Page("tags/", _("Tags"), "tags.html", trail=_trail(context, ""))
    yield from paginate(index, list(tags.values()), 5 * ROWS_A_PAGE)
    for tag, documents in tags.values():
        withheld = all(document.withheld for document in documents)
        page = Page(
            context.url_map.tag(tag),
            tag,
            "tag.html",
            {"total": len(documents)},
            index.below,
            withheld=withheld,
        )
        yield from paginate(page, sorted(documents, key=lambda document: document.order), ROWS_A_PAGE)
