"""The cards of agents and protocols, for previews and for a search by exact name.

They are scripts and not JSON so that they load from disk too; `assets/agentic/cards.js` reads them.
"""

import json
from collections.abc import Iterator
from functools import cache, partial

from ...source.names import letters
from ...source.tree import first_paragraph
from ..context import SiteContext
from ..pages import shortened
from . import Files

SHARDS = 64
_Card = dict[str, str]


def files(context: SiteContext) -> Files:
    shards = cache(partial(_shards, context))

    def script(number: int) -> str:
        cards = json.dumps(list(shards()[number].items()), separators=(",", ":")).replace("<", "\\u003c")
        return f"agentic.receive({cards});\n"

    return {f"assets/agentic/cards/{number}.js": partial(script, number) for number in range(SHARDS)}


def _shards(context: SiteContext) -> list[dict[str, list[_Card]]]:
    shards: list[dict[str, list[_Card]]] = [{} for _ in range(SHARDS)]
    for names, card in cards(context):
        keys = (card["url"].removesuffix("index.html"), *map(letters, names))
        for key in dict.fromkeys(filter(None, keys)):
            shards[sum(map(ord, key)) % SHARDS].setdefault(key, []).append(card)
    return shards


def cards(context: SiteContext) -> Iterator[tuple[list[str], _Card]]:
    def card(url: str, label: str, kind: str, detail: str, text: str) -> _Card:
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
