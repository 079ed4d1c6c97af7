"""Where the links of `docs_dir` pages lead in the world."""

import os
import posixpath
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from ...findings import Report
from ...privacy.docs_dir import DocsDir
from ...source.dialect import PROSE
from ...source.markdown import parse
from ...source.tree import walk_with_lines
from ...world.assembly import World
from .links import Links
from .written_links import written_link


def path_in_docs(page: str, written: str) -> str:
    """A link's path from `docs_dir`, which it may climb out of."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(page), unquote(written.partition("#")[0])))


def path_in_world(docs_dir: Path | str, path: str, root: Path) -> str | None:
    """Where a path that climbs out of `docs_dir` leads. Names on disk are UTF-8, whatever the locale says."""
    if not path.startswith(".."):
        return None
    name = os.fsdecode(path.replace("\0", "").encode(errors="surrogateescape"))
    on_disk = Path(os.path.realpath(Path(docs_dir, name)))
    if not on_disk.is_relative_to(root):
        return None
    return os.fsencode(on_disk.relative_to(root).as_posix()).decode(errors="replace")


def linked_attachments(docs_dir: DocsDir, world: World, root: Path) -> Iterator[str]:
    """The world's attachments that public pages of `docs_dir` link or embed."""
    links, own_files = Links.within(world), {file.path for file in docs_dir.files}
    for file in docs_dir.files if world.attachments else ():
        body = file.read().body if file.is_page and not docs_dir.reason_to_withhold(file) else None
        for node, _ in walk_with_lines(parse(body or "", 1, PROSE, Report("", []))):
            if (link := written_link(node)) and (own := path_in_docs(file.path, link[1])) not in own_files:
                inside = path_in_world(docs_dir.folder, own, root)
                find = links.wikilink if link[0] == "wikilink" else links.link
                if (target := find(f"/{inside}" if inside else link[1], None)) and target.attachment:
                    yield target.attachment
