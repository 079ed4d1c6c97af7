"""One clean text, however the file was saved."""

from __future__ import annotations

import codecs
import re
import unicodedata
from itertools import islice

_UTF8_LEADS = re.compile(b"[\xc2\xc3\xc5\xe2\xf0]")
_NO_BREAK_SPACES = "\u00a0\u202f\u2007"
_COLOUR_CODES = re.compile("\x1b\\[[0-9;]*+[mK]")
_CONTROLS = re.compile("\0+|[\x01-\x08\x0e-\x19]")
# NULs, byte order marks, DOS's end of file, and the noncharacters that we use as marks.
_NOT_TEXT = re.compile("[\0\ufeff\x1a\ufdd0-\ufdef]")


class NotText(ValueError):
    def __init__(self, line: int) -> None:
        super().__init__("it is not text")
        self.line = line


def decode(data: bytes) -> str:
    text = _characters(data).replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if "\x1b" in text:
        text = _COLOUR_CODES.sub("", text)
    # A crash may pad a text with NULs; a binary file has control characters all over.
    if "\0" in text:
        controls = list(islice(_CONTROLS.finditer(text), len(text) // 100 + 1))
        if len(controls) > (len(text) - text.count("\0")) // 100:
            raise NotText(text.count("\n", 0, text.index("\0")) + 1)
    return "\n".join([line.rstrip(" \t") for line in clean(text).split("\n")])


def clean(text: str) -> str:
    """Composed accents, ordinary spaces, and no invisible marks."""
    for space in _NO_BREAK_SPACES:
        text = text.replace(space, " ")
    return unicodedata.normalize("NFC", _NOT_TEXT.sub("", text))


def _characters(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    try:
        return data.decode()
    except UnicodeDecodeError:
        # Line by line, as two tools may have appended to one file in two encodings.
        return "".join(map(_line, data.removeprefix(codecs.BOM_UTF8).splitlines(keepends=True)))


def _line(data: bytes) -> str:
    # "É" and a no-break space in Windows-1252 are valid UTF-8 too, so ask for a sign of UTF-8.
    if _UTF8_LEADS.search(data):
        try:
            return data.decode()
        except UnicodeDecodeError as error:
            if error.reason == "unexpected end of data" and not data[: error.start].isascii():
                return data.decode(errors="replace")
    return data.decode("cp1252", errors="replace")
