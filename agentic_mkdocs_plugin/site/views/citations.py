"""The whole "cited by" list of a page that shows only its start."""

from __future__ import annotations

from collections.abc import Iterator

from ..pages import Page, paginate
from ..stage import Stage

CITATIONS_ON_THE_PAGE = 10
CITATIONS_A_PAGE = 300


def pages_below(stage: Stage, page: Page) -> Iterator[Page]:
    citations = stage.references.to(page.subject) if page.subject else []
    if len(citations) > CITATIONS_ON_THE_PAGE:
        label = stage.language.gettext("What cites %(label)s") % {"label": page.label}
        whole = Page(f"{page.url}cited-by/", label, "citations.html", withheld=page.withheld)
        yield from paginate(whole.under(page), citations, CITATIONS_A_PAGE)
