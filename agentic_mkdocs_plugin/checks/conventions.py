"""What our format asks of front matter, identities, mail, streams, regards, sessions and protocols."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from ..findings import Finding, Problems
from ..layouts.kinds import FROZEN_KINDS, Kind
from ..site.markdown.links import PROTOCOL_NUMBER
from ..source.names import caseless, fold, letters
from ..source.times import read_time, time_in_name
from ..source.tree import one_line, plain, walk, walk_with_lines
from ..world.assembly import World
from ..world.documents import Document, is_amendment, slug_of
from ..world.entries import LEVELS, TURNING_LEVELS, Entry, starts_entry
from ..world.handles import FOUNDER_NAMES
from ..world.mail import box_of, named_in_file
from ..world.protocol_status import STATUSES
from ..world.protocols import Protocol
from ..world.regards import REGARD_KINDS, Regard

_IDENTITY_FIELDS = (
    "name", "full_name", "path", "description", "section_type", "version", "lang", "date",
    "created_by", "tags",
)  # fmt: skip
_CANONICAL_DATE = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d")
_PLACEHOLDER = re.compile(r"YYYY|AAAA|[<{]")
_LABELLED_LEVEL = re.compile(r"^niveau ?: ?(\w+)", re.MULTILINE | re.IGNORECASE)
_LEVEL_SLOT = re.compile(r"([^\W\d]{3,20}) [·—–] ")
_CITATION = re.compile(PROTOCOL_NUMBER)
_TITLE_WORDS = 8
_REGARD_SENTENCES = range(2, 6)
_REGARD_WORDS = range(30, 121)
"""The format says "about 40 to 100"."""
_CLONE_SHARE = 0.8
_SENTENCE_END = re.compile(r"(?<=[.!?…])(?: ?[»\"”)])? +(?=[^a-zà-ÿ ])")
_SESSION_NAME = re.compile(r"\d{4}-\d\d-\d\d-\d\d[:-]\d\d[:-]\d\d-.+")
_SESSION_FIELDS = ("title", "date", "type", "participants")
_PROTOCOL_FACTS = {"source": "Source", "formalisepar": "Formalisé par", "date": "Date"}


def warnings(document: Document, world: World) -> Problems:
    fields, created, updated = document.fields, document.date, document.updated
    for key in ("date", "updated_at"):
        written = fields.text(key)
        if written and not (_PLACEHOLDER.search(written) or read_time(written, world.settings.timezone).at):
            message = f"`{key}:` is no date that exists. Write YYYY-MM-DD HH:MM:SS."
            yield "invalid-date", fields.line(key), message
    if created.day and updated.day:
        is_precise = created.has_time and updated.has_time
        if updated.order < created.order if is_precise else updated.day < created.day:
            message = "`updated_at:` is before the file's date. Mend one of them."
            yield "updated-before-created", fields.line("updated_at"), message
    if document.kind is Kind.MAIL and (named := named_in_file(document)):
        yield from _mail_against_its_name(document, named, world)
    if document.kind is Kind.SESSION and (verdict := world.session_in[document].verdict):
        announced = fields.text("participants")
        if re.fullmatch("[0-9]{1,9}", announced) and verdict.ballots > int(announced):
            message = f"there are {verdict.ballots} ballots for {announced} participants. Mend the number."
            yield "too-many-ballots", fields.line("participants"), message
    if document.kind is Kind.PROTOCOL:
        yield from _statements(document, world)
    # Only the private world can tell: for the public, a withheld agent is a missing one.
    if document.kind is Kind.IDENTITY and world.settings.audience == "private":
        for name in agent.allies if (agent := world.owner_of.get(document)) else ():
            seat = world.handles.seat(name)
            if not (seat in world.handles or seat in (*FOUNDER_NAMES, "all") or fold(name) in world.guilds):
                message = f"`allies:` names {name}, which is no agent. Mend the name, or add the agent."
                yield "unknown-ally", fields.line("allies"), message


def notes(document: Document, world: World) -> Problems:
    yield from _front_matter(document, world)
    yield from _citations(document, world)
    amendment = None
    for heading in (block for block in document.body if block.kind == "heading"):
        if is_amendment(heading):
            amendment = heading
        elif amendment and heading.level <= amendment.level:
            yield "amendment-order", amendment.line, "this amendment is not at the end. Move it there."
            amendment = None
    # The format describes a pack's identity; a one-file agent has no required form.
    if document.kind is Kind.IDENTITY and document.folder == document.pack:
        yield from _identity(document)
    elif document.kind is Kind.MAIL:
        yield from _mail(document)
    elif document.kind is Kind.SESSION:
        yield from _session(document, world)
    elif document.kind is Kind.PROTOCOL:
        for protocol in {world.protocols[statement.number] for statement in world.read(document)}:
            yield from _protocol(protocol, world) if protocol.best.document is document else ()
    elif document.kind in REGARD_KINDS and (agent := world.owner_of.get(document)):
        index, regard = next(each for each in enumerate(agent.regards) if each[1].document is document)
        yield from _regard(regard, [each for each in agent.regards[:index] if each.subject == regard.subject])
    if document in world.streams:
        entries = world.streams[document].entries
        dated = (entry for entry in entries if entry.moment.at)
        if late := next((b for a, b in pairwise(dated) if b.moment.order < a.moment.order), None):
            yield "stream-order", late.line, "this entry is older than the one above. Put the oldest first."
        yield from (_chat if document.kind is Kind.CHAT else _entries)(document, entries)


def unsent_mail(world: World) -> Iterator[Finding]:
    mail = world.of_kind(Kind.MAIL)
    sent = {document.stem for document in mail if box_of(document) == "sent"}
    for document in mail:
        if box_of(document) == "inbox" and document.stem not in sent and document.place.is_in_our_format:
            message = "this mail has no copy in its sender's `mail/sent/`. Add one, under the same name."
            yield Finding(document.path, 1, "mail-sent-copy", message)


def _front_matter(document: Document, world: World) -> Problems:
    fields = document.fields
    for key in ("date", "updated_at"):
        written = fields.text(key)
        if not _CANONICAL_DATE.fullmatch(written) and read_time(written, world.settings.timezone).at:
            yield "date-form", fields.line(key), f'Write `{key}:` as "YYYY-MM-DD HH:MM:SS".'
    signed = fields.text("updated_by")
    if signed and not (signed.startswith("@") and world.handles.signature(signed).channel):
        nodes = ", ".join(world.settings.nodes)
        message = f"Write `updated_by:` as @seat-node-channel, with a node among {nodes}, and ui or term."
        yield "updated-by-form", fields.line("updated_by"), message
    elif fields.text("updated_at") and not signed:
        yield "updated-by-form", fields.line("updated_at"), "`updated_at:` stands alone. Add `updated_by:`."
    path = caseless(fields.text("path")).removeprefix("./").removeprefix("brain/")
    is_template = _PLACEHOLDER.search(path) or document.kind is Kind.VERSION
    if path and not is_template and not f"/{caseless(document.path)}".endswith(f"/{path.lstrip('/')}"):
        yield "path-mismatch", fields.line("path"), f'`path:` is another file. Write "{document.path}".'
    if '"' in fields.text("title"):
        yield "title-quotes", fields.line("title"), "`title:` holds double quotes. Use ' or « »."


def _identity(document: Document) -> Problems:
    fields = document.fields
    if missing := [key for key in _IDENTITY_FIELDS if not fields.text(key)]:
        yield "identity-fields", 1, f"this identity lacks {', '.join(missing)}. Add them to its front matter."
    allowed = {"section_type": ["identity"], "version": ["1.0.0"], "status": ["active", "inactive", "actif"]}
    for key, values in allowed.items():
        if fields.text(key) and fold(fields.text(key)) not in values:
            message = f"Write an identity's `{key}:` as {' or '.join(values[:2])}."
            yield "identity-form", fields.line(key), message
    for block in document.body:
        if block.kind == "heading" and letters(one_line(block.children)) == "histoire":
            yield "identity-form", block.line, "an identity has no history. Keep a short `Note historique`."


def _mail_against_its_name(document: Document, named: tuple[str, str], world: World) -> Problems:
    fields, seat = document.fields, world.handles.seat
    for key, name, box in zip(("from", "to"), named, ("sent", "inbox"), strict=True):
        if fields.list(key) and seat(name) not in map(seat, fields.list(key)):
            message = f"`{key}:` is not the file name's {name}. Mend one of them."
            yield "mail-mismatch", fields.line(key), message
        elif box_of(document) == box and document.pack and seat(slug_of(document.pack)) != seat(name):
            yield "mail-mismatch", 1, f"this mail belongs in the `{box}/` of {name}. Move it there."
    stamped = time_in_name(document.stem, world.settings.timezone)
    if stamped.iso and stamped.has_time and not stamped.iso.startswith(document.date.iso or ""):
        yield "mail-mismatch", fields.line("date"), "`date:` is not the file name's. Mend one of them."


def _mail(document: Document) -> Problems:
    fields = document.fields
    if not named_in_file(document):
        yield "mail-fields", 1, "Name a mail sender-to-recipient-YYYY-MM-DD-HH:MM:SS.md."
    if missing := [key for key in ("from", "to", "date", "subject", "status") if not fields.text(key)]:
        yield "mail-fields", 1, f"this mail lacks {', '.join(missing)}. Add them to its front matter."
    if fold(fields.text("status")) not in ("", "read", "unread"):
        yield "mail-fields", fields.line("status"), "Write a mail's `status:` as read or unread."


def _entries(document: Document, entries: Sequence[Entry]) -> Problems:
    most = 4 if document.kind is Kind.REGISTER else 3
    for entry in entries:
        text = plain(entry.body)
        if not entry.level and (written := _unknown_level(entry, text)):
            yield "unknown-level", entry.line, f"`{written}` is no level. Use {', '.join(LEVELS)}."
        if document.kind is Kind.SCRATCHPAD:
            continue
        if len(lines := list(filter(str.strip, text.split("\n")))) > most:
            yield "entry-length", entry.line, f"this entry is longer than {most} lines. Sum it up."
        if len(re.findall(r"\w\S*", one_line(entry.title))) > _TITLE_WORDS:
            yield "entry-length", entry.line, f"this title is longer than {_TITLE_WORDS} words. Shorten it."
        if any(fold(line[:14]) == "mis a jour par" for line in lines):
            yield "entry-footer", entry.line, "this entry has a footer. Name its author in its heading."


def _unknown_level(entry: Entry, text: str) -> str | None:
    if (labelled := _LABELLED_LEVEL.search(text)) and fold(labelled[1]) not in LEVELS:
        return labelled[1]
    slot = _LEVEL_SLOT.match(text)
    opening = entry.body[0].children if entry.body else ()
    is_marked = slot and (("·" in slot[0] and entry.author) or (opening and opening[0].kind == "code"))
    return slot[1] if slot and is_marked else None


def _chat(document: Document, entries: Sequence[Entry]) -> Problems:
    rules = [block for entry in entries for block in entry.body if block.is_separator]
    # The last rule of the last entry may have only the file's footer below it.
    if rules and rules[-1].line > entries[-1].line and not document.body[-1].is_separator:
        rules.pop()
    for rule in rules:
        yield "chat-separator", rule.line, "the format keeps `---` for the end of a chat entry. Use `***`."
    for before, entry in pairwise(entries):
        if entry.body and (entry.author, plain(entry.body)) == (before.author, plain(before.body)):
            yield "chat-duplicate", entry.line, "this entry repeats the one above. Mirror a message once."


def _regard(regard: Regard, earlier: Sequence[Regard]) -> Problems:
    document = regard.document
    if fold(document.stem).startswith("profile"):
        yield "deprecated-profile", 1, "`profile.*` is deprecated. Rename it `regard.{runtime}.md`."
    declared = caseless(document.fields.text("runtime_short"))
    if declared and regard.runtime and declared != regard.runtime:
        message = f"`runtime_short:` differs from the file's name. Write {regard.runtime}."
        yield "regard-runtime", document.fields.line("runtime_short"), message
    for other in earlier:
        if regard.runtime and other.runtime not in ("", regard.runtime) and not regard.is_not_yet:
            texts = (fold(one_line(each.prose)) for each in (regard, other))
            own, theirs = (set(pairwise(re.findall(r"\w+", text))) for text in texts)
            if own and len(own & theirs) >= _CLONE_SHARE * max(len(own), len(theirs)):
                message = f"this text copies that of {other.runtime}. Let each runtime write its own."
                yield "regard-clone", regard.prose[0].line, message
                break
    if regard.subject == "core":
        return
    if document.kind is Kind.REGARD and not regard.is_not_yet:
        text = one_line(regard.prose)
        sentences, words = len(_SENTENCE_END.split(text)), len(re.findall(r"\w\S*", text))
        if sentences not in _REGARD_SENTENCES or words not in _REGARD_WORDS:
            size = f"it has {sentences} sentences and {words} words. Write 2 to 5, of about 40 to 100 words."
            yield "regard-length", regard.prose[0].line if regard.prose else 1, size
    for node in walk(regard.prose):
        if node.kind in ("heading", "item") and starts_entry(node):
            yield "regard-sections", node.line, "a regard is no chronicle. Move this entry to a log."
        elif node.kind == "heading":
            yield "regard-sections", node.line, "a regard has no sections. Merge this one into its prose."
    if regard.log and regard.log.entries and not regard.log.preamble:
        message = "this entry is in the prose. Put `## — Log` above."
        yield "regard-sections", regard.log.entries[0].line, message


def _session(document: Document, world: World) -> Problems:
    for voice in world.session_in[document].counted:
        if voice.voter not in world.handles and voice.voter not in FOUNDER_NAMES:
            message = f"@{voice.handle} has no pack; the ballot counts all the same. Check the spelling."
            yield "unknown-voter", voice.heading.line, message
    if not _SESSION_NAME.fullmatch(document.stem):
        yield "session-form", 1, "Name a session YYYY-MM-DD-HH:MM:SS-slug.md."
    if missing := [key for key in _SESSION_FIELDS if not document.fields.text(key)]:
        yield "session-form", 1, f"this session lacks {', '.join(missing)}. Add them to its front matter."


def _statements(document: Document, world: World) -> Problems:
    seen: set[int] = set()
    for statement in world.read(document):
        protocol, line, own = world.protocols[statement.number], statement.line, statement.status
        name, status, is_best = protocol.id, protocol.status, protocol.best.document is document
        if statement.number in seen:
            yield "protocol-duplicate", line, f"{name} stands twice in this file. Renumber this one."
        elif statement.is_sheet and not is_best:
            yield "protocol-duplicate", line, f"{name} has another sheet, which is shown. Keep one."
        elif status and own not in ("", status):
            message = f"{name} is {own} here, but {status} in a better source. Make them agree."
            yield "protocol-sources-differ", line, message
        elif is_best and status not in STATUSES:
            yield "protocol-status", line, f"{name} has no known status. Use {', '.join(STATUSES)}."
        seen.add(statement.number)
        if other := next((each for each in statement.statuses if each.status != own), None):
            shown = next(each.line for each in statement.statuses if each.status == own)
            message = f"{name} is {other.status} here, but {own} on line {shown}. Make them agree."
            yield "protocol-status-conflict", other.line, message
        elif doubt := next((each for each in protocol.doubts if each in statement.read.remarks), None):
            message = f"{name} is shown as {status}, but this line names another status."
            remedy = "If it changed, write `**Statut :** old → new`, or a `**Statut :**` under an amendment."
            yield "protocol-status-conflict", doubt.line, f"{message} {remedy}"


def _protocol(protocol: Protocol, world: World) -> Problems:
    name, best = protocol.id, protocol.best
    if absent := list(takewhile(lambda n: n not in world.protocols, range(best.number - 1, 0, -1))):
        gap = " to ".join(f"P-{number:03}" for number in sorted({absent[0], absent[-1]}))
        yield "protocol-gap", best.line, f"no file states {gap}. Restore it, even if deprecated."
    if missing := ", ".join(label for key, label in _PROTOCOL_FACTS.items() if not best.fact(key)):
        yield "protocol-fields", best.line, f"{name} lacks {missing}. Add them beside Statut."
    if fold(protocol.level) not in ("", *TURNING_LEVELS):
        yield "protocol-fields", best.line, f"{name} has a level that is not pivot or fondateur. Drop it."


def _citations(document: Document, world: World) -> Problems:
    if document.kind in FROZEN_KINDS:
        return
    seen = set()
    for node, line in walk_with_lines(document.body):
        for cited in _CITATION.finditer(node.value) if node.kind == "text" and "P" in node.value else ():
            if (number := int(cited["number"])) not in world.protocols and number not in seen:
                seen.add(number)
                yield "unknown-protocol", line, f"no file states {cited[0]}. Check the number."
