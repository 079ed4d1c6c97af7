"""Runs every rule on a world."""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial

from ..findings import Finding
from ..privacy import credentials
from ..privacy.selection import Selection
from ..privacy.survey import Survey
from ..progress import progress
from ..site.references import pointers_in
from ..source.sources import Source
from ..workers import in_batches, in_parallel
from ..world.assembly import World
from ..world.documents import Document
from . import conventions, scribes, stale
from .gaps import LinkCheck, undrawn

_STEP_SIZE = 100_000
"""In characters: short enough that a preview's request hardly waits for a step."""
_SIZE_OF_A_FILE = 500
_FEWEST_STEPS_TO_SHARE = 6


@dataclass
class Outcome:
    findings: list[Finding] = field(default_factory=list)
    attached: set[str] = field(default_factory=set)
    """The attachments that public pages link or embed."""
    attached_in_private: set[str] = field(default_factory=set)
    documents: Sequence[Document] = ()
    """Those that its step has read."""


class Linter:
    """The work is cut into steps, so that workers can share it and a preview can answer between two."""

    def __init__(
        self, world: World, survey: Survey, public: Callable[[], Selection], only: Collection[str] = ()
    ) -> None:
        """With `only`, it parses no other file but those that a rule compares with them."""
        self._only = only
        self._world = world
        self._survey = survey
        self._public = public
        self._is_private = world.settings.audience == "private"
        self._outcome = Outcome()

    def run(self, workers: int = 1, for_a_site: bool = False) -> Outcome:
        """For a site, workers send back what they have parsed."""
        steps = list(self._steps)
        # The last step reads across files. For a site it waits until this process has them all.
        later = [steps.pop()] if for_a_site and steps else []
        tasks = [partial(self._in_any_process, step, os.getpid(), for_a_site) for step in steps]
        workers = workers if len(tasks) > _FEWEST_STEPS_TO_SHARE else 1
        with in_parallel(tasks, workers, here_too=True) as results:
            for outcome, packed in progress(results, "Checking", len(tasks)):
                self._add(outcome)
                if packed:
                    self._world.cache.adopt(packed)
        for step in later:
            self._add(step())
        return self._outcome

    def _in_any_process(
        self, step: Callable[[], Outcome], parent: int, for_a_site: bool
    ) -> tuple[Outcome, bytes]:
        outcome = step()
        documents, outcome.documents = outcome.documents, ()
        pointers_in(self._world, documents if for_a_site else ())
        return outcome, self._world.cache.export(documents) if for_a_site and os.getpid() != parent else b""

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
        """The longest come last, so that a preview seldom starts one between two edits."""
        links = LinkCheck(self._world, self._survey)
        documents = [each for each in self._world.documents if not self._only or each.path in self._only]
        real = self._public().real_paths
        public = (
            s for s in self._public().sources if not self._only or real.get(s.path, s.path) in self._only
        )
        batches = in_batches(sorted(documents, key=_size, reverse=True), _size, _STEP_SIZE)
        steps = [partial(self._in_documents, some, links) for some in batches]
        steps += (partial(self._leaks, some) for some in in_batches(public, _size, 10 * _STEP_SIZE))
        return iter([*reversed(steps), partial(self._across_files, documents)])

    def _in_documents(self, documents: Sequence[Document], links: LinkCheck) -> Outcome:
        """Notes are looked for only in the private audience's world, as they need all of it."""
        outcome, world = Outcome(documents=documents), self._world
        for document in documents:
            outcome.findings += world.findings_in(document)
            problems = [*conventions.warnings(document, world), *undrawn(document)]
            if self._is_private and document.place.is_in_our_format:
                problems += conventions.notes(document, world)
            outcome.findings += (Finding(document.path, line, rule, text) for rule, line, text in problems)
            attached = outcome.attached_in_private if document.withheld else outcome.attached
            outcome.findings += links.findings(document, attached)
        return outcome

    def _across_files(self, documents: Sequence[Document]) -> Outcome:
        world, survey = self._world, self._survey
        if not self._is_private:
            return Outcome()
        findings = [*conventions.unsent_mail(world), *scribes.findings(world, survey, documents)]
        return Outcome(findings if self._only else [*findings, *stale.findings(world, survey)])

    def _leaks(self, sources: Sequence[Source]) -> Outcome:
        allowed = self._world.settings.allow_credentials
        return Outcome([finding for source in sources for finding in credentials.in_source(source, allowed)])


def _size(file: Document | Source) -> int:
    source = file.source if isinstance(file, Document) else file
    return _SIZE_OF_A_FILE + source.length
