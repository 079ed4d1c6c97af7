"""Reads the accents of a text that is partly UTF-8 and partly Windows-1252."""

import re

_UNDECODED = {0xDC00 + byte: bytes([byte]).decode("cp1252", errors="replace") for byte in range(128, 256)}
_MISREAD_ACCENT = re.compile("Ã[\xa1-\xbf‰]|Â(?= )")


def as_utf8(data: bytes) -> bytes:
    """Each byte that is not UTF-8 is taken for Windows-1252."""
    return data.decode(errors="surrogateescape").translate(_UNDECODED).encode()


def without_mojibake(text: str) -> str:
    """`privÃ©` becomes `privé`."""
    if "Ã" not in text and "Â" not in text:
        return text
    return _MISREAD_ACCENT.sub(lambda match: match[0].encode("cp1252").decode(errors="ignore"), text)
