"""One reading of a world. The plugin, the commands, the preview, snapshots and `load` each make their own."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path

from ..checks import gaps
from ..checks.audit_page import audit_section
from ..checks.linter import Linter, Outcome
from ..findings import Finding
from ..history.git_history import GitHistory, read_past
from ..privacy import credentials
from ..privacy.audit import Exposure, audit, repeated_passages, withheld_by_rule
from ..privacy.docs_dir import DocsDir
from ..privacy.past import ConfigFiles
from ..privacy.selection import Selection, select
from ..privacy.survey import DecisionCache, Survey, read_files, survey
from ..settings import Audience, Settings
from ..site.context import SiteContext
from ..site.markdown.written_links import linked_attachments
from ..site.site import Site
from ..source.sources import SourceCache
from ..world.assembly import World
from ..world.parse_cache import ParseCache
from .artifacts import Artifacts, Shell, attachments_of
from .reporting import log


@dataclass(frozen=True)
class Request:
    """What a command asks of a build, beyond what the configuration says."""

    world: Path | None = None
    audience: Audience | None = None
    layout: tuple[str, ...] = ()
    language: str | None = None
    search: bool | None = None
    workers: int | None = None
    redact: tuple[re.Pattern[str], ...] | None = None
    named_by_world: bool = False
    """Whether the site takes its name from the world, as it does without a `mkdocs.yml`."""
    archive_date: Callable[[World], datetime | None] | None = None
    """Set for a snapshot: the date that its pages show."""
    on_demand: bool = False
    """Whether a preview will ask for each file, so that none need be written."""
    save: Callable[[str, bytes], None] | None = None
    """Takes each file of the world's site, by its path, in place of `site_dir`."""


@dataclass(frozen=True)
class Caches:
    """What a preview keeps between builds. A world gets `parsed` alone: the others know withheld files."""

    sources: SourceCache = field(default_factory=SourceCache)
    decisions: DecisionCache = field(default_factory=DecisionCache)
    parsed: ParseCache = field(default_factory=ParseCache)


@dataclass(frozen=True, eq=False)
class Build:
    """Each part is worked out when it is first asked for."""

    root: Path
    settings: Settings
    skipped: Collection[Path] = ()
    """Folders in `root` that are no part of the world."""
    cache: Caches = field(default_factory=Caches)
    docs_dir: DocsDir | None = None
    workers: int = 1
    makes_a_site: bool = False
    config: ConfigFiles | None = None
    on_demand: bool = False
    """Whether a preview asks for its pages one by one."""

    @cached_property
    def survey(self) -> Survey:
        return survey(
            self.root, self.skipped, self.settings, self.cache.sources, self.cache.decisions, self.workers
        )

    @cached_property
    def public(self) -> Selection:
        return select(self.survey, "public", self.settings)

    @cached_property
    def world(self) -> World:
        return World(self._given, self.settings, self.cache.parsed, self.past.dates if self.past else None)

    @property
    def past(self) -> GitHistory | None:
        """None where git has no history of the world to give."""
        return self._past_and_notes[0]

    @cached_property
    def linter(self) -> Linter:
        return Linter(self.world, self.survey, lambda: self.public)

    @cached_property
    def findings(self) -> list[Finding]:
        """By file and line, without the ignored rules."""
        findings = [*self.survey.findings, *self._checked.findings]
        for path, source in self.survey.sources.items():
            is_told = self._is_private or self.survey.decisions[path].public or source.is_garbled
            findings += (finding for finding in source.findings if is_told or finding.severity == "error")
        for path in self.public_attachments:
            findings += credentials.in_attachment(path, self.public.attachments[path], self.settings)
        findings += gaps.in_the_clone(self.root, self.world, self._checked.linked | self.public_attachments)
        findings += self._past_and_notes[1]
        if not self._is_private:
            # An upgrade that starts to read a tool's dot-folder must not fail a strict build.
            findings = [each for each in findings if not self.survey.layout.unnamed_folder(each.path)]
        return sorted({finding for finding in findings if finding.rule not in self.settings.ignore_rules})

    @cached_property
    def audit(self) -> list[Exposure]:
        """It names withheld files, so it is never for a public site."""
        return audit(self.survey, self.public_attachments, self.public.attachments)

    @cached_property
    def public_attachments(self) -> set[str]:
        attached = self._checked.attached.intersection(self.public.attachments)
        if attached and self._is_private and self.settings.redact:
            # `redact` may remove the only link to one, so the public's own text must be read.
            attached = attachments_of(World(self.public, replace(self.settings, audience="public")))
        from_docs = linked_attachments(self.docs_dir, self.world, self.root) if self.docs_dir else ()
        return attached | set(from_docs).intersection(self.public.attachments)

    @cached_property
    def repeats(self) -> list[Finding]:
        """Apart from `findings`, as it reads every withheld text and a build has no use for it."""
        is_ignored = "repeats-withheld" in self.settings.ignore_rules
        return [] if is_ignored else list(repeated_passages(self.survey, self.public.sources))

    def report_withheld(self) -> None:
        """How a public build ends."""
        decisions = (self.survey.decisions[path] for path in self.survey.sources)
        if not self._is_private and (reasons := [each.reason for each in decisions if not each.public]):
            log.info("Markdown files withheld: %d. `agentic-site audit --verbose` names them.", len(reasons))
            log.info("%s", "\n".join(withheld_by_rule(reasons)))

    def read_sources(self) -> None:
        """Only fills the cache. A later build reads again whatever has changed since."""
        read_files(self.root, self.skipped, self.settings, self.cache.sources, self.workers, [])

    def site(self, context: SiteContext, overrides: Sequence[str] = ()) -> Site:
        context = replace(context, past=self.past, on_demand=self.on_demand)
        if not self._is_private:
            return Site(context, overrides)
        context = replace(context, findings=lambda: self.findings)
        return Site(
            context, overrides, [audit_section(context, lambda: (self.audit, self.findings + self.repeats))]
        )

    def artifacts(self, site: Site, shell: Shell, taken: Collection[str] = ()) -> Artifacts:
        """`taken` are the paths at which the user has a file of their own."""
        return Artifacts(site, shell, taken)

    @cached_property
    def _given(self) -> Selection:
        return select(self.survey, "private", self.settings) if self._is_private else self.public

    @cached_property
    def _past_and_notes(self) -> tuple[GitHistory | None, list[Finding]]:
        return read_past(
            self.root, self.survey, self._given, self.settings, self.skipped, self.cache.sources, self.config
        )

    @cached_property
    def _checked(self) -> Outcome:
        return self.linter.run(self.workers, for_a_site=self.makes_a_site)

    @property
    def _is_private(self) -> bool:
        return self.settings.audience == "private"
