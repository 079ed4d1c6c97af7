"""What the public may have of a past state: only what was public then, and would be today."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from ..findings import Report
from ..git.repository import path_key
from ..settings import Settings
from ..source.scan import Found
from ..source.sources import source_from
from .flags import file_objection
from .survey import Survey, decide


@dataclass(frozen=True)
class State:
    root: Path
    survey: Survey
    settings: Settings


def still_public(
    then: State, today: State, renames: Iterable[tuple[Path, Path]], deleted: Iterable[tuple[Path, bytes]]
) -> list[Found]:
    """The files of the past that a public snapshot may hold. `renames` name files by today's folder."""
    past = then.survey
    hidden = {path_key(path) for path in _withheld_today(past, today)} | _private_when_deleted(today, deleted)
    hidden |= _former_names(today, renames, hidden) | _former_copies(past, today)
    # Marking a file as unreadable makes the rules withhold it, with its pack and the symbolic links to it.
    sources = {
        path: replace(source, readable=False) if path_key(path) in hidden else source
        for path, source in past.sources.items()
    }
    files = list(past.files.values())
    decisions = decide(then.root, files, sources, today.survey.layout, today.settings, [])
    allowed = {path for path in then.survey.public if decisions[path].public and path_key(path) not in hidden}
    return [
        found
        for found in files
        if allowed.issuperset((found.path, found.target or found.path))
        and (found.path in sources or not past.never_attached(found.path))
    ]


def _withheld_today(past: Survey, today: State) -> set[str]:
    """Judges deleted files too, by today's identities, catalogue and `.gitignore`."""
    now = today.survey
    gone = {path: found for path, found in past.files.items() if not path.endswith(".gitignore")}
    files, sources = {**gone, **now.files}, {**past.sources, **now.sources}
    decisions = decide(today.root, list(files.values()), sources, today.survey.layout, today.settings, [])
    return {path for each in (decisions, now.decisions) for path in each if not each[path].public}


def _private_when_deleted(today: State, deleted: Iterable[tuple[Path, bytes]]) -> set[str]:
    """Deleting a private file must not publish its past."""

    def is_private(data: bytes) -> bool:
        source = source_from("", data)
        return not source.readable or bool(file_objection(source, Report("", [])))

    inside = (file for file, data in deleted if file.is_relative_to(today.root) and is_private(data))
    return {path_key(file.relative_to(today.root).as_posix()) for file in inside} - set(
        map(path_key, today.survey.public)
    )


def _former_names(today: State, renames: Iterable[tuple[Path, Path]], hidden: set[str]) -> set[str]:
    """Of the files that are withheld today, or were moved to where the world does not read."""

    def name(file: Path) -> str:
        is_inside = file.is_relative_to(today.root)
        return path_key(file.relative_to(today.root).as_posix()) if is_inside else str(file)

    read = set(map(path_key, today.survey.files))
    earlier: defaultdict[str, list[str]] = defaultdict(list)
    pending = set(hidden)
    for old, new in renames:
        earlier[name(new)].append(name(old))
        if name(new) not in read and new.exists():
            pending.add(name(new))
    found: set[str] = set()
    while pending:
        names = set(earlier.pop(pending.pop(), ()))
        found |= names
        pending |= names
    return found


def _former_copies(past: Survey, today: State) -> set[str]:
    """Past files whose text is now in a withheld file: git sees no move into a folder that it ignores."""
    now, public = today.survey, today.survey.public
    texts = {(source.body or "").strip() for path, source in now.sources.items() if path not in public} - {""}
    return {
        path_key(path)
        for path, source in past.sources.items()
        if path not in now.sources and (source.body or "").strip() in texts
    }
