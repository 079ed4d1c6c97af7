"""One reading of a world. The plugin, the commands, the preview, snapshots and `load` each make their own."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path

from ..checks import gaps
from ..checks.audit import (
    Exposure,
    Opened,
    audit,
    audit_section,
    docs_audit,
    opened_lines,
    repeated_passages,
    withheld_by_rule,
)
from ..checks.linter import Linter, Outcome
from ..findings import Finding, UserError
from ..git.process import GitFailed, output, repository_of
from ..history.git_history import GitHistory, read_work_tree
from ..history.story import ON_THE_SITE, tell
from ..privacy.attachments import PublicFile
from ..privacy.past import ConfigFiles, survey_at
from ..privacy.selection import Selection, select
from ..privacy.survey import DecisionCache, DocsDir, Survey, survey
from ..settings import Audience, Settings
from ..site.context import SiteContext
from ..site.markdown.links import linked_attachments
from ..site.site import Site
from ..source.decoding import NotText, decode
from ..source.names import is_markdown
from ..source.scan import Found
from ..source.sources import Source, SourceCache, read_bytes, source_from
from ..world.assembly import World
from ..world.parse_cache import ParseCache
from .artifacts import attachments_of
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


@dataclass(frozen=True)
class Kept:
    """What a build takes from an earlier one, as in a preview."""

    survey: Survey | None = None
    times: Mapping[str, int | None] = field(default_factory=dict)
    """When each file that was not edited last changed."""
    findings: Sequence[Finding] | None = None
    """Its pages show these until its own checks have run."""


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
    config: ConfigFiles = field(default_factory=ConfigFiles)
    on_demand: bool = False
    """Whether a preview asks for its pages one by one."""
    only: Collection[str] = ()
    """For a quick check of these files. Its world is then good for nothing else."""
    kept: Kept = field(default_factory=Kept)

    @cached_property
    def survey(self) -> Survey:
        cache = self.cache
        return self.kept.survey or survey(
            self.root, self.skipped, self.settings, cache.sources, cache.decisions, self.workers, self._focus
        )

    @cached_property
    def public(self) -> Selection:
        return select(self.survey, "public", self.settings, self.workers)

    @cached_property
    def world(self) -> World:
        dates = self.past.dates if self.past else None
        return World(self._for_the_audience, self.settings, self.cache.parsed, dates)

    @property
    def past(self) -> GitHistory | None:
        """None where git has no history of the world to give."""
        return self._past_and_notes[0]

    @cached_property
    def linter(self) -> Linter:
        return Linter(self.world, self.survey, lambda: self.public, self._focus)

    @cached_property
    def findings(self) -> list[Finding]:
        """By file and line, without the ignored rules."""
        findings = [*self.survey.findings, *self._checked.findings]
        findings += (note for source in self.public.sources for note in source.findings)
        for path, source in self.survey.sources.items():
            is_told = self._is_private or self.survey.decisions[path].public or source.is_garbled
            findings += (finding for finding in source.findings if is_told or finding.severity == "error")
        for path in self.public_attachments:
            findings += PublicFile(path, self.public.attachments[path], self.settings).findings
        findings += (finding for file in self._public_docs for finding in file.findings)
        linked = self._checked.attached | self._checked.attached_in_private | self.public_attachments
        findings += gaps.in_the_clone(self.root, self.world, linked)
        findings += self._past_and_notes[1]
        if not self._is_private:
            # An upgrade that starts to read a tool's dot-folder must not fail a strict build.
            findings = [each for each in findings if not self.survey.layout.unnamed_folder(each.path)]
        return sorted({finding for finding in findings if finding.rule not in self.settings.ignore_rules})

    @cached_property
    def audit(self) -> list[Exposure]:
        """It names withheld files, so it is never for a public site."""
        docs = docs_audit(self.docs_dir) if self.docs_dir else ()
        return [*audit(self.survey, self.public_attachments, self.public.attachments), *docs]

    @cached_property
    def public_attachments(self) -> set[str]:
        attached = self._checked.attached.intersection(self.public.attachments)
        is_cut = self.settings.redact or any(source.lost_a_part for source in self.public.sources)
        if attached and self._is_private and is_cut:
            # A cut may remove the only link to one, so the public's own text must be read.
            attached = attachments_of(World(self.public, replace(self.settings, audience="public")))
        from_docs = linked_attachments(self.docs_dir, self.world, self.root) if self.docs_dir else ()
        return attached | set(from_docs).intersection(self.public.attachments)

    @cached_property
    def repeats(self) -> list[Finding]:
        """Apart from `findings`, as it reads every withheld text and a build has no use for it."""
        is_ignored = self.only or "repeats-withheld" in self.settings.ignore_rules
        return [] if is_ignored else list(repeated_passages(self.survey, self.public.sources))

    def every_finding(self) -> list[Finding]:
        """What `check` lists."""
        every, real = (*self.findings, *self.repeats), self.public.real_paths
        return [each for each in every if not self.only or real.get(each.path, each.path) in self.only]

    def gained(self, counts: Callable[[Finding], bool]) -> list[Finding]:
        """The findings of its one file, less those that a line with the same text had at the last commit."""
        (path,), found = self.only, list(filter(counts, self.every_finding()))
        if not found or (old := _committed(self.root / path)) is None:
            return found
        then, now = _lines(old), _lines(read_bytes(self.root / path))
        if {None, *then.values()}.isdisjoint(now.get(finding.line) for finding in found):
            return found  # Each is on a new line, so the old text need not be checked.
        if path in self.survey.sources:
            sources = _FixedSources({**self.survey.sources, path: source_from(path, old)})
            before = replace(self, cache=Caches(sources, parsed=self.cache.parsed), kept=Kept())
            known = Counter((each.rule, then.get(each.line)) for each in before.every_finding())
        else:
            known = Counter((rule, line) for rule in {each.rule for each in found} for line in then.values())
        new = []
        for finding in found:
            known[key := (finding.rule, now.get(finding.line))] -= 1
            if known[key] < 0:
                new.append(finding)
        return new

    def opened_since(self, revision: str) -> list[Opened]:
        """Of a file that is no note, it tells only that it is new or changed."""
        then, unchanged = survey_at(self.root, self.survey, self.skipped, self.config, revision)
        public = select(then, "public", then.inputs.settings)
        whole = self.public_attachments - (attachments_of(World(public, then.inputs.settings)) & unchanged)
        whole |= {file.path for file in self._public_docs} - unchanged
        return sorted([*opened_lines(public.sources, self.public.sources), *map(Opened, whole)])

    def report_withheld(self) -> None:
        """How a public build ends."""
        decisions = (self.survey.decisions[path] for path in self.survey.sources)
        if not self._is_private and (reasons := [each.reason for each in decisions if not each.public]):
            log.info("Markdown files withheld: %d. `agentic-site audit --verbose` names them.", len(reasons))
            log.info("%s", "\n".join(withheld_by_rule(reasons)))

    def with_past(self, context: SiteContext) -> SiteContext:
        """With the findings too, unless it is the public's: they name withheld files."""
        findings = self._latest_findings if self._is_private else list
        return replace(context, past=self.past, on_demand=self.on_demand, findings=findings)

    def _latest_findings(self) -> Sequence[Finding]:
        return self.findings if "findings" in vars(self) or self.kept.findings is None else self.kept.findings

    def site(self, context: SiteContext, overrides: Sequence[str] = ()) -> Site:
        context = self.with_past(context)
        if self._is_private:
            section = audit_section(context, lambda: (self.audit, self.findings + self.repeats))
            return Site(context, overrides, [section])
        if self.past and not self.on_demand:
            # The history can read withheld files, so a site that may be published gets only its story.
            context = replace(context, past=None, told=tell(self.past, self.world, ON_THE_SITE))
        return Site(context, overrides)

    @property
    def _public_docs(self) -> Iterable[PublicFile]:
        return self.docs_dir.public.values() if self.docs_dir else ()

    @cached_property
    def _focus(self) -> Collection[str]:
        """A credential in an attachment counts only if some public page links it, so all are then read."""
        attachments = (path for path in self.only if not is_markdown(path))
        leaks = (PublicFile(path, self.root / path, self.settings).findings for path in attachments)
        return () if any(map(any, leaks)) else self.only

    @cached_property
    def _for_the_audience(self) -> Selection:
        return select(self.survey, "private", self.settings) if self._is_private else self.public

    @cached_property
    def _past_and_notes(self) -> tuple[GitHistory | None, list[Finding]]:
        if self.only or not self.settings.history:
            return None, []
        survey, given = self.survey, self._for_the_audience
        try:
            work = read_work_tree(self.root, survey, self.skipped, self.config)
            past = work and GitHistory(work, survey, given, self.config, self.kept.times)
        except UserError as error:
            message = f"the site has no dates from git and no changes/. {error}"
            return None, [Finding(".", 1, "shallow-history", message)]
        return past if past and past.dates else None, []

    @cached_property
    def _checked(self) -> Outcome:
        return self.linter.run(self.workers, self.makes_a_site)

    @property
    def _is_private(self) -> bool:
        return self.settings.audience == "private"


@dataclass
class _FixedSources(SourceCache):
    sources: dict[str, Source]

    def read(self, files: Sequence[Found], workers: int = 1, prepare: object = None) -> dict[str, Source]:
        return self.sources


def _committed(file: Path) -> bytes | None:
    """None for a file that is new, or in no repository."""
    if repository_of(file.parent):
        with suppress(GitFailed):
            return output(file.parent, "cat-file", "blob", f"HEAD:./{file.name}")
    return None


def _lines(data: bytes) -> dict[int, str]:
    try:
        return dict(enumerate(map(str.strip, decode(data).split("\n")), 1))
    except NotText:
        return {}
