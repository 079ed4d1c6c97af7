from __future__ import annotations

from collections.abc import Iterator

from ..pages import Page, paginate
from ..stage import Stage

CONVERSATIONS_A_PAGE = 200
LETTERS_A_PAGE = 50


def pages(stage: Stage) -> Iterator[Page]:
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
    if not threads:
        return
    index = Page(
        "mail/", stage.language.gettext("Mail"), "mail.html", withheld=all(p.withheld for p, _ in threads)
    )
    yield from paginate(index, threads, CONVERSATIONS_A_PAGE)
    for page, letters in threads:
        yield from paginate(page.under(index), letters, LETTERS_A_PAGE)
