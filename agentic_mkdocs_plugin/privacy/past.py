"""The one judge of what the public may have of the past: only what was public then, and is today."""

import os
import posixpath
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from ..findings import UserError
from ..git.log import Commit, Edit, edits_since
from ..git.process import output
from ..git.repository import Repository
from ..git.tree import Blobs, CommitTree, Tree, blob_ids, path_in_git
from ..git.work_tree import WorkTree, prefix_of
from ..layouts.kinds import Kind
from ..layouts.layout import Layout
from ..settings import Settings
from ..source.names import caseless, fold, is_markdown
from ..source.sources import source_from
from .agent_lists import may_hold_a_map, unexportable_agents
from .flags import Marks, marks_of
from .inputs import read_inputs
from .rules import Rules, is_readme
from .survey import Survey

MAX_DECISIONS = 60_000
"""Once old rules have judged this many files, whatever is older is taken to have been withheld."""
LONG_FILE = 100_000
"""Of a longer file, only the two ends of each day's last text are searched for flags."""
_MAP_HEADER = re.compile(
    r"^(?=.*\|)(?=.*(?:scribe|agent)[^a-rt-z\n]*(?:\||$)).*export", re.IGNORECASE | re.MULTILINE
)


class ConfigFiles(NamedTuple):
    """What the judge needs of `mkdocs.yml`, which only the host can read."""

    files: tuple[Path, ...] = ()
    settings: Callable[[Settings, Tree], Settings] = lambda today, tree: today
    """Today's settings with the tree's own privacy options. Raises UserError where those cannot be read."""

    def inside(self, top: Path) -> list[str]:
        return [file.relative_to(top).as_posix() for file in self.files if file.is_relative_to(top)]


def would_be_read(root: Path, layout: Layout, skipped: Collection[Path], path: str) -> bool:
    return layout.reads(path) and not any((root / path).is_relative_to(each) for each in skipped)


class PastJudge:
    def __init__(self, work: WorkTree, today: Survey, config: ConfigFiles) -> None:
        self._work, self._today, self._config, self._rules = work, today, config, Rules(today.inputs)
        self._config_names = {path_in_git(os.fsencode(name)) for name in config.inside(work.log.top)}
        self._marks = cache(self._read_marks)

    def is_public(self, path: str, blob: str) -> bool:
        """Whether today's rules let through that text, at that path."""
        if not blob:
            return False
        today = self._today
        if blob == self._work.blob_on_disk(path) or self._marks(path, blob) == today.inputs.files.get(path):
            return today.decisions[path].public
        return self._rules.decide(path, self._marks(path, blob)).public

    def last_public_edit(self, path: str) -> Edit | None:
        """The last commit of a public file, if the public had what it wrote."""
        log = self._work.log
        edits = log.edits.get(self._work.names.get(path, ""), ())
        last = next(filter(self._work.is_its_own, edits), None)
        is_since = last and log.landed[last.commit.id] <= self._public_since.get(path, sys.maxsize)
        return last if last and is_since and self.is_public(path, last.new) else None

    def public_part(self, path: str, edits: Sequence[Edit]) -> Edit | None:
        """A public file's consecutive edits, newest first, as one. It starts where the file became public."""
        since, old = self._public_since.get(path, sys.maxsize), None
        for edit in takewhile(lambda edit: edit.commit.position <= since, edits):
            is_first = edit.commit.position == since or not edit.old
            is_judged = edit is edits[-1] or not self._is_long(path)
            if is_first or (is_judged and not self.is_public(path, edit.old)):
                return edits[0]._replace(old="", origin=None)
            old = edit.old
        return edits[0]._replace(old=old) if old else None

    def turned_public(self, oldest: int) -> list[str]:
        """The public files that were withheld, under any name, before a commit down to that position."""
        work, public = self._work, self._today.public.intersection(self._work.names)
        found = set(self._withheld_by_others(public, oldest))
        recent = {edit.path for commit in self._mainline(oldest) for edit in commit.edits}
        for path in (path for path in public - found if work.names[path] in recent):
            edits = (e for e in work.edits_of(path) if work.log.landed.get(e.commit.id, -1) <= oldest)
            before = ((work.path_of(e.path), e.old) for e in (each.origin or each for each in edits))
            if any(blob and not (then and self.is_public(then, blob)) for then, blob in before):
                found.add(path)
        return sorted(found)

    @cached_property
    def _public_since(self) -> dict[str, int]:
        return self._withheld_by_others(self._today.public.intersection(self._work.names), sys.maxsize)

    def _withheld_by_others(self, paths: Collection[str], oldest: int) -> dict[str, int]:
        """For each of these files that another once withheld, the position of the commit that freed it."""
        work, budget, since = self._work, MAX_DECISIONS, dict[str, int]()
        ids = dict(work.log.at_head)
        for commit in self._mainline(oldest):
            ids |= {edit.path: edit.old for edit in commit.edits}
            if not (folders := tuple(self._reach(commit.edits, ids))):
                continue
            older = [path for path in paths if path not in since and ids.get(work.names[path])]
            judged = [path for path in older if fold(work.names[path]).startswith(folders)]
            if judged and (budget := budget - len(judged) - len(ids) // 10) < 0:
                return since | dict.fromkeys(older, commit.position)
            if judged:
                rules, marks = self._rules_of(ids), self._today.inputs.files
                withheld = (path for path in judged if not (rules and rules.decide(path, marks[path]).public))
                since |= dict.fromkeys(withheld, commit.position)
        return since

    def _mainline(self, oldest: int) -> Iterator[Commit]:
        yield Commit(-1, edits=list(self._uncommitted.values()))
        yield from takewhile(lambda commit: commit.position <= oldest, self._work.log.mainline)

    @cached_property
    def _uncommitted(self) -> dict[str, Edit]:
        edits = map(self._work.edit_on_disk, filter(self._is_a_list, self._work.log.at_head))
        return self._work.uncommitted | {edit.path: edit for edit in edits if edit}

    def _reach(self, edits: Sequence[Edit], ids: Mapping[str, str]) -> Iterator[str]:
        """The folded folders in which the rules may have withheld more before these edits."""
        for edit in edits:
            folder = fold(edit.path[: edit.path.rfind("/") + 1])
            if edit.path in self._config_names:
                after = {**ids, **{each.path: each.new for each in edits}}
                if not edit.commit.id or self._settings_of(ids) != self._settings_of(after):
                    yield ""
            elif (path := self._ruling_pages.get(edit.path)) and edit.old:
                old, new = ([self._work.source(path, blob)] if blob else [] for blob in (edit.old, edit.new))
                if unexportable_agents(old) - unexportable_agents(new):
                    yield ""
                elif not (edit.new and self._marks(path, edit.old) == self._marks(path, edit.new)):
                    yield from () if self.is_public(path, edit.old) else (folder,)
            elif self._is_a_list(edit.path):
                yield folder

    def _is_a_list(self, name: str) -> bool:
        is_catalog = name.lower().endswith((".yml", ".yaml")) and self._today.layout.is_catalog(name)
        return is_catalog or name.endswith(".gitignore") or name in self._config_names

    @cached_property
    def _ruling_pages(self) -> dict[str, str]:
        """The path of each Markdown file that may withhold another, by its name."""

        def may_rule(path: str) -> bool:
            source = self._today.sources.get(path)
            is_a_map = source and may_hold_a_map(source) and _MAP_HEADER.search(source.body or "")
            may_be_a_map = is_a_map or "scribe" in path.lower()  # Reading every old text would be slow.
            return bool(may_be_a_map) or is_readme(path) or self._today.place(path).kind is Kind.IDENTITY

        paths = ((name, self._work.path_of(name)) for name in self._work.log.edits)
        return {name: path for name, path in paths if path and may_rule(path)}

    def _settings_of(self, ids: Mapping[str, str]) -> Settings | None:
        try:
            return self._config.settings(self._today.inputs.settings, CommitTree(self._work.blobs, ids))
        except UserError:
            return None

    def _rules_of(self, ids: Mapping[str, str]) -> Rules | None:
        """None where they cannot be read, so that nothing was public."""
        blobs = {path: ids[name] for name, path in self._ruling_pages.items() if ids.get(name)}
        sources = {path: self._work.source(path, blob) for path, blob in blobs.items()}
        marks = {path: self._marks(path, blob) for path, blob in blobs.items()}
        tree, layout = CommitTree(self._work.blobs, ids), self._today.layout
        try:
            settings = self._config.settings(self._today.inputs.settings, tree)
            return Rules(read_inputs(tree, self._work.prefix, layout, settings, sources, None, marks))
        except UserError:
            return None

    def _read_marks(self, path: str, blob: str) -> Marks:
        text = self._work.read(path, blob) if self._is_long(path) else b""
        if len(text) <= LONG_FILE:
            return marks_of(self._work.source(path, blob))
        head = text[: LONG_FILE // 10].rpartition(b"\n")[0]
        tail = text[-LONG_FILE // 10 :].partition(b"\n")[2]
        return marks_of(source_from(path, text if b"\0" in head else b"\n".join([head, tail])))

    def _is_long(self, path: str) -> bool:
        return path in self._today.sources and self._today.sources[path].length > LONG_FILE


def survey_at(
    root: Path, today: Survey, skipped: Collection[Path], config: ConfigFiles, revision: str
) -> tuple[Survey, set[str]]:
    """What a commit's own rules let through, and the repository's files that have not changed since."""
    repository = Repository.needed_by("--since", root)
    commit = repository.find(revision, today.inputs.settings.timezone, "--since")
    prefix = prefix_of(root, repository.top)
    with Blobs(repository.top) as blobs:
        tree = CommitTree(blobs, blob_ids(repository.top, commit))
        inside = (name.removeprefix(prefix) for name in tree.paths(prefix))
        paths = [path for path in inside if would_be_read(root, today.layout, skipped, path)]
        sources = {p: source_from(p, tree.read(prefix + p) or b"") for p in paths if is_markdown(p)}
        settings = config.settings(today.inputs.settings, tree)
        rules = Rules(read_inputs(tree, prefix, today.layout, settings, sources))
    decisions = {path: rules.decide(path) for path in paths if path in sources or path in today.files}
    changed = output(repository.top, "diff", "--name-only", "--no-renames", "-z", commit, "--").split(b"\0")
    same = {*tree.paths()}.difference(map(path_in_git, changed))
    unchanged = {posixpath.relpath(f"/{name}", f"/{prefix}") for name in same}
    return Survey(today.files, sources, decisions, rules.inputs, ()), unchanged


def still_public(then: Survey, today: Survey, repository: Repository, commit: str) -> dict[str, str | None]:
    """The files of a commit that the public may have, each with its path today, or None if it is deleted."""
    prefix, moved, deleted = caseless(prefix_of(repository.root, repository.top)), defaultdict(set), set()
    with Blobs(repository.top) as blobs:
        for edit in edits_since(repository.top, commit):
            if edit.origin:
                moved[caseless(edit.origin.path)].add(caseless(edit.path))
            elif edit.old and not edit.new:
                text = blobs.read(edit.old) if is_markdown(edit.path) else b""
                deleted.add((caseless(edit.path), marks_of(source_from(edit.path, text)).withhold))
    # A deleted file is judged too, by today's identities, catalogue and ignore rules.
    marks = {**then.inputs.files, **today.inputs.files}
    rules = Rules(replace(today.inputs, files=marks))
    hidden = {prefix + caseless(path) for path in marks if not rules.decide(path).public}
    hidden |= {prefix + caseless(path) for path in today.files.keys() - today.public}
    here = {prefix + caseless(path): path for path in today.files}
    # git sees no move into a folder that it ignores.
    hidden_texts = {(today.sources[p].body or "").strip() for p in today.sources.keys() - today.public} - {""}

    def later_names(path: str) -> list[str]:
        names = [prefix + caseless(path)]
        for name in names:
            names += sorted(moved[name].difference(names))
        return names

    def is_withheld_since(path: str) -> bool:
        names, source = later_names(path), then.sources.get(path)
        if source and path not in today.sources and (source.body or "").strip() in hidden_texts:
            return True
        # Deleting a private file, or moving one out of the world, must not publish its past.
        away = (name for name in names if name not in here)
        is_lost = any((n, True) in deleted or (n != names[0] and (n, False) not in deleted) for n in away)
        return is_lost or not hidden.isdisjoint(names)

    # A file that cannot be read is withheld, with its pack and with the symbolic links to it.
    unread = dict.fromkeys(filter(is_withheld_since, then.files), Marks(is_readable=False))
    rules = Rules(replace(then.inputs, files={**then.inputs.files, **unread}))
    return {
        path: next((here[name] for name in later_names(path) if name in here), None)
        for path in sorted(then.public)
        if rules.decide(path).public and (path in then.sources or not then.never_attached(path))
    }
