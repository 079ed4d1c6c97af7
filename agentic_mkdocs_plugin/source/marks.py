"""Marks put into Markdown to steer the parser, and taken out of all that it returns.

They are Unicode noncharacters, which decoding removes from a world's own text.
"""

import re

from .dialect import STAMP, STAMPED_HEADING, Dialect
from .raw_html import TAG, Tags

_PLAIN = "\ufdd0"
_BULLET = "- \ufdd1"
_UNDERSCORE, _STAR = "\ufdd3", "\ufdd4"
_UNMARK = str.maketrans({_PLAIN: "", _BULLET[-1]: "", _UNDERSCORE: "_", _STAR: "*"})
_ANY_MARK = re.compile("[\ufdd0-\ufdd4]")
OWN_BLOCK = "###### \ufdd1"
"""Makes its line a block, which the tree holds as a paragraph, or not at all where it is empty."""
ENDS_A_LIST = ("", f"[{_PLAIN}]: #")
"""Lines that show nothing: a link definition."""

_CONTAINERS = r"^(?:[ \t>]|[-*+][ \t]|\d{1,9}[.)][ \t]|\[\^[^\]\n]{1,99}\]:)*+"
_LEADING_ANGLE = re.compile(_CONTAINERS + "(?=<)", re.MULTILINE)
_DEFINITION = re.compile(_CONTAINERS + r"(?=\[([^\[\]\n]{1,999})\]:(.*))", re.MULTILINE)
_REFERENCE = re.compile(r"\[([^\[\]]{1,999})\](?!:)")
_COMMENT_IDIOM = re.compile(r" *(?:#|<>)(?: |$)")
_BARE_URL = re.compile(r"https?://[^\s<>()\[\]`|\\]++")
_BARE_STAMP = re.compile(rf"\n(?=[*`]{{0,2}}{STAMP}(?!\())")
_STAMP_AS_DEFINITION = re.compile(rf"\n[-*+] +(?={STAMP}:)")


def has_marks(text: str) -> bool:
    return any(mark in text for mark in (_PLAIN, _BULLET[-1], _UNDERSCORE, _STAR))


def unmarked(text: str) -> str:
    return text.replace(_BULLET, "").translate(_UNMARK) if _ANY_MARK.search(text) else text


def keep_bare_urls(text: str) -> str:
    """Stops `__init__` in a URL from turning bold."""

    def mark(url: re.Match[str]) -> str:
        inside = url[0].rstrip("?!.,:;*_~")
        return inside.replace("_", _UNDERSCORE).replace("*", _STAR) + url[0][len(inside) :]

    return _BARE_URL.sub(mark, text)


def keep_placeholders(text: str, tags: Tags, *, spare_comments: bool = False) -> str:
    """Stops `<slug>` or `<script>` at the start of a line from opening an HTML block."""
    last_closer = text.rfind("-->") if spare_comments else -1

    def mark(prefix: re.Match[str]) -> str:
        tag = TAG.match(text, prefix.end())
        is_comment = prefix.end() < last_closer and text.startswith("<!--", prefix.end())
        return prefix[0] if is_comment or (tag and tags.is_markup(tag)) else prefix[0] + _PLAIN

    return _LEADING_ANGLE.sub(mark, text) if "<" in text else text


def keep_unused_definitions(text: str) -> str:
    """`[Note]: mot` defines a link for Markdown, which shows nothing. If no link uses it, it is text."""
    if "]:" not in text:
        return text
    used = {" ".join(label.casefold().split()) for label in _REFERENCE.findall(text)}

    def mark(line: re.Match[str]) -> str:
        label = " ".join(line[1].casefold().split())
        is_markup = label in used or label.startswith("^") or _COMMENT_IDIOM.match(line[2])
        return line[0] if is_markup else line[0] + _PLAIN

    return _DEFINITION.sub(mark, text)


def bullet_bare_stamps(text: str, dialect: Dialect) -> str:
    """Gives a stamped line its optional bullet, so that it is a block of its own."""
    first_heading = STAMPED_HEADING.search(text) if dialect.quotes_entries else None
    end = first_heading.start() if first_heading else len(text)
    # After a line feed, as a search for `^` tries every character.
    lines = _STAMP_AS_DEFINITION.sub(rf"\g<0>{_PLAIN}", f"\n{text[:end]}")
    return _BARE_STAMP.sub(f"\n{_BULLET}", lines)[1:] + text[end:]
