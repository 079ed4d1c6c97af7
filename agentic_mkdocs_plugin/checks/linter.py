"""Runs every rule on a world."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

from ..findings import Finding
from ..privacy import credentials
from ..privacy.selection import Selection
from ..privacy.survey import Survey
from ..progress import progress
from ..source.sources import Source
from ..workers import in_batches, in_parallel
from ..world.assembly import World
from ..world.documents import Document
from . import allies, diagrams, front_matter, mail, protocols, regards, scribes, sessions, streams
from .links import LinkCheck
from .problem import Problems

_Rule = Callable[[Document, World], Problems]
_WARNING_RULES: tuple[_Rule, ...] = (
    front_matter.dates, front_matter.chronology, sessions.turnout, mail.agreement, allies.unknown,
    diagrams.undrawn,
)  # fmt: skip
_NOTE_RULES: tuple[_Rule, ...] = (
    front_matter.date_forms, front_matter.updated_by, front_matter.declared_path, front_matter.title,
    front_matter.amendments, front_matter.identity, sessions.voters, sessions.form, protocols.citations,
    streams.order, streams.levels, streams.density, streams.chat_duplicates, streams.chat_separators,
    mail.form,
)  # fmt: skip
_NOTE_RULES_ACROSS_FILES = (protocols.register, regards.regards, mail.sent_copies)
_STEP_SIZE = 100_000
"""In characters: short enough that a preview's request hardly waits for a step."""
_SIZE_OF_A_FILE = 500


@dataclass
class Outcome:
    findings: list[Finding] = field(default_factory=list)
    attached: set[str] = field(default_factory=set)
    """The attachments that public pages link or embed."""
    attached_in_private: set[str] = field(default_factory=set)

    @property
    def linked(self) -> set[str]:
        return self.attached | self.attached_in_private


class Linter:
    """The work is cut into steps, so that workers can share it and a preview can answer between two."""

    def __init__(self, world: World, survey: Survey, public: Selection) -> None:
        self._world = world
        self._survey = survey
        self._public = public
        self._is_private = world.settings.audience == "private"
        self._outcome = Outcome()

    def run(self, workers: int = 1) -> Outcome:
        """What a worker parses is lost when it ends, so a build that goes on to render pages uses none."""
        steps = list(self._steps)
        with in_parallel(steps, workers) as outcomes:
            for outcome in progress(outcomes, "Checking", len(steps)):
                self._add(outcome)
        return self._outcome

    def run_one_step(self) -> bool:
        """False once none is left."""
        step = next(self._steps, None)
        if step:
            self._add(step())
        return step is not None

    def _add(self, outcome: Outcome) -> None:
        self._outcome.findings += outcome.findings
        self._outcome.attached |= outcome.attached
        self._outcome.attached_in_private |= outcome.attached_in_private

    @cached_property
    def _steps(self) -> Iterator[Callable[[], Outcome]]:
        links = LinkCheck(self._world, self._survey)
        largest_first = sorted(self._world.documents, key=_size, reverse=True)
        steps = [
            partial(self._in_documents, some, links) for some in in_batches(largest_first, _size, _STEP_SIZE)
        ]
        steps += (
            partial(self._leaks, some)
            for some in in_batches(self._public.sources, _source_size, 10 * _STEP_SIZE)
        )
        return iter([*steps, self._across_files])

    def _in_documents(self, documents: Sequence[Document], links: LinkCheck) -> Outcome:
        """Notes are looked for only in the private audience's world, as they need all of it."""
        outcome, world = Outcome(), self._world
        for document in documents:
            outcome.findings += world.findings_in(document)
            for rule in (
                *_WARNING_RULES,
                *(_NOTE_RULES if self._is_private and document.place.is_in_our_format else ()),
            ):
                outcome.findings += (
                    Finding(document.path, line, name, text) for name, line, text in rule(document, world)
                )
            outcome.findings += links.findings(
                document, outcome.attached_in_private if document.withheld else outcome.attached
            )
        return outcome

    def _across_files(self) -> Outcome:
        findings = list(self._world.protocol_findings)
        if self._is_private:
            findings += (finding for across in _NOTE_RULES_ACROSS_FILES for finding in across(self._world))
            findings += scribes.findings(self._world, self._survey)
        others = {document.path for document in self._world.documents if not document.place.is_in_our_format}
        findings = [each for each in findings if each.severity != "note" or each.path not in others]
        return Outcome(findings)

    def _leaks(self, sources: Sequence[Source]) -> Outcome:
        allowed = self._world.settings.allow_credentials
        return Outcome([finding for source in sources for finding in credentials.in_source(source, allowed)])


def _source_size(source: Source) -> int:
    return _SIZE_OF_A_FILE + len(source.body or "")


def _size(document: Document) -> int:
    return _source_size(document.source)
