from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ..pages import Heading, Page
from ..signal_chart import SignalChart
from ..stage import Stage


def pages(stage: Stage) -> Iterator[Page]:
    world, _ = stage.world, stage.language.gettext
    roster = world.scribes.seen_by(world.settings.audience)
    if not roster:
        return
    parts = (
        (roster.scribes or roster.others, _("Who writes where"), "scopes"),
        (roster.orders, _("Order of commits"), "order"),
        (roster.signals, _("Who signals whom"), "signals"),
    )
    contents = [Heading(label, anchor) for present, label, anchor in parts if present]
    context = {"roster": roster, "chart": partial(SignalChart, roster.signals)}
    shown = (w for w in roster.writers.values() if w.is_scribe or w.scope.is_declared or w.ipc)
    withheld = all(writer.withheld for writer in shown)
    yield Page("scribes/", _("Scribes"), "scribes.html", context, contents=contents, withheld=withheld)
