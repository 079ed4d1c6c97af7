"""The bytes that a linked file is served with: no script, and for the public no picture's metadata."""

import codecs
import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from xml.etree import ElementTree

from ..source.decoding import NotText, as_utf8, decode, garbled_line
from ..source.sources import read_bytes
from .pictures import is_picture, without_metadata
from .redaction import Redactor

IMAGES = frozenset({".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".bmp", ".ico", ".svg"})
_INERT = IMAGES | {
    ".pdf", ".txt", ".csv", ".tsv", ".json", ".mp3", ".m4a", ".ogg", ".opus", ".wav", ".flac", ".mp4", ".mov",
    ".webm", ".zip", ".gz", ".tgz", ".tar", ".xz", ".7z", ".docx", ".xlsx", ".pptx", ".odt", ".ods", ".odp",
    ".epub",
}  # fmt: skip

_SVG = "http://www.w3.org/2000/svg"
_ACTIVE_ELEMENTS = {"script", "handler", "iframe", "embed", "object", "meta", "base", "link", "form", "frame"}
_LINKING_ATTRIBUTES = {"href", "src", "srcset", "srcdoc", "action", "formaction", "base", "poster", "data"}
_OWN_CONTENT = re.compile(r"#|data:image/(?:png|jpeg|gif|webp);")
_REMOTE_STYLE = re.compile(r"@import[^;]*;?|url\(\s*+['\"]?+(?!#|data:)[^)]*\)?", re.IGNORECASE)
_EMPTY_SVG = f'<svg xmlns="{_SVG}"/>'.encode()


def served_suffix(path: str) -> str:
    """A type that a browser might run, such as HTML, is served as plain text."""
    suffix = PurePosixPath(path).suffix.lower()
    return suffix if suffix in _INERT else re.sub("[^a-z0-9.]", "", suffix)[:12].replace(".", "-") + ".txt"


def served_text(file: Path, redact: Sequence[re.Pattern[str]]) -> str | None:
    """A text file as the public gets it; None for any other."""
    with file.open("rb") as stream:
        start = stream.read(4096)
    if b"\0" in start and not start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return None
    data = read_bytes(file)
    try:
        return Redactor(redact).text(decode(as_utf8(data) if garbled_line(data) else data))
    except NotText:
        return None


def served_bytes(
    path: str, file: Path, redact: Sequence[re.Pattern[str]], *, is_public: bool = True
) -> bytes:
    data = public_bytes(file, redact) if is_public else file.read_bytes()
    return inert_svg(data) if served_suffix(path) == ".svg" else data


def public_bytes(file: Path, redact: Sequence[re.Pattern[str]]) -> bytes:
    data = file.read_bytes()
    if is_picture(data):
        return without_metadata(data)
    text = served_text(file, redact) if redact else None
    return text.encode() if text is not None and text != served_text(file, ()) else data


def inert_svg(data: bytes) -> bytes:
    """The picture without script or outside references: the same bytes where it has none."""
    try:
        root = ElementTree.fromstring(data)
    except (ElementTree.ParseError, ValueError, LookupError):
        return _EMPTY_SVG
    changed = bool(re.search(rb"<\?(?!xml\s)|<!DOCTYPE|\0", data))
    for element in list(root.iter()):
        changed |= _disarm(element)
    if _local(root.tag) != "svg":
        return _EMPTY_SVG
    ElementTree.register_namespace("", _SVG)
    try:
        return bytes(ElementTree.tostring(root, encoding="utf-8")) if changed else data
    except RecursionError:
        return _EMPTY_SVG


def _local(name: str) -> str:
    return name.rpartition("}")[2].rpartition(":")[2].lower()


def _is_active(attribute: str) -> bool:
    return _local(attribute).startswith("on") or _local(attribute) in _LINKING_ATTRIBUTES


def _disarm(element: ElementTree.Element) -> bool:
    before = (len(element), dict(element.attrib), element.text)
    element[:] = [
        child
        for child in element
        if _local(child.tag) not in _ACTIVE_ELEMENTS
        and not _is_active(child.get("attributeName", "").strip())
    ]
    element.attrib = {
        name: _REMOTE_STYLE.sub("", value)
        for name, value in element.items()
        if not _is_active(name) or (_local(name) in ("href", "src") and _OWN_CONTENT.match(value))
    }
    if _local(element.tag) == "style" and element.text:
        element.text = _REMOTE_STYLE.sub("", element.text)
    return before != (len(element), element.attrib, element.text)
