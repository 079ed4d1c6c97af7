from dataclasses import replace
from functools import partial

from ...layouts.kinds import Kind
from ..context import SiteContext
from ..pages import Page, Pages, paginate, section

CONVERSATIONS_A_PAGE = 200
LETTERS_A_PAGE = 50


def pages(context: SiteContext) -> Pages:
    if context.world.of_kind(Kind.MAIL):
        yield section(context.language.gettext("Mail"), "mail/", partial(_section, context), "mail.html")


def _section(context: SiteContext, index: Page) -> Pages:
    threads = [
        (
            Page(
                context.url_map.conversation(names),
                " ↔ ".join(f"@{name}" for name in names),
                "conversation.html",
                {"names": names},
                withheld=all(letter.document.withheld for letter in letters),
            ),
            letters,
        )
        for names, letters in context.world.conversations.items()
    ]
    index = replace(index, withheld=all(page.withheld for page, _ in threads))
    yield from paginate(index, threads, CONVERSATIONS_A_PAGE)
    for page, letters in threads:
        yield from paginate(page.under(index), letters, LETTERS_A_PAGE)
