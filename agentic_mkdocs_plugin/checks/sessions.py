"""Rules for sessions, beyond what counting the ballots reports."""

import re

from ..findings import Problems
from ..world.assembly import World
from ..world.documents import Document
from ..world.handles import FOUNDER_NAMES

_NAME = re.compile(r"\d{4}-\d\d-\d\d-\d\d[:-]\d\d[:-]\d\d-.+")
_FIELDS = ("title", "date", "type", "participants")


def turnout(document: Document, world: World) -> Problems:
    session, announced = world.session_in.get(document), document.fields.text("participants")
    ballots = session.verdict.ballots if session and session.verdict else 0
    if re.fullmatch("[0-9]{1,9}", announced) and ballots > int(announced):
        message = f"there are {ballots} ballots for {announced} participants. Mend the number."
        yield "too-many-ballots", document.fields.line("participants"), message


def voters(document: Document, world: World) -> Problems:
    session = world.session_in.get(document)
    for voice in session.counted if session else ():
        if voice.voter not in world.handles and voice.voter not in FOUNDER_NAMES:
            message = f"@{voice.handle} has no pack; the ballot counts all the same. Check the spelling."
            yield "unknown-voter", voice.heading.line, message


def form(document: Document, world: World) -> Problems:
    if document in world.session_in:
        if not _NAME.fullmatch(document.stem):
            yield "session-form", 1, "Name a session YYYY-MM-DD-HH:MM:SS-slug.md."
        if missing := [key for key in _FIELDS if not document.fields.text(key)]:
            yield "session-form", 1, f"this session lacks {', '.join(missing)}. Add them to its front matter."
