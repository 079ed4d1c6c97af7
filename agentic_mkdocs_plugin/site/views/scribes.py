from collections.abc import Iterator
from functools import partial

from ..context import SiteContext
from ..drawings.signal_chart import SignalChart
from ..pages import Heading, Page


def pages(context: SiteContext) -> Iterator[Page]:
    world, _ = context.world, context.language.gettext
    roster = world.scribes.seen_by(world.settings.audience)
    if not roster:
        return
    parts = (
        (roster.scribes or roster.others, _("Who writes where"), "scopes"),
        (roster.orders, _("Order of commits"), "order"),
        (roster.signals, _("Who signals whom"), "signals"),
    )
    contents = [Heading(label, anchor) for present, label, anchor in parts if present]
    variables = {"roster": roster, "chart": partial(SignalChart, roster.signals)}
    shown = (w for w in roster.writers.values() if w.is_scribe or w.scope.is_declared or w.ipc)
    withheld = all(writer.withheld for writer in shown)
    yield Page("scribes/", _("Scribes"), "scribes.html", variables, contents=contents, withheld=withheld)
