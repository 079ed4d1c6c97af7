"""Keeps what one audience gets."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from ..layouts.layout import Layout, Place
from ..settings import Audience, Settings
from ..source.sources import Source
from .redaction import Redactor
from .survey import Survey


@dataclass(frozen=True)
class Selection:
    """All that the rest of a build may see. For the public it holds no trace of a withheld file."""

    layout: Layout
    sources: tuple[Source, ...]
    places: Mapping[str, Place]
    attachments: Mapping[str, Path]
    """The other files that a page may link or embed."""
    withheld: frozenset[str]
    """Those of its files that the public would not get."""


def select(survey: Survey, audience: Audience, settings: Settings) -> Selection:
    patterns = settings.redact if audience == "public" else ()
    given = [path for path, decision in survey.decisions.items() if decision.public or audience == "private"]
    sources = [source for path in given if (source := survey.sources.get(path)) and source.body is not None]
    attachments = {
        path: file
        for path in given
        if path not in survey.sources
        and not survey.never_attached(path)
        and (file := survey.files[path].file)
        if not any(pattern.search(path) for pattern in patterns)
    }
    withheld = frozenset(path for path in given if not survey.decisions[path].public)
    redactor = Redactor(patterns)
    redacted = redactor.sources(sources)
    places = {new.path: survey.place(old.path) for old, new in zip(sources, redacted, strict=True)}
    if patterns:
        places = {path: replace(p, packs=tuple(map(redactor.text, p.packs))) for path, p in places.items()}
    return Selection(survey.layout, tuple(redacted), places, attachments, withheld)
