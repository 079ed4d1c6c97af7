"""Writes, reads and verifies format 1 (docs/snapshots.md): a BagIt 1.0 bag in a zip, alike on any machine."""

from __future__ import annotations

import base64
import hashlib
import io
import json
import lzma
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import IO, Any, Literal, NamedTuple

from ..build.output import files_in, new_file
from ..findings import UserError
from ..grouping import grouped
from ..progress import progress
from ..source import scan
from ..source.names import caseless

FORMAT = 1

DECLARATION = "bagit.txt"
INFO = "bag-info.txt"
README = "README.txt"
DESCRIPTION = "snapshot.json"
MANIFEST = "manifest-sha256.txt"
TAG_MANIFEST = "tagmanifest-sha256.txt"

PAYLOAD = "data/"
RECORD = f"{PAYLOAD}_snapshot/record.jsonl"
SOURCES = f"{PAYLOAD}_snapshot/sources.tar"

SOFTWARE = "agentic-mkdocs-plugin"

_README = f"""\
This is an archive of a world of AI agents. Unzip all of it, then open data/index.html in a
web browser. It needs no server and no network.

Ceci est l'archive d'un monde d'agents IA. Décompressez-la en entier, puis ouvrez
data/index.html dans un navigateur. Il ne faut ni serveur ni réseau.

{DESCRIPTION}
    The world's name, the archive's date and audience, and the git commit.
{RECORD}
    Agents, sessions, protocols, regards, entries and files: one JSON object a line, in UTF-8.
{SOURCES}
    In a private archive only: the files from which the site was built.

This folder is a BagIt 1.0 bag (RFC 8493). To check that nothing has changed, run here:
    sha256sum --check --quiet {MANIFEST} {TAG_MANIFEST}
"""


_BAGIT = "BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n"
_EARLIEST, _LATEST = datetime(1980, 1, 1), datetime(2107, 12, 31)
_UNIX = 3
_LEVEL = 1
"""zlib's default, 6, saves a seventh of the size, and takes more than twice as long."""
_CHUNK = 2**20
_FETCHED = re.compile(r"(?!attachments/).+/filter\.json")
# Source maps, and the search of Material that ours replaces.
_UNUSED = re.compile(
    rf"{re.escape(scan.MANIFEST)}|assets/(?:javascripts/(?:lunr/.+|workers/search\..+|bundle\..+\.map)"
    r"|stylesheets/(?:main|palette)\..+\.map)"
)
# Tools disagree on whether a manifest's `%` is encoded.
_UNSAFE = re.compile(r'.*[<>:"\\|?*%].*|.*[. ]|(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?', re.IGNORECASE)
# What zipfile raises on damaged bytes; a flipped flag may claim encryption or an unknown method.
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError, OSError)
_MANIFEST_LINE = re.compile(r"^([0-9a-f]{64})  (.+)$", re.MULTILINE)
_LARGEST_TAG_FILE = 2**28
_DESCRIBED = {"name": str, "audience": str, "date": str | None, "commit": str | None}

Content = Path | bytes


def bag_name(description: Mapping[str, Any]) -> str:
    """Never the zip's own name, which would change its bytes."""
    return f"world-{(description['date'] or 'undated')[:10]}-{description['audience']}"


def write_bag(
    file: Path, description: dict[str, Any], payload: Mapping[str, Content], *, force: bool
) -> None:
    """`payload` gives each file by its path in the bag."""
    mode = 0o600 if description["audience"] == "private" else 0o666
    date = description["date"]
    clock = datetime.fromisoformat(date).replace(tzinfo=None) if date else _EARLIEST
    with new_file(file, force=force, mode=mode) as stream, zipfile.ZipFile(stream, "w") as archive:
        add = partial(_add, archive, bag_name(description), min(max(clock, _EARLIEST), _LATEST))
        # It comes first, so that a zip that is cut short still shows what it was.
        tags = {DECLARATION: add(DECLARATION, _BAGIT.encode())}
        digests = {path: add(path, payload[path]) for path in progress(sorted(payload), "Packing")}
        size = sum(member.file_size for member in archive.infolist()[1:])
        fields = {"format": FORMAT, "software": SOFTWARE, "version": version(SOFTWARE), **description}
        info = {
            "Bag-Software-Agent": f"{SOFTWARE} {fields['version']}",
            "Bagging-Date": date and date[:10],
            "Payload-Oxum": f"{size}.{len(digests)}",
        }
        texts = {
            README: _README,
            DESCRIPTION: json.dumps(fields, ensure_ascii=False, indent=1) + "\n",
            INFO: "".join(f"{label}: {value}\n" for label, value in info.items() if value),
            MANIFEST: _manifest(digests),
        }
        tags |= {path: add(path, text.encode()) for path, text in texts.items()}
        add(TAG_MANIFEST, _manifest(tags).encode())


def _manifest(digests: Mapping[str, str]) -> str:
    return "".join(f"{digests[path]}  {path}\n" for path in sorted(digests))


def _add(archive: zipfile.ZipFile, folder: str, clock: datetime, path: str, content: Content) -> str:
    """Returns the file's SHA-256."""
    member = zipfile.ZipInfo(f"{folder}/{path}", clock.timetuple()[:6])
    member.create_system, member.external_attr = _UNIX, (stat.S_IFREG | 0o644) << 16
    member.compress_type = zipfile.ZIP_DEFLATED
    # Public only from Python 3.13, which keeps this name too.
    member._compresslevel = _LEVEL  # type: ignore[attr-defined]
    digest = hashlib.sha256()
    with io.BytesIO(content) if isinstance(content, bytes) else content.open("rb") as source:
        member.file_size = source.seek(0, os.SEEK_END)  # zipfile chooses ZIP64 by it.
        source.seek(0)
        with archive.open(member, "w") as target:
            while chunk := source.read(_CHUNK):
                digest.update(chunk)
                target.write(chunk)
    return digest.hexdigest()


def site_payload(site: Path) -> Iterator[tuple[str, Content]]:
    """Over file:// a page can fetch nothing, so data become scripts, which the theme's `disk.js` reads."""
    for name in files_in(site):
        path, file = PAYLOAD + utf8_name(name), site / name
        if _FETCHED.fullmatch(name):
            yield f"{path}.js", b'agentic.receive("%b");\n' % base64.b64encode(file.read_bytes())
        elif not _UNUSED.fullmatch(name):
            yield path, file


def utf8_name(name: str) -> str:
    """A name from the file system, the same in any locale."""
    return os.fsencode(name).decode(errors="surrogateescape")


def check_names(paths: Iterable[str]) -> None:
    """The world's pages always pass; the files of `docs_dir` and `custom_dir` keep their own names."""
    remedy = "Rename it in docs_dir or custom_dir."
    spellings: dict[str, str] = {}
    files: set[str] = set()
    for path in paths:
        if path in files:
            raise UserError(f"{path} is a name that the snapshot needs. {remedy}")
        files.add(path)
        while path and spellings.get(caseless(path)) != path:
            if (other := spellings.setdefault(caseless(path), path)) != path:
                raise UserError(f"{path} and {other} would be one file on Windows and macOS. {remedy}")
            folder, _, name = path.rpartition("/")
            if _UNSAFE.fullmatch(name) or not name.isprintable():
                raise UserError(f"{path} is a name that does not unpack on every system. {remedy}")
            path = folder


class Fault(NamedTuple):
    path: str
    state: Literal["changed", "missing", "extra"]


@contextmanager
def open_snapshot(file: Path) -> Iterator[Snapshot]:
    if not file.is_file():
        raise UserError(f"{file} {'is not a file' if file.exists() else 'does not exist'}. Name a snapshot.")
    with file.open("rb") as stream:
        begins_as_zip = stream.read(2) == b"PK"
        try:
            archive = zipfile.ZipFile(stream)
        except _DAMAGE:
            if begins_as_zip:
                raise UserError(f"{file} is a zip that is cut short or damaged. Get another copy.") from None
            raise _not_a_snapshot(file, "it is no zip") from None
        with archive:
            yield Snapshot(file, archive)


def is_snapshot(file: Path) -> bool:
    if file.suffix.lower() == ".zip":
        with suppress(UserError, OSError), open_snapshot(file):
            return True
    return False


class Snapshot:
    def __init__(self, file: Path, archive: zipfile.ZipFile) -> None:
        self.file = file
        self._archive = archive
        self._members = grouped((m.filename, m) for m in archive.infolist() if not m.filename.endswith("/"))
        self._folder = self._find_bag()
        number = self._unverified_description().get("format")
        if isinstance(number, int) and number > FORMAT:
            raise UserError(f"{file} is a snapshot of format {number}. Upgrade agentic-site to read it.")
        self._listed = self._manifest(TAG_MANIFEST) | self._manifest(MANIFEST)

    def __len__(self) -> int:
        return len(self._members)

    def faults(self) -> list[Fault]:
        """Where a manifest is lost or damaged, what it listed cannot be judged."""
        if not self._manifest(TAG_MANIFEST):
            is_there = self._folder + TAG_MANIFEST in self._members
            return [Fault(TAG_MANIFEST, "changed" if is_there else "missing")]
        found = [fault for path in progress(self._listed, "Verifying") if (fault := self._fault(path))]
        known = {self._folder + path for path in (*self._listed, TAG_MANIFEST)}
        knows_payload = bool(self._manifest(MANIFEST))
        for name, copies in self._members.items():
            is_unjudged = not knows_payload and name.startswith(self._folder + PAYLOAD)
            if len(copies) > 1 or not (name in known or is_unjudged):
                path = name.removeprefix(self._folder) if name.startswith(self._folder) else f"../{name}"
                found.append(Fault(path, "extra"))
        return sorted(found)

    def description(self) -> dict[str, Any]:
        self._check_intact(DESCRIPTION)
        fields = self._unverified_description()
        if not all(isinstance(fields.get(key, ...), kind) for key, kind in _DESCRIBED.items()):
            raise self.damaged(DESCRIPTION)
        return fields

    def open(self, path: str) -> IO[bytes]:
        self._check_intact(MANIFEST)
        self._check_intact(path)
        return self._archive.open(self._folder + path)

    def damaged(self, path: str) -> UserError:
        return UserError(f"{self.file} is damaged: its {path} is missing or was changed. Get another copy.")

    def _fault(self, path: str) -> Fault | None:
        if self._folder + path not in self._members:
            return Fault(path, "missing")
        try:
            with self._archive.open(self._folder + path) as stream:
                digest = hashlib.file_digest(stream, "sha256").hexdigest()  # type: ignore[call-overload]
        except _DAMAGE:
            return Fault(path, "changed")
        return None if digest == self._listed[path] else Fault(path, "changed")

    def _check_intact(self, path: str) -> None:
        if path not in self._listed or self._fault(path):
            raise self.damaged(path)

    def _text(self, path: str) -> str:
        try:
            with self._archive.open(self._folder + path) as stream:
                return stream.read(_LARGEST_TAG_FILE).decode(errors="replace")
        except (KeyError, *_DAMAGE):
            return ""

    def _manifest(self, path: str) -> dict[str, str]:
        return {name: digest for digest, name in _MANIFEST_LINE.findall(self._text(path))}

    def _find_bag(self) -> str:
        """Its folder, with the slash. One of our own files tells it from any other bag."""
        for name in self._members:
            folder, _, path = name.partition("/")
            is_described = path == DESCRIPTION and f"{folder}/{DECLARATION}" in self._members
            if is_described or path == RECORD:
                return f"{folder}/"
        raise _not_a_snapshot(self.file, f"it is a zip, but holds no bag with a {DESCRIPTION}")

    def _unverified_description(self) -> dict[str, Any]:
        try:
            fields = json.loads(self._text(DESCRIPTION))
        except (ValueError, RecursionError):
            return {}
        return fields if isinstance(fields, dict) else {}


def _not_a_snapshot(file: Path, reason: str) -> UserError:
    return UserError(f"{file} is not a snapshot: {reason}. Name a file that `agentic-site snapshot` wrote.")
