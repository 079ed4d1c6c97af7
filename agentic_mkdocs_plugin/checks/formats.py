"""Findings and audits as text, JSON or GitHub annotations."""

import json
import posixpath
from collections import Counter
from collections.abc import Iterator, Sequence

from ..findings import Finding, printable
from ..privacy.audit import Exposure, by_kind

_GITHUB_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}
_GITHUB_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_GITHUB_PROPERTY = _GITHUB_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def findings_as_text(findings: Sequence[Finding]) -> Iterator[str]:
    for finding in findings:
        yield printable(
            f"{finding.path}:{finding.line}: {finding.severity}: {finding.message} [{finding.rule}]"
        )
    counts = Counter(finding.severity for finding in findings)
    yield ", ".join(
        f"{counts[name]} {name}{'s' * (counts[name] != 1)}" for name in ("error", "warning", "note")
    )


def findings_as_json(findings: Sequence[Finding]) -> Iterator[str]:
    keys = ("rule", "severity", "path", "line", "message")
    items = [
        {key: getattr(finding, key) for key in (*keys, *["commit"] * bool(finding.commit))}
        for finding in findings
    ]
    yield json.dumps(items, indent=1)


def findings_as_annotations(findings: Sequence[Finding], world: str) -> Iterator[str]:
    """`world` is the way from the repository's root, where GitHub looks for the file."""
    for finding in findings:
        file = posixpath.normpath(posixpath.join(world, finding.path)).translate(_GITHUB_PROPERTY)
        message = finding.message.translate(_GITHUB_MESSAGE)
        level = _GITHUB_LEVELS[finding.severity]
        yield printable(f"::{level} file={file},line={finding.line},title={finding.rule}::{message}")


def audit_as_text(files: Sequence[Exposure]) -> Iterator[str]:
    for file in files:
        yield printable(f"{'public' if file.public else 'withheld':8}  {file.path}  ({file.reason})")
    public = sum(file.public for file in files)
    rows = {"kind": ("public", "withheld"), **by_kind(files), "total": (public, len(files) - public)}
    yield ""
    yield from (f"{kind:12}{counts[0]:>8}{counts[1]:>10}" for kind, counts in rows.items())


def audit_as_json(files: Sequence[Exposure]) -> Iterator[str]:
    keys = ("path", "public", "reason", "kind")
    yield json.dumps([{key: getattr(file, key) for key in keys} for file in files], indent=1)
