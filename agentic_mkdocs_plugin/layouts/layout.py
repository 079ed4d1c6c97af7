"""The layout of one world, and how it is chosen: our own format, other tools', and the user's patterns."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from ..findings import Finding, UserError
from ..settings import Settings
from ..source.names import caseless, fold, is_markdown, is_toml_agent, without_suffix
from ..source.scan import Found, is_skipped_name, scan
from ..source.sources import Source
from .conventions import AGENTIC, DAILY_NOTE, OURS_IN_A_CLOSED_PLACE, TOOLS, Convention
from .kinds import KINDS, Kind

ROOT_PACK = "."
"""The pack of an agent whose folder is the whole world."""
NAMES = tuple(dict.fromkeys(convention.name for convention in (AGENTIC, *TOOLS)))
_TOOL_FOLDERS = tuple(folder for tool in TOOLS for folder in tool.dot_folders)
# Our format allows `IDENTITY.md` in capitals too; these files then tell its pack from a workspace.
_IN_OUR_PACK = re.compile(r"(.*/)(?:user/.+|mail/.+|memory/(?:core|regard|profile|relational)[^/]*)", re.I)


@dataclass(frozen=True, slots=True)
class Place:
    """Where a file stands in a world."""

    kind: Kind
    withheld_kinds: frozenset[Kind]
    """Every private kind that applies: an old version of a mail is both."""
    packs: tuple[str, ...]
    """The agents' folders around it, outermost first; for a one-file agent, its path less `.md`."""
    convention: Convention | None = AGENTIC
    """None for a file that only the user's `kinds` name."""

    @property
    def pack(self) -> str | None:
        return self.packs[-1] if self.packs else None

    @property
    def is_in_our_format(self) -> bool:
        return self.convention is AGENTIC


class Root(NamedTuple):
    convention: Convention
    folder: str
    """Empty, or ending with `/`."""


@dataclass(frozen=True, eq=False)
class Layout:
    roots: tuple[Root, ...] = ()
    """Where other tools' files are, the deepest first."""
    has_our_format: bool = True
    """Whether the files under no root are in our format."""
    kinds: tuple[tuple[str, str], ...] = ()
    own_packs: frozenset[str] = frozenset()
    """The agents' folders that `kinds` gives."""
    unread: tuple[Root, ...] = ()
    """Roots that the user asked us not to read as such. What they withhold stays withheld."""
    unnamed: tuple[str, ...] = ()
    """The dot-folders that are withheld, as the user has not named their layout."""
    included: tuple[str, ...] = ()
    """The paths of `include`, each between two slashes."""
    language: str = "en"

    agents_folder, catalog_names = "agents", ("catalog.yml", "catalog.yaml")
    home, feed, groups = "records/home", "records/feed", "groups"

    @property
    def names(self) -> tuple[str, ...]:
        return (*[AGENTIC.name] * self.has_our_format, *sorted({root.convention.name for root in self.roots}))

    @property
    def identity_names(self) -> tuple[str, ...]:
        conventions = (AGENTIC, *(root.convention for root in self.roots))
        return tuple(dict.fromkeys(name for each in conventions for name in each.identity_names))

    @lru_cache(maxsize=8)  # noqa: B019
    def seen_from(self, way: str) -> "Layout":
        """For paths that have the world's own folders, `way`, before them."""
        if not way:
            return self
        first = way.partition("/")[0]
        roots = [Root(root.convention, way + root.folder) for root in (*self.roots, *self.unread)]
        roots += (Root(tool, f"{first}/") for tool in TOOLS if first in tool.dot_folders)
        return replace(self, roots=tuple(roots), unread=(), own_packs=frozenset())

    def reads(self, path: str) -> bool:
        """Each folder on the way that is skipped by its name must be a tool's root, or be in `include`."""
        folder = ""
        for name in path.split("/")[:-1]:
            folder += f"{name}/"
            if is_skipped_name(name):
                parts = (tool.parts or "" for tool, at in self.roots if at == folder and tool.dot_folders)
                is_included = any(f"/{name}/" in each and each in f"/{path}" for each in self.included)
                is_included &= not is_toml_agent(path)  # Only its layout makes a page of it.
                if not is_included and not any(map(path.removeprefix(folder).startswith, parts)):
                    return False
        return True

    def personal_places(self, path: str) -> Iterator[int]:
        """The steps of a path, counted from 0, that are a folder or a file of the personal layer."""
        roots, folded = (*self.roots, *self.unread), _folded(path)
        for pattern in self._personal:
            for found in pattern.finditer(folded):
                yield folded.count("/", 0, found.end() - 1)
        for root, inside in _under(roots, folded):
            if match := _either(root.convention.personal_inside).match(inside):
                yield root.folder.count("/") + inside.count("/", 0, match.end() - 1)

    @cached_property
    def _personal(self) -> set[re.Pattern[str]]:
        conventions = (AGENTIC, *(root.convention for root in (*self.roots, *self.unread)))
        return {_either((pattern,)) for each in conventions for pattern in each.personal}

    def closed_place(self, path: str) -> str | None:
        """The folder around a file in which only what is listed is public, if the file is not listed."""
        place, folded = self.locate(path), _folded(without_suffix(path))
        if place.withheld_kinds or (place.convention is None and place.kind is not Kind.DOCUMENT):
            return None  # A private kind has a rule of its own, and the user's `kinds` are a list too.
        around = [root for root, _ in _under((*self.roots, *self.unread), folded)]
        if not (tools := [root for root in around if root.convention.dot_folders]):
            around += (Root(AGENTIC, f"{pack}/") for pack in place.packs if path.startswith(f"{pack}/"))
        if not around:
            return None
        # A tool's folder decides for all that it holds. Else the innermost place does.
        depths = [root.folder.count("/") for root in tools or around]
        depth = min(depths) if tools else max(depths)
        deciding = tuple(root for root in tools or around if root.folder.count("/") == depth)
        is_ours = not tools and _is_listed(_kinds(AGENTIC.paths, folded))
        for root, inside in _under(deciding, folded) if is_markdown(path) else ():
            is_its_own = root.convention is not AGENTIC and _is_listed(_kinds(root.convention.paths, inside))
            listed = (*root.convention.public, *[OURS_IN_A_CLOSED_PLACE] * is_ours)
            if is_its_own or _either(listed).fullmatch(inside):
                return None
        return deciding[0].folder

    def diary(self, path: str, section_type: str = "") -> str | None:
        """For a daily note, the folder that keeps it."""
        is_journal = self.locate(path, section_type).kind is Kind.JOURNAL
        if not is_journal and self.locate(path).kind is not Kind.DOCUMENT:
            return None
        named = is_markdown(path) and _either((DAILY_NOTE,)).fullmatch(_folded(without_suffix(path)))
        if is_journal or named:
            depth = ((named[1] or named[2] or "") if named else path).count("/")
            return "".join(f"{name}/" for name in path.split("/")[:depth])
        return None

    def place_of(self, source: Source) -> Place:
        return self.locate(source.path, source.fields.text("section_type"))

    def unnamed_folder(self, path: str) -> str | None:
        return next((name for name in self.unnamed if f"/{name}/" in f"/{path}"), None)

    def is_catalog(self, path: str) -> bool:
        folder, _, name = fold(path).rpartition("/")
        return name in self.catalog_names and folder.rpartition("/")[2] == self.agents_folder

    def locate(self, path: str, section_type: str = "") -> Place:
        return self._locate(path, section_type)  # The cache would tell a default from the same value given.

    @lru_cache(maxsize=2**16)  # noqa: B019
    def _locate(self, path: str, section_type: str) -> Place:
        bare = without_suffix(path)
        folded = _folded(bare)
        name, under = folded.rpartition("/")[2], list(_under(self.roots, folded))
        chosen = [KINDS[kind] for given, kind in self.kinds if path_spec(given).match_file(caseless(path))]
        by_tools = [kind for root, inside in under for kind in _kinds(root.convention.paths, inside)]
        kinds = [*chosen, *by_tools, *_kinds(AGENTIC.paths, folded)]
        if not is_markdown(path):
            kinds = [kind for kind in kinds if kind in (Kind.VERSION, Kind.MAIL, Kind.CHAT)]
        if Kind.VERSION in kinds:
            kinds += (kind for kind in (Kind.SCRATCHPAD, Kind.META) if re.match(f"{kind}[.-]", name))
        declared = _declared_kind(section_type, name)
        if declared.is_private and (not kinds or chosen or by_tools):
            kinds.append(declared)
        if not kinds and is_markdown(path) and declared is Kind.DOCUMENT and not self.has_our_format:
            kinds = [kind for root in self.roots for kind in _kinds(root.convention.paths_outside, folded)]
        # Where layouts disagree, withholding wins.
        private = [kind for kind in kinds if kind.is_private]
        kind = (*private, *kinds, declared)[0]
        own = [pack for root, inside in under if (pack := _pack(root, inside, bare))]
        own += (pack for pack in self.own_packs if f"{bare}/".startswith(f"{pack}/"))
        around = self._packs(bare, kind is Kind.IDENTITY and not own)
        packs = sorted({*around, *own}, key=lambda pack: (pack != ROOT_PACK, len(pack))) if own else around
        # Beside our format, a tool whose root is the whole world has only the files that it names.
        is_a_tools = under and (by_tools or under[0][0].folder)
        others = AGENTIC if self.has_our_format or not self.roots else self.roots[0].convention
        convention = None if chosen else under[0][0].convention if is_a_tools else others
        return _place(kind, frozenset(private), tuple(packs), convention)

    def _packs(self, bare: str, is_identity: bool) -> tuple[str, ...]:
        parts = bare.split("/")
        packs = [
            "/".join(parts[: index + 2])
            for index, (folder, _) in enumerate(pairwise(parts[:-1]))
            if caseless(folder) == self.agents_folder
        ]
        if not is_identity:
            return tuple(packs)
        if len(parts) > 1 and caseless(parts[-1]) in AGENTIC.identity_names:
            own = "/".join(parts[:-1])
        else:
            own = bare if not packs or caseless(parts[-2]) == self.agents_folder else packs[-1]
        return (*(pack for pack in packs if pack != own), own)


def _folded(path: str) -> str:
    """It keeps its steps, although some signs fold to a slash."""
    return path.lower() if path.isascii() else "/".join(fold(n).replace("/", "_") for n in path.split("/"))


def _is_listed(kinds: list[Kind]) -> bool:
    return bool(kinds) and kinds[0] not in (Kind.DOCUMENT, Kind.JOURNAL)


def _under(roots: tuple[Root, ...], folded: str) -> Iterator[tuple[Root, str]]:
    """Each root that holds a path, with the path from there."""
    for root in roots:
        if folded.startswith(folder := _folded(root.folder)):
            yield root, folded[len(folder) :]


def _pack(root: Root, inside: str, bare: str) -> str | None:
    if root.convention.root_is_a_pack and root.folder:
        return root.folder[:-1]
    found = _either((root.convention.pack,)).fullmatch(inside)
    if not found:
        return None
    depth = root.folder.count("/") + found[1].count("/") + 1
    return "/".join(bare.split("/")[:depth]) if found[1] else ROOT_PACK


@lru_cache(maxsize=16)
def _kinds(paths: tuple[tuple[Kind, str], ...], path: str) -> list[Kind]:
    return [kind for kind, matches in _compiled(paths) if matches(path)]


@lru_cache(maxsize=256)
def _compiled(paths: tuple[tuple[Kind, str], ...]) -> list[tuple[Kind, Callable[[str], object]]]:
    return [(kind, _either((pattern,)).fullmatch) for kind, pattern in paths]


@lru_cache(maxsize=256)
def _either(patterns: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(patterns) or "(?!)", re.DOTALL)


@lru_cache(maxsize=256)
def path_spec(pattern: str) -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines([caseless(pattern).strip().removeprefix("./")])


def _declared_kind(section_type: str, name: str) -> Kind:
    kind = KINDS.get(fold(section_type), Kind.DOCUMENT)
    is_template = name.startswith("_") or name in ("index", "readme", "agents")
    return Kind.DOCUMENT if kind is Kind.IDENTITY and is_template else kind


# The same arguments give the same object, which keeps the places that it has worked out.
_layout = lru_cache(maxsize=8)(Layout)
_place = lru_cache(maxsize=2**12)(Place)


def dot_folders_to_scan(settings: Settings) -> set[str]:
    return {*_TOOL_FOLDERS, *_included(settings)}


def find_files(
    root: Path, skipped: Collection[Path], settings: Settings, findings: list[Finding]
) -> tuple[Layout, list[Found]]:
    problems: list[Finding] = []
    files = scan(root, skipped, problems, dot_folders_to_scan(settings))
    layout = choose_layout([found.path for found in files], settings)
    findings += (problem for problem in problems if layout.reads(problem.path))
    return layout, [found for found in files if layout.reads(found.path)]


def choose_layout(paths: Sequence[str], settings: Settings) -> Layout:
    """It depends on `paths` alone, so a layout chosen from the public's files tells nothing of the others."""
    for name in set(settings.layout).difference(NAMES):
        raise UserError(f"No layout is named '{name}'. Choose from: {', '.join(NAMES)}.")
    markdown = tuple(filter(is_markdown, paths))
    roots = _find_roots((*markdown, *(path for path in paths if path.endswith(".json"))), settings)
    inside_roots = tuple(root.folder for root in roots if root.folder)
    is_ours = AGENTIC.name in settings.layout or any(
        re.fullmatch(AGENTIC.sign, path) for path in paths if not path.startswith(inside_roots)
    )
    unread, roots = (roots, ()) if settings.layout == (AGENTIC.name,) else ((), roots)
    unnamed = []
    for tool, folder in (root for root in roots if root.folder and root.convention.dot_folders):
        name = folder[:-1].rpartition("/")[2]
        if tool.name not in settings.layout and name not in settings.include:
            unnamed.append(folder[:-1] if tool.parts else name)
    return _layout(
        roots,
        is_ours or not roots,
        settings.kinds,
        frozenset(_packs_by_pattern(markdown, [p for p, kind in settings.kinds if kind == Kind.IDENTITY])),
        unread,
        unnamed=tuple(dict.fromkeys(unnamed)),
        included=tuple(f"/{path.strip('/')}/" for path in settings.include),
        language="fr" if is_ours else "en",
    )


def _find_roots(paths: tuple[str, ...], settings: Settings) -> tuple[Root, ...]:
    """The deepest first."""
    found: list[Root] = []
    hidden = tuple(path for path in paths if "/." in f"/{path}")
    for tool in TOOLS:
        is_named = tool.name in settings.layout
        folders = _roots(tool, hidden if tool.parts else paths, is_named)
        if tool.parts:
            taken = {root.folder for root in found}
            ordinary = () if is_named else tuple(f"/{name}/" for name in _included(settings))
            folders = {folder for folder in folders - taken if not f"/{folder}".endswith(ordinary)}
        found += (Root(tool, folder) for folder in folders)
    return tuple(sorted(found, key=lambda root: (-len(root.folder), root.folder, root.convention.name)))


def _included(settings: Settings) -> tuple[str, ...]:
    return tuple(name for path in settings.include for name in path.split("/") if name.startswith("."))


@lru_cache(maxsize=4 * len(TOOLS))
def _roots(tool: Convention, paths: tuple[str, ...], is_named: bool) -> set[str]:
    if tool.needs and tool.needs not in paths:
        return set()
    sign = re.compile(tool.sign, re.IGNORECASE if is_named else 0)
    found = {match[1] for match in map(sign.fullmatch, paths) if match}
    if tool.root_is_a_pack and found and not is_named:
        ours = {match[1] for match in map(_IN_OUR_PACK.fullmatch, paths) if match}
        found -= {folder for folder in ours if f"{folder}SOUL.md" not in paths}
    if tool.rivals and found:
        stems = {caseless(without_suffix(path)) for path in paths}
        found = {folder for folder in found if stems.isdisjoint(caseless(folder) + n for n in tool.rivals)}
    if tool.dot_folders and not tool.parts and not found:
        # The world may be the dot-folder itself.
        signs = ("agents/.+",) if is_named else tool.bare_root
        if signs and all(any(re.fullmatch(each, path) for path in paths) for each in signs):
            return {""}
    return found


def _packs_by_pattern(paths: Sequence[str], patterns: Sequence[str]) -> Iterator[str]:
    """`team/*/profile.md` makes each folder an agent; `team/*.md` each file."""
    for pattern in patterns:
        names_one_file = is_markdown(pattern) and not set("*?[") & set(pattern.rpartition("/")[2])
        for path in paths:
            if path_spec(pattern).match_file(caseless(path)):
                yield path.rpartition("/")[0] if names_one_file and "/" in path else without_suffix(path)
