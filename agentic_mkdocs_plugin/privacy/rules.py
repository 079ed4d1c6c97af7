"""The five rules that decide whether the public gets a file. The first that applies decides."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ..findings import Finding, Report
from ..layouts.kinds import Kind
from ..layouts.layout import Layout, Place
from ..settings import Settings
from ..source.fields import as_text
from ..source.names import fold, without_suffix
from ..source.scan import Found
from ..source.sources import Source
from .catalog import read_catalog
from .flags import consents, objection
from .gitignore import ignored_paths
from .patterns import Patterns
from .scribe_map import UnexportableAgents

_SECRETS = re.compile(r"/\.*mysecrets")


class Decision(NamedTuple):
    public: bool
    reason: str


def decide(
    root: Path,
    files: Sequence[Found],
    sources: Mapping[str, Source],
    layout: Layout,
    settings: Settings,
    findings: list[Finding],
) -> dict[str, Decision]:
    rules = _Rules(root, files, layout, settings, findings)
    unexportable = UnexportableAgents(sources.values())
    places = {found.path: place_of(found.path, sources.get(found.path), layout) for found in files}
    decisions = {path: rules.own(path, place, sources.get(path)) for path, place in places.items()}

    def withhold(path: str, reason: str) -> bool:
        was_public = decisions[path].public
        if was_public:
            decisions[path] = Decision(False, reason)
        return was_public

    for path, place in places.items():
        if unexportable.withholds(path, place):
            withhold(path, "the scribe map says that its agent is not exportable")

    # An identity may be a symbolic link into another pack, so both rules repeat until nothing changes.
    identities = _identities(places, layout)
    changed = True
    while changed:
        changed = False
        closed = {fold(places[path].packs[-1]) for path in identities if not decisions[path].public}
        for found in files:
            if closed and any(fold(pack) in closed for pack in places[found.path].packs):
                changed |= withhold(found.path, "its agent's identity is withheld")
            if found.target and not (found.target in decisions and decisions[found.target].public):
                changed |= withhold(found.path, "it is a symbolic link to a withheld file")
    return decisions


def place_of(path: str, source: Source | None, layout: Layout) -> Place:
    return layout.locate(path, source.fields.text("section_type") if source else "")


def _identities(places: Mapping[str, Place], layout: Layout) -> list[str]:
    """A charter is an identity only where there is no `identity.md` beside it."""
    identities = {path: place for path, place in places.items() if place.kind is Kind.IDENTITY}
    paths = {fold(without_suffix(path)) for path in identities}
    best, *lesser = layout.identity_names
    return [
        path
        for path, place in identities.items()
        if fold(without_suffix(path)).rpartition("/")[2] not in lesser
        or f"{fold(place.packs[-1])}/{best}" not in paths
    ]


class _Rules:
    def __init__(
        self, root: Path, files: Sequence[Found], layout: Layout, settings: Settings, findings: list[Finding]
    ) -> None:
        self._findings = findings
        self._layout = layout
        self._explicit = settings.explicit
        self._redacts = bool(settings.redact)
        self._withhold = Patterns(settings.withhold)
        self._publish = Patterns(settings.publish)
        self._ignored = ignored_paths(root, files)
        self._catalogs = [
            read_catalog(f, Report(f.path, findings)) for f in files if layout.is_catalog(f.path)
        ]

    def own(self, path: str, place: Place, source: Source | None) -> Decision:
        """What the rules say of one file, its pack and its link's target aside."""
        if reason := self._declared(path, source):
            return Decision(False, reason)
        if folder := self._layout.unnamed_folder(path):
            return Decision(False, f"it is in {folder}/, and no `layout` is named")
        if self._withhold.match(path, place):
            return Decision(False, "it matches `withhold`")
        if kinds := place.withheld_kinds - self._publish.kinds:
            return Decision(False, f"its kind is {min(kinds)}")
        if self._publish.match(path, place):
            return Decision(True, "it matches `publish`")
        if self._layout.is_personal(path):
            return Decision(False, "it belongs to the personal layer")
        if path in self._ignored:
            return Decision(False, "a .gitignore ignores it")
        if self._explicit and not (source and consents(source.fields)):
            return Decision(False, "`explicit` is on, and it does not say `publish: true`")
        return Decision(True, "nothing withholds it")

    def _declared(self, path: str, source: Source | None) -> str | None:
        if source and not source.readable:
            return "it cannot be read"
        if source and source.is_garbled and (self._redacts or not as_text(source.fields).isascii()):
            return "it mixes two encodings, so a flag or a `redact` pattern could be missed"
        if source and (reason := objection(source.fields, Report(path, self._findings))):
            return reason
        if _SECRETS.search(f"/{fold(path)}"):
            return "it is MYSECRETS"
        if any(catalog.withholds(path) for catalog in self._catalogs):
            return "the catalogue withholds it"
        return None
