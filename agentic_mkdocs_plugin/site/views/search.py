from __future__ import annotations

from ...source.kinds import Kind
from ..pages import Crumb, Page, Pages
from ..stage import Stage


def pages(stage: Stage) -> Pages:
    if stage.has_search:
        present, _ = {document.kind for document in stage.world.documents}, stage.language.gettext
        context = {"kinds": [kind for kind in Kind if kind in present or kind is Kind.DOCUMENT]}
        yield Page("search/", _("Search"), "search.html", context, [Crumb(_("Home"), stage.atlas.home)])
