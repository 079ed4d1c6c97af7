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
    wanted = [*(r.folder for r in layout.roots if r.convention.dot_folders), *settings.include]

    def is_read(path: str) -> bool:
        """A tool's dot-folder is read only if it holds agents."""
        if "/." not in f"/{path.rpartition('/')[0]}":
            return True
        rests = (f"/{path}".partition(f"/{folder.rstrip('/')}/") for folder in wanted if folder)
        return any(found and "/." not in f"/{rest.rpartition('/')[0]}" for _, found, rest in rests)

    findings += (problem for problem in problems if is_read(problem.path))
    return layout, [found for found in files if is_read(found.path)]


def choose_layout(paths: Sequence[str], settings: Settings) -> Layout:
    """It depends on `paths` alone, so a layout chosen from the public's files tells nothing of the others."""
    for name in set(settings.layout).difference(NAMES):
        raise UserError(f"No layout is named '{name}'. Choose from: {', '.join(NAMES)}.")
    markdown = tuple(filter(is_markdown, paths))
    signs = (*markdown, *(path for path in paths if path.endswith((".json", ".toml"))))
    found = {Root(tool, at) for tool in TOOLS for at in _roots(tool, signs, tool.name in settings.layout)}
    roots = tuple(sorted(found, key=lambda root: (-len(root.folder), root.folder, root.convention.name)))
    if settings.layout == (AGENTIC.name,):
        return _layout(
            kinds=settings.kinds,
            own_packs=_own_packs(markdown, settings),
            unread=roots,
            dot_folders=_included(settings),
        )
    inside_roots = tuple(root.folder for root in roots if root.folder)
    has_our_format = (
        not roots
        or AGENTIC.name in settings.layout
        or any(re.fullmatch(AGENTIC.sign, path) for path in paths if not path.startswith(inside_roots))
    )
    folders = {
        root.folder[:-1].rpartition("/")[2]: root.convention for root in roots if root.convention.dot_folders
    }
    unnamed = (name for name, tool in folders.items() if tool.name not in settings.layout)
    return _layout(
        roots,
        has_our_format,
        settings.kinds,
        _own_packs(markdown, settings),
        dot_folders=(*filter(None, folders), *_included(settings)),
        unnamed=tuple(name for name in unnamed if name and name not in settings.include),
    )


def _included(settings: Settings) -> tuple[str, ...]:
    return tuple(name for path in settings.include for name in path.split("/") if name.startswith("."))


@lru_cache(maxsize=4 * len(TOOLS))
def _roots(tool: Convention, paths: tuple[str, ...], is_named: bool) -> set[str]:
    sign = re.compile(tool.sign, re.IGNORECASE if is_named else 0)
    found = {match[1] for match in map(sign.fullmatch, paths) if match}
    if tool.root_is_a_pack and found and not is_named:
        ours = {match[1] for match in map(_IN_OUR_PACK.fullmatch, paths) if match}
        found -= {folder for folder in ours if f"{folder}SOUL.md" not in paths}
    if tool.dot_folders and not found:
        # The world may be the dot-folder itself.
        signs = ("agents/.+",) if is_named else tool.bare_root
        if signs and all(any(re.fullmatch(each, path) for path in paths) for each in signs):
            return {""}
    return found


def _own_packs(paths: Sequence[str], settings: Settings) -> frozenset[str]:
    return frozenset(_packs_by_pattern(paths, [p for p, kind in settings.kinds if kind == Kind.IDENTITY]))


def _packs_by_pattern(paths: Sequence[str], patterns: Sequence[str]) -> Iterator[str]:
    """`team/*/profile.md` makes each folder an agent; `team/*.md` each file."""
    for pattern in patterns:
        names_one_file = is_markdown(pattern) and not set("*?[") & set(pattern.rpartition("/")[2])
        for path in paths:
            if path_spec(pattern).match_file(caseless(path)):
                yield path.rpartition("/")[0] if names_one_file and "/" in path else without_suffix(path)
