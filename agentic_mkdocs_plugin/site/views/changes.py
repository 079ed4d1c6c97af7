"""`changes/`: the world's story by day, and its feed. `history/`: each document's, in the private site."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ...history.story import Day
from ...world.documents import Document
from ..context import SiteContext
from ..document_history import DocumentHistories
from ..exports import Files
from ..exports.atom import FeedItem, feed_xml
from ..news_lines import NewsLine, destination, lines_of
from ..pages import DATA_BATCH, Branch, Crumb, Heading, LazyList, Page, Pages, document_crumb, section

URL, FEED = "changes/", "changes/atom.xml"


class ToldDay(NamedTuple):
    heading: Heading
    lines: Sequence[tuple[NewsLine, str]]
    """Each with its URL."""


def pages(context: SiteContext) -> Pages:
    if context.has_story:
        yield section(context.language.gettext("Changes"), URL, partial(_page, context), "changes.html")
    if context.histories:
        yield Branch("history/", partial(_histories, context, context.histories))


def files(context: SiteContext) -> Files:
    title = f"{context.name} — {context.language.gettext('Changes')}"
    return {FEED: lambda: feed_xml(context, FEED, title, _feed_items(context))} if context.has_story else {}


def told(context: SiteContext, day: Day) -> ToldDay:
    world, language = context.world, context.language
    label = language.day(day.day) if day.day else language.gettext("Not committed yet")
    lines = [(line, destination(line.news, context.url_map)) for line in lines_of(day.news, world, language)]
    return ToldDay(Heading(label, f"day_{day.day or 'uncommitted'}"), lines)


def _page(context: SiteContext, page: Page) -> Iterator[Page]:
    days = LazyList(lambda: [told(context, day) for day in context.story.days])
    variables = {"days": days, "is_whole": lambda: context.story.is_whole, "feed": FEED}
    yield replace(
        page, context=variables, contents=LazyList(lambda: [day.heading for day in days]), batch=DATA_BATCH
    )


def _feed_items(context: SiteContext) -> Iterator[FeedItem]:
    for day in context.story.days:
        if day.day:
            lines = lines_of(day.news, context.world, context.language)
            text = "\n".join(" — ".join([str(line), *(each.name for each in line.entries)]) for line in lines)
            yield FeedItem(f"{URL}#day_{day.day}", context.language.day(day.day), text, day.moment)


def _histories(context: SiteContext, histories: DocumentHistories) -> Pages:
    for document in context.world.documents:
        if url := histories.url(document):
            yield Branch(url, partial(_history, context, document, url))


def _history(context: SiteContext, document: Document, url: str) -> Pages:
    _ = context.language.gettext
    label = _("History of %(document)s") % {"document": document.label}
    trail = [Crumb(_("Documents"), "files/"), document_crumb(context, document)]
    yield Page(url, label, "history.html", {"document": document}, trail, withheld=True, batch="history")
