"""The address of a world's file on its repository's host, from `repo_url` and `edit_uri`."""

import os
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from urllib.parse import quote, urljoin

from mkdocs.config.defaults import MkDocsConfig

from ..build.build import Build
from ..git.process import repository_of
from ..world.documents import Document
from .theme_setup import as_written


def source_links(config: MkDocsConfig, build: Build) -> Callable[[Document], str] | None:
    """None unless the user wrote the option: MkDocs guesses an `edit_uri`, with a branch named master."""
    if not config.repo_url or not any(
        each.get("edit_uri") or each.get("edit_uri_template") for each in as_written(config)
    ):
        return None
    project = Path(config.config_file_path or "mkdocs.yml").resolve().parent
    top = repository_of(build.root) or (project if build.root.is_relative_to(project) else build.root)
    template = str(config.edit_uri_template or f"{config.edit_uri}{{path}}")
    before, *after = re.split(r"\{path(?:!q)?\}", template)
    world, docs = (_prefix(folder, top) for folder in (build.root, Path(config.docs_dir).resolve()))
    if len(after) != 1 or (docs.startswith("../") and before.endswith(f"/{Path(config.docs_dir).name}/")):
        return None  # It names no file, or it names the docs_dir of another repository than the world's.
    # It may end with docs_dir, as MkDocs has it, or with the world's folder, or at the repository's top.
    ending = max((each for each in ("", world, docs) if before.endswith(f"/{each}")), key=len, default="")
    start = before.removesuffix(ending) + world
    is_query = start.startswith(("?", "#"))
    start = config.repo_url + start if is_query else urljoin(f"{config.repo_url.rstrip('/')}/", start)
    hidden = build.settings.redact if build.settings.audience == "public" else ()
    if any(pattern.search(build.root.relative_to(top).as_posix()) for pattern in hidden):
        return None
    on_disk, root = frozenset(build.survey.sources), build.root

    @cache
    def is_in_submodule(folder: str) -> bool:
        return repository_of(root / folder) not in (top, None)

    def url(document: Document) -> str:
        """A redacted path is not one that the disk has."""
        is_linked = document.path in on_disk and not is_in_submodule(document.folder)
        return start + quote(document.path) + after[0] if is_linked else ""

    return url


def _prefix(folder: Path, top: Path) -> str:
    return "" if folder == top else f"{quote(Path(os.path.relpath(folder, top)).as_posix())}/"
