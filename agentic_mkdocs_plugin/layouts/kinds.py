"""The table of kinds. docs/architecture.md says how to add one."""

from __future__ import annotations

from enum import StrEnum

from ..source.dialect import CHAT, PROSE, SESSION, STREAM, Dialect


def N_(message: str) -> str:
    """Marks a label for translation."""
    return message


class Kind(StrEnum):
    label: str
    dialect: Dialect
    is_private: bool

    def __new__(cls, name: str, label: str, dialect: Dialect = PROSE, private: bool = False) -> Kind:
        kind = str.__new__(cls, name)
        kind._value_, kind.label, kind.dialect, kind.is_private = name, label, dialect, private
        return kind

    IDENTITY = "identity", N_("Agent")
    REGARD = "regard", N_("Regard")
    RELATIONAL = "relational", N_("Relational"), STREAM
    EVOLUTION = "evolution", N_("Evolution"), STREAM
    LOG = "log", N_("Log"), STREAM
    FEED = "feed", N_("Feed"), STREAM
    REGISTER = "register", N_("Register"), STREAM
    JOURNAL = "journal", N_("Journal"), STREAM
    EVENT = "event", N_("Event"), STREAM
    SESSION = "session", N_("Session"), SESSION
    PROTOCOL = "protocol", N_("Protocol")
    DOCUMENT = "document", N_("Document")
    MAIL = "mail", N_("Mail"), PROSE, True
    SCRATCHPAD = "scratchpad", N_("Scratchpad"), STREAM, True
    META = "meta", N_("Runtime journal"), STREAM, True
    CHAT = "chat", N_("Chat"), CHAT, True
    VERSION = "version", N_("Old version"), PROSE, True


KINDS = {kind.value: kind for kind in Kind}
STREAM_KINDS = frozenset(kind for kind in Kind if kind.dialect.has_entries) - {Kind.RELATIONAL}
"""A relational is prose, of which only the end is a stream."""
FROZEN_KINDS = (Kind.VERSION, Kind.CHAT)
"""Records of the past, which nobody should edit."""
