"""What search knows: each text of a site once, wherever it is shown, and the passages in it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby
from typing import Any, NamedTuple

from ...layouts.kinds import STREAM_KINDS, Kind
from ...source.names import letters
from ...source.tree import BLOCK_KINDS, Node, Nodes, one_line, plain
from ...workers import in_batches
from ...world.documents import Document
from ...world.mail import named_in_file
from ...world.protocols import Statement
from ...world.sessions import Session, Voice
from ..context import SiteContext

_FILES_A_SHARE = 50
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_HTML_BLOCKS = (*_HEADINGS, "p", "div", "li", "ul", "ol", "td", "th", "dt", "dd", "pre", "br", "summary")


class Passage(NamedTuple):
    """One result: an entry, a voice, a section, or the opening of a page."""

    url: str
    label: str
    """What its link says."""
    text: str
    title: str = ""
    """Its words count most."""
    heading: str = ""
    """Its words count more than those of the text."""
    byline: str = ""
    """Words of the label that count as those of the text."""
    speakers: Sequence[str] = ()
    """They replace the agents of its text."""
    line: int = 1


class Text(NamedTuple):
    """A page or an entry, not read yet. Two equal ones have the same passages."""

    group: str
    """The texts of one group are stored together."""
    order: tuple[Any, ...]
    """Its place among the texts stored with it. What is newest goes last, where it moves no other."""
    kind: str
    agents: Sequence[str]
    tags: Sequence[str]
    read: Callable[..., Iterable[Passage]]
    arguments: tuple[object, ...]
    source: str
    day: str = ""

    def passages(self) -> Iterable[Passage]:
        return self.read(*self.arguments)


class Record(NamedTuple):
    """A page that is not the world's."""

    url: str
    label: str
    kind: str
    html: str
    source: str = ""
    lines: Sequence[str] = ()
    """Those of its Markdown, where a passage must be given a line."""


def in_shares(
    context: SiteContext, records: Iterable[Record], is_wanted: Callable[[Document], bool] = bool
) -> Iterator[Iterator[Text]]:
    """No two shares parse the same file, so processes can take one each. The longest comes first."""
    world, read = context.world, partial(_document, context)
    # A sheet is its protocol, and a copy its letter. Folders leave out the history of regards.
    repeats = {protocol.best.document for protocol in world.protocols.values() if protocol.best.is_sheet}
    repeats.update(
        copy for letters in world.conversations.values() for each in letters for copy in each.copies[1:]
    )
    listed = [d for d in chain.from_iterable(context.url_map.folders.values()) if d not in repeats]
    yield chain(_entries(context), map(read, (d for d in listed if d.kind in STREAM_KINDS)))
    for some in in_batches((d for d in listed if d.kind not in STREAM_KINDS), lambda _: 1, _FILES_A_SHARE):
        yield map(read, filter(is_wanted, some))
    yield _protocols(context)
    yield (Text(r.url, (0, r.url), r.kind, (), (), _read_record, (r,), r.source) for r in records)


def _entries(context: SiteContext) -> Iterator[Text]:
    world, url_map = context.world, context.url_map
    for event in world.timeline:
        entry, document, moment = event.entry, event.entry.document, event.entry.moment
        if document in world.streams:
            url = url_map.address(url_map.permalink(entry))
            group, order = f"{document.path} {moment.day}", (1, moment.order, url)
            agents = (world.seat_of(entry),)
            # Not the entry itself, which is a new object each time that its file grows.
            arguments = (url, entry.line, moment.written, entry.author, entry.level, entry.title, entry.body)
            where = (document.path, moment.day or "")
            yield Text(group, order, document.kind, agents, document.tags, _read_entry, arguments, *where)


def _protocols(context: SiteContext) -> Iterator[Text]:
    for protocol in context.world.protocols.values():
        best, url = protocol.best, context.url_map.address(context.url_map.protocol(protocol))
        named = map(context.links.agent, one_line(best.fact("formalisepar")).split())
        authors = [agent.slug for agent in named if agent]
        arguments = (url, protocol.label, protocol.name, best)
        tags, where = best.document.tags, _where(best.document)
        yield Text(url, (0, url), Kind.PROTOCOL, authors, tags, _read_protocol, arguments, *where)


def _document(context: SiteContext, document: Document) -> Text:
    world, url_map = context.world, context.url_map
    url, where = url_map.address(url_map.document(document)), _where(document)
    if session := world.session_in.get(document):
        return Text(url, (0, url), Kind.SESSION, (), document.tags, _read_session, (url, session), *where)
    blocks = url_map.blocks_at_home(document)
    if document.kind is Kind.PROTOCOL:
        # A register's protocols are texts of their own.
        best = (protocol.best for protocol in world.protocols.values())
        stated = {block for statement in best if statement.document is document for block in statement.span}
        blocks = [block for block in blocks if block not in stated]
    arguments = (url, document, blocks, url_map.id_prefix(document))
    if document.kind is Kind.MAIL:  # It lies in its recipient's pack.
        agents = [world.handles.seat(document.fields.text("from") or (named_in_file(document) or ("",))[0])]
    elif owner := world.owner_of.get(document):
        agents = [owner.slug]
    else:
        agents = list(map(world.handles.seat, document.signers))
    order = (0, url, document.path)
    return Text(url, order, document.kind, agents, document.tags, _read_document, arguments, *where)


def _where(document: Document) -> tuple[str, str]:
    """A session or a letter is an event, which keeps its day. Any other file is as new as its last change."""
    is_an_event = document.kind in (Kind.SESSION, Kind.MAIL) and document.date.at
    return document.path, (document.date if is_an_event else document.last_change).day or ""


def _read_entry(
    url: str, line: int, stamp: str, author: str, level: str, title: Nodes, body: Nodes
) -> list[Passage]:
    heading = " ".join(_text(title).split())
    label = " · ".join(filter(None, (stamp, author, level, heading)))
    byline = f"{stamp.partition(' ')[0]} {author} {level}"
    return [Passage(url, label, _text(body), heading=heading, byline=byline, line=line)]


def _read_protocol(url: str, label: str, name: str, statement: Statement) -> Iterator[Passage]:
    opening, *sections = _sections(url, label, statement.body)
    title = label if name in label else f"{label} — {name}"
    subtitle = one_line(statement.document.subtitle) if statement.is_sheet else ""
    facts = " · ".join(f"{key} : {one_line(value)}" for key, value in statement.facts.items())
    names = _other_names(statement.document) if statement.is_sheet else ""
    yield Passage(url, title, "\n".join((opening.text, facts, subtitle, names)), title, line=statement.line)
    yield from sections


def _read_document(url: str, document: Document, blocks: Nodes, id_prefix: str) -> Iterator[Passage]:
    opening, *sections = _sections(url, document.label, blocks, id_prefix)
    subtitle, full_name = _text(document.subtitle), document.fields.text("full_name")
    names = _other_names(document)
    text = "\n".join((subtitle, full_name, document.description, opening.text, names))
    yield Passage(
        url, document.label, text, document.label, f"{subtitle} {full_name} {names}", line=opening.line
    )
    yield from sections


def _other_names(document: Document) -> str:
    return " · ".join((*document.aliases, *document.fields.list("tags")))


def _read_session(url: str, session: Session) -> Iterator[Passage]:
    document = session.document
    yield from _read_document(url, document, session.context, "")
    # Several voices may share one heading.
    for heading, group in groupby(session.parts, lambda part: isinstance(part, Voice) and part.heading):
        parts = list(group)
        blocks = list(dict.fromkeys(block for part in parts for block in part.blocks))
        if heading:
            voices = [part for part in parts if isinstance(part, Voice)]
            names = " ".join(f"@{voice.handle}" for voice in voices)
            text, speakers = f"{_text(voices[0].remark)}\n{_text(blocks)}", [voice.voter for voice in voices]
            label = f"{document.label} › {names}"
            yield Passage(
                f"{url}#{heading.value}", label, text, byline=names, speakers=speakers, line=heading.line
            )
        else:
            yield from (each for each in _sections(url, document.label, blocks) if each.text or each.heading)


def _read_record(record: Record) -> Iterator[Passage]:
    from bs4 import BeautifulSoup

    page = BeautifulSoup(record.html.replace("\0", ""), "html.parser")
    for unseen in page.select(".headerlink, [data-search-exclude]"):
        unseen.extract()
    for block in page.find_all(_HTML_BLOCKS):
        block.insert_before("\n")
        block.insert_after("\n")
    headings: list[tuple[str, str]] = []
    for tag in page.find_all(_HEADINGS, id=True):
        if (text := tag.get_text().strip()) == record.label and not headings:
            tag.extract()
        else:
            headings.append((str(tag["id"]), text))
            tag.replace_with("\0")
    opening, *sections = page.get_text().split("\0")
    yield Passage(record.url, record.label, opening, record.label)
    for (anchor, heading), text in zip(headings, sections, strict=True):
        written = (
            n
            for n, line in enumerate(record.lines, 1)
            if line[:1] == "#" and letters(heading) in letters(line)
        )
        url, label = f"{record.url}#{anchor}", f"{record.label} › {heading}"
        yield Passage(url, label, text, heading=heading, line=next(written, 1))


def _sections(url: str, label: str, blocks: Nodes, id_prefix: str = "") -> Iterator[Passage]:
    """What comes before the first heading, then a passage for each heading."""
    starts = [index for index, block in enumerate(blocks) if block.kind == "heading"]
    ends = [*starts, len(blocks)]
    yield Passage(url, label, _text(blocks[: ends[0]]), line=max(blocks[0].line, 1) if blocks else 1)
    for start, end in zip(starts, ends[1:], strict=True):
        heading = " ".join(_text(blocks[start].children).split())
        address = f"{url.partition('#')[0]}#{id_prefix}{blocks[start].value}"
        text = _text(blocks[start + 1 : end])
        yield Passage(address, f"{label} › {heading}", text, heading=heading, line=blocks[start].line)


def _text(nodes: Nodes) -> str:
    """The plain text, with each block on a line of its own, then that of its footnotes."""
    parts: list[str] = []
    footnotes: dict[Node, None] = {}
    _add_text(nodes, parts, footnotes)
    if footnotes:
        _add_text([block for footnote in footnotes for block in footnote.children], parts, {})
    return "".join(parts)


def _add_text(nodes: Nodes, parts: list[str], footnotes: dict[Node, None]) -> None:
    for node in nodes:
        if node.kind == "text":
            parts.append(node.value)
        elif node.footnote:
            footnotes[node.footnote] = None
        elif node.children:
            gap = "\n" if node.kind in BLOCK_KINDS or node.kind in ("cell", "rank") else ""
            parts.append(gap)
            _add_text(node.children, parts, footnotes)
            parts.append(gap)
        elif node.kind == "tag" and node.value.lstrip("/") in _HTML_BLOCKS:
            parts.append("\n")
        else:
            parts.append(plain([node]))
