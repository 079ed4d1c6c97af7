"""Finds a world's files, and the layout in which to read them."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from ..findings import Finding, UserError
from ..settings import Settings
from ..source.names import caseless, is_markdown, without_suffix
from ..source.scan import Found, scan
from .conventions import AGENTIC, TOOLS, Convention
from .kinds import Kind
from .layout import Layout, Root, path_spec

NAMES = tuple(dict.fromkeys(convention.name for convention in (AGENTIC, *TOOLS)))
_TOOL_FOLDERS = tuple(folder for tool in TOOLS for folder in tool.dot_folders)
# Our format allows `IDENTITY.md` in capitals too; these files then tell its pack from a workspace.
_IN_OUR_PACK = re.compile(r"(.*/)(?:user/.+|mail/.+|memory/(?:core|regard|profile|relational)[^/]*)", re.I)

# The same arguments give the same object, which keeps the places that it has worked out.
_layout = lru_cache(maxsize=8)(Layout)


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
