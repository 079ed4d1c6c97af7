"""The world as data: the JSON under `api/`, `llms.txt`, which says where to start, and the cards."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import islice
from typing import Any

from ...grouping import grouped
from ...source.names import letters
from ...source.tree import first_paragraph, one_line, plain
from ...verdicts import BinaryVerdict
from ...world.agents import Agent, skill_name
from ...world.entries import Entry
from ...world.protocols import Protocol
from ...world.sessions import Session
from ..addresses.url_map import UNDATED
from ..context import SiteContext
from ..pages import shortened
from ..views.agents import users_of_skills
from . import Files, ballots

ENTRIES = "api/entries/"
MAX_PAIRWISE = 50
"""Only the leading options have their head-to-heads here, as the table grows with their square."""
_Item = dict[str, Any]
ITEMS_A_LIST = 100
SHARDS = 64


def files(context: SiteContext) -> Files:
    world, url_map, address = context.world, context.url_map, context.url_map.address
    lists: dict[str, Callable[[], list[_Item]]] = {
        "pages": lambda: [
            {
                "source": d.path,
                "kind": d.kind,
                "label": d.label,
                "url": address(url_map.document(d)),
                "updated": d.last_change.iso,
            }
            for d in world.documents
        ],
        "agents": lambda: [
            {
                **agent_fields(agent),
                "url": address(url_map.agent(agent)),
                "model": agent.model or None,
                "tools": agent.tools.named,
                "all_tools": agent.tools.has_all,
                "denied_tools": agent.tools.denied,
                "skills": list(agent.skills),
                "regards_url": address(url_map.regards(agent)) if agent.regards else None,
            }
            for agent in world.agents
        ],
        "skills": lambda: [
            {
                "name": skill_name(skill),
                "description": skill.summary,
                "source": skill.path,
                "url": address(url_map.document(skill)),
                "agents": [agent.slug for agent in users],
            }
            for skill, users in users_of_skills(world).items()
        ],
        "protocols": lambda: [
            protocol_fields(p) | {"url": address(url_map.protocol(p))} for p in world.protocols.values()
        ],
        "decisions": lambda: [
            {
                "source": each.document.path,
                "label": each.label,
                "url": address(url_map.decision(each)),
                "date": each.moment.iso,
                "author": each.author or None,
                "status": each.status or None,
                "superseded_by": address(url_map.decision(each.successor)) if each.successor else None,
            }
            for each in world.decisions
        ],
        "streams": lambda: [
            {"source": d.path, "entries": len(stream.entries)} for d, stream in world.streams.items()
        ],
        "sessions": lambda: [
            session_fields(s) | {"date": s.moment.iso, "url": address(url_map.document(s.document))}
            for s in world.sessions
        ],
    }
    data: Files = {f"api/{name}.json": partial(_one_item_a_line, items) for name, items in lists.items()}
    return data | _card_scripts(context) | {"llms.txt": partial(_guide, context)}


def entry_files(context: SiteContext) -> Files:
    """Apart from the others, as every stream must be read to know their names."""
    world, url_map = context.world, context.url_map
    entries = (event.entry for event in world.timeline if event.entry.document in world.streams)
    months = grouped((entry.moment.month or UNDATED, entry) for entry in entries)

    def items(month: str) -> list[_Item]:
        return [
            entry_fields(each) | {"date": each.moment.iso, "url": url_map.address(url_map.permalink(each))}
            for each in months[month]
        ]

    return {f"{ENTRIES}{month}.json": partial(_one_item_a_line, partial(items, month)) for month in months}


def agent_fields(agent: Agent) -> _Item:
    """This and the next three give what the JSON shares with the Python API."""
    return {
        "slug": agent.slug,
        "label": agent.label,
        "role": agent.role,
        "status": agent.status,
        "guilds": agent.guilds,
        "regards": tuple(regard.document.path for regard in agent.regards),
    }


def protocol_fields(protocol: Protocol) -> _Item:
    return {
        "id": protocol.id,
        "label": protocol.label,
        "status": protocol.status or None,
        "certain": protocol.certain,
        "level": protocol.level or None,
        "source": protocol.best.document.path,
    }


def session_fields(session: Session) -> _Item:
    return {
        "source": session.document.path,
        "label": session.document.label,
        "date": session.moment.at,
        "type": session.type,
        "verdict": _verdict_fields(session),
    }


def entry_fields(entry: Entry) -> _Item:
    return {
        "source": entry.document.path,
        "line": entry.line,
        "date": entry.moment.at,
        "author": entry.author,
        "level": entry.level or None,
        "title": one_line(entry.title),
        "text": plain(entry.body).strip(),
    }


def _one_item_a_line(items: Callable[[], list[_Item]]) -> str:
    encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
    lines = ",".join([f"\n{encode(item)}" for item in items()])
    # So that a script may paste the JSON into a page.
    return f"[{lines}\n]\n".replace("<", "\\u003c")


def _verdict_fields(session: Session) -> _Item | None:
    verdict = session.verdict
    if verdict is None:
        return None
    common: _Item = {
        "ballots": verdict.ballots,
        "matches_written": session.matches_written,
        "dissenters": verdict.dissenters,
        "certain": session.certain,
        "uncounted": tuple({"line": entry.line, "reason": entry.reason} for entry in session.uncounted),
    }
    if isinstance(verdict, BinaryVerdict):
        return common | {"counts": verdict.counts, "outcome": verdict.outcome}
    leading = sorted(verdict.options[:MAX_PAIRWISE])
    return common | {
        "first": verdict.first,
        "borda": verdict.borda,
        "winners": verdict.winners,
        "pairwise": {a: {b: verdict.pairwise[a][b] for b in leading if b != a} for a in leading},
        "condorcet": verdict.condorcet,
    }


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
        section(_("Entries"), ((url.removeprefix(ENTRIES), url, "") for url in entry_files(context))),
        section(_("Agents"), agents),
        section(_("Protocols"), ((p.label, url_map.protocol(p), p.status) for p in world.protocols.values())),
        section(_("Sessions"), sessions),
        section(_("Documents"), ((d.label, url_map.document(d), d.summary) for d in context.front_documents)),
    )
    return "".join(parts)


def _text(text: str) -> str:
    """The file is Markdown, so a label must not be able to close its link."""
    return re.sub(r"[\\\[\]<>`*]", r"\\\g<0>", " ".join(text.split()))


def _card_scripts(context: SiteContext) -> Files:
    """Scripts and not JSON, so that they load from disk too. `assets/agentic/cards.js` reads them."""

    @cache
    def shards() -> dict[int, list[tuple[str, list[_Item]]]]:
        by_key = grouped(
            (key, card)
            for names, card in cards(context)
            for key in dict.fromkeys((card["url"].removesuffix("index.html"), *map(letters, names)))
        )
        return grouped((sum(map(ord, key)) % SHARDS, (key, found)) for key, found in by_key.items() if key)

    def script(number: int) -> str:
        shard = json.dumps(shards().get(number, []), separators=(",", ":")).replace("<", "\\u003c")
        return f"agentic.receive({shard});\n"

    return {f"assets/agentic/cards/{number}.js": partial(script, number) for number in range(SHARDS)}


def cards(context: SiteContext) -> Iterator[tuple[list[str], _Item]]:
    """Of agents and protocols, each with its names: for previews, and for a search by exact name."""

    def card(url: str, label: str, kind: str, detail: str, text: str) -> _Item:
        return {
            "url": context.url_map.address(url),
            "label": label,
            "kind": kind,
            "detail": detail,
            "text": shortened(text, 220),
        }

    for agent in context.world.agents:
        full_name, summary = agent.field("full_name"), agent.identity.summary if agent.identity else ""
        detail = " · ".join(filter(None, (f"{agent.field('emoji')[:12]} {full_name}".strip(), *agent.guilds)))
        yield (
            [agent.slug, agent.label, full_name],
            card(context.url_map.agent(agent), agent.label, "identity", detail, summary),
        )
    for protocol in context.world.protocols.values():
        url, text = context.url_map.protocol(protocol), first_paragraph(protocol.best.body)
        detail = " · ".join(filter(None, (protocol.status, protocol.level)))
        yield [protocol.id, f"P-{protocol.best.number}"], card(url, protocol.label, "protocol", detail, text)
