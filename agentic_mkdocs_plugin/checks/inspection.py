"""Reads a world from its folder, and runs the rules on it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ..audience.selection import Selection, select
from ..audience.survey import Survey, survey
from ..findings import Finding
from ..settings import Settings
from ..site.attachments import served_text
from ..site.language import Language
from ..site.stage import Stage
from ..world.assembly import World, assemble
from ..world.documents import Document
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


@dataclass(frozen=True)
class Inspection:
    world: World
    findings: list[Finding]
    """By file and line, without the ignored rules."""
    audit: list[Exposure]
    """It names withheld files, so it is never for a public site."""
    survey: Survey
    public: Selection


def inspect(root: Path, skipped: Collection[Path], settings: Settings) -> Inspection:
    """Notes are looked for only in the private audience's world, as they need all of it."""
    findings: list[Finding] = []
    whole = survey(root, skipped, settings, findings)
    is_private = settings.audience == "private"
    public = select(whole, "public", settings)
    world = assemble(select(whole, "private", settings) if is_private else public, settings, findings)
    for path, source in whole.sources.items():
        is_read = is_private or whole.decisions[path].public
        findings += (finding for finding in source.findings if is_read or finding.severity == "error")

    for document in world.documents:
        for rule in (*_WARNING_RULES, *(_NOTE_RULES if is_private else ())):
            findings += (
                Finding(document.path, line, name, text) for name, line, text in rule(document, world)
            )
    if is_private:
        findings += (finding for across in _NOTE_RULES_ACROSS_FILES for finding in across(world))
        findings += scribes.findings(world, whole)
    links = LinkCheck(Stage(world, Language("en"), ""), whole)
    findings += links.findings()
    attached = links.attached.intersection(public.attachments)
    findings += _leaks(public, attached, settings)
    kept = sorted({finding for finding in findings if finding.rule not in settings.ignore_rules})
    return Inspection(world, kept, audit(whole, attached), whole, public)


def _leaks(public: Selection, attached: Iterable[str], settings: Settings) -> Iterator[Finding]:
    for source in public.sources:
        yield from leaks.in_source(source, settings.allow_credentials)
    for path in attached:
        yield from leaks_in_attachment(path, public.attachments[path], settings)


def leaks_in_attachment(path: str, file: Path, settings: Settings) -> Iterator[Finding]:
    try:
        text = served_text(file, settings.redact)
    except OSError:
        return  # The build says so when it copies it.
    yield from leaks.in_text(path, text or "", 1, settings.allow_credentials)
