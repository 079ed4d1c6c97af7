from __future__ import annotations

from functools import partial
from itertools import chain, islice

from ..pages import Branch, Crumb, Page, Pages
from ..stage import Stage
from .streams import TURNING_LEVELS


def pages(stage: Stage) -> Pages:
    home = stage.world.home
    crumb = Crumb(home.label if home else stage.language.gettext("Home"), stage.atlas.home)
    yield Branch(f"{crumb.url}index.html", partial(_home, stage, crumb), crumb)


def _home(stage: Stage, crumb: Crumb) -> Pages:
    """It is the first page of a preview, so it reads no more of the world than it shows."""
    world = stage.world
    events = world.feed or world.timeline
    entries = chain((event.entry for event in events), (e for s in world.streams.values() for e in s.entries))
    context = {
        "home": world.home,
        "readme": world.shallowest("readme"),
        "verdicts": list(islice((s for s in world.session_in.values() if s.verdict), 5)),
        "events": events[:6],
        "regard_count": sum(len(agent.regards) for agent in world.agents),
        "has_turns": any(entry.level in TURNING_LEVELS for entry in entries),
        "documents": stage.front_documents[:8],
    }
    yield Page(crumb.url, crumb.label, "home.html", context, document=world.home)
