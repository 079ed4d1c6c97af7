"""All that the privacy rules read, taken from the files on disk or at a commit."""

import posixpath
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ..findings import Finding, Report
from ..git.ignore import IgnoreRules, read_ignore_rules
from ..git.tree import Tree
from ..layouts.conventions import TOOLS
from ..layouts.layout import Layout
from ..settings import Settings
from ..source.names import fold, without_suffix
from ..source.sources import Source, source_from
from .agent_lists import Catalog, read_catalog, unexportable_agents
from .flags import Marks, marks_of

_LEVELS_ABOVE = 3


@dataclass(frozen=True)
class RuleInputs:
    """Two that are equal withhold the same files. Paths start at the world's folder."""

    layout: Layout
    settings: Settings
    files: Mapping[str, Marks]
    """What each says of itself. A file that is left out here withholds no other."""
    catalogs: tuple[tuple[str, Catalog], ...]
    """Each with what to put before a path in order to ask it."""
    unexportable: frozenset[str]
    """The slugs that a scribe map withholds."""
    gitignore: IgnoreRules
    way: str
    """`agents/iris/` for a world in that folder: its paths are judged with this before them too."""
    is_closed_from_above: bool
    """Whether the way holds closed places. A folder named `agents` may be any repository."""
    is_in_a_withheld_pack: bool
    ignored_here: IgnoreRules = field(default_factory=IgnoreRules)
    """What git ignores on this machine, where that is not what the `.gitignore` files plainly say."""


def read_inputs(
    tree: Tree,
    world: str,
    layout: Layout,
    settings: Settings,
    sources: Mapping[str, Source],
    findings: list[Finding] | None = None,
    files: Mapping[str, Marks] | None = None,
) -> RuleInputs:
    """`world` is its folder in the tree: empty, or ending with `/`. `files` spares reading `sources` again.

    Only ignore lists and catalogues are read from the tree, so `sources` must hold every file that may
    withhold another: identities, READMEs and scribe maps.
    """
    findings = [] if findings is None else findings
    paths = [path.removeprefix(world) for path in tree.paths(world)]
    way = _way_from_above(tree.top / world, layout)
    catalogs, is_in_a_withheld_pack = [], False
    for path in (path for path in paths if layout.is_catalog(path) or layout.is_catalog(way + path)):
        before = "" if layout.is_catalog(path) else way
        catalogs.append((before, read_catalog(tree, world + path, before + path, Report(path, findings))))
    for path, from_the_world in _files_on_the_way(way, layout):
        file = posixpath.normpath(world + from_the_world)
        if (data := tree.read(file)) is not None and layout.is_catalog(path):
            catalogs.append((way, read_catalog(tree, file, path, Report(from_the_world, findings))))
        elif data is not None and layout.locate(path).pack in layout.locate(f"{way}_").packs:
            is_in_a_withheld_pack |= marks_of(source_from(path, data)).withhold
    stems = (fold(without_suffix(way + path)).split("/") for path in paths if way)
    has_packs = any(len(steps) == 3 and steps[2] in layout.identity_names for steps in stems)
    return RuleInputs(
        layout,
        settings,
        {path: marks_of(source) for path, source in sources.items()} if files is None else files,
        tuple(catalogs),
        unexportable_agents(sources.values()),
        read_ignore_rules(tree, world, paths),
        way,
        has_packs or way.startswith("."),
        is_in_a_withheld_pack,
    )


def _way_from_above(root: Path, layout: Layout) -> str:
    """Empty if no folder that a layout knows lies just above."""
    known, names = (layout.agents_folder, layout.feed.partition("/")[0]), root.parts[1:][-_LEVELS_ABOVE:]
    starts = [index for index, name in enumerate(names) if fold(name) in known]
    # Further down in a tool's folder lie whole repositories, such as `.claude/worktrees/x/`.
    in_a_tool = range(len(names))[-2:]
    starts += (i for i in in_a_tool if any(names[i] in tool.dot_folders and not tool.parts for tool in TOOLS))
    return "".join(f"{name}/" for name in names[min(starts, default=len(names)) :])


def _files_on_the_way(way: str, layout: Layout) -> Iterator[tuple[str, str]]:
    """Where a catalogue or an identity may stand above: from the start of `way`, and from the world."""
    folders = way.split("/")[:-1]
    usual = map(posixpath.splitext, (*layout.catalog_names, *(f"{n}.md" for n in layout.identity_names)))
    names = [spelt + suffix for stem, suffix in usual for spelt in (stem, stem.upper(), stem.title())]
    for depth in range(1, len(folders)):
        for name in (*names, f"{folders[depth]}.md"):
            yield "/".join([*folders[:depth], name]), "../" * (len(folders) - depth) + name
