"""A document's history, in the private site."""

from functools import partial

from ...world.documents import Document
from ..addresses.history_pages import HistoryPages
from ..context import SiteContext
from ..pages import Branch, Crumb, Page, Pages, document_crumb


def pages(context: SiteContext) -> Pages:
    if context.histories:
        yield Branch("history/", partial(_all, context, context.histories))


def _all(context: SiteContext, histories: HistoryPages) -> Pages:
    for document in context.world.documents:
        if url := histories.url(document):
            yield Branch(url, partial(_page, context, document, url))


def _page(context: SiteContext, document: Document, url: str) -> Pages:
    _ = context.language.gettext
    label = _("History of %(document)s") % {"document": document.label}
    trail = [Crumb(_("Documents"), "files/"), document_crumb(context, document)]
    yield Page(url, label, "history.html", {"document": document}, trail, withheld=True)
