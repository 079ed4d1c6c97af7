"""A world as it was at a commit, and whether the work tree has moved on from it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from pathlib import Path
from urllib.parse import unquote

from mkdocs.config.defaults import MkDocsConfig

from ...archive.hindsight import State, still_public
from ...archive.history import Commit, History, path_key
from ...audience.survey import Survey, survey
from ...checks.inspection import Inspection
from ...findings import Refusal, printable
from ...source.kinds import is_markdown
from ...source.scan import Found, scan
from ...source.sources import Shelf
from ..plugin import AgenticPlugin
from ..reporting import log
from .config import options_at


class Past:
    def __init__(
        self, history: History, commit: Commit, config: MkDocsConfig, plugin: AgenticPlugin, folder: Path
    ) -> None:
        self._history, self._commit, self._plugin = history, commit, plugin
        self._today = history.repository / history.world
        self._skipped_today = plugin.skipped_folders(config)
        own = Path(config.config_file_path)
        self._configs = [
            own.parent.resolve() / own.name,
            *(self._today / f"mkdocs.{s}" for s in ("yml", "yaml")),
        ]
        self.root = folder / history.world
        self.submodules = history.export(commit, folder)
        inner = (each for each in self._skipped_today if each.is_relative_to(self._today))
        self.skipped = {self.root / each.relative_to(self._today) for each in inner}
        self.files = scan(self.root, self.skipped, [])

    @property
    def has_markdown(self) -> bool:
        return any(is_markdown(found.path) for found in self.files)

    def warn_of_submodules(self) -> None:
        for path in self.submodules:
            log.warning("%s is a submodule, so --at leaves its files out. Archive it apart.", printable(path))

    def public_files(self) -> list[Found]:
        """Also makes the build hide what the commit's configuration hid."""
        settings = self._plugin.config.settings("public")
        today = State(self._today, survey(self._today, self._skipped_today, settings, [], Shelf()), settings)
        then, history, commit = self.state(), self._history, self._commit
        files = still_public(then, today, history.renames_since(commit), history.last_texts_since(commit))
        if not any(is_markdown(found.path) for found in files):
            raise Refusal("Every file of that commit was or is withheld. Add --audience private.")
        hidden = (pattern.pattern for pattern in (*settings.redact, *then.settings.redact))
        self._plugin.config.redact = list(dict.fromkeys(hidden))
        return files

    def state(self) -> State:
        options = options_at(self._history, self._commit, self._configs) or self._plugin.config
        settings = options.settings("public")
        return State(self.root, survey(self.root, self.skipped, settings, [], Shelf()), settings)


def has_changes(history: History, whole: Survey) -> bool:
    """What git does not track counts only if the snapshot holds it."""
    changed = history.changed_files()
    return any(changed.values()) or _touches(history, changed, whole.files)


def has_public_changes(history: History, inspection: Inspection, head: Callable[[], Past]) -> bool:
    """Work on withheld files must not show, not even as one bit."""
    changed = history.changed_files()
    if _touches(history, changed, (file.path for file in inspection.audit if file.public)):
        return True
    return bool(changed) and _public_set_differs(head(), inspection.survey)


def _public_set_differs(past: Past, now: Survey) -> bool:
    """A deletion, a flag or a catalogue may have changed which files are public."""
    try:
        then = past.state()
    except Refusal:
        return True  # The commit alone gives no site at all.
    was_public = then.public
    is_public = {path for path, decision in now.decisions.items() if decision.public}
    differing = (was_public ^ is_public).intersection(then.survey.files)
    if any(map(is_markdown, differing)):
        return True
    # Any other file is public only where a page names it.
    names = [path.rpartition("/")[2] for path in differing if not then.survey.never_attached(path)]
    texts = (unquote(s.body or "") for path, s in then.survey.sources.items() if names and path in was_public)
    return any(name in text for text in texts for name in names)


def _touches(history: History, changed: Iterable[Path], paths: Iterable[str]) -> bool:
    """git names a folder for a submodule, a nested repository or a link."""
    root = history.repository / history.world
    names = {path_key(file.relative_to(root).as_posix()) for file in changed}
    ways = (path_key(path).split("/") for path in paths) if names else ()
    return any("/".join(way[:depth]) in names for way in ways for depth in range(1, len(way) + 1))
