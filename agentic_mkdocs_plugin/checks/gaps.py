"""What a site cannot show: a link's target, a figure, or the files that a clone has left out."""

import os
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from ..findings import Finding, Problems
from ..git.process import repository_of
from ..layouts.kinds import FROZEN_KINDS
from ..privacy.survey import Survey
from ..site.markdown.figures import diagram, engine_of, formula, language_of
from ..site.markdown.links import Links, Target, links_in
from ..source.names import PathIndex, caseless, without_suffix
from ..source.scan import is_skipped_name
from ..source.tree import walk_with_lines
from ..world.assembly import World
from ..world.documents import Document

# Other schemes are dropped on purpose, and a template's `<slug>` is no mistake.
_NO_PATH = re.compile(r"[a-z][a-z0-9+]*:|.*[<{]|$", re.IGNORECASE)
_MAY_LINK = re.compile(r"\][(:\]]|<")
_MAY_DRAW = re.compile(r"[`~](?:=|[`~]{2} *(?i:mermaid|math|dataview|base|tasks|query))")
_POINTER = b"version https://git-lfs.github.com/spec/v1\n"
_EMPTY = (
    "this submodule is empty, so the site lacks its files. "
    "Run `git submodule update --init --recursive`, or check out with `submodules: recursive`."
)
_NOT_FETCHED = (
    "this is a Git LFS pointer, not the file itself. Run `git lfs pull`, or check out with `lfs: true`."
)


class LinkCheck:
    def __init__(self, world: World, survey: Survey) -> None:
        self._links = Links.within(world)
        self._survey = survey
        withheld = [path for path, decision in survey.decisions.items() if not decision.public]
        self._withheld = PathIndex([*withheld, *{path.rpartition("/")[0] + "/" for path in withheld}])
        self._withheld_names = {caseless(without_suffix(path).rpartition("/")[2]) for path in withheld}

    def findings(self, document: Document, attached: set[str]) -> Iterator[Finding]:
        """Adds to `attached` the attachments that the document links or embeds."""
        found = []
        may_link = document.is_drawing or _MAY_LINK.search(document.source.body or "")
        for node, line, link in links_in(document.whole if may_link else ()):
            target = self._links.follow(*link, document)
            if target and target.attachment:
                attached.add(target.attachment)
            engine = node.kind == "image" and engine_of(node, target)
            found.append((line, _not_drawn(engine) if engine else self._problem(document, link[1], target)))
        for node, field in document.property_links:
            find = self._links.link if node.kind == "link" else self._links.wikilink
            problem = self._problem(document, node.value, find(node.value, document))
            # The public does not get a property that links to a withheld file.
            found.append((field.line, problem if problem and problem[0].startswith("broken") else None))
        if document.kind not in FROZEN_KINDS:
            yield from (Finding(document.path, line, *problem) for line, problem in found if problem)

    def _problem(self, document: Document, written: str, target: Target | None) -> tuple[str, str] | None:
        path = posixpath.normpath(posixpath.join(document.folder, unquote(written.partition("#")[0])))
        if not document.withheld and (folder := self._survey.layout.unnamed_folder(f"{path}/")):
            return "link-to-skipped", f"{written} is in {folder}/, which the public lacks. Name its layout."
        if not document.withheld and self._is_withheld(document, written, target):
            remedy = "Remove the link; `audit --verbose` says why."
            return "link-to-withheld", f"{written} is withheld, so the public gets plain text. {remedy}"
        if target and target.lost_fragment:
            message = f"{written} names no heading or anchor, and leads to the top of the page."
            return "broken-fragment", f"{message} Mend the link."
        if target or _NO_PATH.match(written):
            return None
        if folder := self._skipped_folder(written, path):
            message = f"{written} is in {folder}/, which is skipped, and shows as plain text."
            remedy = "Name that folder in `include`" if folder.startswith(".") else "Move the file"
            return "link-to-skipped", f"{message} {remedy}, or remove the link."
        return "broken-link", f"{written} leads to no file, and shows as plain text. Mend the link."

    def _skipped_folder(self, written: str, path: str) -> str | None:
        *folders, last = path.split("/")
        is_folder = written.endswith("/") or not last.startswith(".")
        skipped = (name for name in [*folders, *[last] * is_folder] if name != ".." and is_skipped_name(name))
        return None if self._survey.layout.reads(f"{path}/") else next(skipped, None)

    def _is_withheld(self, document: Document, written: str, target: Target | None) -> bool:
        if target is None:
            path = written.partition("#")[0]
            found = self._withheld.find(written, document.folder) or self._withheld.find_by_end(path)
            return bool(found) or caseless(without_suffix(path)) in self._withheld_names
        if target.attachment:
            return not self._survey.decisions[target.attachment].public
        return isinstance(target.subject, Document) and target.subject.withheld


def undrawn(document: Document) -> Problems:
    body = document.source.body or ""
    if document.kind in FROZEN_KINDS or not ("$" in body or "\\" in body or _MAY_DRAW.search(body)):
        return
    for node, line in walk_with_lines(document.whole):
        if node.kind not in ("code", "code_block", "math"):
            continue
        if engine := engine_of(node):
            yield "not-drawn", line, _not_drawn(engine)[1]
        elif language_of(node) == "mermaid" and (problem := diagram(node.value).problem):
            yield "undrawn-diagram", line, f"this diagram shows as its source ({problem}). Mend that."
        elif problem := formula(node).problem:
            yield "undrawn-formula", line, f"this formula shows as its source ({problem}). Mend it."


def _not_drawn(engine: str) -> tuple[str, str]:
    is_a_picture = engine == "Excalidraw"
    remedy = "Export it as SVG or PNG beside its note" if is_a_picture else "Write out what it shows"
    return "not-drawn", f"this needs Obsidian ({engine}), and is not drawn. {remedy}."


def in_the_clone(root: Path, world: World, linked: set[str]) -> Iterator[Finding]:
    """`linked` are the attachments that pages link or embed."""
    for folder in _submodules(repository_of(root) or root):
        path = folder.is_relative_to(root) and folder.relative_to(root).as_posix()
        if path and _is_empty(folder) and world.layout.reads(f"{path}/"):
            yield Finding(path, 1, "empty-submodule", _EMPTY)
    pointers = [each.path for each in world.documents if (each.source.utf8 or b"").startswith(_POINTER)]
    pointers += (path for path in linked & world.attachments.keys() if _is_pointer(world.attachments[path]))
    yield from (Finding(path, 1, "lfs-pointer", _NOT_FETCHED) for path in pointers)


def _submodules(repository: Path) -> Iterator[Path]:
    """The folders that `.gitmodules` names, and their own submodules."""
    if not os.path.isfile(repository / ".gitmodules"):
        return
    from dulwich.config import read_submodules

    with suppress(OSError, ValueError):
        for path, _url, _name in read_submodules(repository / ".gitmodules"):
            folder = Path(os.path.realpath(repository / os.fsdecode(path)))
            if repository in folder.parents:
                yield folder
                yield from _submodules(folder)


def _is_empty(folder: Path) -> bool:
    """git makes the folder of each submodule, so a missing one is only a stale line of `.gitmodules`."""
    with suppress(OSError):
        return set(os.listdir(folder)) <= {".git"}
    return False


def _is_pointer(file: Path) -> bool:
    with suppress(OSError), file.open("rb") as stream:
        return stream.read(len(_POINTER)) == _POINTER
    return False
