"""Regards: first-person views, keyed by agent, subject and runtime."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC
from itertools import chain

from ..grouping import grouped
from ..layouts.kinds import Kind
from ..source.names import caseless, letters
from ..source.times import Moment, time_in_name
from ..source.tree import Nodes, one_line, without_outer_rules
from .documents import Document
from .handles import FOUNDER, FOUNDER_NAMES
from .streams import Stream, log_start

REGARD_KINDS = (Kind.REGARD, Kind.RELATIONAL)
SUBJECTS = (FOUNDER, "relational", "core", "soi", "agentic")
"""The subjects of the format, in the order of a page. Any other follows them."""

# Both may hold dots (`regard-composer-2.5.gpt-4.1`): a runtime has a letter, and only digits follow its dots.
_NAME = re.compile(
    r"(regard|profile|relational|core)(?:-(.+?))?(?:\.((?=\d*[^\W\d])[^.]+(?:\.\d+(?:-[^.]*)?)*))?"
)
_VERSION_STAMP = re.compile(r"[._-]\d{4}-\d\d-\d\d.*")
_VERSIONS_FOLDER = re.compile(r"/versions(?:/.*)?\Z", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Regard:
    document: Document
    subject: str
    runtime: str
    generation: int
    """How recent its form is: `profile.md` 0, `regard.md` 1, `profile.g25.md` 2, today's 3."""
    log: Stream | None
    history: Sequence[Document] = ()
    """Its copies in `versions/`, the newest first."""
    is_superseded: bool = False

    @property
    def prose(self) -> Nodes:
        return self._prose_of(self.document)

    @property
    def earlier_prose(self) -> Nodes:
        """That of its latest version."""
        return self._prose_of(self.history[0])

    def _prose_of(self, file: Document) -> Nodes:
        return without_outer_rules(file.body[: log_start(file)] if self.log else file.body)

    @property
    def dated_history(self) -> list[tuple[Document, Moment]]:
        return [(version, _version_time(version)) for version in self.history]

    @property
    def is_legacy(self) -> bool:
        return self.generation < 3

    @property
    def is_not_yet(self) -> bool:
        return letters(one_line(self.prose[:2])) == "pasencore"


def subject_order(subject: str) -> tuple[int, str]:
    return SUBJECTS.index(subject) if subject in SUBJECTS else len(SUBJECTS), subject


def read_regards(documents: Sequence[Document], streams: Mapping[Document, Stream]) -> list[Regard]:
    """The regards among one agent's documents, by subject and runtime."""
    regards = [_regard(each, streams.get(each)) for each in documents if each.kind in REGARD_KINDS]
    regards.sort(key=lambda r: (subject_order(r.subject), not r.runtime, r.runtime, -r.generation))
    versions = [document for document in documents if document.kind is Kind.VERSION]
    versions.sort(key=lambda each: (_version_time(each).order, each.stem), reverse=True)
    history = grouped((_continuation(version, regards), version) for version in versions)
    superseded = {old for old in regards if any(_supersedes(new, old) for new in regards)}
    return [replace(r, history=history.get(r, ()), is_superseded=r in superseded) for r in regards]


def _version_time(version: Document) -> Moment:
    """When the copy was made, by its name: its front matter is that of the file that it copies."""
    named = time_in_name(version.stem, UTC)
    return named if named.at else version.last_change


def _continuation(version: Document, regards: Sequence[Regard]) -> Regard | None:
    """The regard that a copy in `versions/` is an earlier state of, under its name of then or of today."""
    key = _key(_VERSION_STAMP.sub("", version.stem))
    if not key:
        return None
    subject, runtime, _ = key
    folder = _VERSIONS_FOLDER.sub("", version.folder)
    same_subject = [regard for regard in regards if regard.subject == subject]
    near = [regard for regard in same_subject if regard.document.folder == folder] or same_subject
    declared = runtime or caseless(version.fields.text("runtime_short"))
    named = (r for wanted in (runtime, declared) for r in near if r.runtime == wanted)
    # `regard.md` became `regard.g25.md`. Among several runtimes, the one that took it over is the oldest.
    heirs = () if declared else sorted(near, key=lambda r: (not r.document.date.at, r.document.date.order))
    return next(chain(named, heirs), None)


def _supersedes(newer: Regard, older: Regard) -> bool:
    same_view = newer.subject == older.subject and older.runtime in ("", newer.runtime)
    return same_view and newer.generation > older.generation


def _key(stem: str) -> tuple[str, str, int] | None:
    name = _NAME.fullmatch(caseless(stem))
    if not name:
        return None
    form, subject, runtime = name[1], name[2] or FOUNDER, name[3] or ""
    if form in ("relational", "core"):
        subject = form
    generation = 3 if form == "core" else 2 * bool(runtime) + (form != "profile")
    return FOUNDER if subject in FOUNDER_NAMES else subject, runtime, generation


def _regard(document: Document, log: Stream | None) -> Regard:
    from_section_type = "relational" if document.kind is Kind.RELATIONAL else caseless(document.stem), "", 3
    return Regard(document, *(_key(document.stem) or from_section_type), log)
