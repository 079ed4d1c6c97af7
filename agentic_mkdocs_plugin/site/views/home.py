from __future__ import annotations

from collections.abc import Iterator

from ..pages import Page
from ..stage import Stage
from .streams import TURNING_LEVELS


def pages(stage: Stage) -> Iterator[Page]:
    world, _ = stage.world, stage.language.gettext
    context = {
        "home": world.home,
        "readme": world.shallowest("readme"),
        "verdicts": [session for session in world.sessions if session.verdict][:5],
        "events": (world.feed or world.timeline)[:6],
        "regard_count": sum(len(agent.regards) for agent in world.agents),
        "has_turns": any(event.entry.level in TURNING_LEVELS for event in world.timeline),
        "documents": stage.front_documents[:8],
    }
    label = world.home.label if world.home else _("Home")
    yield Page(stage.atlas.home, label, "home.html", context, document=world.home)
