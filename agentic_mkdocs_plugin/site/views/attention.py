"""`attention/`: the founder's morning page."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ..attention import Attention
from ..context import SiteContext
from ..pages import Page, Pages, paginate, section
from .changes import told

ROWS_OF_A_GROUP = 8
ROWS_A_PAGE = 200


def pages(context: SiteContext) -> Pages:
    if context.is_private:
        yield section(
            context.language.gettext("Attention"), "attention/", partial(_pages, context), "attention.html"
        )


def _pages(context: SiteContext, page: Page) -> Iterator[Page]:
    groups, days = Attention(context).groups(), context.story.days
    is_quiet = days and len(days[0].news) <= ROWS_OF_A_GROUP // 2
    variables = {
        "groups": groups,
        "limit": ROWS_OF_A_GROUP,
        "status": context.world.shallowest("status"),
        "days": [told(context, day) for day in days[: 2 if is_quiet else 1]],
    }
    yield replace(page, context=variables, withheld=True)
    for group in groups:
        if len(group.matters) > ROWS_OF_A_GROUP:
            whole = Page(
                f"{page.url}{group.name}/", group.title, "attention_group.html", {}, page.below, withheld=True
            )
            yield from paginate(whole, group.matters, ROWS_A_PAGE)
