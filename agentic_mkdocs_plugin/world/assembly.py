"""The world that one audience gets: its documents, and all that the readers find in them."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from itertools import chain, compress
from typing import Any

from ..findings import Finding, Report
from ..grouping import grouped
from ..layouts.kinds import STREAM_KINDS, Kind
from ..layouts.layout import ROOT_PACK, Place
from ..privacy.selection import Selection
from ..settings import Settings
from ..source.names import fold, slug, without_suffix
from ..source.sources import Source
from ..source.times import NEVER, Moment
from . import protocols, sessions, streams
from .agents import Agent, Guild, Skills, gather_guilds, group_packs, read_agents, read_team
from .chat import Chat
from .decisions import Decision, gather_decisions, holds_decisions
from .documents import Document, slug_of
from .entries import Entry
from .handles import FOUNDER_NAMES, Handles
from .mail import Letter, conversations
from .parse_cache import ByDocument, ParseCache
from .protocols import Protocol, gather_protocols
from .regards import Regard, subject_order
from .scribes import Scribes
from .sessions import Session
from .streams import Stream, log_start
from .timeline import Event, merge, whole_file_entry
from .voting import Votes

_READERS: dict[Kind, Callable[[Document, Handles, Settings, Report], object]] = {
    **{kind: streams.read for kind in Kind if kind.dialect.has_entries},
    Kind.SESSION: sessions.read,
    Kind.PROTOCOL: protocols.read,
}
"""What gives a file of each kind its structure."""
_NAMELESS_FOLDERS = (ROOT_PACK, "workspace", "agent")
_NAME_LINE = re.compile(r"\*\*Name:?\*\*:?\s+([^\W_][^\n(]*)")


class World:
    """Each part is read when it is first asked for, so that a preview does only the work for one page."""

    def __init__(
        self,
        selection: Selection,
        settings: Settings,
        cache: ParseCache | None = None,
        changed: Mapping[str, Moment] | None = None,
    ) -> None:
        """`changed` holds, by path, when git says that a file last changed."""
        changed = changed or {}
        places = final_places(selection)
        wanted = (
            (s, places[s.path], s.path in selection.withheld, changed.get(s.path, NEVER))
            for s in selection.sources
        )
        self.settings = settings
        self.layout = selection.layout
        self.cache = cache or ParseCache()
        self.attachments = selection.attachments
        self.documents = self.cache.documents(wanted, settings.timezone, settings.entry_timezone)
        self._packs = group_packs(self.documents)
        self.handles = Handles(map(slug_of, self._packs), settings.nodes)
        # Only the readers of these two need the handles, so a new agent has no other file read again.
        signed = chain(self.of_kind(Kind.SESSION), self.of_kind(Kind.EVENT))
        self.cache.get(None, "handles", self.handles.spellings, partial(self.cache.forget, signed))

    @cached_property
    def _by_kind(self) -> dict[Kind, list[Document]]:
        return grouped((document.kind, document) for document in self.documents)

    def of_kind(self, kind: Kind) -> list[Document]:
        return self._by_kind.get(kind, [])

    def entries_of(self, kind: Kind) -> list[Entry]:
        return [entry for document in self.of_kind(kind) for entry in self.streams[document].entries]

    @cached_property
    def streams(self) -> Mapping[Document, Stream]:
        """Every stream file, and the relationals that have a log."""
        relationals = self.of_kind(Kind.RELATIONAL)
        has_log = self.cache.each(relationals, "has log", lambda d: log_start(d) < len(d.body))
        logs = set(compress(relationals, has_log))
        return ByDocument((d for d in self.documents if d.kind in STREAM_KINDS or d in logs), self.read)

    @cached_property
    def session_in(self) -> Mapping[Document, Session]:
        """Newest first."""
        files = sorted(self.of_kind(Kind.SESSION), key=lambda document: document.date.order, reverse=True)
        return ByDocument(files, self.read)

    @cached_property
    def sessions(self) -> Sequence[Session]:
        return list(self.session_in.values())

    @cached_property
    def agents(self) -> Sequence[Agent]:
        names = (fold(r.folder) + r.convention.team_file for r in self.layout.roots if r.convention.team_file)
        files = filter(None, map(self.shallowest, names))
        team = {name: member for file in files for name, member in read_team(file).items()}
        groups = self.shallowest(self.layout.groups)
        return read_agents(
            self._packs, self.streams, self.session_in, self.handles, groups, team, self.skills
        )

    @cached_property
    def skills(self) -> Skills:
        return Skills(self.documents)

    @cached_property
    def has_map(self) -> bool:
        return bool(self.guilds) or any(agent.allies for agent in self.agents)

    @cached_property
    def events_of(self) -> Mapping[str, Sequence[Event]]:
        """For each seat, what it wrote and the sessions at which it spoke, newest first."""
        seat_in = cache(self.seat_in)

        def seats(entry: Entry) -> Iterable[str]:
            voices = self.read(entry.document).voices if entry.document.kind is Kind.SESSION else ()
            return {voice.voter for voice in voices} or (seat_in(entry.document, entry.author),)

        pairs = ((seat, event) for event in self.timeline for seat in seats(event.entry))
        return self.cache.get(None, "events", (self.timeline, [*self._packs]), partial(grouped, pairs))

    @cached_property
    def guilds(self) -> Mapping[str, Guild]:
        return gather_guilds(self.agents)

    @cached_property
    def protocols(self) -> Mapping[int, Protocol]:
        files = self.of_kind(Kind.PROTOCOL)
        stated = chain.from_iterable(map(self.read, files))
        return self.cache.get(None, "protocols", files, partial(gather_protocols, stated))

    @cached_property
    def decisions(self) -> Sequence[Decision]:
        def stream_of(document: Document) -> Stream:
            """A plain `decisions.md` is read as a stream too, but has no place on the timeline."""
            unheard = Report(document.path, [])
            return self.streams.get(document) or streams.read(document, self.handles, self.settings, unheard)

        files = list(compress(self.documents, self.cache.each(self.documents, "holds", holds_decisions)))
        make = partial(gather_decisions, files, stream_of, self.cache)
        return self.cache.get(None, "all decisions", files, make)

    @cached_property
    def decision_in(self) -> Mapping[Document | Entry | None, Decision]:
        """For each one-file record and each entry that is a decision."""
        own = (d for d in self.decisions if d.is_whole_file or (d.entry and d.entry.line == d.line))
        return {each.entry or each.document: each for each in own}

    @cached_property
    def decisions_of(self) -> Mapping[str, list[Decision]]:
        """For each seat, those that it signed or that its pack holds, newest first."""
        seats = {d: {self.seat_in(d.document, name) for name in d.author.split(", ")} for d in self.decisions}
        return grouped((seat, decision) for decision in seats for seat in seats[decision])

    @cached_property
    def timeline(self) -> Sequence[Event]:
        """Newest first."""
        streams, others = [*self.streams.values()], [*self.whole_file_entries.values()]
        entries = chain(*(stream.entries for stream in streams), others)
        given = streams, others, self.handles.spellings
        return self.cache.get(None, "timeline", given, partial(merge, entries, self.handles))

    @cached_property
    def whole_file_entries(self) -> Mapping[Document, Entry]:
        kinds = Kind.MAIL, Kind.SESSION
        dated = [document for document in self.documents if document.kind in kinds and document.date.at]
        return dict(zip(dated, self.cache.each(dated, "entry", whole_file_entry), strict=True))

    @cached_property
    def feed(self) -> Sequence[Event]:
        return merge(self.entries_of(Kind.FEED), self.handles)

    @cached_property
    def chat(self) -> Chat:
        """Of all the chat's files, as a reply may come after a rotation."""
        return Chat(self.entries_of(Kind.CHAT), self.handles)

    @property
    def newest(self) -> Moment:
        """Its latest event or change."""
        moments = [*(event.moment for event in self.timeline[:1]), *(d.last_change for d in self.documents)]
        return max(moments, key=lambda moment: moment.order, default=NEVER)

    @cached_property
    def has_events(self) -> bool:
        return bool(self.whole_file_entries) or any(stream.entries for stream in self.streams.values())

    @cached_property
    def has_ballots(self) -> bool:
        return any(session.verdict and session.verdict.ballots for session in self.session_in.values())

    def findings_in(self, document: Document) -> Iterator[Finding]:
        """Parses and reads a document, and yields the problems met."""
        yield from document.parsed.findings
        if document.kind in _READERS:
            yield from self._reading(document)[1]

    def read(self, document: Document) -> Any:
        """What the reader of its kind makes of a document."""
        return self._reading(document)[0]

    def _reading(self, document: Document) -> tuple[object, list[Finding]]:
        def make() -> tuple[object, list[Finding]]:
            findings: list[Finding] = []
            report = Report(document.path, findings)
            return _READERS[document.kind](document, self.handles, self.settings, report), findings

        return self.cache.get(document, "reading", None, make)

    def shallowest(self, suffix: str) -> Document | None:
        """The document nearest the root whose folded path, less `.md`, ends with `suffix`."""
        stem = suffix.rpartition("/")[2]
        named = (document for document in self.documents if document.folded_stem == stem)
        found = (d for d in named if f"/{fold(without_suffix(d.path))}".endswith(f"/{suffix}"))
        return min(found, key=lambda document: document.path.count("/"), default=None)

    @cached_property
    def home(self) -> Document | None:
        found = self.shallowest(self.layout.home)
        return found if found and found.kind is Kind.DOCUMENT else None

    @cached_property
    def readme(self) -> Document | None:
        """The one at the root."""
        found = self.shallowest("readme")
        return found if found and not found.folder and found.kind is Kind.DOCUMENT else None

    @cached_property
    def status(self) -> Document | None:
        named = self.shallowest("status")
        return self.shallowest("records/status") or (named if named and not named.folder else None)

    @property
    def name(self) -> str:
        """What the home text or the README calls the world; never its folder, which may differ by machine."""
        front = self.home or self.readme
        return (front.given_label or front.heading) if front else ""

    @cached_property
    def owner_of(self) -> dict[Document, Agent]:
        return {document: agent for agent in self.agents for document in agent.documents}

    @cached_property
    def first_guild_of(self) -> dict[str, str]:
        return {agent.slug: agent.guilds[0] for agent in self.agents if agent.guilds}

    @cached_property
    def seats_without_a_pack(self) -> set[str]:
        """Those that sign files or entries, such as a runtime's. Only the private site shows them."""
        documents = self.documents if self.settings.audience == "private" else ()
        seats = {self.handles.seat(name) for d in documents for name in (*d.signers, *d.entry_signers)}
        others = seats - {*FOUNDER_NAMES, "all"}
        return {seat for seat in others if seat not in self.handles and fold(seat) not in self.guilds}

    def seat_of(self, entry: Entry) -> str:
        """Whose entry it is: its author's, else its pack's."""
        return self.seat_in(entry.document, entry.author)

    def seat_in(self, document: Document, author: str) -> str:
        seat = self.handles.seat(author)
        if author.startswith("@") or seat in self.handles:
            return seat
        owner = self.owner_of.get(document)
        return owner.slug if owner else ""

    @cached_property
    def scribes(self) -> Scribes:
        return Scribes(self.documents, self.agents, self.handles)

    @cached_property
    def votes(self) -> Votes:
        return Votes(self.sessions)

    @cached_property
    def voters(self) -> set[str]:
        every = (session.voters for session in self.sessions)
        return self.cache.get(None, "voters", self.sessions, lambda: set().union(*every))

    @cached_property
    def conversations(self) -> dict[tuple[str, ...], list[Letter]]:
        return conversations(self.of_kind(Kind.MAIL), self.handles)

    @cached_property
    def conversation_of(self) -> dict[Document, tuple[str, ...]]:
        letters = ((names, each) for names, letters in self.conversations.items() for each in letters)
        return {copy: names for names, letter in letters for copy in letter.copies}

    @cached_property
    def subjects(self) -> dict[str, dict[Agent, list[Regard]]]:
        """For each subject, each agent's current regards."""
        found = grouped((r.subject, (a, r)) for a in self.agents for r in a.current_regards.values())
        return {subject: grouped(found[subject]) for subject in sorted(found, key=subject_order)}

    @cached_property
    def tags(self) -> dict[str, tuple[str, list[Document]]]:
        """For each folded tag, its first spelling and its documents."""
        found: dict[str, tuple[str, list[Document]]] = {}
        for document in self.documents:
            for key, tag in document.listed_tags:
                found.setdefault(key, (tag, []))[1].append(document)
        return dict(sorted(found.items()))


def final_places(selection: Selection) -> dict[str, Place]:
    """The identity with the layout's best name stays one; the others become documents."""
    names = ("agents", *selection.layout.identity_names)  # A company's `AGENTS.md` says more than its soul.

    def preference(source: Source) -> list[bool]:
        stem = fold(without_suffix(source.path)).rpartition("/")[2]
        return [stem != name for name in names]

    places, packs = dict(selection.places), dict[str | None, str | None]()
    identities = (source for source in selection.sources if places[source.path].kind is Kind.IDENTITY)
    for source in sorted(identities, key=preference):
        place = places[source.path]
        if place.pack in packs:
            places[source.path] = replace(place, kind=Kind.DOCUMENT)
        else:
            packs[place.pack] = _renamed_pack(place, source)
    for path, place in places.items() if any(packs.values()) else ():
        if renamed := packs.get(place.pack):
            places[path] = replace(place, packs=(*place.packs[:-1], renamed))
    return places


def _renamed_pack(place: Place, identity: Source) -> str | None:
    """A pack's last name is its agent's slug. The world's own folder is named differently on each machine."""
    above, _, folder = (place.pack or "").rpartition("/")
    if place.is_in_our_format or folder not in _NAMELESS_FOLDERS:
        return None
    line = _NAME_LINE.search(identity.body or "")
    name = slug(identity.fields.text("name") or (line[1] if line else ""))[:60]
    return f"{place.pack}/{name or above.rpartition('/')[2] or 'main'}"
