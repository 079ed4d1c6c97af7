"""Letters, each once, gathered into conversations."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..grouping import grouped
from ..source.names import fold, letters
from .documents import Document
from .handles import Handles
from .timeline import merge, whole_file_entry

_MAIL_NAME = re.compile(r"(.+?)-to-(.+?)(?:-\d{4}-\d\d-\d\d.*)?")
_UNREAD = ("unread", "nonlu", "nonlue", "paslu", "alire", "new", "nouveau")


@dataclass(frozen=True, eq=False)
class Letter:
    copies: Sequence[Document]
    """In `inbox/` and in `sent/`."""
    sender: str
    recipients: tuple[str, ...]

    @property
    def document(self) -> Document:
        return self.copies[0]

    @property
    def is_unread(self) -> bool:
        """Only a recipient marks a letter as read, so the copy in `sent/` counts only where it is alone."""
        received = [copy for copy in self.copies if box_of(copy) != "sent"] or self.copies
        return any(letters(copy.fields.text("status")) in _UNREAD for copy in received)


def box_of(document: Document) -> str:
    """The folder below `mail/`, such as `inbox` or `sent`."""
    return f"/{fold(document.folder)}".rpartition("/mail/")[2].partition("/")[0]


def named_in_file(document: Document) -> tuple[str, str] | None:
    """The sender and the recipient in `iris-to-orso-2026-07-22-20:42:33.md`."""
    name = _MAIL_NAME.fullmatch(document.stem)
    return (name[1], name[2]) if name else None


def _letter(copies: Sequence[Document], handles: Handles) -> Letter:
    fields = copies[0].fields
    sender, recipient = named_in_file(copies[0]) or ("?", "?")
    recipients = tuple(map(handles.seat, fields.list("to") or (recipient,)))
    return Letter(copies, handles.seat(fields.text("from") or sender), recipients)


def conversations(documents: Iterable[Document], handles: Handles) -> dict[tuple[str, ...], list[Letter]]:
    """For each set of correspondents, the latest first, their letters in order, each once."""
    events = merge(map(whole_file_entry, documents), handles)
    mail = (_letter([copy.document for copy in event.copies], handles) for event in events)
    found = grouped((tuple(sorted({each.sender, *each.recipients})), each) for each in mail)
    return {names: newest_first[::-1] for names, newest_first in found.items()}
