"""The Markdown that a file is read as: the parser, which no other module names, and the lines that give
sessions and streams their structure, as they look before parsing.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pyromark
from pyromark import Options

from .times import TIME_PATTERN

_GITHUB = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_GFM
    | Options.ENABLE_WIKILINKS
)

STAMP = rf"\[ ?({TIME_PATTERN}) ?\]"
_STAMPED_HEADING = rf" {{0,3}}#{{1,6}}[ \t]+[*`]{{0,2}}{STAMP}"
_STAMPED_LINE = rf"(?:[-*+][ \t]+)?[*`]{{0,2}}{STAMP}(?!\()"
_VOICE = r"#{2,4}[ \t]+(?:[^\w\n@]*|[^\n@]{1,40}[(—–] ?)@"
_BOLD_VOICE = r"\*\*@[^\s*]+\*\*[^\w\n]*scoring"
_SESSION_HEADING = rf" {{0,3}}(?:{_VOICE}|{_BOLD_VOICE}|##[ \t]+[^\w\n]*(?i:guilde|verdict)\b)"

STAMPED_HEADING = re.compile(f"^{_STAMPED_HEADING}", re.MULTILINE)


def events(text: str) -> Iterator[tuple[Any, Any]]:
    """Each is a name, or `{name: detail}`, with its `start` and `end` in UTF-8 bytes."""
    return pyromark.events_with_range(text, options=_GITHUB, merge_text=True)


def elements(text: str) -> Iterator[tuple[str, Any, int, int, int]]:
    """Each container and code span: its name, detail, range in UTF-8 bytes, and how many hold it."""
    depth = 0
    detail: Any
    for event, span in events(text):
        action, detail = (event, None) if isinstance(event, str) else event.popitem()
        if action == "Start":
            name, detail = (detail, None) if isinstance(detail, str) else detail.popitem()
            yield name, detail, span["start"], span["end"], depth
        elif action == "Code":
            yield action, detail, span["start"], span["end"], depth
        depth += (action == "Start") - (action == "End")


@dataclass(frozen=True)
class Dialect:
    boundary: re.Pattern[str] | None = None
    """A line that starts a voice or an entry, which no open markup may swallow."""
    has_entries: bool = False
    quotes_entries: bool = False
    """Whether a stamped line under a stamped heading is a quotation."""


PROSE = Dialect()
STREAM = Dialect(re.compile(f"^(?:{_STAMPED_HEADING}|{_STAMPED_LINE})", re.MULTILINE), has_entries=True)
CHAT = Dialect(STAMPED_HEADING, has_entries=True, quotes_entries=True)
SESSION = Dialect(re.compile(f"^{_SESSION_HEADING}", re.MULTILINE))
