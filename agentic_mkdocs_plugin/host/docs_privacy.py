"""What `docs_dir` does to a world's privacy. Its files are MkDocs' own, and the five rules pass them by."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, get_files

from ..audience.flags import objection
from ..checks.audit import Exposure
from ..findings import Report
from ..site.links import Links
from ..site.pointers import written_link
from ..source.dialect import PROSE
from ..source.markdown import parse
from ..source.scan import Found
from ..source.sources import Source, read_source
from ..source.tree import walk_with_lines
from ..world.assembly import World
from .docs_dir import own_folder, path_in_world, remove_world_files
from .reporting import log


def withhold_flagged_pages(files: Files, config: MkDocsConfig, root: Path) -> None:
    """Agents write anywhere in a world, and may not know that one of its folders is `docs_dir`."""
    for file in files.documentation_pages() if own_folder(config, root) else ():
        if file.src_dir == config.docs_dir and (reason := _objection(file)):
            log.info("%s in docs_dir is withheld: %s.", file.src_uri, reason)
            files.remove(file)


class DocsDir:
    def __init__(self, config: MkDocsConfig, root: Path) -> None:
        self._root = root
        self._folder = own_folder(config, root)
        self._files = get_files(config)
        remove_world_files(self._files, config, root)

    def exposures(self) -> Iterator[Exposure]:
        """Of its files, where it lies in the world."""
        for file in self._files if self._folder else ():
            path = Path(self._folder or "", file.src_uri).relative_to(self._root).as_posix()
            reason = self._reason_to_withhold(file)
            yield Exposure(
                path, "docs_dir", not reason, reason or "it is in docs_dir, which MkDocs publishes"
            )

    def attachments(self, world: World) -> Iterator[str]:
        """Those of the world that its public pages link or embed."""
        links = Links.within(world)
        for file in self._files.documentation_pages() if world.attachments else ():
            body = None if self._reason_to_withhold(file) else _source(file).body
            for node, _ in walk_with_lines(parse(body or "", 1, PROSE, Report("", []))):
                if link := written_link(node):
                    own = posixpath.normpath(
                        posixpath.join(os.path.dirname(file.src_uri), unquote(link[1].partition("#")[0]))
                    )
                    inside = path_in_world(file, own, self._root)
                    find = links.wikilink if link[0] == "wikilink" else links.link
                    target = find(f"/{inside}" if inside else link[1], None)
                    if target and target.attachment and not self._files.get_file_from_path(own):
                        yield target.attachment

    def _reason_to_withhold(self, file: File) -> str | None:
        if not file.inclusion.is_included():
            return "MkDocs excludes it"
        return _objection(file) if self._folder and file.is_documentation_page() else None


def _source(file: File) -> Source:
    return read_source(Found(file.src_uri, file.abs_src_path))


def _objection(file: File) -> str | None:
    source = _source(file)
    return objection(source.fields, Report(file.src_uri, [])) if source.readable else "it cannot be read"
