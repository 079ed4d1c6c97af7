"""The problems found in a world, and the error that stops a command."""

from collections.abc import Iterator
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
    return "".join(char if char.isprintable() else "?" for char in text)


class Report:
    """Collects the findings of one file."""

    def __init__(self, path: str, findings: list[Finding]) -> None:
        self._path = path
        self._findings = findings

    def __call__(self, rule: str, line: int, message: str) -> None:
        self._findings.append(Finding(self._path, line, rule, message))


class UserError(Exception):
    """A problem that stops a command, and that the user can mend. The message is one line with the remedy."""

    def __str__(self) -> str:
        return printable(super().__str__())
