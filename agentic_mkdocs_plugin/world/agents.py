"""Agents, their packs and their guilds."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from ..layouts.kinds import Kind
from ..source.names import fold, letters, natural_order
from ..source.tree import Nodes, lines, one_line, plain
from .agent_names import allies_in
from .documents import Document
from .groups import memberships
from .guild_names import guild_name
from .handles import FOUNDER_NAMES, Handles
from .regards import Regard, read_regards
from .sessions import Session
from .streams import Stream

_PACK_KINDS = {Kind.IDENTITY, Kind.REGARD, Kind.RELATIONAL, Kind.EVOLUTION, Kind.LOG, Kind.MAIL}
_STATUSES = {
    "": "active",
    "actif": "active",
    "active": "active",
    "inactif": "inactive",
    "inactive": "inactive",
}
_INLINE_MOTTO = re.compile(r"phrase[- ]cl[ée]f? *: *(.+)", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Agent:
    slug: str
    pack: str
    identity: Document | None
    documents: Sequence[Document]
    guilds: tuple[str, ...]
    allies: tuple[str, ...]
    """Their names, which may be no agent's."""
    _streams: Mapping[Document, Stream]

    @cached_property
    def regards(self) -> Sequence[Regard]:
        return read_regards(self.documents, self._streams)

    @cached_property
    def current_regards(self) -> Mapping[Document, Regard]:
        return {regard.document: regard for regard in self.regards if not regard.is_superseded}

    def field(self, key: str) -> str:
        return self.identity.fields.text(key) if self.identity else ""

    def list(self, key: str) -> tuple[str, ...]:
        return self.identity.fields.list(key) if self.identity else ()

    @property
    def label(self) -> str:
        return self.identity.label if self.identity else f"@{self.slug}"

    @property
    def status(self) -> str:
        written = self.field("status")
        return _STATUSES.get(fold(written), written)

    @cached_property
    def evolution(self) -> Document | None:
        own = [document for document in self.documents if document.kind is Kind.EVOLUTION]
        return min(own, key=lambda document: fold(document.stem) != "evolution", default=None)

    @property
    def withheld(self) -> bool:
        return all(document.withheld for document in self.documents)

    @cached_property
    def motto(self) -> str:
        return _motto(self.identity.body).strip('"«»“” ') if self.identity else ""


@dataclass(frozen=True, eq=False)
class Guild:
    name: str
    members: Sequence[Agent]


def slug_of(pack: str) -> str:
    return unicodedata.normalize("NFC", pack.rpartition("/")[2])


def group_packs(documents: Iterable[Document]) -> dict[str, list[Document]]:
    """The folders under `agents/` that hold an agent, not just documents; the shallowest first."""
    packs: defaultdict[str, list[Document]] = defaultdict(list)
    for document in documents:
        if document.pack:
            packs[document.pack].append(document)
    return {
        pack: packs[pack]
        for pack in sorted(packs, key=lambda pack: (pack.count("/"), pack))
        if _holds_an_agent(pack, {document.kind for document in packs[pack]})
    }


def _holds_an_agent(pack: str, kinds: set[Kind]) -> bool:
    """An inbox does not make the founder one."""
    return Kind.IDENTITY in kinds if fold(slug_of(pack)) in FOUNDER_NAMES else bool(kinds & _PACK_KINDS)


def read_agents(
    packs: Mapping[str, Sequence[Document]],
    streams: Mapping[Document, Stream],
    sessions: Mapping[Document, Session],
    handles: Handles,
    groups: Document | None,
) -> list[Agent]:
    """`sessions` come newest first."""

    @cache
    def spoke_under() -> dict[str, str]:
        voices = (voice for session in reversed(list(sessions.values())) for voice in session.voices)
        return {voice.voter: voice.guild for voice in voices if voice.guild}

    listed: defaultdict[str, list[str]] = defaultdict(list)
    for slug, guild in memberships(groups, handles) if groups else ():
        listed[slug].append(guild)
    agents = []
    for pack, documents in packs.items():
        slug = slug_of(pack)
        identity = next((document for document in documents if document.kind is Kind.IDENTITY), None)
        declared = identity.fields.list("guildes") if identity else ()
        names = [*map(guild_name, declared), *listed[slug]] or [spoke_under().get(slug, "")]
        guilds = tuple({fold(name): name for name in names if name}.values())
        allies = allies_in(identity.fields.text("allies"), handles) if identity else ()
        agents.append(Agent(slug, pack, identity, documents, guilds, allies, streams))
    return sorted(agents, key=lambda agent: natural_order(agent.slug))


def gather_guilds(agents: Iterable[Agent]) -> dict[str, Guild]:
    names: dict[str, str] = {}
    members: defaultdict[str, list[Agent]] = defaultdict(list)
    for agent in agents:
        for name in agent.guilds:
            names.setdefault(fold(name), name)
            members[fold(name)].append(agent)
    return {key: Guild(names[key], members[key]) for key in sorted(names)}


def _motto(body: Nodes) -> str:
    for index, block in enumerate(body):
        if block.kind == "heading" and letters(one_line(block.children)) in ("phrasecle", "phraseclef"):
            return one_line([found for found in body[index + 1 : index + 2] if found.kind != "heading"])
        for line in lines(block.children) if block.kind == "paragraph" else ():
            if inline := _INLINE_MOTTO.match(plain(line)):
                return inline[1]
    return ""
