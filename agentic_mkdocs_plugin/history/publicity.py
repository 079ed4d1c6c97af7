"""Since when other files have let each file be public: its identity, and the files that hold rules."""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping
from functools import cache
from itertools import groupby
from pathlib import Path

from ..findings import UserError
from ..layouts.kinds import Kind
from ..privacy.scribe_map import may_hold_a_map, unexportable_agents
from ..settings import Settings
from ..source.names import fold
from ..source.sources import Source, source_from
from .config import ConfigFiles
from .files import content_of
from .old_files import ON_DISK, OldFiles

UNCOMMITTED = -1
"""The position of the work tree, which is newer than any commit."""
MAX_DECISIONS = 60_000
"""Once old rules have judged this many files, whatever is older is taken to have been withheld."""
_MAP_HEADER = re.compile(r"^(?=.*\|)(?=.*(?:scribe|agent)).*export", re.IGNORECASE | re.MULTILINE)
_State = Mapping[str, str]
"""A blob for each file that holds rules, by git's path."""


def public_since(old: OldFiles, config: ConfigFiles | None, paths: Collection[str]) -> dict[str, int]:
    """For each of these public files that was once withheld, the position of the commit that ended it."""
    since: dict[str, int] = {}
    for position, withheld in (*_by_identities(old, paths), *_Rules(old, config).withheld_before(paths)):
        since |= {path: min(position, since.get(path, position)) for path in withheld}
    return since


def turned_public(old: OldFiles, config: ConfigFiles | None) -> list[str]:
    """The public files that the last commit withheld, under their name or under another."""
    files, rules = old.files, _Rules(old, config)
    changed = [*files.uncommitted, *files.deleted]
    if not changed and rules.meaning(rules.at_head) == rules.meaning(rules.today):
        return []
    sources = {path: source for path, source in files.survey.sources.items() if files.at_head(path)}
    sources |= {path: old.source(path, blob) for path in changed if (blob := files.at_head(path))}
    withheld = rules.withheld(rules.at_head, sources)
    moved = [path for path in files.deleted if path in withheld]
    names, texts = {path.rpartition("/")[2] for path in moved}, {sources[path].body for path in moved}
    withheld |= {
        path
        for path in files.uncommitted
        if path not in sources
        and (path.rpartition("/")[2] in names or files.survey.sources[path].body in texts)
    }
    return sorted(withheld & files.survey.public)


def _by_identities(old: OldFiles, paths: Collection[str]) -> Iterator[tuple[int, set[str]]]:
    files, survey = old.files, old.files.survey
    members: defaultdict[str, list[str]] = defaultdict(list)
    for path in paths:
        for folder in survey.place(path).packs:
            members[fold(folder)].append(path)
    for path in (*files.revisions, *files.gone) if members else ():
        place = survey.place(path)
        if place.kind is not Kind.IDENTITY or not (pack := members.get(fold(place.pack or ""))):
            continue
        position = UNCOMMITTED
        for revision in files.of(path):
            if revision.new and not old.was_public(path, revision.new):
                then = {each: survey.sources[each] for each in pack} | {path: old.source(path, revision.new)}
                yield position, old.withheld(then).intersection(pack)
                break
            position = revision.commit.position


class _Rules:
    """The catalogues, `.gitignore` files, scribe maps and configuration, in each state that they had."""

    def __init__(self, old: OldFiles, config: ConfigFiles | None) -> None:
        self._old, self._config, files = old, config, old.files
        self._maps = {
            files.of(path)[0].path: path
            for path in (*files.revisions, *files.gone)
            if files.of(path) and _may_be_a_map(path, files.survey.sources.get(path))
        }
        inside = (file for file in (config.files if config else ()) if file.is_relative_to(files.top))
        self._configs = {file: file.relative_to(files.top).as_posix() for file in inside}
        self._lists = [
            name
            for name in files.log
            if name.endswith((".yml", ".yaml", ".gitignore"))
            and (name.endswith(".gitignore") or files.survey.layout.is_catalog(name))
        ]
        names = [name for name in (*self._maps, *self._lists, *self._configs.values()) if name in files.log]
        self.at_head = {name: files.log[name][0].new for name in names}
        self.today = dict.fromkeys(names, ON_DISK)
        self._content, self._map = cache(self._read), cache(self._read_map)
        self._settings_of: dict[Hashable, Settings | None] = {}

    def withheld_before(self, paths: Collection[str]) -> Iterator[tuple[int, set[str]]]:
        """Going back, each commit before which the rules withheld some of `paths`."""
        files, seen, budget = self._old.files, {self.meaning(self.today)}, MAX_DECISIONS
        first = {path: each[-1].commit.position for path in paths if (each := files.revisions[path])}
        identities = [path for path in first if files.survey.place(path).kind is Kind.IDENTITY]
        for position, state in self._states():
            if (meaning := self.meaning(state)) in seen:
                continue
            seen.add(meaning)
            older = {path for path, start in first.items() if start > position}
            budget -= len(older)
            if budget < 0:
                yield position, older
                return
            if older:
                sources = {path: files.survey.sources[path] for path in (*identities, *older)}
                yield position, self.withheld(state, sources) & older

    def withheld(self, state: _State, sources: Mapping[str, Source]) -> set[str]:
        if not (settings := self._settings(state)):
            return set(sources)
        maps = {path: self._map(name, state[name]) for name, path in self._maps.items() if state[name]}
        lists = {name: self._content(name, state[name]) for name in self._lists if state[name]}
        return self._old.withheld({**sources, **maps}, lists, settings).intersection(sources)

    def meaning(self, state: _State) -> Hashable:
        """Equal for two states that withhold the same files."""
        then = self._settings(state)
        maps = (self._map(name, state[name]) for name in self._maps if state[name])
        return (
            then and (then.publish, then.withhold, then.explicit, then.kinds),
            tuple(self._content(name, state[name]) for name in self._lists),
            unexportable_agents(maps),
        )

    def _states(self) -> Iterator[tuple[int, _State]]:
        """Each with the position of the commit that ended it."""
        state, log = dict(self.at_head), self._old.files.log
        yield UNCOMMITTED, state
        revisions = sorted((each for name in state for each in log[name]), key=lambda r: r.commit.position)
        for position, together in groupby(revisions, lambda each: each.commit.position):
            state = state | {each.path: each.old for each in together}
            yield position, state

    def _read(self, name: str, blob: str) -> bytes:
        data = content_of(self._old.files.top / name) if blob == ON_DISK else self._old.blobs.read(blob)
        return data.replace(b"\r\n", b"\n")

    def _read_map(self, name: str, blob: str) -> Source:
        return source_from(self._maps[name], self._content(name, blob))

    def _settings(self, state: _State) -> Settings | None:
        """None where the configuration cannot be read."""
        today = self._old.settings

        def read(file: Path) -> bytes | None:
            name = self._configs.get(file, "")
            return self._content(name, state[name]) if name in state else content_of(file)

        key = tuple(state.get(name) for name in self._configs.values())
        if key not in self._settings_of:
            try:
                self._settings_of[key] = (
                    self._config and any(key) and self._config.settings(today, read)
                ) or today
            except UserError:
                self._settings_of[key] = None
        return self._settings_of[key]


def _may_be_a_map(path: str, source: Source | None) -> bool:
    """Reading every deleted file would be slow, so one is known by its name."""
    if source is None:
        return "scribe" in path.lower()
    text = source.body or ""
    return len(text) < 200_000 and may_hold_a_map(text) and bool(_MAP_HEADER.search(text))
