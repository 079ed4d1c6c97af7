"""`llms.txt`: where a language model should start reading."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import islice

from ..pages import shortened
from ..stage import Stage
from . import Files, ballots

ITEMS_A_LIST = 100


def files(stage: Stage) -> Files:
    return {"llms.txt": lambda: _guide(stage)}


def _guide(stage: Stage) -> str:
    world, atlas, _ = stage.world, stage.atlas, stage.language.gettext

    def section(title: str, items: Iterable[tuple[str, str, str]]) -> str:
        lines = [
            f"- [{_text(label)}]({stage.site_url}{atlas.address(url)})"
            f"{note and ': '}{_text(shortened(note, 200))}\n"
            for label, url, note in islice(items, ITEMS_A_LIST)
        ]
        return f"\n## {title}\n\n{''.join(lines)}" if lines else ""

    data = [
        ("pages.json", "api/pages.json", _("Every file of the world, and where it is shown")),
        ("agents.json", "api/agents.json", _("Agents, with their guilds and regards")),
        ("sessions.json", "api/sessions.json", _("Sessions, with verdicts computed from the ballots")),
        ("protocols.json", "api/protocols.json", _("Protocols, with their status")),
        ("streams.json", "api/streams.json", _("Streams, with their number of entries")),
        *([("ballots.csv", ballots.URL, _("Every counted ballot"))] if world.has_ballots else []),
    ]
    summary = shortened(world.home.summary, 400) if world.home else ""
    agents = ((a.label, atlas.agent(a), a.identity.summary if a.identity else "") for a in world.agents)
    sessions = (
        (s.document.label, atlas.document(s.document), stage.language.outcome(s)) for s in world.sessions
    )
    parts = (
        f"# {_text(stage.name)}\n\n> {_text(summary or _('A world of agents'))}\n",
        section(_("Data"), data),
        section(_("Agents"), agents),
        section(_("Protocols"), ((p.label, atlas.protocol(p), p.status) for p in world.protocols.values())),
        section(_("Sessions"), sessions),
        section(_("Documents"), ((d.label, atlas.document(d), d.summary) for d in stage.front_documents)),
    )
    return "".join(parts)


def _text(text: str) -> str:
    """The file is Markdown, so a label must not be able to close its link."""
    return re.sub(r"[\\\[\]<>`*]", r"\\\g<0>", " ".join(text.split()))
