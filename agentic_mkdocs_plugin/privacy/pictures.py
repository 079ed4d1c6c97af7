"""Takes the metadata out of a JPEG, PNG or WebP picture. Its pixels are copied, never decoded.

Only the parts that are known to affect how it looks are kept, with the orientation alone of its Exif.
"""

import re
import struct
import zlib
from collections.abc import Iterator

_JPEG, _PNG = b"\xff\xd8\xff", b"\x89PNG\r\n\x1a\n"
_EXIF = b"Exif\0\0"
_ORIENTATION = 0x0112

_JPEG_MARKER = re.compile(rb"\xff[^\x00\xff\x01\xd0-\xd8]")
_END_OF_IMAGE, _COMMENT, _APPLICATION_SEGMENTS = 0xD9, 0xFE, range(0xE0, 0xF0)
_JPEG_COLOURS = {0xE2: b"ICC_PROFILE\0", 0xEE: b"Adobe"}
_JFIF_SIZE_WITHOUT_THUMBNAIL = 12
_PNG_KEPT = {
    b"IHDR", b"PLTE", b"IDAT", b"IEND", b"tRNS", b"gAMA", b"cHRM", b"sRGB", b"iCCP", b"cICP", b"mDCV",
    b"cLLI", b"sBIT", b"bKGD", b"pHYs", b"acTL", b"fcTL", b"fdAT", b"CgBI",
}  # fmt: skip
_WEBP_KEPT = {b"VP8 ", b"VP8L", b"VP8X", b"ALPH", b"ANIM", b"ANMF", b"ICCP"}
_WEBP_HAS_EXIF, _WEBP_HAS_XMP = 0x08, 0x04


def is_picture(data: bytes) -> bool:
    """By its first bytes, as its name may be wrong."""
    return data.startswith((_JPEG, _PNG)) or (data.startswith(b"RIFF") and data[8:12] == b"WEBP")


def without_metadata(data: bytes) -> bytes:
    """A cut picture stays cut. What follows a picture's end, such as a phone's video, is dropped."""
    if data.startswith(_JPEG):
        return b"".join(_jpeg_parts(data))
    return b"".join(_png_parts(data)) if data.startswith(_PNG) else _webp(data)


def _jpeg_parts(data: bytes) -> Iterator[bytes]:
    position = 0
    while marker := _JPEG_MARKER.search(data, position):
        start, kind = marker.start(), marker[0][1]
        yield data[position:start]
        if kind == _END_OF_IMAGE:
            yield marker[0]
            return
        position = start + 2 + int.from_bytes(data[start + 2 : start + 4])
        content = data[start + 4 : position]
        is_metadata = kind in _APPLICATION_SEGMENTS or kind == _COMMENT
        if not is_metadata or (kind in _JPEG_COLOURS and content.startswith(_JPEG_COLOURS[kind])):
            yield data[start:position]
        elif content.startswith(b"JFIF\0"):
            yield _jpeg_segment(marker[0], content[:_JFIF_SIZE_WITHOUT_THUMBNAIL] + b"\0\0")
        elif content.startswith(_EXIF) and (exif := _orientation_alone(content)):
            yield _jpeg_segment(marker[0], _EXIF + exif)
    yield data[position:]


def _jpeg_segment(marker: bytes, content: bytes) -> bytes:
    return marker + (len(content) + 2).to_bytes(2) + content


def _png_parts(data: bytes) -> Iterator[bytes]:
    yield _PNG
    position, kind = len(_PNG), b""
    while position < len(data) and kind != b"IEND":
        size, kind = int.from_bytes(data[position : position + 4]), data[position + 4 : position + 8]
        start, position = position, position + size + 12
        if kind in _PNG_KEPT:
            yield data[start:position]
        elif kind == b"eXIf" and (exif := _orientation_alone(data[start + 8 : position - 4])):
            yield len(exif).to_bytes(4) + kind + exif + zlib.crc32(kind + exif).to_bytes(4)


def _webp(data: bytes) -> bytes:
    chunks: list[bytes] = []
    position, end, exif = 12, min(len(data), 8 + int.from_bytes(data[4:8], "little")), b""
    while position < end:
        kind, size = (
            data[position : position + 4],
            int.from_bytes(data[position + 4 : position + 8], "little"),
        )
        start, position = position, position + 8 + size + size % 2
        if kind in _WEBP_KEPT:
            chunks.append(data[start:position])
        elif kind == b"EXIF":
            exif = _orientation_alone(data[start + 8 : start + 8 + size])
    if chunks and (header := chunks[0]).startswith(b"VP8X") and len(header) > 8:
        flags = header[8] & ~(_WEBP_HAS_EXIF | _WEBP_HAS_XMP) | (_WEBP_HAS_EXIF if exif else 0)
        chunks[0] = header[:8] + bytes([flags]) + header[9:]
        if exif:
            chunks.append(b"EXIF" + len(exif).to_bytes(4, "little") + exif)
    content = b"".join([b"WEBP", *chunks])
    return b"RIFF" + len(content).to_bytes(4, "little") + content


def _orientation_alone(exif: bytes) -> bytes:
    """An Exif block that says only how the picture is turned; empty if it is upright."""
    tiff = exif.removeprefix(_EXIF)
    order = "<" if tiff.startswith(b"II") else ">"
    try:
        (directory,) = struct.unpack_from(f"{order}I", tiff, 4)
        (count,) = struct.unpack_from(f"{order}H", tiff, directory)
        for entry in range(directory + 2, directory + 2 + 12 * count, 12):
            tag, _, _, value = struct.unpack_from(f"{order}HHIH", tiff, entry)
            if tag == _ORIENTATION and 2 <= value <= 8:
                return struct.pack(">2sHIHHHIHHI", b"MM", 42, 8, 1, _ORIENTATION, 3, 1, value, 0, 0)
    except struct.error:
        pass  # A viewer ignores a damaged block too.
    return b""
