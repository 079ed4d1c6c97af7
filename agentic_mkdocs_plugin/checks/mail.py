"""Rules for mail."""

from collections.abc import Iterator

from ..findings import Finding, Problems
from ..layouts.kinds import Kind
from ..source.names import fold
from ..source.times import time_in_name
from ..world.assembly import World
from ..world.documents import Document, slug_of
from ..world.mail import box_of, named_in_file


def sent_copies(world: World) -> Iterator[Finding]:
    letters = [document for document in world.documents if document.kind is Kind.MAIL]
    sent = {document.stem for document in letters if box_of(document) == "sent"}
    for document in letters:
        if box_of(document) == "inbox" and document.stem not in sent:
            message = "this mail has no copy in its sender's `mail/sent/`. Add one, under the same name."
            yield Finding(document.path, 1, "mail-sent-copy", message)


def agreement(document: Document, world: World) -> Problems:
    named = named_in_file(document) if document.kind is Kind.MAIL else None
    if not named:
        return
    fields, seat = document.fields, world.handles.seat
    for key, name, box in zip(("from", "to"), named, ("sent", "inbox"), strict=True):
        if fields.list(key) and seat(name) not in map(seat, fields.list(key)):
            yield (
                "mail-mismatch",
                fields.line(key),
                f"`{key}:` is not the file name's {name}. Mend one of them.",
            )
        elif box_of(document) == box and document.pack and seat(slug_of(document.pack)) != seat(name):
            yield "mail-mismatch", 1, f"this mail belongs in the `{box}/` of {name}. Move it there."
    stamped = time_in_name(document.stem, world.settings.timezone)
    if (
        stamped.at
        and stamped.iso
        and not (stamped.iso.startswith(document.date.iso or "") or not stamped.has_time)
    ):
        yield "mail-mismatch", fields.line("date"), "`date:` is not the file name's. Mend one of them."


def form(document: Document, world: World) -> Problems:
    if document.kind is Kind.MAIL:
        fields = document.fields
        if not named_in_file(document):
            yield "mail-fields", 1, "Name a mail sender-to-recipient-YYYY-MM-DD-HH:MM:SS.md."
        if missing := [key for key in ("from", "to", "date", "subject", "status") if not fields.text(key)]:
            yield "mail-fields", 1, f"this mail lacks {', '.join(missing)}. Add them to its front matter."
        if fold(fields.text("status")) not in ("", "read", "unread"):
            yield "mail-fields", fields.line("status"), "Write a mail's `status:` as read or unread."
