"""Mail as conversations: all that two correspondents wrote to each other."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..layouts.kinds import Kind
from .documents import Document
from .handles import Handles
from .timeline import merge, whole_file_entry

_NAME = re.compile(r"(.+?)-to-(.+?)(?:-\d{4}-\d\d-\d\d.*)?")


@dataclass(frozen=True, eq=False)
class Letter:
    copies: Sequence[Document]
    """In `inbox/` and in `sent/`."""
    sender: str
    recipients: tuple[str, ...]

    @property
    def document(self) -> Document:
        return self.copies[0]


def named_in_file(document: Document) -> tuple[str, str] | None:
    """The sender and the recipient in `iris-to-orso-2026-07-22-20:42:33.md`."""
    name = _NAME.fullmatch(document.stem)
    return (name[1], name[2]) if name else None


def _letter(copies: Sequence[Document], handles: Handles) -> Letter:
    fields = copies[0].fields
    sender, recipient = named_in_file(copies[0]) or ("?", "?")
    recipients = tuple(map(handles.seat, fields.list("to") or (recipient,)))
    return Letter(copies, handles.seat(fields.text("from") or sender), recipients)


def conversations(documents: Iterable[Document], handles: Handles) -> dict[tuple[str, ...], list[Letter]]:
    """For each set of correspondents, the latest first, their letters in order, each once."""
    found: defaultdict[tuple[str, ...], list[Letter]] = defaultdict(list)
    for event in merge((whole_file_entry(d) for d in documents if d.kind is Kind.MAIL), handles):
        each = _letter([copy.document for copy in event.copies], handles)
        found[tuple(sorted({each.sender, *each.recipients}))].append(each)
    return {names: letters[::-1] for names, letters in found.items()}
