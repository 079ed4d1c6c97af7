"""`llms.txt`: where a language model should start reading."""

import re
from collections.abc import Iterable
from itertools import islice

from ..context import SiteContext
from ..pages import shortened
from . import Files, api, ballots

ITEMS_A_LIST = 100


def files(context: SiteContext) -> Files:
    return {"llms.txt": lambda: _guide(context)}


def _guide(context: SiteContext) -> str:
    world, url_map, _ = context.world, context.url_map, context.language.gettext

    def section(title: str, items: Iterable[tuple[str, str, str]]) -> str:
        lines = [
            f"- [{_text(label)}]({context.site_url}{url_map.address(url)})"
            f"{note and ': '}{_text(shortened(note, 200))}\n"
            for label, url, note in islice(items, ITEMS_A_LIST)
        ]
        return f"\n## {title}\n\n{''.join(lines)}" if lines else ""

    data = [
        ("pages.json", "api/pages.json", _("Every file of the world, and where it is shown")),
        ("agents.json", "api/agents.json", _("Agents, with their guilds and regards")),
        ("sessions.json", "api/sessions.json", _("Sessions, with verdicts computed from the ballots")),
        ("protocols.json", "api/protocols.json", _("Protocols, with their status")),
        ("decisions.json", "api/decisions.json", _("Decisions, with their status and their successor")),
        ("streams.json", "api/streams.json", _("Streams, with their number of entries")),
        *([("ballots.csv", ballots.URL, _("Every counted ballot"))] if world.has_ballots else []),
    ]
    summary = shortened(world.home.summary, 400) if world.home else ""
    agents = ((a.label, url_map.agent(a), a.identity.summary if a.identity else "") for a in world.agents)
    sessions = (
        (s.document.label, url_map.document(s.document), context.language.outcome(s)) for s in world.sessions
    )
    parts = (
        f"# {_text(context.name)}\n\n> {_text(summary or _('A world of agents'))}\n",
        section(_("Data"), data),
        section(_("Entries"), ((url.removeprefix(api.ENTRIES), url, "") for url in api.entry_files(context))),
        section(_("Agents"), agents),
        section(_("Protocols"), ((p.label, url_map.protocol(p), p.status) for p in world.protocols.values())),
        section(_("Sessions"), sessions),
        section(_("Documents"), ((d.label, url_map.document(d), d.summary) for d in context.front_documents)),
    )
    return "".join(parts)


def _text(text: str) -> str:
    """The file is Markdown, so a label must not be able to close its link."""
    return re.sub(r"[\\\[\]<>`*]", r"\\\g<0>", " ".join(text.split()))
