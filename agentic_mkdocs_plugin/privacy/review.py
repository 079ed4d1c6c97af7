"""What a person should look at before publishing: public files that hold personal details."""

import ipaddress
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ..source.fields import as_text
from ..source.sources import Source
from .attachments import served_text
from .credentials import home_paths
from .redaction import Redactor

TOPICS = {
    "email": "E-mail addresses",
    "phone": "Phone numbers",
    "ip": "IP addresses",
    "home": "Home paths",
    "metadata": "Attachments that may hold metadata",
}

# It starts at the `@`, so that a search skips ahead quickly.
_EMAIL = re.compile(r"@(?<=\w@)(?<!\bgit@)(?<!noreply@)(?P<host>(?:[\w-]++\.)+[^\W\d_]{2,}+)(?![\w-]|\.\w)")
_NO_ONES_HOST = re.compile(
    r"(?:.*\.)?(?:ex[ae]mple\.\w+|example|test|invalid|md|png|jpe?g|webp|svg|service)", re.IGNORECASE
)
_PHONE = re.compile(
    r"\+(?<![\w+]\+)[1-9]\d{0,2}(?:[ .-]?\(\d{1,3}\))?(?:[ .-]?\d){7,11}(?!\d|[-:.]\d)"
    r"|0(?<![\w.:/-]0)[1-9](?P<gap>[ .-]?)\d\d(?:(?P=gap)\d\d){3}(?!\w|[-:.]\d)"
    r"|\([2-9]\d\d\) ?\d{3}[-.]\d{4}(?!\d)"
    r"|-(?<=(?<![\w-])[2-9]\d\d-)\d{3}-\d{4}(?![\w-])"
)
_IPV4 = re.compile(r"(?<![\w.])\d{1,3}(?:\.\d{1,3}){3}(?!\w|\.\d)")
_IPV6 = re.compile(r"(?<![\w:])[23f][0-9a-f]{3}(?::[0-9a-f]{0,4}){2,7}(?![\w:])", re.IGNORECASE)
_MAY_HOLD_AN_IP = re.compile(r"\.\d{1,3}\.\d{1,3}\.\d|::|:[0-9a-f]{1,4}:[0-9a-f]{1,4}:[0-9a-f]{1,4}:", re.I)
# Version numbers, masks, and the networks that are reserved for examples.
_NO_ONES_NETWORKS = [
    ipaddress.ip_network(network)
    for network in (
        "0.0.0.0/8",
        "255.0.0.0/8",
        "192.0.2.0/24",
        "198.51.100.0/24",
        "203.0.113.0/24",
        "2001:db8::/32",
    )
]
_WITH_METADATA = frozenset({
    ".pdf", ".gif", ".avif", ".heic", ".heif", ".tif", ".tiff", ".dng", ".psd", ".svg", ".mp3", ".m4a",
    ".ogg", ".opus", ".wav", ".flac", ".mp4", ".mov", ".webm", ".mkv", ".zip", ".gz", ".tgz", ".tar", ".xz",
    ".7z", ".doc", ".xls", ".ppt", ".rtf", ".docx", ".xlsx", ".pptx", ".odt", ".ods", ".odp", ".epub",
})  # fmt: skip


class Concern(NamedTuple):
    path: str
    occurrences: int
    line: int
    """Of the first one; 0 for a whole file."""


Review = Mapping[str, Sequence[Concern]]
"""For each of the `TOPICS` that has any, its files, the one with the most first."""


def may_hold_metadata(path: str) -> bool:
    """An author, a place or a date that we do not remove."""
    return PurePosixPath(path).suffix.lower() in _WITH_METADATA


def review(
    sources: Iterable[Source], others: Iterable[tuple[str, Path]], redact: Sequence[re.Pattern[str]]
) -> Review:
    """Takes the public's Markdown and its other files, both as they are on disk."""
    found: dict[str, list[Concern]] = {topic: [] for topic in TOPICS}
    redactor = Redactor(redact)

    def look_in(path: str, parts: Sequence[tuple[str, int]]) -> None:
        for topic, find in _FINDERS.items():
            starts = [(text, line, start) for text, line in parts for start in find(text)]
            if starts:
                text, line, start = starts[0]
                found[topic].append(Concern(path, len(starts), line + text.count("\n", 0, start)))

    for source in sources:
        parts = [*((as_text(f.value), f.line) for f in source.fields), (source.body or "", source.body_line)]
        look_in(source.path, [(redactor.text(text), line) for text, line in parts])
    for path, file in others:
        if may_hold_metadata(path):
            found["metadata"].append(Concern(path, 1, 0))
        else:
            with suppress(OSError):  # The build reports it when it copies the file.
                look_in(path, [(served_text(file, redact) or "", 1)])
    return {
        topic: sorted(some, key=lambda c: (-c.occurrences, c.path)) for topic, some in found.items() if some
    }


def _emails(text: str) -> Iterator[int]:
    return (match.start() for match in _EMAIL.finditer(text) if not _NO_ONES_HOST.fullmatch(match["host"]))


def _phones(text: str) -> Iterator[int]:
    return (match.start() for match in _PHONE.finditer(text))


def _ip_addresses(text: str) -> list[int]:
    matches = (*_IPV4.finditer(text), *_IPV6.finditer(text)) if _MAY_HOLD_AN_IP.search(text) else ()
    return sorted(match.start() for match in matches if _is_someones(match[0]))


def _is_someones(written: str) -> bool:
    try:
        address = ipaddress.ip_address(written)
    except ValueError:
        return False
    return not (address.is_loopback or any(address in network for network in _NO_ONES_NETWORKS))


_FINDERS: dict[str, Callable[[str], Iterable[int]]] = {
    "email": _emails,
    "phone": _phones,
    "ip": _ip_addresses,
    "home": lambda text: (match.start() for match in home_paths(text)),
}
