"""Every file of a world, and whether the public gets it. Only `select` and the checks may see this."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from ..findings import Finding, Refusal
from ..progress import progress
from ..settings import Settings
from ..source.kinds import is_markdown
from ..source.scan import Found, scan
from ..source.sources import Shelf, Source
from .catalog import is_catalog
from .rules import Decision, decide

# A backup such as `meta.md.bak` would escape its kind and its flags.
_MARKDOWN_COPY = re.compile(r"\.(?:md|markdown)[.~x]", re.IGNORECASE)


@dataclass(frozen=True)
class Survey:
    files: Mapping[str, Found]
    sources: Mapping[str, Source]
    decisions: Mapping[str, Decision]

    def never_attached(self, path: str) -> str | None:
        """Why a file that is no Markdown is copied for no audience."""
        found = self.files[path]
        if found.file is None:
            return "it is a symbolic link that is not followed"
        for name in (each.rpartition("/")[2] for each in (path, found.target or path)):
            if name.startswith(".") or is_catalog(f"agents/{name}") or _MARKDOWN_COPY.search(name):
                return "dotfiles, catalogues and copies of Markdown files are never published"
        return None


def survey(
    root: Path, skipped: Collection[Path], settings: Settings, findings: list[Finding], shelf: Shelf
) -> Survey:
    if not root.is_dir():
        problem = "is not a folder" if root.exists() else "does not exist"
        raise Refusal(f"The world {root} {problem}. Give the folder that holds its Markdown files.")
    files = scan(root, skipped, findings)
    sources = shelf.read(progress([found for found in files if is_markdown(found.path)], "Reading"))
    if not sources:
        raise Refusal(f"The world {root} holds no Markdown file. Give the folder that holds its .md files.")
    decisions = decide(root, files, sources, settings, findings)
    return Survey({found.path: found for found in files}, sources, decisions)
