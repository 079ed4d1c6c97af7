"""Regards: first-person views, keyed by agent, subject and runtime."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ..layouts.kinds import Kind
from ..source.names import caseless, letters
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


@dataclass(frozen=True, eq=False)
class Regard:
    document: Document
    subject: str
    runtime: str
    generation: int
    """How recent its form is: `profile.md` 0, `regard.md` 1, `profile.g25.md` 2, today's 3."""
    log: Stream | None
    history: Sequence[Document] = ()
    is_superseded: bool = False

    @property
    def prose(self) -> Nodes:
        body = self.document.body
        return without_outer_rules(body[: log_start(self.document)] if self.log else body)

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
    regards = [
        _regard(document, streams.get(document)) for document in documents if document.kind in REGARD_KINDS
    ]
    versions = sorted(
        (document for document in documents if document.kind is Kind.VERSION),
        key=lambda document: document.stem,
        reverse=True,
    )
    regards.sort(key=lambda r: (subject_order(r.subject), not r.runtime, r.runtime, -r.generation))
    history: dict[tuple[str, str], list[Document]] = {}
    for version in versions:
        if key := _key(_VERSION_STAMP.sub("", version.stem)):
            history.setdefault(key[:2], []).append(version)
    return [
        replace(
            regard,
            history=history.pop((regard.subject, regard.runtime), ()),
            is_superseded=any(_supersedes(other, regard) for other in regards),
        )
        for regard in regards
    ]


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
    is_relational = document.kind is Kind.RELATIONAL
    from_section_type = ("relational" if is_relational else caseless(document.stem), "", 3)
    subject, runtime, generation = _key(document.stem) or from_section_type
    return Regard(document, subject, runtime, generation, log)
