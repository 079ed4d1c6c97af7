"""Folders, tags, and a page for each document that no other section shows."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from ...source.names import natural_order
from ...world.agents import Agent
from ...world.regards import Regard
from .. import urls
from ..pages import Branch, Crumb, Page, Pages, document_crumb, document_page, in_sequence, paginate
from ..stage import Stage
from .agents import trail_below

ROWS_A_PAGE = 200
RECENT_DOCUMENTS = 100


class Folder(NamedTuple):
    path: str
    size: int


def pages(stage: Stage) -> Pages:
    if stage.world.documents:
        label = stage.language.gettext("Documents")
        yield Branch(
            ("files/index.html", "files/page-", "folders/"), partial(_folders, stage), Crumb(label, "files/")
        )
        yield Branch("files/", partial(_documents, stage))
        yield Branch("recent/", partial(_recent, stage))
        yield Branch("tags/", partial(_tags, stage))


def _around(folder: str) -> list[str]:
    """The root, then each folder down to this one."""
    names = folder.split("/") if folder else []
    return ["/".join(names[:depth]) for depth in range(len(names) + 1)]


def _trail(stage: Stage, folder: str) -> list[Crumb]:
    _ = stage.language.gettext
    return [
        Crumb(path.rpartition("/")[2] or _("Documents"), stage.atlas.folder(path)) for path in _around(folder)
    ]


def _folders(stage: Stage) -> Iterator[Page]:
    counts: Counter[str] = Counter()
    public: set[str] = set()
    children: defaultdict[str, list[str]] = defaultdict(list)
    for folder, documents in stage.atlas.folders.items():
        counts.update(dict.fromkeys(_around(folder), len(documents)))
        if not all(document.withheld for document in documents):
            public.update(_around(folder))
        if folder:
            children[folder.rpartition("/")[0]].append(folder)
    for folder, documents in sorted(stage.atlas.folders.items()):
        *trail, own = _trail(stage, folder)
        page = Page(
            own.url, own.label, "folder.html", {"folder": folder}, trail, withheld=folder not in public
        )
        below = [Folder(path, counts[path]) for path in sorted(sorted(children[folder]), key=natural_order)]
        yield from paginate(page, [*below, *sorted(documents, key=lambda d: d.order)], ROWS_A_PAGE)


def _documents(stage: Stage) -> Pages:
    for folder in sorted(stage.atlas.folders):
        yield Branch(urls.files_in(folder), partial(_plain_pages, stage, folder))
    for agent in stage.world.agents:
        for regard in agent.regards:
            if regard.history:
                under = tuple({urls.files_in(version.folder) for version in regard.history})
                yield Branch(under, partial(_history, stage, agent, regard))


def _plain_pages(stage: Stage, folder: str) -> Pages:
    plain = sorted(filter(stage.atlas.has_plain_page, stage.atlas.folders[folder]), key=lambda d: d.order)
    trail = _trail(stage, folder) if plain else ()
    return in_sequence(
        plain, partial(document_crumb, stage), lambda d: document_page(stage, d, "document.html", trail)
    )


def _history(stage: Stage, agent: Agent, regard: Regard) -> Pages:
    trail = [*trail_below(stage, agent), Crumb(stage.language.gettext("Regards"), stage.atlas.regards(agent))]
    successors = dict(pairwise([*reversed(regard.history), regard.document]))
    return in_sequence(
        list(successors),
        partial(document_crumb, stage),
        lambda old: document_page(stage, old, "version.html", trail, successor=successors[old]),
    )


def _recent(stage: Stage) -> Iterator[Page]:
    dated = [d for folder in stage.atlas.folders.values() for d in folder if d.last_change.at]
    dated.sort(key=lambda document: document.last_change.order, reverse=True)
    label = stage.language.gettext("Recently updated")
    yield Page("recent/", label, "recent.html", {"documents": dated[:RECENT_DOCUMENTS]}, _trail(stage, ""))


def _tags(stage: Stage) -> Iterator[Page]:
    tags, _ = stage.world.tags, stage.language.gettext
    if not tags:
        return
    index = Page("tags/", _("Tags"), "tags.html", trail=_trail(stage, ""))
    yield from paginate(index, list(tags.values()), 5 * ROWS_A_PAGE)
    for tag, documents in tags.values():
        withheld = all(document.withheld for document in documents)
        page = Page(
            stage.atlas.tag(tag), tag, "tag.html", {"total": len(documents)}, index.below, withheld=withheld
        )
        yield from paginate(page, sorted(documents, key=lambda document: document.order), ROWS_A_PAGE)
