"""Dates as a world writes them."""

import re
from datetime import UTC, datetime, tzinfo
from functools import lru_cache
from sys import intern
from typing import NamedTuple

TIME_PATTERN = (
    r"(?:\d{4}-\d\d?-\d\d?|\d\d?/\d\d?/\d{4})"
    r"(?:(?:T| {1,3})\d\d?[:h]\d\d(?::\d\d(?:[.,]\d{1,9})?)?(?: ?(?:Z|UTC|[+-]\d\d(?::?\d\d)?))?)?"
)
_MONTHS = (
    "jan(?:uary|vier)?", "feb(?:ruary)?|f[ée]vrier", "mar(?:ch|s)?", "apr(?:il)?|avril", "ma[yi]",
    "june?|juin", "july?|juillet", "aug(?:ust)?|ao[uû]t", "sep(?:t|tember|tembre)?", "oct(?:ober|obre)?",
    "nov(?:ember|embre)?", "dec(?:ember)?|d[ée]cembre",
)  # fmt: skip
_MONTH = f"(?i:{'|'.join(_MONTHS)})"
# For a file's name, which may hold no colon: `20260302T091500Z`, `2026-03-02T09-15-00-123Z`.
_COMPACT = r"\d{4}-?\d\d-?\d\dT\d\d-?\d\d(?:-?\d\d(?:[-.]\d{3})?)?Z?"
_IN_WORDS = rf"{_MONTH}\.? \d\d?(?:st|nd|rd|th)?,? \d{{4}}|\d\d?(?:er)? {_MONTH} \d{{4}}"
ANY_DATE = rf"(?:{_COMPACT}|{TIME_PATTERN}|{_IN_WORDS})"
_USUAL = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d(?::\d\d)?", re.ASCII)
"""Nearly every stamp, and twice as quick to read."""
_PARTS = re.compile(
    r"(\d+)[-/](\d+)[-/](\d+)(?:[T ]+(\d+)[:h](\d+)(?::(\d+)(?:[.,]\d+)?)? ?(Z|UTC|[+-][\d:]+)?)?"
)
_DAY = r"\d{4}-\d\d-\d\d"
_DAY_AND_CLOCK = rf"{_DAY}(?:[-_T ]\d\d[-:_.h]?\d\d(?:[-:_.]?\d\d)?(?!\d))?"
_BEFORE_ALL = datetime.min.replace(tzinfo=UTC)


class Moment(NamedTuple):
    written: str
    at: datetime | None = None
    """The clock time as written, in its zone; None for a date that does not exist."""
    has_time: bool = False
    order: datetime = _BEFORE_ALL
    """The sort key: the instant in UTC."""
    day: str | None = None
    month: str | None = None

    @property
    def iso(self) -> str | None:
        if self.at is None:
            return None
        return self.at.isoformat() if self.has_time else self.day


NEVER = Moment("")


def read_time(written: str, zone: tzinfo) -> Moment:
    iso = written if _USUAL.fullmatch(written) else _as_iso(written)
    try:
        at = datetime.fromisoformat(iso)
        at = at.replace(tzinfo=at.tzinfo or zone)
        return Moment(written, at, ":" in iso, at.astimezone(UTC), intern(iso[:10]), intern(iso[:7]))
    except (ValueError, OverflowError):
        return Moment(written)


def _as_iso(written: str) -> str:
    if not (parts := re.fullmatch(TIME_PATTERN, written) and _PARTS.fullmatch(written)):
        return ""
    *date, hour, minute, second = (n and f"{int(n):0{max(2, len(n))}}" for n in parts.groups("")[:6])
    offset = (parts[7] or "").replace("UTC", "Z")
    day = "-".join(reversed(date) if "/" in written else date)
    return f"{day}T{hour}:{minute}:{second or '00'}{offset}" if hour else day


@lru_cache(maxsize=2**14)
def time_in_name(name: str, zone: tzinfo) -> Moment:
    """By the most precise form that gives a time that exists."""
    moment = NEVER
    for form in (_COMPACT, _DAY_AND_CLOCK, _DAY):
        if not moment.at and (found := re.search(form, name)):
            n = re.sub(r"\D", "", found[0])
            day, clock = f"{n[:4]}-{n[4:6]}-{n[6:8]}", ":".join(filter(None, (n[8:10], n[10:12], n[12:14])))
            moment = read_time(f"{day} {clock}".strip(), UTC if found[0].endswith("Z") else zone)
    return moment


def time_in_words(written: str, zone: tzinfo) -> Moment:
    """Also reads "March 20, 2026" and "20 mars 2026". `written` matches ANY_DATE."""
    if re.fullmatch(_COMPACT, written):
        return time_in_name(written, zone)
    word = re.search(r"[^\W\d]{3,}", written.replace("UTC", ""))
    if not word:
        return read_time(written, zone)
    day, year = re.findall(r"\d+", written)
    month = next(n for n, names in enumerate(_MONTHS, 1) if re.fullmatch(names, word[0], re.IGNORECASE))
    return read_time(f"{year}-{month}-{day}", zone)._replace(written=written)
