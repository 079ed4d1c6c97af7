"""The paths that a file may be a copy of, from the marks that people and programs add to a name."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from ..layouts.kinds import Kind
from ..source.marks import ANY_NAME
from ..source.names import without_suffix

_WORD = (
    r"cop(?:y|ie|ia)|kopie|duplicat[ea]|bis|old|ancien(?:ne)?|vieux|prev(?:ious)?|pr[ée]c[ée]dente?|orig(?:inal)?"
    r"|ba?c?k|bkp|back-?up|sauv(?:egarde)?|saved?|archiv(?:e[sd]?|[ée]e?)|te?mp|new|nouveau|final"
    r"|conflict(?:ed)?|conflit|recovered|r[ée]cup[ée]r[ée]e?"
)
_SEPARATOR = r"[ ._–—-]++"
_ENDINGS = [
    re.compile(rf"(?<=.)(?:{ending})\Z", re.IGNORECASE)
    for ending in (
        rf"{_SEPARATOR}(?:{_WORD}|v(?=\d)|md|markdown)\d*",
        rf"[ _-]*[(\[](?:[\d ._:-]+|v\d+|[^()]*\b(?:{_WORD})\b[^()]*)[)\]]",
        r"[._ -](?:sync-)?conflict[-_ ]\d.*",  # Syncthing, ownCloud
        r"-(?:desktop-|laptop-|macbook|imac|pc-).*",  # OneDrive
        r"[._](?:base|local|remote)[._]\d+",  # git mergetool
        r"\.?~[\w~]*|#",  # Editors, and git
        rf"(?:{_SEPARATOR}|(?<=[^\W\d]))\d++(?:[th:]\d++)*+z?",  # A number, or the end of a date
    )
]
_BEGINNING = re.compile(
    rf"(?:copy|copie|backup|sauvegarde)(?: \(\d+\))?[ _-](?:of[ _-]|de[ _-]|d['’])"
    rf"|(?:cop(?:y|ie)|old|ancien(?:ne)?|bak|backup|sauvegarde){_SEPARATOR}",
    re.IGNORECASE,
)
_FILE_BEGINNING = re.compile(r"[.~#_$]+")
_DATE_BEGINNING = re.compile(rf"\d{{4}}-?\d\d(?:-?\d\d)?{_SEPARATOR}")
_DATE = re.compile(r"\d+(?:[._-]\d+){,2}")
_ARCHIVE = re.compile(
    r"(?<![^/])(?<!agents/)[\d_. -]*(?:archiv\w*|old|backups?)[\d_ -]*/(?:[\dq_-]+/)*", re.I
)
_MOST_NAMES, _MOST_PATHS = 24, 96


class Original(NamedTuple):
    path: str
    neighbour: str
    """The same path with another name in place of the copied one. A pattern that matches it too is not about
    the original."""


@lru_cache(maxsize=2**16)
def originals(path: str, may_start_with_a_date: bool) -> tuple[Original, ...]:
    """A file under `archive/` stands for the one at its former place too."""
    found = list(_by_name(path, may_start_with_a_date))
    if (former := _ARCHIVE.sub("", path)) != path:
        found.append(Original(former, _ARCHIVE.sub(f"{ANY_NAME}/", path)))
        found += _by_name(former, may_start_with_a_date)
    return tuple(found)


def _by_name(path: str, may_start_with_a_date: bool) -> Iterator[Original]:
    """`a/mail copy/x (1).md` gives `a/mail copy/x.md`, `a/mail/x (1).md` and `a/mail/x.md`."""
    written = path.split("/")
    choices = [*map(_stripped, written[:-1]), _file_names(written[-1], may_start_with_a_date)]
    for names in islice(product(*choices), 1, _MOST_PATHS):
        other = [name if name == own else ANY_NAME for name, own in zip(names, written, strict=True)]
        if other[-1] == ANY_NAME and "." in names[-1]:
            other[-1] += "." + names[-1].rpartition(".")[2]
        yield Original("/".join(names), "/".join(other))
    # `chat-2026-07.md` gathers what `chat/` holds.
    folder = path.removesuffix(written[-1])
    for name in choices[-1]:
        if (stem := without_suffix(name)).lower() in (Kind.CHAT, Kind.MAIL):
            yield Original(f"{folder}{stem}/{written[-1]}", f"{folder}{ANY_NAME}/{written[-1]}")


def _file_names(name: str, may_start_with_a_date: bool) -> list[str]:
    """A mark stands before the suffix or after it."""
    beginnings = (_BEGINNING, _FILE_BEGINNING, *[_DATE_BEGINNING] * may_start_with_a_date)
    names = [name]
    for whole in [name] if name.endswith(".md") else _stripped(name, ()):
        stem, dot, suffix = whole.rpartition(".")
        names += (each + dot + suffix for each in _stripped(stem, beginnings)) if stem else [whole]
    return list(dict.fromkeys(names))


@lru_cache(maxsize=2**16)
def _stripped(name: str, beginnings: tuple[re.Pattern[str], ...] = (_BEGINNING,)) -> list[str]:
    """The name, then what is left of it as each mark is taken off."""
    names = [name]
    for each in names:
        rests = [each[: mark.start()] for ending in _ENDINGS if (mark := ending.search(each))]
        rests += (each[mark.end() :] for beginning in beginnings if (mark := beginning.match(each)))
        # The note of a day is no copy of the note of its month.
        if len(names) < _MOST_NAMES and not _DATE.fullmatch(each):
            names += (rest for rest in rests if rest.strip(".") and rest not in names)
    return names
