"""Turns a file's bytes into normalized text."""

import codecs
import logging
import re
import unicodedata
from collections.abc import Sequence
from itertools import islice

from bs4 import UnicodeDammit

logging.getLogger("bs4.dammit").disabled = True  # It takes an empty file for a damaged one.

_ENCODINGS = ("utf-8", "windows-1252", "latin-1")
# What the accents, punctuation and emoji of UTF-8 look like in a file that was read as Windows-1252.
_MISREAD_UTF8 = re.compile(rb"[\xc2\xc3\xc5][\x80-\xbf]|\xe2[\x80-\xbf]{2}|\xf0\x9f[\x80-\xbf]{2}")
_NO_BREAK_SPACES = "\u202f\u2007\u00a0"
_SPACED_SIGN = r"«{0}|{0}[:;!?»%€$]|(?<=\d){0}\d\d\d\b"
_NO_BREAK = re.compile(_SPACED_SIGN.format(f"[{_NO_BREAK_SPACES}]"))
_BREAKABLE = re.compile(_SPACED_SIGN.format(" "))
_PADDED_LINE = re.compile("\n(?<=[ \t]\n)")
_COLOUR_CODES = re.compile("\x1b\\[[0-9;]*+[mK]")
_CONTROLS = re.compile("\0+|[\x01-\x08\x0e-\x19]")
# NULs, byte order marks, DOS's end of file, and the noncharacters that we use as marks.
_NOT_TEXT = re.compile("[\0\ufeff\x1a\ufdd0-\ufdef]")
_UNDECODED = {0xDC00 + byte: bytes([byte]).decode("cp1252", errors="replace") for byte in range(128, 256)}
_MISREAD_ACCENT = re.compile("Ã[\xa1-\xbf‰]|Â(?= )")


class NotText(ValueError):
    def __init__(self, line: int) -> None:
        super().__init__("it is not text")
        self.line = line


def decode(data: bytes) -> str:
    return decode_with_spaces(data)[0]


def decode_with_spaces(data: bytes) -> tuple[str, tuple[str, ...]]:
    """The text with ordinary spaces, and each sign that it wrote with a no-break space, such as ` :`."""
    text = UnicodeDammit(data, user_encodings=_ENCODINGS).unicode_markup or ""
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    text = _COLOUR_CODES.sub("", text)
    # A crash may pad a text with NULs; a binary file has control characters all over.
    if "\0" in text:
        controls = list(islice(_CONTROLS.finditer(text), len(text) // 100 + 1))
        if len(controls) > (len(text) - text.count("\0")) // 100:
            raise NotText(text.count("\n", 0, text.index("\0")) + 1)
    spaced = set(_NO_BREAK.findall(text)) if any(space in text for space in _NO_BREAK_SPACES) else ()
    text = clean(text).rstrip(" \t")
    if _PADDED_LINE.search(text):
        text = "\n".join([line.rstrip(" \t") for line in text.split("\n")])
    return text, tuple(sorted(spaced))


def with_no_break_spaces(text: str, written: Sequence[str]) -> str:
    """Puts back, for display, the spaces that `decode_with_spaces` found."""

    def as_written(sign: re.Match[str]) -> str:
        spellings = (sign[0].replace(" ", space) for space in _NO_BREAK_SPACES)
        return next((each for each in spellings if each in written), sign[0])

    return _BREAKABLE.sub(as_written, text)


def clean(text: str) -> str:
    """Composed accents, ordinary spaces, and no invisible marks."""
    for space in _NO_BREAK_SPACES:
        text = text.replace(space, " ")
    return unicodedata.normalize("NFC", _NOT_TEXT.sub("", text))


def garbled_line(data: bytes) -> int | None:
    """The first line that is not UTF-8, in a file where other text is: that text then reads wrongly."""
    try:
        data.decode()
    except UnicodeDecodeError as error:
        if not data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) and _MISREAD_UTF8.search(data):
            return data.count(b"\n", 0, error.start) + 1
    return None


def as_utf8(data: bytes) -> bytes:
    """Each byte that is not UTF-8 is taken for Windows-1252."""
    return data.decode(errors="surrogateescape").translate(_UNDECODED).encode()


def without_mojibake(text: str) -> str:
    """`privÃ©` becomes `privé`."""
    if "Ã" not in text and "Â" not in text:
        return text
    return _MISREAD_ACCENT.sub(lambda match: match[0].encode("cp1252").decode(errors="ignore"), text)
