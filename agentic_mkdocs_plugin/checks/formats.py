"""Findings and audits as text, JSON or GitHub annotations."""

import json
import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ..findings import RULES, Finding, Severity, printable
from ..privacy.audit import Exposure, by_kind
from ..privacy.review import TOPICS, Review

SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")
FINDINGS_A_RULE = FILES_A_TOPIC = 20
_GITHUB_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}
_GITHUB_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_GITHUB_PROPERTY = _GITHUB_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def findings_as_text(findings: Sequence[Finding], *, folds: bool = False) -> Iterator[str]:
    """With `folds`, only the first findings of each rule."""
    by_rule: Counter[str] = Counter()
    for finding in findings:
        by_rule[finding.rule] += 1
        if not folds or by_rule[finding.rule] <= FINDINGS_A_RULE:
            yield printable(
                f"{finding.path}:{finding.line}: {finding.severity}: {finding.message} [{finding.rule}]"
            )
    if findings:
        yield ""
    for rule in sorted(by_rule, key=lambda rule: (SEVERITIES.index(RULES[rule]), -by_rule[rule], rule)):
        is_folded = folds and by_rule[rule] > FINDINGS_A_RULE
        rest = f"  ({by_rule[rule] - FINDINGS_A_RULE} more; --verbose lists them)" if is_folded else ""
        yield f"{by_rule[rule]:6}  {RULES[rule]:8}{rule}{rest}"
    counts = Counter(finding.severity for finding in findings)
    yield ", ".join(f"{counts[name]} {name}{'s' * (counts[name] != 1)}" for name in SEVERITIES)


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


def review_as_text(review: Review, *, folds: bool) -> Iterator[str]:
    """No line starts with `public` or `withheld`, which scripts look for."""
    if not review:
        return
    yield "Look at these first"
    for topic, concerns in review.items():
        files, total = (
            f"{len(concerns)} file{'s' * (len(concerns) != 1)}",
            sum(c.occurrences for c in concerns),
        )
        yield f"  {TOPICS[topic]}: {files if topic == 'metadata' else f'{total} in {files}'}"
        shown = concerns[:FILES_A_TOPIC] if folds else concerns
        for path, count, line in shown:
            yield printable(f"  {count:6}  {path}:{line}" if line else f"{'':10}{path}")
        if len(shown) < len(concerns):
            yield f"{'':10}… and {len(concerns) - len(shown)} more; --verbose lists them"
    yield ""


def audit_as_text(files: Sequence[Exposure]) -> Iterator[str]:
    for file in files:
        yield printable(f"{'public' if file.public else 'withheld':8}  {file.path}  ({file.reason})")
    public = sum(file.public for file in files)
    rows = {"kind": ("public", "withheld"), **by_kind(files), "total": (public, len(files) - public)}
    yield ""
    yield from (f"{kind:12}{counts[0]:>8}{counts[1]:>10}" for kind, counts in rows.items())


def audit_as_json(files: Sequence[Exposure], review: Review) -> Iterator[str]:
    holds: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for topic, concerns in review.items():
        for concern in concerns:
            holds[concern.path][topic] = concern.occurrences
    keys = ("path", "public", "reason", "kind")
    items = [{key: getattr(file, key) for key in keys} | {"holds": holds[file.path]} for file in files]
    yield json.dumps(items, indent=1)
