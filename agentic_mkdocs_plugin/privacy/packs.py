"""What a layout says of a path and of its agent, seen from the world or from a folder above it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from posixpath import split

from ..findings import Finding, Report
from ..layouts.kinds import Kind
from ..layouts.layout import Layout, Place
from ..source.names import fold, is_markdown, without_suffix
from ..source.scan import Found
from ..source.sources import Source, read_source
from .catalog import read_catalog
from .flags import file_objection

_LEVELS_ABOVE = 3


def place_of(path: str, source: Source | None, layout: Layout) -> Place:
    return layout.locate(path, source.fields.text("section_type") if source else "")


def way_from_above(root: Path, layout: Layout) -> str:
    """`agents/o/` for a world in that folder. Empty if no folder that the layout knows lies just above."""
    known, names = (layout.agents_folder, layout.feed.partition("/")[0]), root.parts[1:][-_LEVELS_ABOVE:]
    start = next((index for index, name in enumerate(names) if fold(name) in known), len(names))
    return "".join(f"{name}/" for name in names[start:])


class Viewpoint:
    """Takes paths from the world's root, and judges them with `way` before them."""

    def __init__(
        self,
        root: Path,
        way: str,
        files: Sequence[Found],
        sources: Mapping[str, Source],
        layout: Layout,
        findings: list[Finding],
    ) -> None:
        self.way, self._layout = way, layout
        self.places = {found.path: self.place(found.path, sources.get(found.path)) for found in files}
        outside = list(_files_on_the_way(root, way))
        self.catalogs = [
            read_catalog(replace(found, path=way + found.path), Report(found.path, findings))
            for found in files
            if layout.is_catalog(way + found.path) and not (way and layout.is_catalog(found.path))
        ]
        for found in outside:
            if layout.is_catalog(found.path):
                report = Report("../" * way.count("/") + found.path, findings)
                self.catalogs.append(read_catalog(found, report))
        self._identities = _identities(self.places, layout)
        self._closed_outside = {
            fold(place.packs[-1])
            for found in outside
            if is_markdown(found.path) and _is_identity(place := layout.locate(found.path))
            if place.pack in layout.locate(f"{way}_").packs and _objects(found)
        }

    def place(self, path: str, source: Source | None = None) -> Place:
        return place_of(self.way + path, source, self._layout)

    def is_refused_by_a_catalog(self, path: str) -> bool:
        return any(catalog.withholds(self.way + path) for catalog in self.catalogs)

    def closed_packs(self, is_public: Callable[[str], bool]) -> set[str]:
        """Those whose identity is withheld."""
        closed = {fold(self.places[path].packs[-1]) for path in self._identities if not is_public(path)}
        return closed | self._closed_outside


def _identities(places: Mapping[str, Place], layout: Layout) -> list[str]:
    """A charter is an identity only where there is no `identity.md` beside it, and so on down the names."""
    names = layout.identity_names
    found = {path: split(fold(without_suffix(path))) for path in places if _is_identity(places[path])}
    present = set(found.values())
    return [
        path
        for path, (folder, name) in found.items()
        if name not in names or present.isdisjoint((folder, better) for better in names[: names.index(name)])
    ]


def _is_identity(place: Place) -> bool:
    return place.kind is Kind.IDENTITY and bool(place.packs)


def _files_on_the_way(root: Path, way: str) -> Iterator[Found]:
    """Those that stand right in the folders between the start of `way` and the world."""
    names = way.split("/")[:-1]
    for depth in range(1, len(names)):
        with suppress(PermissionError, FileNotFoundError):
            for file in sorted(root.parents[len(names) - depth - 1].iterdir()):
                if file.is_file():
                    yield Found("/".join([*names[:depth], file.name]), str(file))


def _objects(found: Found) -> bool:
    source = read_source(found)
    return not source.readable or bool(file_objection(source, Report("", [])))
