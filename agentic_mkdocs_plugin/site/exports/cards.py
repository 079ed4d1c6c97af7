"""The cards of agents and protocols, for previews and for a search by exact name.

They are scripts and not JSON so that they load from disk too; `assets/agentic/cards.js` reads them.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import cache, partial

from ...source.names import letters
from ...source.tree import first_paragraph
from ..pages import shortened
from ..stage import Stage
from . import Files

SHARDS = 64
_Card = dict[str, str]


def files(stage: Stage) -> Files:
    shards = cache(partial(_shards, stage))

    def script(number: int) -> str:
        return f"agentic.cardsLoaded({number}, {_script(list(shards()[number].items()))});\n"

    return {f"assets/agentic/cards/{number}.js": partial(script, number) for number in range(SHARDS)}


def _shards(stage: Stage) -> list[dict[str, list[_Card]]]:
    shards: list[dict[str, list[_Card]]] = [{} for _ in range(SHARDS)]
    for names, card in _cards(stage):
        for key in dict.fromkeys(
            filter(None, (card["url"].removesuffix("index.html"), *map(letters, names)))
        ):
            shards[sum(map(ord, key)) % SHARDS].setdefault(key, []).append(card)
    return shards


def _script(value: object) -> str:
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")


def _cards(stage: Stage) -> Iterator[tuple[list[str], _Card]]:
    def card(url: str, label: str, kind: str, detail: str, text: str) -> _Card:
        return {
            "url": stage.atlas.address(url),
            "label": label,
            "kind": kind,
            "detail": detail,
            "text": shortened(text, 220),
        }

    for agent in stage.world.agents:
        full_name, summary = agent.field("full_name"), agent.identity.summary if agent.identity else ""
        detail = " · ".join(filter(None, (f"{agent.field('emoji')[:12]} {full_name}".strip(), *agent.guilds)))
        yield (
            [agent.slug, agent.label, full_name],
            card(stage.atlas.agent(agent), agent.label, "identity", detail, summary),
        )
    for protocol in stage.world.protocols.values():
        url, text = stage.atlas.protocol(protocol), first_paragraph(protocol.best.body)
        detail = " · ".join(filter(None, (protocol.status, protocol.level)))
        yield [protocol.id, f"P-{protocol.best.number}"], card(url, protocol.label, "protocol", detail, text)
