"""Joins the readers: from what an audience gets to its world."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..audience.selection import Selection
from ..findings import Finding, Report
from ..settings import Settings
from ..source.kinds import STREAM_KINDS, Kind, without_suffix
from ..source.names import fold
from ..source.sources import Source
from .agents import Agent, Guild, gather_guilds, group_packs, read_agents, slug_of
from .documents import Document, read_document
from .entries import Entry
from .handles import Handles
from .mail import Letter, conversations
from .protocols import Protocol, read_protocols
from .regards import Regard, log_start, subject_order
from .scribes import Scribes
from .sessions import Session, read_session
from .streams import Stream, newest_first, read_stream
from .timeline import Event, merge, whole_file_entry
from .voting import Votes


@dataclass(frozen=True, eq=False)
class World:
    settings: Settings
    documents: Sequence[Document]
    attachments: Mapping[str, Path]
    handles: Handles
    agents: Sequence[Agent]
    guilds: Mapping[str, Guild]
    sessions: Sequence[Session]
    """Newest first."""
    protocols: Mapping[int, Protocol]
    streams: Mapping[Document, Stream]
    timeline: Sequence[Event]
    """Newest first."""

    def shallowest(self, suffix: str) -> Document | None:
        """The document nearest the root whose folded path, less `.md`, ends with `suffix`."""
        found = (d for d in self.documents if f"/{fold(without_suffix(d.path))}".endswith(f"/{suffix}"))
        return min(found, key=lambda document: document.path.count("/"), default=None)

    @cached_property
    def home(self) -> Document | None:
        found = self.shallowest("records/home")
        return found if found and found.kind is Kind.DOCUMENT else None

    @property
    def name(self) -> str:
        """What the home text or the README calls the world; never its folder, which may differ by machine."""
        readme = self.shallowest("readme")
        front = self.home or (readme if readme and not readme.folder else None)
        return (front.given_label or front.heading) if front else ""

    @cached_property
    def session_in(self) -> dict[Document, Session]:
        return {session.document: session for session in self.sessions}

    @cached_property
    def owner_of(self) -> dict[Document, Agent]:
        return {document: agent for agent in self.agents for document in agent.documents}

    @cached_property
    def first_guild_of(self) -> dict[str, str]:
        return {agent.slug: agent.guilds[0] for agent in self.agents if agent.guilds}

    def seat_of(self, entry: Entry) -> str:
        """Whose entry it is: its author's, else its pack's."""
        seat = self.handles.seat(entry.author)
        if entry.author.startswith("@") or seat in self.handles:
            return seat
        owner = self.owner_of.get(entry.document)
        return owner.slug if owner else ""

    @cached_property
    def scribes(self) -> Scribes:
        return Scribes(self.documents, self.agents, self.handles)

    @cached_property
    def votes(self) -> Votes:
        return Votes(self.sessions)

    @cached_property
    def conversations(self) -> dict[tuple[str, ...], list[Letter]]:
        return conversations(self.documents, self.handles)

    @cached_property
    def conversation_of(self) -> dict[Document, tuple[str, ...]]:
        return {
            copy: names
            for names, letters in self.conversations.items()
            for each in letters
            for copy in each.copies
        }

    @cached_property
    def feed(self) -> list[Event]:
        return [event for event in self.timeline if event.entry.document.kind is Kind.FEED]

    @cached_property
    def subjects(self) -> dict[str, dict[Agent, list[Regard]]]:
        """For each subject, each agent's current regards."""
        found: dict[str, dict[Agent, list[Regard]]] = {}
        for agent in self.agents:
            for regard in agent.regards:
                if not regard.is_superseded:
                    found.setdefault(regard.subject, {}).setdefault(agent, []).append(regard)
        return {subject: found[subject] for subject in sorted(found, key=subject_order)}

    @cached_property
    def tags(self) -> dict[str, tuple[str, list[Document]]]:
        """For each folded tag, its first spelling and its documents."""
        found: dict[str, tuple[str, list[Document]]] = {}
        for document in self.documents:
            if document.kind is not Kind.VERSION:
                for key, tag in {fold(tag): tag for tag in document.tags}.items():
                    found.setdefault(key, (tag, []))[1].append(document)
        return dict(sorted(found.items()))


def assemble(selection: Selection, settings: Settings, findings: list[Finding]) -> World:
    kinds = _with_one_identity_a_pack(selection.sources)
    documents = [
        read_document(s, kinds[s.path], s.path in selection.withheld, settings, Report(s.path, findings))
        for s in selection.sources
    ]
    packs = group_packs(documents)
    handles = Handles(map(slug_of, packs), settings.nodes)

    streams: dict[Document, Stream] = {}
    sessions: list[Session] = []
    for document in documents:
        report = Report(document.path, findings)
        if document.kind in STREAM_KINDS:
            streams[document] = read_stream(document, document.body, settings.entry_timezone, report)
        elif document.kind is Kind.RELATIONAL and (log := document.body[log_start(document) :]):
            streams[document] = read_stream(document, log, settings.entry_timezone, report)
        elif document.kind is Kind.SESSION:
            sessions.append(read_session(document, handles, report))
    sessions = newest_first(sessions)

    agents = read_agents(packs, streams, sessions)
    protocols = read_protocols((d for d in documents if d.kind is Kind.PROTOCOL), findings)
    entries = [entry for stream in streams.values() for entry in stream.entries]
    entries += (whole_file_entry(d) for d in documents if d.kind in (Kind.MAIL, Kind.SESSION) and d.date.at)
    return World(
        settings, documents, selection.attachments, handles, agents, gather_guilds(agents), sessions,
        protocols, streams, merge(entries, handles),
    )  # fmt: skip


def _with_one_identity_a_pack(sources: Sequence[Source]) -> dict[str, Kind]:
    """`identity.md`, else `charter.md`, else any other; the rest are documents."""

    def preference(source: Source) -> tuple[bool, bool]:
        stem = fold(without_suffix(source.path)).rpartition("/")[2]
        return stem != "identity", stem != "charter"

    kinds = {source.path: source.place.kind for source in sources}
    seen = set()
    for source in sorted((s for s in sources if s.place.kind is Kind.IDENTITY), key=preference):
        if source.place.pack in seen:
            kinds[source.path] = Kind.DOCUMENT
        seen.add(source.place.pack)
    return kinds
