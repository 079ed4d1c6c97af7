"""What a file is, from its path."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise

from .names import caseless, fold


class Kind(StrEnum):
    IDENTITY = "identity"
    REGARD = "regard"
    RELATIONAL = "relational"
    EVOLUTION = "evolution"
    LOG = "log"
    FEED = "feed"
    REGISTER = "register"
    SESSION = "session"
    PROTOCOL = "protocol"
    DOCUMENT = "document"
    MAIL = "mail"
    SCRATCHPAD = "scratchpad"
    META = "meta"
    CHAT = "chat"
    VERSION = "version"


WITHHELD_KINDS = frozenset({Kind.MAIL, Kind.SCRATCHPAD, Kind.META, Kind.CHAT, Kind.VERSION})
STREAM_KINDS = frozenset(
    {Kind.EVOLUTION, Kind.LOG, Kind.FEED, Kind.REGISTER, Kind.CHAT, Kind.META, Kind.SCRATCHPAD}
)

_MARKDOWN_SUFFIX = re.compile(r"\.(?:md|markdown)\Z", re.IGNORECASE)
_IN_PACK = r"(?:.*/)?agents/[^/]+/"
_IN_RECORDS = r"(?:.*/)?records/"

# Matched against the folded path without its suffix; the first match decides.
_PATHS = [
    (kind, re.compile(pattern, re.DOTALL))
    for kind, pattern in (
        (Kind.VERSION, r"(?:.*/)?versions/.+"),
        (Kind.MAIL, _IN_PACK + r"mail/.+"),
        (Kind.CHAT, _IN_RECORDS + r"chat/.+"),
        (Kind.SCRATCHPAD, r"(?:.*/)?scratchpad"),
        (Kind.META, r"(?:.*/)?meta"),
        (Kind.IDENTITY, _IN_PACK + r"(?:identity|charter)"),
        (Kind.IDENTITY, r"(?:.*/)?agents/(?!_|(?:index|readme|agents)\Z)[^/]+"),
        (Kind.REGARD, _IN_PACK + r"(?:user|memory)/(?:core|regard(?:[-.][^/]+)?|profile(?:\.[^/]+)?)"),
        (Kind.RELATIONAL, _IN_PACK + r"(?:user|memory)/relational(?:\.[^/]+)?"),
        (Kind.EVOLUTION, _IN_PACK + r"user/evolution"),
        (Kind.LOG, _IN_PACK + r"user/log|" + _IN_RECORDS + "log"),
        (Kind.FEED, _IN_RECORDS + r"(?:feed|feed[-_./]\d{4}-\d\d|(?:archives?|feed)/feed[^/]*)"),
        (Kind.REGISTER, _IN_RECORDS + r"(?:decisions|ideas|bookmarks|solutions)"),
        (Kind.REGISTER, _IN_PACK + r"system/decisions"),
        (Kind.SESSION, r"(?:.*/)?sessions/.+"),
        (Kind.PROTOCOL, r"(?:.*/)?(?:proto-p-\d+|protocols)"),
    )
]


@dataclass(frozen=True, slots=True)
class Place:
    """Where a file stands in a world."""

    kind: Kind
    withheld_kinds: frozenset[Kind]
    """Every withheld kind that applies: an old version of a mail is both."""
    packs: tuple[str, ...]
    """The `agents/{slug}` folders around it, outermost first; for a one-file agent, its path less `.md`."""

    @property
    def pack(self) -> str | None:
        return self.packs[-1] if self.packs else None


def is_markdown(path: str) -> bool:
    return bool(_MARKDOWN_SUFFIX.search(path))


def without_suffix(path: str) -> str:
    return _MARKDOWN_SUFFIX.sub("", path)


def locate(path: str, section_type: str = "") -> Place:
    bare = without_suffix(path)
    folded = "/".join(fold(part).replace("/", "_") for part in bare.split("/"))
    kinds = [kind for kind, pattern in _PATHS if pattern.fullmatch(folded)]
    if not is_markdown(path):
        kinds = [kind for kind in kinds if kind in (Kind.VERSION, Kind.MAIL, Kind.CHAT)]
    if Kind.VERSION in kinds:
        kinds += [kind for kind in (Kind.SCRATCHPAD, Kind.META) if _is_version_of(kind, folded)]
    kinds = kinds or [_named_kind(section_type, folded)]

    parts = bare.split("/")
    packs = [
        "/".join(parts[: index + 2])
        for index, (folder, _) in enumerate(pairwise(parts[:-1]))
        if caseless(folder) == "agents"
    ]
    if kinds[0] is Kind.IDENTITY:
        if len(parts) > 1 and caseless(parts[-1]) in ("identity", "charter"):
            own = "/".join(parts[:-1])
        else:
            own = bare if not packs or caseless(parts[-2]) == "agents" else packs[-1]
        packs = [*(pack for pack in packs if pack != own), own]
    return Place(kinds[0], WITHHELD_KINDS.intersection(kinds), tuple(packs))


def _is_version_of(kind: Kind, folded: str) -> bool:
    return folded.rpartition("/")[2].startswith((f"{kind}.", f"{kind}-"))


def _named_kind(section_type: str, folded: str) -> Kind:
    try:
        kind = Kind(fold(section_type))
    except ValueError:
        return Kind.DOCUMENT
    name = folded.rpartition("/")[2]
    is_template = name.startswith("_") or name in ("index", "readme", "agents")
    return Kind.DOCUMENT if kind is Kind.IDENTITY and is_template else kind
