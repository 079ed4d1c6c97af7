"""Shares a site between the user's `docs_dir` and the world."""

import logging
import os
import shutil
import tempfile
import weakref
from collections.abc import Iterator, Mapping, Sequence
from html import unescape
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from mkdocs.utils import write_file

from ..build.build import Build
from ..build.reporting import log, report
from ..findings import printable
from ..layouts.kinds import Kind
from ..privacy.attachments import PublicFile
from ..privacy.survey import DocsDir, withheld_docs
from ..site.search.records import Record
from ..site.site import Site
from ..source.scan import Found
from .pages import WorldPage

_THEME_SUFFIXES = (".css", ".js", ".mjs", ".woff", ".woff2", ".ttf", ".otf")


def own_folder(config: MkDocsConfig, root: Path) -> Path | None:
    """`docs_dir`, where it lies strictly inside the world and so stays MkDocs' own."""
    docs_dir = Path(config.docs_dir).resolve()
    return docs_dir if docs_dir != root and docs_dir.is_relative_to(root) else None


def remove_world_files(files: Files, config: MkDocsConfig, root: Path) -> None:
    """Files under the world are the plugin's, even in `docs_dir` or behind a link there."""
    own, docs_dir = own_folder(config, root), Path(config.docs_dir).resolve()
    for file in [file for file in files if file.src_dir == config.docs_dir]:
        path = docs_dir / file.src_uri
        # Every step counts: a link in the world may lead out of it again.
        steps = (Path(os.path.realpath(step)) for step in (path, *path.parents[: file.src_uri.count("/")]))
        if any(at.is_relative_to(root) and not (own and at.is_relative_to(own)) for at in (path, *steps)):
            files.remove(file)


def read_docs_dir(files: Files, config: MkDocsConfig, build: Build) -> DocsDir:
    """Also removes the world's files from MkDocs'."""
    remove_world_files(files, config, root := build.root)
    prefix = _way(root, folder := Path(config.docs_dir).resolve()) + "/"
    own = {prefix + file.src_uri: file for file in files if file.src_dir == config.docs_dir}
    named = {config.theme.get("logo"), config.theme.get("favicon"), "CNAME", "robots.txt"}
    for_the_theme = {path for path in own if own[path].src_uri in named or path.endswith(_THEME_SUFFIXES)}
    pages = {path for path, file in own.items() if file.is_documentation_page()}
    found = [_found(root, path, str(folder / file.src_uri)) for path, file in own.items()]
    reasons = {path: "MkDocs excludes it" for path, file in own.items() if not file.inclusion.is_included()}
    reasons |= withheld_docs(root, build.survey, found, pages, for_the_theme)
    public = {
        file.src_uri: PublicFile(path, folder / file.src_uri, build.settings, is_in_docs=True)
        for path, file in own.items()
        if path not in reasons
    }
    return DocsDir(folder, prefix, {own[path].src_uri: reason for path, reason in reasons.items()}, public)


def _way(root: Path, file: Path) -> str:
    """Another drive counts as a folder beside the world."""
    return Path(os.path.relpath(file, root)).as_posix() if file.anchor == root.anchor else f"../{file.name}"


def _found(root: Path, path: str, on_disk: str) -> Found:
    real = _way(root, Path(on_disk).resolve())
    return Found(path, on_disk, None if real == path or real.startswith("../") else real)


def apply_privacy(files: Files, config: MkDocsConfig, build: Build) -> None:
    """Leaves of `docs_dir` what the public gets. Raises UserError for a credential."""
    docs_dir = read_docs_dir(files, config, build)
    for path, reason in docs_dir.withheld.items():
        if (file := files.src_uris[path]).inclusion.is_included():
            log.info("%s in docs_dir is withheld: %s.", printable(path), printable(reason))
            files.remove(file)
    report((finding for each in docs_dir.public.values() for finding in each.findings), build.settings)
    for path, public in docs_dir.public.items():
        try:
            if public.file.exists() and (data := public.data) != public.file.read_bytes():
                # Other plugins open a file by its path, so a changed one needs a copy on disk.
                folder = tempfile.mkdtemp(prefix="agentic-docs-")
                weakref.finalize(config, shutil.rmtree, folder, ignore_errors=True)
                write_file(data, copy := os.path.join(folder, path))
                files.src_uris[path].abs_src_path = copy
        except OSError as error:
            log.warning("%s in docs_dir is left out: %s.", printable(path), error.strerror)
            files.remove(files.src_uris[path])


def taken_paths(site: Site, mkdocs_files: Mapping[str, File]) -> set[str]:
    """The paths of the world's site at which the user has a file. The user's file is kept."""
    others = (path for path in mkdocs_files if not path.startswith("assets/"))  # Those are the theme's.
    taken = {path for path in others if site.page_at(path) or site.data_at(path)}
    for path in sorted(taken):
        url = path.removesuffix("index.html")
        log.warning("%s takes the place of the world's %s. Rename it.", mkdocs_files[path].src_uri, url)
    return taken


def search_records(files: Files) -> Iterator[Record]:
    for file in files.documentation_pages():
        page = file.page
        if page and page.content and not isinstance(page, WorldPage):
            search = page.meta.get("search")
            if not (isinstance(search, dict) and search.get("exclude")):
                yield Record(page.url, unescape(str(page.title)), Kind.DOCUMENT, page.content)


def rendered_records(
    pages: Sequence[File], files: Files, config: MkDocsConfig, root: Path
) -> Iterator[Record]:
    """The same where no site is built. Each then knows its file, from the world's folder."""
    config.validation.links.update(dict.fromkeys(config.validation.links, logging.DEBUG))
    for file in pages:
        page = Page(None, file, config)
        page.read_source(config)
        page.render(config, files)
        source = _way(root, Path(file.abs_src_path or "").resolve())
        for record in search_records(Files([file])):
            yield record._replace(source=source, lines=tuple(file.content_string.split("\n")))
