"""Takes the metadata out of pictures, PDFs and recordings: authors, places, dates and comments."""

import base64
import io
import logging
import re
import warnings
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import quote, unquote_to_bytes
from xml.etree import ElementTree

SVG = "http://www.w3.org/2000/svg"
ElementTree.register_namespace("", SVG)
_EDITORS_NAME = re.compile(r"\{(?!http://www\.w3\.org/(?:2000/svg|1999/x|1998/Math|XML/))|(?:.*\})?metadata$")
_DATA_ADDRESS = re.compile(
    r"(data:(?:image|audio|video|application)/(?!font|x-font|json)[\w.+;=-]+,)([\w+/=%.~-]{40,})", re.ASCII
)
RECORDINGS = {
    ".mp3": "mp3", ".m4a": "mp4", ".mp4": "mp4", ".mov": "mov", ".webm": "webm", ".mkv": "matroska",
    ".ogg": "ogg", ".opus": "ogg", ".flac": "flac", ".wav": "wav",
}  # fmt: skip
_JPEG, _PNG, _ORIENTATION = b"\xff\xd8\xff", b"\x89PNG\r\n\x1a\n", 0x0112
_JPEG_MARKER = re.compile(rb"\xff[^\x00\xff\x01\xd0-\xd8]")
# No application's segment and no comment, but for colours, and for JFIF's header where it has no thumbnail.
_JPEG_KEPT = re.compile(
    rb"\xff(?:[^\xe0-\xef\xfe]|\xe0\0\x10JFIF|\xe2..ICC_PROFILE\0|\xee..Adobe)", re.DOTALL
)
_PNG_KEPT = re.compile(rb"IHDR|PLTE|IDAT|IEND|tRNS|gAMA|cHRM|sRGB|iCCP|cICP|sBIT|bKGD|pHYs|[af]cTL|fdAT|CgBI")
_PDF_DROPPED = re.compile(r"/(?:Metadata|PieceInfo|LastModified|CreationDate|EF|PTEX\..*)")


def without_metadata(data: bytes, suffix: str = "") -> bytes:
    """Raises ValueError. A picture or a PDF is known by its first bytes, as its name may be wrong."""
    try:
        if data.startswith((_JPEG, _PNG)):  # Copied undecoded: these are many, and a JPEG would lose quality.
            return b"".join((_jpeg if data.startswith(_JPEG) else _png)(data))
        if data.startswith(b"%PDF-"):
            return _pdf(data)
        if suffix in RECORDINGS:
            return _recording(data, RECORDINGS[suffix])
        return _svg(data) if suffix == ".svg" or data.startswith(b"<") else _redrawn(data)
    except Exception as error:  # The libraries raise errors of every class on a damaged file.
        raise ValueError("it is damaged, encrypted or of an unknown format") from error


def with_clean_data_addresses(text: str) -> str:
    """Cleans the files that are written into a text. One that cannot be cleaned is emptied."""

    def cleaned(address: re.Match[str]) -> str:
        is_base64, data = address[1].endswith(";base64,"), unquote_to_bytes(address[2])
        with suppress(ValueError):
            data = base64.b64decode(data + b"==") if is_base64 else data
            if (clean := without_metadata(data)) == data:
                return address[0]
            return address[1] + (base64.b64encode(clean).decode() if is_base64 else quote(clean))
        return address[1]

    return _DATA_ADDRESS.sub(cleaned, text)


def _jpeg(data: bytes) -> Iterator[bytes]:
    """What follows the picture's end, such as a phone's video, is dropped."""
    position = 0
    while (marker := _JPEG_MARKER.search(data, position)) and marker[0] != b"\xff\xd9":
        yield data[position : (start := marker.start())]
        position = start + 2 + int.from_bytes(data[start + 2 : start + 4])
        if _JPEG_KEPT.match(data, start):
            yield data[start:position]
        elif data.startswith(b"Exif", start + 4) and (exif := _orientation(data[start + 4 : position])):
            yield marker[0] + (len(exif) + 2).to_bytes(2) + exif
    yield data[position : marker.end() if marker else None]


def _png(data: bytes) -> Iterator[bytes]:
    yield _PNG
    position, kind = len(_PNG), b""
    while position < len(data) and kind != b"IEND":
        size, kind = int.from_bytes(data[position : position + 4]), data[position + 4 : position + 8]
        start, position = position, position + size + 12
        if _PNG_KEPT.match(kind):
            yield data[start:position]
        elif kind == b"eXIf" and (exif := _orientation(data[start + 8 : position - 4])[6:]):
            yield len(exif).to_bytes(4) + kind + exif + zlib.crc32(kind + exif).to_bytes(4)


def _orientation(exif: bytes) -> bytes:
    """An Exif block that says only how the picture is turned; empty if it is upright."""
    from PIL import Image

    old, new = Image.Exif(), Image.Exif()
    with suppress(Exception), warnings.catch_warnings(action="ignore"):  # A viewer ignores damage too.
        old.load(exif)
        if old[_ORIENTATION] in range(2, 9):
            new[_ORIENTATION] = old[_ORIENTATION]
    return new.tobytes() if new else b""


def _redrawn(data: bytes) -> bytes:
    """Upright, and without loss unless it is an AVIF or a WebP that had lost some already."""
    from PIL import Image, ImageOps, ImageSequence

    picture = Image.open(io.BytesIO(data), formats=("GIF", "WEBP", "AVIF", "TIFF", "BMP", "ICO"))
    first, *others = frames = [ImageOps.exif_transpose(each) for each in ImageSequence.Iterator(picture)]
    kept: dict[Any, Any] = {k: v for k, v in first.info.items() if k in ("icc_profile", "sizes", "loop")}
    kept |= {"duration": [frame.info.get("duration", 0) for frame in frames], "disposal": 2} if others else {}
    kept |= {"compression": "tiff_lzw"} if picture.format == "TIFF" else {"quality": 90}
    for frame in frames:
        frame.info = {key: value for key, value in frame.info.items() if key == "transparency"}
    first.save(clean := io.BytesIO(), picture.format, append_images=others, lossless=b"VP8L" in data, **kept)
    return clean.getvalue()


def _svg(data: bytes) -> bytes:
    """Without comments, `<metadata>`, and what an editor adds, such as draw.io's copy of the diagram."""
    root = ElementTree.fromstring(data)
    as_written = ElementTree.tostring(root)
    for element in root.iter():
        element[:] = [child for child in element if not _EDITORS_NAME.match(child.tag)]
        element.attrib = {
            name: with_clean_data_addresses("".join(value.split()) if ";base64," in value else value)
            for name, value in element.items()
            if not (_EDITORS_NAME.match(name) or name.startswith("data-") or name == "content")
        }
    is_clean = ElementTree.tostring(root) == as_written and not re.search(rb"<!|<\?(?!xml\s)", data)
    return data if is_clean else bytes(ElementTree.tostring(root, encoding="utf-8"))


def _pdf(data: bytes) -> bytes:
    """Only what its pages still use is written, so earlier revisions and attached files go too."""
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # It tells of each slip that it mends.
    reader, seen = pypdf.PdfReader(io.BytesIO(data)), set()
    reader.trailer.pop("/Info", None)
    waiting: list[Any] = [reader.root_object]
    while waiting:
        part = waiting.pop().get_object()
        if isinstance(part, dict | list) and id(part) not in seen:
            seen.add(id(part))
            if isinstance(part, dict):
                remarks_author = ("/T", "/M") if "/Rect" in part and part.get("/Subtype") != "/Widget" else ()
                for key in (*filter(_PDF_DROPPED.fullmatch, part), *remarks_author):
                    part.pop(key, None)
            if isinstance(part, pypdf.generic.StreamObject) and part._data.startswith(_JPEG):
                part._data = without_metadata(part._data)
            waiting += part.values() if isinstance(part, dict) else part
    pypdf.PdfWriter(clone_from=reader).write(clean := io.BytesIO())
    return clean.getvalue()


def _recording(data: bytes, container: str) -> bytes:
    """Copies the sound and the picture, undecoded, into a new container. Tags and cover art stay behind."""
    import av

    clean = io.BytesIO()
    # The format is given, so that FFmpeg never takes a file for a playlist and opens what it names.
    with (
        av.open(io.BytesIO(data), "r", container, metadata_errors="ignore") as source,
        av.open(clean, "w", container, options={"fflags": "+bitexact"}) as target,
    ):
        copies = {
            stream: target.add_stream_from_template(stream, opaque=True)
            for stream in (*source.streams.video, *source.streams.audio)
            if not stream.disposition & stream.disposition.attached_pic
        }
        for packet in source.demux(list(copies)):
            if packet.size:
                packet.stream = copies[packet.stream]
                target.mux(packet)
    return clean.getvalue()
