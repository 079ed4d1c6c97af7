"""The rules that decide whether the public gets a file. The first that applies decides."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ..findings import Finding, Report
from ..layouts.kinds import Kind
from ..layouts.layout import Layout, Place
from ..settings import Settings
from ..source.fields import as_text
from ..source.names import caseless, fold
from ..source.scan import Found
from ..source.sources import Source
from .copies import Original, originals
from .flags import consents, file_objection
from .gitignore import Ignored, ignored_by_git
from .packs import Viewpoint, way_from_above
from .patterns import Patterns
from .scribe_map import UnexportableAgents

NO_CONSENT = "`explicit` is on, and it does not say `publish: true`"
_SECRETS = re.compile(r"/\.*mysecrets")
_LOCAL = re.compile(r"\.local\.(?:md|markdown)\Z", re.IGNORECASE)


class Decision(NamedTuple):
    public: bool
    reason: str
    rests_on_the_machine: bool = False
    """Whether a copy of the world's folder would lose what withholds it."""


@dataclass
class DecisionCache:
    """Lets a preview judge again only the files that changed."""

    given: object = None
    """All that a file's own decision depends on, beside its path and its source."""
    decided: dict[str, tuple[Source | None, Decision, list[Finding]]] = field(default_factory=dict)


def decide(
    root: Path,
    files: Sequence[Found],
    sources: Mapping[str, Source],
    layout: Layout,
    settings: Settings,
    findings: list[Finding],
    cache: DecisionCache | None = None,
) -> dict[str, Decision]:
    rules = _Rules(root, files, sources, layout, settings, findings)
    decided = _own_decisions(rules, files, sources, cache or DecisionCache())
    decisions = {path: decision for path, (_, decision, _) in decided.items()}
    findings += (finding for _, _, own in decided.values() for finding in own)
    by_name = {caseless(path): path for path in decisions}

    def is_public(path: str) -> bool:
        return path in decisions and decisions[path].public

    def through_others(found: Found, closed: Mapping[Viewpoint, set[str]]) -> Decision | None:
        for view, packs in closed.items():
            if _is_in(view.places[found.path], packs):
                return _withheld_from(view, "its agent's identity is withheld")
        if found.target and not is_public(found.target):
            return Decision(False, "it is a symbolic link to a withheld file")
        for original in rules.originals[found.path]:
            decision = decisions.get(by_name.get(caseless(original.path), ""))
            if decision and not decision.public and decision.reason != NO_CONSENT:
                return _copy_of(original, decision)
            if any(packs and _is_in(view.place(original.path), packs) for view, packs in closed.items()):
                return _copy_of(original, Decision(False, "its agent's identity is withheld"))
        return None

    # An identity may be a copy, or a symbolic link into another pack, so this repeats until nothing changes.
    while True:
        closed = {view: view.closed_packs(is_public) for view in rules.views}
        more = {f.path: new for f in files if is_public(f.path) and (new := through_others(f, closed))}
        if not more:
            return decisions
        decisions |= more


def _own_decisions(
    rules: "_Rules", files: Sequence[Found], sources: Mapping[str, Source], cache: DecisionCache
) -> dict[str, tuple[Source | None, Decision, list[Finding]]]:
    known, decided = cache.decided if cache.given == rules.given else {}, {}
    for path in (found.path for found in files):
        source, old = sources.get(path), known.get(path)
        if not old or old[0] is not source:
            findings: list[Finding] = []
            old = source, rules.own(path, findings), findings
        decided[path] = old
    cache.given, cache.decided = rules.given, decided
    return decided


def _is_in(place: Place, packs: set[str]) -> bool:
    return bool(packs) and any(fold(pack) in packs for pack in place.packs)


def _withheld_from(view: Viewpoint, reason: str) -> Decision:
    return Decision(False, f"the world is in {view.way}, so {reason}" if view.way else reason, bool(view.way))


def _copy_of(original: Original, decision: Decision) -> Decision:
    return decision._replace(reason=f"it is named like a copy of `{original.path}`, which is withheld")


@lru_cache(maxsize=2**16)
def _originals_of(path: str, may_start_with_a_date: bool) -> tuple[Original, ...]:
    return tuple(originals(path, may_start_with_a_date=may_start_with_a_date))


class _Rules:
    def __init__(
        self,
        root: Path,
        files: Sequence[Found],
        sources: Mapping[str, Source],
        layout: Layout,
        settings: Settings,
        findings: list[Finding],
    ) -> None:
        self._sources, self._layout, self._settings = sources, layout, settings
        self._withhold = Patterns(settings.withhold)
        self._publish = Patterns(settings.publish)
        self._unexportable = UnexportableAgents(sources.values())
        ways = dict.fromkeys(("", way_from_above(root, layout)))
        self.views = [Viewpoint(root, way, files, sources, layout, findings) for way in ways]
        self._world = self.views[0]
        self.originals = {path: self._originals(path, place) for path, place in self._world.places.items()}
        absent = {path for some in self.originals.values() for original in some for path in original}
        self._ignored: Ignored = ignored_by_git(root, files, absent)
        excludes = settings.config.excludes
        excluded = excludes and set(filter(excludes, (*self._world.places, *absent)))
        catalogs = [(view.way, view.catalogs) for view in self.views]
        self.given = layout, settings, excluded, catalogs, self._unexportable.slugs, self._ignored

    def own(self, path: str, findings: list[Finding]) -> Decision:
        """What the rules say of one file, whatever they say of the others."""
        source, place = self._sources.get(path), self._world.places[path]
        if source and (reason := self._declared(source, findings)):
            return Decision(False, reason)
        if decision := self._by_path(path, source):
            return decision
        for original in self.originals[path]:
            decision = self._by_path(original.path, None)
            if decision and decision != self._by_path(original.neighbour, None):
                return _copy_of(original, decision)
        if self._publish.match(path, place):
            return Decision(True, "it matches `publish`")
        if self._settings.explicit and not (source and source.is_yaml and consents(source.fields)):
            return Decision(False, NO_CONSENT)
        return Decision(True, "nothing withholds it")

    def _originals(self, path: str, place: Place) -> Sequence[Original]:
        """A `publish` pattern that matches the file and not its original says that it is no copy."""
        if place.withheld_kinds - self._publish.kinds:
            return []
        found = _originals_of(path, place.kind is Kind.DOCUMENT)
        if found and self._publish.match(path, place):
            return [each for each in found if self._publish.match(each.path, place)]
        return found

    def _declared(self, source: Source, findings: list[Finding]) -> str | None:
        if not source.readable:
            return "it cannot be read"
        if source.is_garbled and (self._settings.redact or not as_text(source.fields).isascii()):
            return "it mixes two encodings, so a flag or a `redact` pattern could be missed"
        return file_objection(source, Report(source.path, findings))

    def _by_path(self, path: str, source: Source | None) -> Decision | None:
        """What withholds a path, even one at which there is no file."""
        place = self._world.place(path, source)
        if _SECRETS.search(f"/{fold(path)}"):
            return Decision(False, "it is MYSECRETS")
        if self._world.is_refused_by_a_catalog(path):
            return Decision(False, "the catalogue withholds it")
        if folder := self._layout.unnamed_folder(path):
            return Decision(False, f"it is in {folder}/, and no `layout` is named")
        if self._withhold.match(path, place):
            return Decision(False, "it matches `withhold`")
        if (excludes := self._settings.config.excludes) and excludes(path):
            return Decision(False, "`exclude_docs` or `draft_docs` names it")
        for view in self.views:
            if reason := self._by_place(view, path, view.place(path, source) if view.way else place):
                return _withheld_from(view, reason)
        return None if self._publish.match(path, place) else self._by_default(path)

    def _by_place(self, view: Viewpoint, path: str, place: Place) -> str | None:
        if kinds := place.withheld_kinds - self._publish.kinds:
            return f"its kind is {min(kinds)}"
        if self._unexportable.withholds(path, place):
            return "the scribe map says that its agent is not exportable"
        return "the catalogue withholds it" if view.way and view.is_refused_by_a_catalog(path) else None

    def _by_default(self, path: str) -> Decision | None:
        """The rules that `publish` overrides."""
        if self._layout.is_personal(path):
            return Decision(False, "it belongs to the personal layer")
        if _LOCAL.search(path):
            return Decision(False, "it is a `*.local.md`")
        if path in self._ignored.by_gitignore:
            return Decision(False, "a .gitignore ignores it")
        return Decision(False, "git ignores it", True) if path in self._ignored.otherwise else None
