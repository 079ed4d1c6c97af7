from ...layouts.kinds import Kind
from ..context import SiteContext
from ..pages import Crumb, Page, Pages


def pages(context: SiteContext) -> Pages:
    if context.has_search:
        present, _ = {document.kind for document in context.world.documents}, context.language.gettext
        variables = {"kinds": [kind for kind in Kind if kind in present or kind is Kind.DOCUMENT]}
        yield Page("search/", _("Search"), "search.html", variables, [Crumb(_("Home"), context.url_map.home)])
