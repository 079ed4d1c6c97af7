"""The forkable template: the public's sources without their comments, and a report that never enters it."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from ..build.build import Build
from ..build.output import replacing
from ..build.reporting import report
from ..findings import Finding, Report, UserError
from ..privacy import credentials
from ..privacy.attachments import PublicFile, front_matter, served_bytes
from ..privacy.redaction import BLOCKS
from ..progress import progress
from ..source.comments import without_comments
from ..source.decoding import decode
from ..source.dialect import Dialect
from ..source.fields import as_text
from ..source.names import fold, is_toml_agent, without_suffix
from ..source.scan import MANIFEST
from ..source.sources import Source, source_from
from ..world.assembly import World
from ..world.handles import NAME_PATTERN

_NAME = re.compile(NAME_PATTERN)
_DIGESTS = ".agentic-export"


class Exported(NamedTuple):
    path: str
    data: bytes
    text: str
    """Empty for a file that is no text."""
    lost_comments: bool = False
    is_redacted: bool = False


class Template(NamedTuple):
    files: Sequence[Exported]
    findings: Sequence[Finding]
    """The errors that left text out, what was masked, and the leaks in what is exported."""
    report: dict[str, Any]
    """As `--format json` gives it."""


def export(build: Build, output: Path) -> Template:
    output = output.resolve()
    if build.root.is_relative_to(output):
        raise UserError(f"The output folder {output} is or holds the world. Choose another folder.")
    template = gather(build)
    report(template.findings, replace(build.settings, audience="public"))
    with replacing(output, lambda folder: {MANIFEST, *_unedited_files(folder)}) as new:
        for file in template.files:
            (new / file.path).parent.mkdir(parents=True, exist_ok=True)
            (new / file.path).write_bytes(file.data)
        digests = {file.path: sha256(file.data).hexdigest() for file in template.files}
        (new / _DIGESTS).write_text(json.dumps(digests, indent=0))
        if output.is_relative_to(build.root):
            (new / MANIFEST).touch()  # So that the world does not read its own copy.
    return template


def gather(build: Build) -> Template:
    survey, settings, public = build.survey, replace(build.settings, audience="public"), build.public
    findings = [f for f in build.findings if f.severity == "error" and f.rule != "credential"]
    files, allowed = [], settings.allow_credentials
    for shown in progress(public.sources, "Exporting"):
        path = public.real_paths.get(shown.path, shown.path)
        dialect = public.places[shown.path].kind.dialect
        files.append(_markdown(survey.sources[path], shown, dialect, survey.files[path].file))
        findings += *shown.findings, *credentials.in_text(shown.path, files[-1].text, 1, allowed)
    for path in sorted(build.public_attachments):
        file = PublicFile(path, public.attachments[path], settings)
        findings += file.findings
        try:
            data = served_bytes(path, file.file, settings)
            files.append(Exported(path, data, file.text, is_redacted=_has_new_bars(file.text, file.written)))
        except OSError as error:
            message = f"this file cannot be read ({error.strerror}), and is left out."
            findings.append(Finding(path, 1, "unreadable-file", message))
    world, notes = build.world, (each for each in findings if each.severity == "note")
    mapped = (writer.slug for writer in world.scribes.whole.writers.values() if writer.is_unexportable)
    agents = sorted({*(agent.slug for agent in world.agents if agent.withheld), *mapped})
    told = {
        "exported": [file.path for file in files],
        "stripped": [{"path": file.path, "reason": file.reason} for file in build.audit if not file.public],
        "stripped_agents": agents,
        "comments_removed": [file.path for file in files if file.lost_comments],
        "redacted": [file.path for file in files if file.is_redacted],
        "notes": [{"path": note.path, "line": note.line, "message": note.message} for note in notes],
        "mentions": list(_mentions(files, agents, world)),
    }
    return Template(files, findings, told)


def _unedited_files(folder: Path) -> set[str]:
    """What an earlier export wrote there. A template is meant to be edited, and no edit may be lost."""
    try:
        digests = dict(json.loads((folder / _DIGESTS).read_bytes()))
    except (OSError, ValueError, TypeError):
        return set()
    present = (path for path in digests if (folder / path).is_file())
    return {_DIGESTS, *(p for p in present if sha256((folder / p).read_bytes()).hexdigest() == digests[p])}


def _markdown(source: Source, shown: Source, dialect: Dialect, file: Path | None) -> Exported:
    """A file with nothing to remove keeps its bytes."""
    data = file.read_bytes() if file else b""
    if source_from(source.path, data) != source:  # Agents write all day: it may have turned private.
        raise UserError(f"{source.path} changed during the export, so nothing was written. Export again.")
    text = decode(data)
    body = without_comments(shown.body or "", 1, dialect, Report(source.path, []))
    if is_toml_agent(source.path):
        keys = {f.key: as_text(f.value) for f in shown.fields} | {"developer_instructions": body}
        new = "".join(f"{json.dumps(k)} = {json.dumps(v, ensure_ascii=False)}\n" for k, v in keys.items())
    else:
        new = front_matter(text, source.body or "", shown.fields) + body
    is_redacted = _has_new_bars(new, text) or shown.path != source.path
    return Exported(shown.path, data if new == text else new.encode(), new, body != shown.body, is_redacted)


def _has_new_bars(new: str, old: str) -> bool:
    return sum(map(new.count, BLOCKS)) > sum(map(old.count, BLOCKS))


def _mentions(files: Sequence[Exported], agents: Sequence[str], world: World) -> Iterator[dict[str, object]]:
    """The first line of each file that names each agent; 1 where only the file's name does."""
    slugs = {fold(slug): slug for slug in agents}
    for file in files if agents else ():
        first: dict[str, int] = {}
        for number, line in (*enumerate(file.text.split("\n"), 1), (1, file.path)):
            for name in _NAME.findall(line):
                if slug := slugs.get(fold(world.handles.seat(without_suffix(name.strip("_"))))):
                    first.setdefault(slug, number)
        yield from ({"path": file.path, "line": line, "agent": slug} for slug, line in first.items())


def report_as_text(template: Template) -> Iterator[str]:
    files, findings, told = template
    stripped, mentions = told["stripped"], told["mentions"]
    parts = {
        "Stripped files": ["{path}  ({reason})".format_map(file) for file in stripped],
        "Stripped agents": told["stripped_agents"],
        "Comments removed from": told["comments_removed"],
        "Redacted": told["redacted"],
        "Left out or masked": [str(each) for each in findings if each.severity == "note"],
        "Still naming a stripped agent": ["{path}:{line}: {agent}".format_map(each) for each in mentions],
    }
    for title, lines in parts.items():
        if lines:
            yield from (f"{title} ({len(lines)}):", *(f"  {line}" for line in lines), "")
    naming = len({mention["path"] for mention in mentions})
    yield f"Files: {len(files)} exported, {len(stripped)} stripped, {naming} still naming a stripped agent."
