from __future__ import annotations

from dataclasses import replace
from functools import partial

from ...source.kinds import Kind
from ..pages import Page, Pages, paginate, section
from ..stage import Stage

CONVERSATIONS_A_PAGE = 200
LETTERS_A_PAGE = 50


def pages(stage: Stage) -> Pages:
    if stage.world.of_kind(Kind.MAIL):
        yield section(stage.language.gettext("Mail"), "mail/", partial(_section, stage), "mail.html")


def _section(stage: Stage, index: Page) -> Pages:
    threads = [
        (
            Page(
                stage.atlas.conversation(names),
                " ↔ ".join(f"@{name}" for name in names),
                "conversation.html",
                {"names": names},
                withheld=all(letter.document.withheld for letter in letters),
            ),
            letters,
        )
        for names, letters in stage.world.conversations.items()
    ]
    index = replace(index, withheld=all(page.withheld for page, _ in threads))
    yield from paginate(index, threads, CONVERSATIONS_A_PAGE)
    for page, letters in threads:
        yield from paginate(page.under(index), letters, LETTERS_A_PAGE)
