"""Keeps what one audience gets."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ..settings import Audience, Settings
from ..source.sources import Source
from .redaction import Redactor
from .survey import Survey


@dataclass(frozen=True)
class Selection:
    """All that the rest of a build may see. For the public it holds no trace of a withheld file."""

    sources: tuple[Source, ...]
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
    return Selection(tuple(Redactor(patterns).sources(sources)), attachments, withheld)
