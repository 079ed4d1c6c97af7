"""The problems found in a world, as text, JSON or GitHub annotations; and the error that stops a command."""

import posixpath
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

Severity = Literal["error", "warning", "note"]

_ERRORS = (
    "credential", "too-many-options", "unclear-privacy-flag", "unfollowed-link", "unreadable-catalog",
    "unreadable-file", "unreadable-front-matter",
)  # fmt: skip
_WARNINGS = (
    "broken-fragment", "broken-link", "damaged-text", "double-ballot", "duplicate-option", "empty-submodule",
    "export-mismatch", "front-matter-slip", "hidden-by-comment", "host-limit", "invalid-ballot",
    "invalid-date", "lfs-pointer", "link-to-withheld", "mail-mismatch", "misplaced-privacy-flag",
    "missing-ballot", "missing-scope", "misspelt-privacy-flag", "protocol-duplicate",
    "protocol-sources-differ", "protocol-status", "protocol-status-conflict", "scope-overlap",
    "session-type", "stray-ballot", "too-many-ballots", "uncertain-verdict", "unclosed-fence",
    "uncounted-ballot", "unknown-ally", "unknown-signal", "unmatched-catalog-id",
    "undrawn-diagram", "undrawn-formula", "not-drawn",
    "unmatched-pattern", "updated-before-created", "updated-out-of-scope", "verdict-differs",
)  # fmt: skip
COMMIT_RULES = (
    "append-only", "deleted-mail", "deleted-protocol", "mixed-commit", "scope-violation", "shallow-clone",
    "unversioned-rewrite",
)  # fmt: skip
STALE_RULES = ("stale-status", "retired-rule", "protocol-rules-differ", "missing-follow-up", "missing-file")
"""The notes that Attention lists too, in its order."""
_NOTES = (
    "amendment-order", "chat-duplicate", "chat-separator", "date-form", "deprecated-profile", "entry-footer",
    "entry-length", "identity-fields", "identity-form", "link-to-skipped", "mail-fields", "mail-sent-copy",
    "no-entry", "path-mismatch", "protocol-fields", "protocol-gap", "regard-clone", "regard-length",
    "regard-runtime", "regard-sections", "repeats-withheld",
    "session-form", "shallow-history", "stream-order", "title-quotes",
    "unknown-level", "unknown-protocol", "unknown-voter", "unlisted-agent", "unstamped-heading",
    "updated-by-form", "private-part", "private-field", "masked",
)  # fmt: skip
RULES: dict[str, Severity] = {
    **dict.fromkeys(_ERRORS, "error"),
    **dict.fromkeys(_WARNINGS + COMMIT_RULES, "warning"),
    **dict.fromkeys(_NOTES + STALE_RULES, "note"),
}
Problems: TypeAlias = Iterator[tuple[str, int, str]]
"""For each: the rule, the line, and what is wrong followed by the remedy."""
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")
FINDINGS_A_RULE = 20
_GITHUB_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}
_GITHUB_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_GITHUB_PROPERTY = _GITHUB_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


@dataclass(frozen=True, order=True)
class Finding:
    path: str
    line: int
    rule: str
    message: str
    """What is wrong, then the remedy."""
    commit: str = ""

    @property
    def severity(self) -> Severity:
        return RULES[self.rule]

    def __str__(self) -> str:
        return printable(f"{self.path}:{self.line}: {self.message} [{self.rule}]")


def printable(text: str) -> str:
    """Replaces control characters, so that a world's text cannot send commands to a terminal."""
    return text if text.isprintable() else "".join(char if char.isprintable() else "?" for char in text)


@dataclass
class Report:
    """Collects the findings of one file."""

    path: str
    findings: list[Finding]

    def __call__(self, rule: str, line: int, message: str) -> None:
        self.findings.append(Finding(self.path, line, rule, message))


class UserError(Exception):
    """A problem that stops a command, and that the user can mend. The message is one line with the remedy."""

    def __str__(self) -> str:
        return printable(super().__str__())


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


def findings_as_data(findings: Sequence[Finding]) -> list[dict[str, object]]:
    keys = ("rule", "severity", "path", "line", "message", "commit")
    return [{key: getattr(each, key) for key in (keys if each.commit else keys[:-1])} for each in findings]


def findings_as_annotations(findings: Sequence[Finding], world: str) -> Iterator[str]:
    """`world` is the way from the repository's root, where GitHub looks for the file."""
    for finding in findings:
        file = posixpath.normpath(posixpath.join(world, finding.path)).translate(_GITHUB_PROPERTY)
        message = finding.message.translate(_GITHUB_MESSAGE)
        level = _GITHUB_LEVELS[finding.severity]
        yield f"::{level} file={file},line={finding.line},title={finding.rule}::{message}"
