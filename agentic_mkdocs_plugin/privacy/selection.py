"""Keeps what one audience gets."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..layouts.layout import Layout, Place, choose_layout
from ..settings import Audience, Settings
from ..source.sources import Source
from .redaction import Redactor, public_sources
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


def select(survey: Survey, audience: Audience, settings: Settings, workers: int = 1) -> Selection:
    redactor = Redactor(settings.redact if audience == "public" else ())
    given = [path for path, decision in survey.decisions.items() if decision.public or audience == "private"]
    sources = [source for path in given if (source := survey.sources.get(path)) and source.utf8 is not None]
    others = (path for path in given if path not in survey.sources)
    attachable = (path for path in others if not survey.never_attached(path) and not redactor.matches(path))
    attachments = {path: file for path in attachable if (file := survey.files[path].file)}
    withheld = frozenset(path for path in given if not survey.decisions[path].public)
    layout = survey.layout
    if audience == "public":
        # A withheld file must not change the public site's language, labels or packs.
        layout = choose_layout(given, settings)
    places = [layout.place_of(source) for source in sources]
    shown = public_sources(sources, places, settings, redactor, workers) if audience == "public" else sources
    if settings.redact:
        places = [replace(place, packs=tuple(map(redactor.text, place.packs))) for place in places]
    by_path = {source.path: place for source, place in zip(shown, places, strict=True)}
    real_paths = {n.path: o.path for o, n in zip(sources, shown, strict=True) if n.path != o.path}
    return Selection(layout, tuple(shown), by_path, attachments, withheld, real_paths)
