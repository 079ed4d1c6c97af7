"""What search knows: each text of the world once, wherever it is shown.

Pagefind reads these small pages instead of the site's own, which repeat entries and carry a frame.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html import escape
from itertools import chain

from ...layouts.kinds import Kind
from ...source.names import fold
from ...source.tree import Nodes, one_line, plain, walk
from ...world.documents import Document
from ...world.entries import Entry
from ...world.sessions import Session, Voice
from ..context import SiteContext

MAX_ENTRY_RECORDS = 2500
"""Every query loads the list of all records, so beyond this many, entries share one."""

# Pagefind folds neither "œ" nor "d’"; search.js spells queries alike, and removes the word joiners.
_LIGATURES = {"œ": "o\u2060e", "Œ": "O\u2060e", "æ": "a\u2060e", "Æ": "A\u2060e", "\u200b": ""}
_ELISION = re.compile(r"['’](?i:(?<=\b[cdjlmnst].)|(?<=qu.))(?=\w)")
# The commonest words would fill the largest index files. search.js reads each mark back as its word.
_STOP_WORDS = "a and au aux de des du en et la le les of the un une".split()  # noqa: SIM905
_STOP_MARKS = {f" {word}": f" {chr(0xFDE0 + number)}" for number, word in enumerate(_STOP_WORDS)}
_STOP_WORD = re.compile(f" (?:{'|'.join(_STOP_WORDS)})(?= )")


@dataclass(frozen=True)
class Record:
    url: str
    label: str
    kind: str
    html: str
    """A heading's id is an anchor on `url`, or a URL of its own."""
    agents: Iterable[str] = ()
    tags: Iterable[str] = ()

    def page(self) -> str:
        filters = [
            ("kind", self.kind),
            *(("agent", a) for a in self.agents if a),
            *(("tag", fold(t)) for t in self.tags),
        ]
        head = [
            f'<meta data-pagefind-filter="{name}[content]" content="{escape(value)}">'
            for name, value in filters
        ]
        for name, value in (("url", f"./{self.url}"), ("title", self.label), ("kind", self.kind)):
            head.append(f'<meta data-pagefind-meta="{name}[content]" content="{escape(value)}">')
        body = _ELISION.sub("\\g<0>\u2060 ", self.html)
        for written, indexed in _LIGATURES.items():
            body = body.replace(written, indexed)
        body = _STOP_WORD.sub(lambda word: _STOP_MARKS[word[0]], body)
        return f"<html><head>{''.join(head)}</head><body>{body}</body></html>"


def world_records(context: SiteContext) -> Iterator[Record]:
    world = context.world
    if not world.documents:  # Pagefind fails on an empty site.
        yield Record(
            context.url_map.address(context.url_map.home),
            context.name,
            Kind.DOCUMENT,
            _text(context.name, "h1"),
        )
    yield from _entry_records(context)
    yield from _protocol_records(context)
    # A sheet is its protocol, and a copy its letter. Folders leave out the history of regards.
    repeats = {protocol.best.document for protocol in world.protocols.values() if protocol.best.is_sheet}
    repeats.update(
        copy for letters in world.conversations.values() for each in letters for copy in each.copies[1:]
    )
    for document in chain.from_iterable(context.url_map.folders.values()):
        if session := world.session_in.get(document):
            yield _session_record(context, session)
        elif document not in repeats:
            yield _document_record(context, document)


def _text(text: str, tag: str = "p") -> str:
    return f"<{tag}>{escape(text, quote=False)}</{tag}>" if text else ""


def _passage(blocks: Nodes) -> str:
    footnotes = dict.fromkeys(node.footnote for node in walk(blocks) if node.footnote)
    return _text(plain([*blocks, *footnotes]))


def _heading(text: str, anchor: str, weight: int) -> str:
    return f'<h2 id="{anchor}" data-pagefind-weight="{weight}">{escape(text, quote=False)}</h2>'


def _sections(blocks: Nodes, prefix: str = "") -> str:
    return "".join(
        _heading(one_line(block.children), prefix + block.value, 3)
        if block.kind == "heading"
        else _passage([block])
        for block in blocks
    )


def _opening(document: Document) -> str:
    facts = (one_line(document.subtitle), *map(document.fields.text, ("full_name", "description")))
    return _text(document.label, "h1") + "".join(map(_text, facts))


def _document_record(context: SiteContext, document: Document) -> Record:
    url_map, owner = context.url_map, context.world.owner_of.get(document)
    blocks = url_map.blocks_at_home(document)
    if document.kind is Kind.PROTOCOL:
        # A register's protocols have records of their own.
        best = (protocol.best for protocol in context.world.protocols.values())
        stated = {block for statement in best if statement.document is document for block in statement.span}
        blocks = [block for block in blocks if block not in stated]
    html = _opening(document) + _sections(blocks, url_map.id_prefix(document))
    url = url_map.address(url_map.document(document))
    return Record(url, document.label, document.kind, html, [owner.slug] if owner else (), document.tags)


def _protocol_records(context: SiteContext) -> Iterator[Record]:
    for protocol in context.world.protocols.values():
        best = protocol.best
        facts = " · ".join(f"{key} : {one_line(value)}" for key, value in best.facts.items())
        title = protocol.label if protocol.name in protocol.label else f"{protocol.label} — {protocol.name}"
        html = _text(title, "h1") + _sections(best.body) + _text(facts)
        authors = (
            agent.slug
            for name in one_line(best.fact("formalisepar")).split()
            if (agent := context.links.agent(name))
        )
        url = context.url_map.address(context.url_map.protocol(protocol))
        yield Record(url, protocol.label, Kind.PROTOCOL, html, list(authors), best.document.tags)


def _session_record(context: SiteContext, session: Session) -> Record:
    document = session.document
    html = _opening(document) + _sections(session.context)
    for part in session.parts:
        if isinstance(part, Voice):
            html += _heading(f"@{part.handle}", part.heading.value, 1) + _passage(
                [*part.remark, *part.blocks]
            )
        else:
            html += _sections(part.blocks)
    speakers = dict.fromkeys(voice.voter for voice in session.voices)
    url = context.url_map.address(context.url_map.document(document))
    return Record(url, document.label, Kind.SESSION, html, list(speakers), document.tags)


def _entry_records(context: SiteContext) -> Iterator[Record]:
    world, url_map = context.world, context.url_map
    groups: defaultdict[tuple[Kind, str, tuple[str, ...]], list[Entry]] = defaultdict(list)
    for event in world.timeline:
        entry = event.entry
        if entry.document in world.streams:
            groups[entry.document.kind, world.seat_of(entry), entry.document.tags].append(entry)
    size = math.ceil(sum(map(len, groups.values())) / MAX_ENTRY_RECORDS)
    for (kind, seat, tags), entries in groups.items():
        for start in range(0, len(entries), size):
            html = "".join(
                _heading(
                    " ".join((e.moment.written, e.author, one_line(e.title))),
                    url_map.address(url_map.permalink(e)),
                    1,
                )
                + _passage(e.body)
                for e in entries[start : start + size]
            )
            yield Record(url_map.address(url_map.permalink(entries[start])), "", kind, html, [seat], tags)
