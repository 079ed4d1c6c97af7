"""Makes a preview's next build from its last, reading only the files that were edited where that is safe."""

import os
from collections.abc import Collection, Sequence
from dataclasses import replace

from ..build.build import Build, Kept
from ..findings import Finding, UserError
from ..git.tree import Blobs, CommitTree
from ..privacy.flags import marks_of
from ..privacy.inputs import read_inputs
from ..source.names import is_markdown
from ..source.sources import Source, read_source


def next_build(last: Build, changed: Collection[str], findings: Sequence[Finding] | None) -> Build:
    """`changed` are the paths of the system's events. The configuration must be the same."""
    edited = _edited_sources(last, changed)
    if edited is None:
        return replace(last, kept=Kept(findings=findings))
    survey = replace(last.survey, sources={**last.survey.sources, **edited})
    redated = edited if last.settings.audience == "private" else ()  # The public's dates are commits'.
    times = {path: time for path, time in last.past.times.items() if path not in redated} if last.past else {}
    return replace(last, kept=Kept(survey, times, findings))


def has_missed_a_change(build: Build) -> bool:
    """Surveys the whole world again, as the system may drop events."""
    try:
        return replace(build, kept=Kept()).survey != build.survey
    except UserError:
        return True


def _edited_sources(last: Build, changed: Collection[str]) -> dict[str, Source] | None:
    """None unless only Markdown files changed, and in no way that the privacy rules read."""
    files = [found for found in last.survey.files.values() if found.on_disk in changed]
    names = [os.path.basename(found.path) for found in files]
    for path in set(changed).difference(found.on_disk or "" for found in files):
        # An editor saves `a.md` through a file such as `a.md.tmp`, which is gone by now.
        is_temporary = not is_markdown(path) and any(name in os.path.basename(path) for name in names)
        if not is_temporary or os.path.lexists(path):
            return None
    for found in files:
        if found.path not in last.survey.sources or found.target or os.path.islink(found.on_disk or ""):
            return None
    edited = {found.path: read_source(found) for found in files}
    return edited if all(_is_judged_alike(last, source) for source in edited.values()) else None


def _is_judged_alike(last: Build, new: Source) -> bool:
    survey, warnings, no_files = last.survey, list[Finding](), CommitTree(Blobs(last.root), {})
    # Beside its own marks, a file may tell the rules about others, as a scribe map does.
    then, now = (
        read_inputs(no_files, "", survey.layout, last.settings, {new.path: source}, files={})
        for source in (survey.sources[new.path], new)
    )
    return (
        new.utf8 is not None
        and then == now
        and marks_of(new, warnings) == survey.inputs.files[new.path]
        and warnings == [each for each in survey.findings if each.path == new.path]
    )
