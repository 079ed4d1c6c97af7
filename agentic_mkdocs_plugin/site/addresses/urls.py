"""URLs that use only `a-z 0-9 . _ - /` and depend on a name alone."""

import re
from functools import lru_cache

from ...source.marks import ROOT as ROOT
from ...source.names import short_hash, slug, without_suffix

_CLEAN = re.compile(r"[a-z0-9_](?:[a-z0-9._-]{0,78}[a-z0-9_])?")
# `--` announces a hash; the rest are our own pages, and the names that Windows forbids.
_RESERVED = re.compile(r".*--.*|page-\d+|cited-by|index\.html|(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?")
_LONGEST_FOLDER = 120
"""A longer path is replaced by a hash, as file systems limit the length of a path."""


def segment(name: str, whole_path: str | None = None) -> str:
    """`name` itself where it is safe, else its slug and a hash.

    `whole_path` forces the hash, and is what is hashed: two files of one name then get two URLs.
    """
    if whole_path is None and _CLEAN.fullmatch(name) and not _RESERVED.fullmatch(name):
        return name
    return f"{slug(name)[:60].rstrip('-') or 'x'}--{short_hash(whole_path or name)}"


def file_url(path: str) -> str:
    folder, _, name = path.rpartition("/")
    stem = without_suffix(name)
    return f"{files_in(folder)}{segment(stem, None if name == f'{stem}.md' else name)}/"


def files_in(folder: str) -> str:
    return f"files/{segments(folder)}"


def attachment_url(path: str, suffix: str) -> str:
    stem = path.rpartition("/")[2].rsplit(".", 1)[0]
    return f"attachments/{segment(stem, path)}{suffix}"


def numbered(url: str, number: int) -> str:
    return url if number == 1 else f"{url}page-{number}/"


def way_to_root(url: str) -> str:
    return "../" * url.count("/") or "./"


@lru_cache(maxsize=2**14)
def segments(folder: str) -> str:
    whole = "".join(f"{segment(name)}/" for name in folder.split("/") if name)
    return whole if len(whole) <= _LONGEST_FOLDER else f"{segment(folder.rpartition('/')[2], folder)}/"
