"""Text that must not be public, in a file that is."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..findings import Finding
from ..source.fields import as_text
from ..source.kinds import without_suffix
from ..source.sources import Source

REDACTED = "█████"

# Each starts with a literal, so that a search skips ahead quickly.
_CREDENTIALS = {
    "a private key": r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----",
    "a GitHub token": r"g(?:h[pousr]_[A-Za-z0-9]{36}|ithub_pat_\w{60})",
    "a GitLab token": r"glpat-[\w-]{20}",
    "an AWS key": r"A[KS]IA[A-Z0-9]{16}\b",
    "a Google key": r"AIza[\w-]{35}",
    "a Slack token": r"xox[abeprs]-\d{6,}-[A-Za-z0-9-]{10}",
    "a Stripe key": r"k_live_[A-Za-z0-9]{20}",
    "a model provider's key": r"sk-(?<![\w-]sk-)(?:(?:ant|proj|or|svcacct)-[\w-]{32}|[A-Za-z0-9]{32})",
    "a password in a URL": r"://[^\s/:@]{0,99}:(?P<password>[^\s/@]{1,200})@[\w\[]",
}
_PATTERNS = {name: re.compile(pattern) for name, pattern in _CREDENTIALS.items()}
_PLACEHOLDER = re.compile(
    r"[<{$%\[*.…█].*|x+|[A-Z_]+|pass(?:w(?:or)?d)?|pwd|mdp|secret|token|mot_?de_?passe", re.ASCII
)
_FILLER = re.compile(r"(?i:x{8})|0{12}|EXAMPLE")


def credentials(source: Source) -> Iterator[Finding]:
    passages = [(as_text(field.value), field.line) for field in source.fields]
    for text, first_line in (*passages, (source.body or "", source.body_line)):
        for name, pattern in _PATTERNS.items():
            for match in pattern.finditer(text):
                password = match.groupdict().get("password")
                if not (_FILLER.search(match[0]) or (password and _PLACEHOLDER.fullmatch(password))):
                    line = first_line + text.count("\n", 0, match.start())
                    message = f"this looks like {name}. Remove it, `redact` it or withhold the file."
                    yield Finding(source.path, line, "credential", message)


def redact_text(text: str, patterns: Sequence[re.Pattern[str]]) -> str:
    for pattern in patterns:
        text = pattern.sub(lambda match: match[0] and REDACTED + "\n" * match[0].count("\n"), text)
    return text


def redact(source: Source, patterns: Sequence[re.Pattern[str]], taken: set[str]) -> Source:
    """The source without the matches, in its path too; `taken` keeps two paths from becoming one."""

    def rewrite(text: str) -> str:
        return redact_text(text, patterns)

    bare = without_suffix(source.path)
    hidden, suffix = rewrite(bare), source.path[len(bare) :]
    path, copies = hidden + suffix, 1
    while path != source.path and path in taken:
        copies += 1
        path = f"{hidden}-{copies}{suffix}"
    taken.add(path)
    return replace(
        source,
        path=path,
        place=replace(source.place, packs=tuple(map(rewrite, source.place.packs))),
        fields=source.fields.rewritten(rewrite),
        body=rewrite(source.body or ""),
    )
