"""The bytes that a linked file is served with: no script, and for the public nothing that a note loses."""

import codecs
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from importlib.util import find_spec
from pathlib import Path, PurePosixPath
from xml.etree import ElementTree

import yaml

from ..findings import Finding, Report
from ..settings import Settings
from ..source.comments import without_comments
from ..source.decoding import as_utf8, decode, garbled_line
from ..source.dialect import PROSE
from ..source.fields import Fields, Value
from ..source.front_matter import split_front_matter
from ..source.sources import read_bytes, source_from
from . import credentials
from .flags import Marks, marks_of
from .metadata import RECORDINGS, SVG, without_metadata
from .patterns import Patterns
from .redaction import Redactor, public_fields, public_text

IMAGES = frozenset({".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".bmp", ".ico", ".svg"})
_INERT = IMAGES | {
    ".pdf", ".txt", ".csv", ".tsv", ".json", ".mp3", ".m4a", ".ogg", ".opus", ".wav", ".flac", ".mp4", ".mov",
    ".webm", ".zip", ".gz", ".tgz", ".tar", ".xz", ".7z", ".docx", ".xlsx", ".pptx", ".odt", ".ods", ".odp",
    ".epub",
}  # fmt: skip
_MEDIA = IMAGES | {".jfif", ".apng", ".tif", ".tiff", ".pdf", *(RECORDINGS if find_spec("av") else ())}
_PROSE = {"", ".txt", ".text", ".log", ".rst", ".adoc", ".org", ".mdx", ".mdc", ".html", ".htm", ".xml"}
_DATA_AND_CODE = {
    ".csv", ".tsv", ".json", ".jsonl", ".yml", ".yaml", ".toml", ".ini", ".cfg", ".conf", ".diff", ".patch",
    ".tex", ".bib", ".jsx", ".dot", ".srt", ".vtt", ".sql", ".sh", ".ps1", ".py", ".r", ".rb", ".php", ".lua",
    ".go", ".rs", ".c", ".h", ".cpp", ".cs", ".java", ".kt", ".swift", ".js", ".mjs", ".ts", ".tsx", ".css",
}  # fmt: skip
"""`%%` and `<!--` are no comments in these."""
_FOR_MATERIAL = re.compile(r"<!--(?= *(?:more|material/tags\b[^<>\n]*) *-->)")
"""The comments that Material's blog and tags read."""

_ACTIVE_ELEMENTS = {"script", "handler", "iframe", "embed", "object", "meta", "base", "link", "form", "frame"}
_LINKING_ATTRIBUTES = {"href", "src", "srcset", "srcdoc", "action", "formaction", "base", "poster", "data"}
_OWN_CONTENT = re.compile(r"#|data:image/(?:png|jpeg|gif|webp);")
_REMOTE_STYLE = re.compile(r"@import[^;]*;?|url\(\s*+['\"]?+(?!#|data:)[^)]*\)?", re.IGNORECASE)


def served_suffix(path: str) -> str:
    """A type that a browser might run, such as HTML, is served as plain text."""
    suffix = PurePosixPath(path).suffix.lower()
    return suffix if suffix in _INERT else re.sub("[^a-z0-9.]", "", suffix)[:12].replace(".", "-") + ".txt"


def marks_of_file(path: str, file: str | None) -> Marks:
    """Of a file that is no note. A text file's first lines may hold a flag or a banner."""
    suffix = PurePosixPath(path).suffix.lower()
    if suffix not in _PROSE and suffix not in _DATA_AND_CODE:
        return Marks(is_opaque=suffix not in _MEDIA)
    with suppress(OSError), open(file or "", "rb") as stream:  # A build reports what it cannot copy.
        start = stream.read(2**14) if suffix in _PROSE else stream.read(2**10).removeprefix(b"---")
        return _marks_of_text(start)
    return Marks()


@lru_cache(maxsize=2**13)
def _marks_of_text(start: bytes) -> Marks:
    said = marks_of(source := source_from("", start))
    return Marks(said.flag, said.label, is_opaque=source.utf8 is None)


@dataclass
class PublicFile:
    """Any file but a note, as the public gets it. One with nothing to remove keeps its bytes."""

    path: str
    file: Path
    settings: Settings
    is_in_docs: bool = False
    """In `docs_dir`, front matter is MkDocs', and a script, a style sheet or a font must still work."""

    def __post_init__(self) -> None:
        self._suffix, self._notes = PurePosixPath(self.path).suffix.lower(), list[Finding]()

    @property
    def data(self) -> bytes:
        data = self.file.read_bytes() if self.text == self.written else self.text.encode()
        try:
            is_plain = not data or (self.written and self._suffix != ".svg")
            return data if is_plain else without_metadata(data, self._suffix)
        except ValueError as error:
            is_named = Patterns(self.settings.publish).name_or_type(self.path)
            if is_named or (self.is_in_docs and self._suffix not in _MEDIA):
                return data
            raise OSError(0, f"{error}, so its metadata cannot be removed; `publish` can name it") from None

    @cached_property
    def written(self) -> str:
        """Empty for a file that is no text."""
        with self.file.open("rb") as stream, suppress(ValueError):
            start = stream.read(4096)
            is_wide = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            if is_wide or not (b"\0" in start or start.startswith((b"%PDF-", b"\xff", b"fLaC"))):
                data = read_bytes(self.file)
                return decode(as_utf8(data) if garbled_line(data) else data)
        return ""

    @cached_property
    def text(self) -> str:
        text, settings, report = self.written, self.settings, Report(self.path, self._notes)
        if self._suffix in (".csv", ".tsv") and text.strip() and settings.mask:
            text = Redactor().hide(text, credentials.in_columns(text, 0, len(text), ",;\t"))
        if self._suffix in _DATA_AND_CODE or self._suffix == ".svg":
            is_run = self.is_in_docs and self._suffix in (".js", ".mjs", ".css")
            text = text if is_run else public_text(text, 1, settings, report)
        else:
            if not self.is_in_docs:
                split = split_front_matter(text, Report("", []))
                fields = public_fields(split.fields, settings.public_fields, report, lambda value, _: value)
                text = front_matter(text, split.body, fields) + split.body
            text = public_text(_FOR_MATERIAL.sub("<\ufffc", text), 1, settings, report)
            text = without_comments(text, 1, PROSE, Report("", [])).replace("<\ufffc", "<!--")
        return Redactor(settings.redact).text(text)

    @property
    def findings(self) -> list[Finding]:
        with suppress(OSError):  # The build reports it when it copies the file.
            found = credentials.in_text(self.path, self.text, 1, self.settings.allow_credentials)
            return [*found, *self._notes]
        return []


def front_matter(text: str, body: str, wanted: Fields) -> str:
    """The front matter before `body`: as typed if it holds these fields and no comment, else written anew."""
    typed = text[: len(text) - len(body)]
    split = split_front_matter(typed, Report("", []))
    is_same = split.readable and not split.body and _plain(split.fields) == _plain(wanted)
    if not typed or (is_same and typed.count("#") <= str(_plain(wanted)).count("#")):
        return typed
    written = yaml.dump(_plain(wanted), Dumper=_AsTyped, allow_unicode=True, sort_keys=False, width=10**6)
    return f"---\n{written}---\n" if any(wanted) else ""


class _AsTyped(yaml.SafeDumper):
    """Puts no quotes around `true` or a date, which were read as text."""

    yaml_implicit_resolvers = {}  # noqa: RUF012


def _plain(value: Value) -> object:
    if isinstance(value, Fields):
        return {field.key: _plain(field.value) for field in value}
    return value if isinstance(value, str) else list(map(_plain, value))


def served_bytes(path: str, file: Path, settings: Settings) -> bytes:
    data = PublicFile(path, file, settings).data if settings.audience == "public" else file.read_bytes()
    return inert_svg(data) if served_suffix(path) == ".svg" else data


def inert_svg(data: bytes) -> bytes:
    """The picture without script or outside references: the same bytes where it has none."""
    with suppress(ElementTree.ParseError, ValueError, LookupError, RecursionError):
        root = ElementTree.fromstring(data)
        changed = [_disarm(element) for element in list(root.iter())]
        if _local(root.tag) == "svg":
            is_inert = not any(changed) and not re.search(rb"<\?(?!xml\s)|<!DOCTYPE|\0", data)
            return data if is_inert else bytes(ElementTree.tostring(root, encoding="utf-8"))
    return f'<svg xmlns="{SVG}"/>'.encode()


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
