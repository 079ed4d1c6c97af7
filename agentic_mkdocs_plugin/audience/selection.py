"""Reads a world's folder and keeps what one audience gets."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from ..findings import Finding, Refusal
from ..settings import Settings
from ..source.kinds import is_markdown
from ..source.scan import scan
from ..source.sources import Source, read_source
from .catalog import is_catalog
from .leaks import credentials, redact, redact_text
from .rules import decide

# A backup such as `meta.md.bak` would escape its kind and its flags.
_MARKDOWN_COPY = re.compile(r"\.(?:md|markdown)[.~x]", re.IGNORECASE)


@dataclass(frozen=True)
class Selection:
    """All that the rest of a build may see. For the public it holds no trace of a withheld file."""

    sources: tuple[Source, ...]
    attachments: Mapping[str, Path]
    """The other files that a page may link or embed."""
    withheld: frozenset[str]
    """The sources that the public would not get."""


def select(root: Path, skipped: Collection[Path], settings: Settings, findings: list[Finding]) -> Selection:
    if not root.is_dir():
        problem = "is not a folder" if root.exists() else "does not exist"
        raise Refusal(f"The world {root} {problem}. Give the folder that holds its Markdown files.")
    files = scan(root, skipped, findings)
    sources = {found.path: read_source(found) for found in files if is_markdown(found.path)}
    if not sources:
        raise Refusal(f"The world {root} holds no Markdown file. Give the folder that holds its .md files.")
    decisions = decide(root, files, sources, settings, findings)

    def is_given(path: str) -> bool:
        return settings.audience == "private" or decisions[path].public

    for source in sources.values():
        findings += (each for each in source.findings if is_given(source.path) or each.severity == "error")
    given = [source for source in sources.values() if source.body is not None and is_given(source.path)]
    attachments = {
        found.path: found.file
        for found in files
        if found.file and found.path not in sources and is_given(found.path)
        if _may_be_attached(found.path) and _may_be_attached(found.target or found.path)
    }
    if settings.audience == "private":
        withheld = frozenset(source.path for source in given if not decisions[source.path].public)
        return Selection(tuple(given), attachments, withheld)

    if settings.redact:
        taken = {source.path for source in given}
        given = [redact(source, settings.redact, taken) for source in given]
        attachments = {
            path: file for path, file in attachments.items() if redact_text(path, settings.redact) == path
        }
    findings += (finding for source in given for finding in credentials(source))
    return Selection(tuple(given), attachments, frozenset())


def _may_be_attached(path: str) -> bool:
    name = path.rpartition("/")[2]
    return not name.startswith(".") and not is_catalog(f"agents/{name}") and not _MARKDOWN_COPY.search(name)
