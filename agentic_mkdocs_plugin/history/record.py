"""A world as plain data: what `diff` compares. This is part of format 1, so a field never changes.

It shares no code with the site's `api/`, which may evolve.
"""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Container, Iterator
from pathlib import Path
from typing import Any

from ..source.fields import as_text
from ..source.tree import BLOCK_KINDS, Node, Nodes
from ..verdicts import BinaryVerdict
from ..world.assembly import World
from ..world.documents import Document
from ..world.entries import Entry
from ..world.sessions import Session

Item = dict[str, Any]

COUNTED_AS = {
    "agent": "agents", "session": "sessions", "protocol": "protocols", "regard": "regards",
    "entry": "entries", "file": "files",
}  # fmt: skip

_EXTERNAL = re.compile(r"(?:https?://|mailto:)", re.IGNORECASE)
_BAR = re.compile("[█▉]{5,}")


def write_record(world: World, file: Path) -> dict[str, int]:
    """Returns how many items of each sort it holds."""
    counts: Counter[str] = Counter()
    encode = json.JSONEncoder(ensure_ascii=False).encode
    with file.open("w", encoding="utf-8", newline="\n") as stream:
        for item in items(world):
            counts[item["item"]] += 1
            stream.write(f"{encode(item)}\n")
    return {plural: counts[sort] for sort, plural in COUNTED_AS.items()}


def with_equal_redactions(text: str) -> str:
    """A redaction's bar depends on what else is hidden, so it may differ from one snapshot to the next."""
    return _BAR.sub("█████", text) if "█" in text or "▉" in text else text


def gist(text: str) -> str:
    """What must stay the same for a text to be unchanged."""
    return "".join(with_equal_redactions(text).split())


def items(world: World, paths: Container[str] | None = None) -> Iterator[Item]:
    """With `paths`, the agents, the protocols, and the items of those files alone."""
    documents = [each for each in world.documents if paths is None or each.path in paths]
    wanted = set(documents)
    for agent in world.agents:
        yield {"item": "agent", "slug": agent.slug, "label": agent.label, "status": agent.status}
    for document in sorted(wanted & world.session_in.keys(), key=lambda d: d.path):
        session = world.session_in[document]
        yield {
            "item": "session",
            "source": document.path,
            "label": document.label,
            "date": session.moment.written or None,
            "type": session.type,
            "verdict": _verdict(session),
        }
    for protocol in world.protocols.values():
        yield {
            "item": "protocol",
            "id": protocol.id,
            "name": protocol.name,
            "status": protocol.status or None,
            "text": text_of(protocol.best.body),
        }
    for agent in (agent for agent in world.agents if not wanted.isdisjoint(agent.documents)):
        for regard in (regard for regard in agent.regards if regard.document in wanted):
            yield {
                "item": "regard",
                "source": regard.document.path,
                "agent": agent.slug,
                "subject": regard.subject,
                "runtime": regard.runtime or None,
                "text": text_of(regard.prose),
            }
    for document in filter(wanted.__contains__, world.streams):
        yield from map(entry_item, world.streams[document].entries)
    for document in documents:
        digest = hashlib.sha256(gist(_rest_of(document, world)).encode()).hexdigest()
        yield {"item": "file", "source": document.path, "kind": document.kind, "digest": digest}


def entry_item(entry: Entry) -> Item:
    return {
        "item": "entry",
        "source": entry.document.path,
        "kind": entry.document.kind,
        "stamp": entry.moment.written,
        "author": entry.author or None,
        "level": entry.level or None,
        "text": text_of([Node("heading", children=entry.title), *entry.body]),
    }


def _verdict(session: Session) -> Item | None:
    verdict = session.verdict
    if verdict is None:
        return None
    if isinstance(verdict, BinaryVerdict):
        return {"ballots": verdict.ballots, "outcome": verdict.outcome, "counts": [*verdict.counts.items()]}
    return {"ballots": verdict.ballots, "winners": verdict.winners, "counts": sorted(verdict.first.items())}


def _rest_of(document: Document, world: World) -> str:
    """Its front matter and its text, without its entries."""
    blocks = world.streams[document].outside_entries if document in world.streams else document.body
    fields = "".join(f"{field.key}: {as_text(field.value)}\n" for field in document.fields)
    return fields + text_of([*filter(None, [document.title]), *blocks])


def text_of(nodes: Nodes) -> str:
    """The words that a page shows, a line for each block."""
    parts: list[str] = []
    _gather(nodes, parts, in_footnote=False)
    return "\n".join(filter(None, map(str.strip, "".join(parts).split("\n"))))


def _gather(nodes: Nodes, parts: list[str], *, in_footnote: bool) -> None:
    for node in nodes:
        kind = node.kind
        if kind in ("text", "code", "math"):
            parts.append(node.value)
        elif kind in ("code_block", "break"):
            parts.append(f"\n{node.value}\n")
        elif kind == "task":
            parts.append(f"[{node.value}] ")
        elif node.footnote and not in_footnote:
            parts.append(" [" if node.value else "^[")
            _gather(node.footnote.children, parts, in_footnote=True)
            parts.append("]")
        else:
            edge = "\n" if kind in BLOCK_KINDS or kind == "cell" else "~~" if kind == "strike" else ""
            parts.append(edge)
            _gather(node.children, parts, in_footnote=in_footnote)
            parts.append(edge)
            # A path may name a withheld file, and no public page shows it.
            if kind in ("link", "image") and _EXTERNAL.match(node.value) and parts[-2] != node.value:
                parts.append(f" <{node.value}>")
