"""The table of kinds. docs/architecture.md says how to add one."""

from __future__ import annotations

from enum import StrEnum

from ..source.dialect import CHAT, PROSE, STREAM, Dialect
from ..source.session_dialect import SESSION


def N_(message: str) -> str:
    """Marks a label for translation."""
    return message


class Kind(StrEnum):
    label: str
    reader: str
    """The module of `world/` whose `read` function gives a file its structure, if it has one."""
    dialect: Dialect
    is_private: bool
    view: str
    """The module of `site/views/` that shows it, if no standard section does."""

    def __new__(
        cls,
        name: str,
        label: str,
        reader: str = "",
        dialect: Dialect = PROSE,
        private: bool = False,
        view: str = "",
    ) -> Kind:
        kind = str.__new__(cls, name)
        kind._value_, kind.label, kind.reader, kind.dialect = name, label, reader, dialect
        kind.is_private, kind.view = private, view
        return kind

    IDENTITY = "identity", N_("Agent")
    REGARD = "regard", N_("Regard")
    RELATIONAL = "relational", N_("Relational"), "streams", STREAM
    EVOLUTION = "evolution", N_("Evolution"), "streams", STREAM
    LOG = "log", N_("Log"), "streams", STREAM
    FEED = "feed", N_("Feed"), "streams", STREAM
    REGISTER = "register", N_("Register"), "streams", STREAM
    JOURNAL = "journal", N_("Journal"), "streams", STREAM
    EVENT = "event", N_("Event"), "streams", STREAM
    SESSION = "session", N_("Session"), "sessions", SESSION
    PROTOCOL = "protocol", N_("Protocol"), "protocols"
    DOCUMENT = "document", N_("Document")
    MAIL = "mail", N_("Mail"), "", PROSE, True
    SCRATCHPAD = "scratchpad", N_("Scratchpad"), "streams", STREAM, True
    META = "meta", N_("Runtime journal"), "streams", STREAM, True
    CHAT = "chat", N_("Chat"), "streams", CHAT, True
    VERSION = "version", N_("Old version"), "", PROSE, True


KINDS = {kind.value: kind for kind in Kind}
STREAM_KINDS = frozenset(kind for kind in Kind if kind.reader == "streams") - {Kind.RELATIONAL}
"""A relational is prose, of which only the end is a stream."""
FROZEN_KINDS = (Kind.VERSION, Kind.CHAT)
"""Records of the past, which nobody should edit."""
