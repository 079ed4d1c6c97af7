"""`changes/`: the world's story by day, and its feed. `history/`: each document's, in the private site."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ...grouping import grouped
from ..addresses.urls import numbered
from ..context import SiteContext
from ..document_history import DocumentHistories
from ..exports import Files
from ..exports.atom import FeedItem, feed_xml
from ..news_lines import NewsLine, destination, lines_of
from ..pages import Branch, Crumb, Heading, Page, Pages, document_crumb, paginate, section

URL, FEED = "changes/", "changes/atom.xml"
LINES_A_PAGE = 250


class ToldDay(NamedTuple):
    heading: Heading
    lines: Sequence[tuple[NewsLine, str]]
    """Each with its URL."""


def pages(context: SiteContext) -> Pages:
    if context.has_story:
        yield section(context.language.gettext("Changes"), URL, partial(_pages, context), "changes.html")
    if context.histories:
        yield Branch("history/", partial(_histories, context, context.histories))


def files(context: SiteContext) -> Files:
    title = f"{context.name} — {context.language.gettext('Changes')}"
    return {FEED: lambda: feed_xml(context, FEED, title, _feed_items(context))} if context.has_story else {}


def days_by_page(context: SiteContext) -> Iterator[list[ToldDay]]:
    """A day that does not fit goes on in the next page. There is always a first."""
    world, language, rows = context.world, context.language, []
    for day in context.story.days:
        label = language.day(day.day) if day.day else language.gettext("Not committed yet")
        heading = Heading(label, f"day_{day.day or 'uncommitted'}")
        lines = lines_of(day.news, world, language)
        rows += [(heading, (line, destination(line.news, context.url_map))) for line in lines]
    for start in range(0, len(rows) or 1, LINES_A_PAGE):
        yield [ToldDay(*day) for day in grouped(rows[start : start + LINES_A_PAGE]).items()]


def _pages(context: SiteContext, page: Page) -> Iterator[Page]:
    by_page = list(days_by_page(context))
    page = replace(page, context={"is_whole": context.story.is_whole, "feed": FEED})
    for each, days in zip(paginate(page, by_page, 1), by_page, strict=True):
        yield replace(each, contents=[day.heading for day in days])


def _feed_items(context: SiteContext) -> Iterator[FeedItem]:
    lines_before = 0
    for day in context.story.days:
        if day.day:
            lines = lines_of(day.news, context.world, context.language)
            text = "\n".join(" — ".join([str(line), *(each.name for each in line.entries)]) for line in lines)
            url, anchor = numbered(URL, 1 + lines_before // LINES_A_PAGE), f"#day_{day.day}"
            yield FeedItem(url + anchor, context.language.day(day.day), text, day.moment, id=URL + anchor)
        lines_before += len(day.news)


def _histories(context: SiteContext, histories: DocumentHistories) -> Pages:
    _ = context.language.gettext
    for document in context.world.documents:
        if url := histories.url(document):
            label = _("History of %(document)s") % {"document": document.label}
            trail = [Crumb(_("Documents"), "files/"), document_crumb(context, document)]
            yield Page(
                url, label, "history.html", {"document": document}, trail, withheld=True, batch="history"
            )
