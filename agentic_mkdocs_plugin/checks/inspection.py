"""Reads a world from its folder, and runs the rules on it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path

from ..audience.selection import Selection, select
from ..audience.survey import survey
from ..findings import Finding
from ..progress import progress
from ..settings import Settings
from ..site.attachments import served_text
from ..source.sources import Source
from ..workers import in_batches, in_parallel
from ..world.assembly import World
from ..world.documents import Document
from ..world.memory import Memory
from . import front_matter, leaks, mail, protocols, regards, scribes, sessions, streams
from .audit import Exposure, audit
from .links import LinkCheck
from .problem import Problems

_Rule = Callable[[Document, World], Problems]
_WARNING_RULES: tuple[_Rule, ...] = (
    front_matter.dates, front_matter.chronology, sessions.turnout, streams.chat_separators, mail.agreement,
)  # fmt: skip
_NOTE_RULES: tuple[_Rule, ...] = (
    front_matter.date_forms, front_matter.updated_by, front_matter.declared_path, front_matter.title,
    front_matter.amendments, front_matter.identity, sessions.voters, sessions.form, protocols.citations,
    streams.order, streams.levels, streams.density, streams.chat_duplicates, mail.form,
)  # fmt: skip
_NOTE_RULES_ACROSS_FILES = (protocols.register, regards.regards, mail.sent_copies)
_STEP_SIZE = 100_000
"""In characters: short enough that a preview's request hardly waits for a step."""
_SIZE_OF_A_FILE = 500


@dataclass
class _Outcome:
    findings: list[Finding] = field(default_factory=list)
    attached: set[str] = field(default_factory=set)
    """The attachments that public pages link or embed."""
    attached_in_private: set[str] = field(default_factory=set)


class Inspection:
    """Its world is ready at once; the rules run when findings are first asked for."""

    def __init__(
        self, root: Path, skipped: Collection[Path], settings: Settings, memory: Memory | None = None
    ) -> None:
        memory = memory or Memory()
        self._settings = settings
        self._is_private = settings.audience == "private"
        self._outcome = _Outcome()
        self._linked_outside: set[str] = set()
        self.survey = survey(root, skipped, settings, self._outcome.findings, memory.shelf)
        self.world = World(
            select(self.survey, "private", settings) if self._is_private else self.public, settings, memory
        )

    @cached_property
    def public(self) -> Selection:
        return select(self.survey, "public", self._settings)

    @cached_property
    def findings(self) -> list[Finding]:
        """By file and line, without the ignored rules."""
        self.run()
        findings = self._outcome.findings
        for path, source in self.survey.sources.items():
            is_read = self._is_private or self.survey.decisions[path].public
            findings += (finding for finding in source.findings if is_read or finding.severity == "error")
        for path in self._attached:
            findings += leaks_in_attachment(path, self.public.attachments[path], self._settings)
        return sorted({finding for finding in findings if finding.rule not in self._settings.ignore_rules})

    @cached_property
    def audit(self) -> list[Exposure]:
        """It names withheld files, so it is never for a public site."""
        self.run()
        return audit(self.survey, self._attached, self.public.attachments)

    def also_link(self, attachments: Iterable[str]) -> None:
        """Those that public pages outside the world link. To be told before findings are asked for."""
        self._linked_outside.update(attachments)

    def is_linked(self, attachment: str) -> bool:
        self.run()
        return attachment in self._outcome.attached or attachment in self._outcome.attached_in_private

    def run(self, workers: int = 1) -> None:
        """What other workers read is lost to this process, so a build that goes on to render uses one."""
        steps = list(self._steps)
        with in_parallel(steps, workers) as outcomes:
            for outcome in progress(outcomes, "Checking", len(steps)):
                self._add(outcome)

    def run_a_little(self) -> bool:
        """One step, for a preview to run between requests. False once none is left."""
        step = next(self._steps, None)
        if step:
            self._add(step())
        return step is not None

    def _add(self, outcome: _Outcome) -> None:
        self._outcome.findings += outcome.findings
        self._outcome.attached |= outcome.attached
        self._outcome.attached_in_private |= outcome.attached_in_private

    @cached_property
    def _attached(self) -> set[str]:
        attached = self._outcome.attached.intersection(self.public.attachments)
        if attached and self._is_private and self._settings.redact:  # It may remove the only link.
            world, attached = World(self.public, replace(self._settings, audience="public"), Memory()), set()
            links = LinkCheck(world, self.survey)
            for document in world.documents:
                list(links.findings(document, attached))
        return attached | self._linked_outside.intersection(self.public.attachments)

    @cached_property
    def _steps(self) -> Iterator[Callable[[], _Outcome]]:
        links = LinkCheck(self.world, self.survey)
        largest_first = sorted(self.world.documents, key=_size, reverse=True)
        steps = [
            partial(self._in_documents, some, links) for some in in_batches(largest_first, _size, _STEP_SIZE)
        ]
        steps += (
            partial(self._leaks, some)
            for some in in_batches(self.public.sources, _source_size, 10 * _STEP_SIZE)
        )
        return iter([*steps, self._across_files])

    def _in_documents(self, documents: Sequence[Document], links: LinkCheck) -> _Outcome:
        """Notes are looked for only in the private audience's world, as they need all of it."""
        outcome, world = _Outcome(), self.world
        for document in documents:
            outcome.findings += world.findings_in(document)
            for rule in (*_WARNING_RULES, *(_NOTE_RULES if self._is_private else ())):
                outcome.findings += (
                    Finding(document.path, line, name, text) for name, line, text in rule(document, world)
                )
            outcome.findings += links.findings(
                document, outcome.attached_in_private if document.withheld else outcome.attached
            )
        return outcome

    def _across_files(self) -> _Outcome:
        findings = list(self.world.protocol_findings)
        if self._is_private:
            findings += (finding for across in _NOTE_RULES_ACROSS_FILES for finding in across(self.world))
            findings += scribes.findings(self.world, self.survey)
        return _Outcome(findings)

    def _leaks(self, sources: Sequence[Source]) -> _Outcome:
        allowed = self._settings.allow_credentials
        return _Outcome([finding for source in sources for finding in leaks.in_source(source, allowed)])


def _source_size(source: Source) -> int:
    return _SIZE_OF_A_FILE + len(source.body or "")


def _size(document: Document) -> int:
    return _source_size(document.source)


def leaks_in_attachment(path: str, file: Path, settings: Settings) -> Iterator[Finding]:
    try:
        text = served_text(file, settings.redact)
    except OSError:
        return  # The build says so when it copies it.
    yield from leaks.in_text(path, text or "", 1, settings.allow_credentials)
