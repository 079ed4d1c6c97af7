"""Every file of a world, and whether the public gets it. No public page is made from this."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from ..findings import Finding, UserError
from ..layouts.choice import find_files
from ..layouts.layout import Layout, Place
from ..settings import Settings
from ..source.names import fold, is_markdown
from ..source.scan import Found
from ..source.sources import Source, SourceCache
from .gitignore import as_exclude_file
from .packs import place_of
from .rules import Decision, DecisionCache, decide
from .unmatched import configuration_findings

_MARKDOWN_COPY = re.compile(r"\.(?:md|markdown)(?:[-_.~x #(]|\d+\Z)", re.IGNORECASE)


def is_markdown_backup(path: str) -> bool:
    """One such as `meta.md.bak` would escape its kind and its flags."""
    return bool(_MARKDOWN_COPY.search(path.rpartition("/")[2]))


@dataclass(frozen=True)
class Survey:
    files: Mapping[str, Found]
    sources: Mapping[str, Source]
    decisions: Mapping[str, Decision]
    layout: Layout
    findings: tuple[Finding, ...]

    def place(self, path: str) -> Place:
        return place_of(path, self.sources.get(path), self.layout)

    @property
    def public(self) -> set[str]:
        return {path for path, decision in self.decisions.items() if decision.public}

    def exclude_file(self, world: tuple[str, ...]) -> bytes:
        """A `.git/info/exclude` with which a copy of the world, at that path, withholds the same files."""
        return as_exclude_file(world, (p for p, each in self.decisions.items() if each.rests_on_the_machine))

    def never_attached(self, path: str) -> str | None:
        """Why a file that is no Markdown is copied for no audience."""
        found = self.files[path]
        if found.file is None:
            return "it is a symbolic link that is not followed"
        for name in (each.rpartition("/")[2] for each in (path, found.target or path)):
            if name.startswith(".") or fold(name) in self.layout.catalog_names or is_markdown_backup(name):
                return "dotfiles, catalogues and copies of Markdown files are never published"
        return None


def survey(
    root: Path,
    skipped: Collection[Path],
    settings: Settings,
    cache: SourceCache | None = None,
    decided: DecisionCache | None = None,
    workers: int = 1,
) -> Survey:
    findings: list[Finding] = []
    layout, files, sources = read_files(root, skipped, settings, cache or SourceCache(), workers, findings)
    if not sources:
        raise UserError(f"The world {root} holds no Markdown file. Give the folder that holds its .md files.")
    decisions = decide(root, files, sources, layout, settings, findings, decided)
    findings += configuration_findings(root, files, layout, settings)
    return Survey({found.path: found for found in files}, sources, decisions, layout, tuple(findings))


def read_files(
    root: Path,
    skipped: Collection[Path],
    settings: Settings,
    cache: SourceCache,
    workers: int,
    findings: list[Finding],
) -> tuple[Layout, list[Found], dict[str, Source]]:
    if not root.is_dir():
        problem = "is not a folder" if root.exists() else "does not exist"
        raise UserError(f"The world {root} {problem}. Give the folder that holds its Markdown files.")
    layout, files = find_files(root, skipped, settings, findings)
    return layout, files, cache.read([found for found in files if is_markdown(found.path)], workers)
