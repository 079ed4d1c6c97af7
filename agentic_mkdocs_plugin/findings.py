"""What is off in a world, and what stops a build."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

Severity = Literal["error", "warning", "note"]

RULES: dict[str, Severity] = {
    "credential": "error",
    "unreadable-file": "error",
    "unreadable-front-matter": "error",
    "unreadable-catalog": "error",
    "unclear-privacy-flag": "error",
    "unfollowed-link": "error",
    "front-matter-slip": "warning",
    "invalid-date": "warning",
    "unclosed-fence": "warning",
    "hidden-by-comment": "warning",
    "session-type": "warning",
    "invalid-ballot": "warning",
    "missing-ballot": "warning",
    "double-ballot": "warning",
    "stray-ballot": "warning",
    "verdict-differs": "warning",
    "protocol-duplicate": "warning",
    "protocol-status": "warning",
    "protocol-sources-differ": "warning",
}


@dataclass(frozen=True, order=True)
class Finding:
    path: str
    line: int
    rule: str
    message: str
    """What is wrong, then the remedy."""

    @property
    def severity(self) -> Severity:
        return RULES[self.rule]

    def __str__(self) -> str:
        line = f"{self.path}:{self.line}: {self.message} [{self.rule}]"
        # A world's text must not drive the terminal.
        return "".join(char if char.isprintable() else "?" for char in line)


class Report:
    """Collects the findings of one file."""

    def __init__(self, path: str, findings: list[Finding]) -> None:
        self._path = path
        self._findings = findings

    def __call__(self, rule: str, line: int, message: str) -> None:
        self._findings.append(Finding(self._path, line, rule, message))


class Refusal(Exception):
    """A build that cannot go on. The message is one line that says what to do."""
