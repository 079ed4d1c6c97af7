"""The whole "cited by" list of a page that shows only its start."""

from collections.abc import Iterator

from ..context import SiteContext
from ..pages import Page, paginate

CITATIONS_ON_THE_PAGE = 10
CITATIONS_A_PAGE = 300


def pages_below(context: SiteContext, page: Page) -> Iterator[Page]:
    citations = context.references.to(page.subject) if page.subject else []
    if len(citations) > CITATIONS_ON_THE_PAGE:
        label = context.language.gettext("What cites %(label)s") % {"label": page.label}
        whole = Page(f"{page.url}cited-by/", label, "citations.html", withheld=page.withheld)
        yield from paginate(whole.under(page), citations, CITATIONS_A_PAGE)
