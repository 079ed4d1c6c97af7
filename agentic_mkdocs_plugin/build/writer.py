"""Writes artifacts to a folder, on several cores, while Pagefind indexes."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from ..progress import progress
from ..site.search.indexer import Indexer
from ..site.site import Site
from ..workers import in_batches, in_parallel
from .artifacts import Artifact, Artifacts

_FILES_A_TASK = 50


def write_site(artifacts: Artifacts, folder: str, workers: int, *, with_pages: bool) -> None:
    """Without pages where MkDocs has written them."""
    site, every = artifacts.site, [*artifacts.data(), *(artifacts.pages() if with_pages else ())]
    tasks = [partial(_write, site, folder, batch) for batch in _batches(every)]
    with ExitStack() as stack:
        with in_parallel(tasks, workers) as results:
            indexer = None
            if site.context.has_search:
                indexer = stack.enter_context(Indexer(site.context.language.code))
                for record in artifacts.search_records():
                    indexer.add(record)
                indexer.start_writing()
            attached = site.prose.attached.union(*progress(results, "Writing", len(tasks)))
        _write(site, folder, artifacts.attachments(attached))
        if indexer:
            indexer.move_to(Path(folder, "pagefind"))


def _batches(artifacts: Sequence[Artifact]) -> Iterator[list[Artifact]]:
    named = defaultdict(list)
    for artifact in artifacts:
        named[artifact.batch].append(artifact)
    others = named.pop(None, [])
    yield from named.values()
    yield from in_batches(others, lambda artifact: 1, _FILES_A_TASK)


def _write(site: Site, folder: str, artifacts: Sequence[Artifact]) -> set[str]:
    """Returns the attachments that the pages made so far link."""
    for path, make, _ in artifacts:
        if (content := make()) is not None:
            file = os.path.join(folder, path)
            os.makedirs(os.path.dirname(file), exist_ok=True)
            with open(file, "wb") as stream:
                stream.write(content)
    site.forget_entries()
    return site.prose.attached
