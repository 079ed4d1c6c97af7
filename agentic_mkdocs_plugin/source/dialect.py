"""The lines that give sessions and streams their structure, as they look before parsing."""

import re
from dataclasses import dataclass

from .times import TIME_PATTERN

STAMP = rf"\[ ?({TIME_PATTERN}) ?\]"
_STAMPED_HEADING = rf" {{0,3}}#{{1,6}}[ \t]+[*`]{{0,2}}{STAMP}"
_STAMPED_LINE = rf"(?:[-*+][ \t]+)?[*`]{{0,2}}{STAMP}(?!\()"

STAMPED_HEADING = re.compile(f"^{_STAMPED_HEADING}", re.MULTILINE)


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
