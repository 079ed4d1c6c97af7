"""The forkable template: the public's sources, without comments or redacted text."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

import yaml

from ..build.build import Build
from ..build.output import replacing
from ..build.reporting import report
from ..findings import Finding, Report, UserError
from ..layouts.kinds import Kind
from ..privacy import credentials
from ..privacy.attachments import served_bytes, served_text
from ..privacy.audit import Exposure
from ..privacy.redaction import Redactor
from ..progress import progress
from ..settings import Settings
from ..source.comments import without_comments
from ..source.decoding import decode
from ..source.fields import Fields, Value
from ..source.front_matter import split_front_matter
from ..source.scan import MANIFEST
from ..source.sources import Source, source_from

_DIGESTS = ".agentic-export"


@dataclass(frozen=True)
class Exported:
    path: str
    data: bytes
    text: str
    """Empty for a file that is no text."""
    lost_comments: bool = False
    is_redacted: bool = False


@dataclass(frozen=True)
class Template:
    files: Sequence[Exported]
    stripped: Sequence[Exposure]
    findings: Sequence[Finding]
    """The errors that left text out, and the leaks in what is exported."""


def export(build: Build, output: Path) -> Template:
    output = output.resolve()
    if build.root.is_relative_to(output):
        raise UserError(f"The output folder {output} is or holds the world. Choose another folder.")
    template = gather(build)
    report(template.findings, replace(build.settings, audience="public"))
    with replacing(output, lambda folder: {MANIFEST, *_unedited_files(folder)}) as new:
        _write(template, new)
        if output.is_relative_to(build.root):
            (new / MANIFEST).touch()  # So that the world does not read its own copy.
    return template


def gather(build: Build) -> Template:
    survey, settings = build.survey, build.settings
    audit = build.audit
    public = {file.path: survey.files[file.path].file for file in audit if file.public}
    sources = [survey.sources[path] for path in public if path in survey.sources]
    redactor = Redactor(settings.redact)
    findings = [f for f in build.findings if f.severity == "error" and f.rule != "credential"]
    files = []
    for source, redacted in zip(progress(sources, "Exporting"), redactor.sources(sources), strict=True):
        exported = _markdown(source, redacted, survey.place(source.path).kind, public[source.path], redactor)
        findings += credentials.in_text(exported.path, exported.text, 1, settings.allow_credentials)
        files.append(exported)
    for path, file in public.items():
        if file and path not in survey.sources:
            findings += credentials.in_attachment(path, file, settings)
            files.append(_attachment(path, file, settings))
    return Template(files, [file for file in audit if not file.public], findings)


def _write(template: Template, folder: Path) -> None:
    for file in template.files:
        (folder / file.path).parent.mkdir(parents=True, exist_ok=True)
        (folder / file.path).write_bytes(file.data)
    digests = {file.path: sha256(file.data).hexdigest() for file in template.files}
    (folder / _DIGESTS).write_text(json.dumps(digests, indent=0))


def _unedited_files(folder: Path) -> set[str]:
    """What an earlier export wrote there. A template is meant to be edited, and no edit may be lost."""
    try:
        digests = dict(json.loads((folder / _DIGESTS).read_bytes()))
    except (OSError, ValueError, TypeError):
        return set()
    present = (path for path in digests if (folder / path).is_file())
    return {_DIGESTS, *(p for p in present if sha256((folder / p).read_bytes()).hexdigest() == digests[p])}


def _markdown(
    source: Source, redacted: Source, kind: Kind, file: Path | None, redactor: Redactor
) -> Exported:
    """A file with nothing to remove keeps its bytes."""
    data = file.read_bytes() if file else b""
    text = _text_as_surveyed(data, source)
    head = text[: len(text) - len(source.body or "")]
    hidden = redacted.body or ""
    bare = without_comments(hidden, 1, kind.dialect, Report(source.path, []))
    # Taking a comment out may join the halves of a match.
    body = redactor.text(bare) if bare != hidden else bare
    new_head = _front_matter(head, redacted.fields, redactor)
    is_redacted = (new_head, hidden, body, redacted.path) != (head, source.body, bare, source.path)
    new = new_head + body
    return Exported(redacted.path, data if new == text else new.encode(), new, bare != hidden, is_redacted)


def _text_as_surveyed(data: bytes, source: Source) -> str:
    """Agents write all day, and a file may have turned private since it was judged."""
    now = source_from(source.path, data)
    if (now.readable, now.body, _plain(now.fields)) != (True, source.body, _plain(source.fields)):
        raise UserError(f"{source.path} changed during the export, so nothing was written. Export again.")
    return decode(data)


def _front_matter(head: str, wanted: Fields, redactor: Redactor) -> str:
    """As typed, unless a bar would break its YAML or an escape hides a match: it is then written anew."""
    if not head:
        return ""
    typed = redactor.text(head)
    split = split_front_matter(typed, Report("", []))
    if split.readable and not split.body and _plain(split.fields) == _plain(wanted):
        return typed
    return f"---\n{yaml.safe_dump(_plain(wanted), allow_unicode=True, sort_keys=False)}---\n"


def _plain(value: Value) -> object:
    if isinstance(value, Fields):
        return {field.key: _plain(field.value) for field in value}
    return value if isinstance(value, str) else list(map(_plain, value))


def _attachment(path: str, file: Path, settings: Settings) -> Exported:
    text = served_text(file, settings.redact) or ""
    is_redacted = bool(settings.redact) and text != (served_text(file, ()) or "")
    return Exported(path, served_bytes(path, file, settings.redact), text, is_redacted=is_redacted)
