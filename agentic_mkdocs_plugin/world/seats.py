"""The seats that sign files or entries but have no pack, such as a runtime's."""

import re
from functools import partial

from ..source.names import fold
from .assembly import World
from .documents import Document
from .handles import FOUNDER_NAMES, HANDLE, NAME_PATTERN

SIGNING_FIELDS = ("created_by", "updated_by", "written_by", "from")
_AFTER_A_STAMP = re.compile(rf"\d\][ *_·—–:-]*@({NAME_PATTERN})")


def seats_without_a_pack(world: World) -> dict[str, list[Document]]:
    """Each with the files that it signs, or in which it signs an entry. Only the private site shows them."""
    found: dict[str, list[Document]] = {}
    for document in world.documents if world.settings.audience == "private" else ():
        names = world.cache.get(document, "signers", None, partial(_signers, document))
        for seat in set(map(world.handles.seat, names)):
            found.setdefault(seat, []).append(document)
    return {
        seat: found[seat]
        for seat in sorted(found)
        if seat not in world.handles
        and seat not in (*FOUNDER_NAMES, "all")
        and fold(seat) not in world.guilds
    }


def signed_as(document: Document, field: str) -> list[str]:
    return HANDLE.findall(document.fields.text(field))


def _signers(document: Document) -> set[str]:
    """Any mention may ask for them, so no stream is parsed for it."""
    in_entries = (
        _AFTER_A_STAMP.findall(document.source.body or "") if document.kind.dialect.has_entries else ()
    )
    return {*in_entries, *(name for field in SIGNING_FIELDS for name in signed_as(document, field))}
