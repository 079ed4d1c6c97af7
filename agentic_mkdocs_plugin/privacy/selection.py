"""Keeps what one audience gets."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..layouts.choice import choose_layout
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
    real_paths: Mapping[str, str] = field(default_factory=dict)
    """For each source whose path is redacted, the path on disk. Never shown."""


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
    layout = survey.layout
    if audience == "public":
        # A withheld file must not change the public site's language, labels or packs.
        layout = choose_layout(given, settings)
    places = {new.path: layout.place_of(old) for old, new in zip(sources, redacted, strict=True)}
    if patterns:
        places = {path: replace(p, packs=tuple(map(redactor.text, p.packs))) for path, p in places.items()}
    real_paths = {n.path: o.path for o, n in zip(sources, redacted, strict=True) if n.path != o.path}
    return Selection(layout, tuple(redacted), places, attachments, withheld, real_paths)
