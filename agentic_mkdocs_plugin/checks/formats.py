"""Findings as text, JSON or GitHub annotations."""

import json
import posixpath
from collections import Counter
from collections.abc import Iterator, Sequence

from ..findings import RULES, Finding, Severity, printable

SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")
FINDINGS_A_RULE = 20
_GITHUB_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}
_GITHUB_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_GITHUB_PROPERTY = _GITHUB_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def finding_as_text(finding: Finding) -> str:
    return printable(f"{finding.path}:{finding.line}: {finding.severity}: {finding.message} [{finding.rule}]")


def findings_as_text(findings: Sequence[Finding], *, folds: bool = False) -> Iterator[str]:
    """With `folds`, only the first findings of each rule."""
    by_rule: Counter[str] = Counter()
    for finding in findings:
        by_rule[finding.rule] += 1
        if not folds or by_rule[finding.rule] <= FINDINGS_A_RULE:
            yield finding_as_text(finding)
    if findings:
        yield ""
    for rule in sorted(by_rule, key=lambda rule: (SEVERITIES.index(RULES[rule]), -by_rule[rule], rule)):
        is_folded = folds and by_rule[rule] > FINDINGS_A_RULE
        rest = f"  ({by_rule[rule] - FINDINGS_A_RULE} more; --verbose lists them)" if is_folded else ""
        yield f"{by_rule[rule]:6}  {RULES[rule]:8}{rule}{rest}"
    counts = Counter(finding.severity for finding in findings)
    yield ", ".join(f"{counts[name]} {name}{'s' * (counts[name] != 1)}" for name in SEVERITIES)


def findings_as_json(findings: Sequence[Finding]) -> Iterator[str]:
    keys = ("rule", "severity", "path", "line", "message", "commit")
    items = [{key: getattr(each, key) for key in (keys if each.commit else keys[:-1])} for each in findings]
    yield json.dumps(items, indent=1)


def findings_as_annotations(findings: Sequence[Finding], world: str) -> Iterator[str]:
    """`world` is the way from the repository's root, where GitHub looks for the file."""
    for finding in findings:
        file = posixpath.normpath(posixpath.join(world, finding.path)).translate(_GITHUB_PROPERTY)
        message = finding.message.translate(_GITHUB_MESSAGE)
        level = _GITHUB_LEVELS[finding.severity]
        yield printable(f"::{level} file={file},line={finding.line},title={finding.rule}::{message}")
