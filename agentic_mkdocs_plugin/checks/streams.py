"""Rules for streams, beyond the impossible dates that reading them reports."""

import re
from itertools import pairwise

from ..findings import Problems
from ..layouts.kinds import Kind
from ..source.names import fold
from ..source.tree import one_line, plain
from ..world.assembly import World
from ..world.documents import Document
from ..world.entries import LEVELS, Entry

_LABELLED_LEVEL = re.compile(r"^niveau ?: ?(\w+)", re.MULTILINE | re.IGNORECASE)
_LEVEL_SLOT = re.compile(r"([^\W\d]{3,20}) [·—–] ")
_FREE_FORM = (Kind.CHAT, Kind.SCRATCHPAD)
_TITLE_WORDS = 8


def _entries(document: Document, world: World) -> tuple[Entry, ...]:
    return world.streams[document].entries if document in world.streams else ()


def order(document: Document, world: World) -> Problems:
    dated = (entry for entry in _entries(document, world) if entry.moment.at)
    for before, entry in pairwise(dated):
        if entry.moment.order < before.moment.order:
            yield "stream-order", entry.line, "this entry is older than the one above. Put the oldest first."
            return


def levels(document: Document, world: World) -> Problems:
    for entry in _entries(document, world) if document.kind is not Kind.CHAT else ():
        if not entry.level and (written := _unknown_level(entry)):
            yield "unknown-level", entry.line, f"`{written}` is no level. Use {', '.join(LEVELS)}."


def _unknown_level(entry: Entry) -> str | None:
    text = plain(entry.body)
    if (labelled := _LABELLED_LEVEL.search(text)) and fold(labelled[1]) not in LEVELS:
        return labelled[1]
    slot = _LEVEL_SLOT.match(text)
    opening = entry.body[0].children if entry.body else ()
    is_marked = slot and (("·" in slot[0] and entry.author) or (opening and opening[0].kind == "code"))
    return slot[1] if slot and is_marked else None


def density(document: Document, world: World) -> Problems:
    most = 4 if document.kind is Kind.REGISTER else 3
    for entry in _entries(document, world) if document.kind not in _FREE_FORM else ():
        text = plain(entry.body)
        if sum(bool(line.strip()) for line in text.split("\n")) > most:
            yield "entry-length", entry.line, f"this entry is longer than {most} lines. Sum it up."
        if len(re.findall(r"\w\S*", one_line(entry.title))) > _TITLE_WORDS:
            yield "entry-length", entry.line, f"this title is longer than {_TITLE_WORDS} words. Shorten it."
        if "\nmis a jour par" in f"\n{fold(text)}":
            yield "entry-footer", entry.line, "this entry has a footer. Name its author in its heading."


def chat_separators(document: Document, world: World) -> Problems:
    entries = _entries(document, world) if document.kind is Kind.CHAT else ()
    rules = [block for entry in entries for block in entry.body if block.is_separator]
    # The last rule of the last entry may have only the file's footer below it.
    if rules and rules[-1].line > entries[-1].line and not document.body[-1].is_separator:
        rules.pop()
    for rule in rules:
        yield "chat-separator", rule.line, "the format keeps `---` for the end of a chat entry. Use `***`."


def chat_duplicates(document: Document, world: World) -> Problems:
    for before, entry in pairwise(_entries(document, world) if document.kind is Kind.CHAT else ()):
        if entry.body and (entry.author, plain(entry.body)) == (before.author, plain(before.body)):
            yield "chat-duplicate", entry.line, "this entry repeats the one above. Mirror a message once."
