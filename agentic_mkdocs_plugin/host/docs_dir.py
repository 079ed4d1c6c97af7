"""Shares a site between the user's `docs_dir` and the world."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from html import unescape
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

from ..site.search.records import Record, world_records
from ..site.site import Site
from ..site.stage import Stage
from ..source.kinds import Kind
from .reporting import log
from .world_page import WorldPage


def own_folder(config: MkDocsConfig, root: Path) -> Path | None:
    """`docs_dir`, where it lies strictly inside the world and so stays MkDocs' own."""
    docs_dir = Path(config.docs_dir).resolve()
    return docs_dir if docs_dir != root and docs_dir.is_relative_to(root) else None


def remove_world_files(files: Files, config: MkDocsConfig, root: Path) -> None:
    """Files under the world are the plugin's, even in `docs_dir` or behind a link there."""
    own, docs_dir = own_folder(config, root), Path(config.docs_dir).resolve()

    def is_in_world(path: Path) -> bool:
        return path.is_relative_to(root) and not (own and path.is_relative_to(own))

    for file in list(files):
        if file.src_dir == config.docs_dir:
            path = docs_dir / file.src_uri
            # Every step counts: a link in the world may lead out of it again.
            steps = [path, *path.parents[: file.src_uri.count("/")]]
            if any(is_in_world(Path(os.path.realpath(step))) for step in steps) or is_in_world(path):
                files.remove(file)


def path_in_world(page: File, path: str, root: Path) -> str | None:
    """Where a path that climbs out of `docs_dir` leads. Names on disk are UTF-8, whatever the locale says."""
    if not path.startswith(".."):
        return None
    name = os.fsdecode(path.replace("\0", "").encode(errors="surrogateescape"))
    on_disk = Path(os.path.realpath(Path(page.src_dir or "/", name)))
    if not on_disk.is_relative_to(root):
        return None
    return os.fsencode(on_disk.relative_to(root).as_posix()).decode(errors="replace")


def taken_paths(site: Site, theirs: Mapping[str, File]) -> set[str]:
    """Where a file of the user's stands in the place of one of ours. Theirs stays."""
    taken = {path for path in theirs if site.page_at(path) or site.data_at(path)}
    for path in sorted(taken):
        url = path.removesuffix("index.html")
        log.warning("%s takes the place of the world's %s. Rename it.", theirs[path].src_uri, url)
    return taken


def search_records(stage: Stage, files: Files) -> Iterator[Record]:
    yield from world_records(stage)
    for file in files.documentation_pages():
        page = file.page
        if page and page.content and not isinstance(page, WorldPage):
            search = page.meta.get("search")
            if not (isinstance(search, dict) and search.get("exclude")):
                yield Record(page.url, unescape(str(page.title)), Kind.DOCUMENT, page.content)
