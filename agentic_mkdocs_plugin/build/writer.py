"""Writes artifacts to a folder, on several cores."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from ..progress import progress
from ..site.site import Site
from ..workers import in_batches, in_parallel
from .artifacts import Artifact, Artifacts

_FILES_A_TASK = 50
_Save = Callable[[str, bytes], None]


def write_site(artifacts: Artifacts, save: _Save, workers: int, *, with_pages: bool) -> None:
    """Without pages where MkDocs has written them."""
    site = artifacts.site
    # The search index is the longest task, so it starts while this process lists the pages.
    indexing = [partial(_write, site, save, artifacts.search())] if site.context.has_search else []
    site.context.world.timeline  # noqa: B018 (Both need it, so it is made before the fork.)
    with in_parallel(indexing, workers) as indexed:
        every = [*artifacts.data(), *(artifacts.pages() if with_pages else ())]
        tasks = [partial(_write, site, save, batch) for batch in _batches(every)]
        with in_parallel(tasks, workers) as results:
            attached = site.prose.attached.union(*progress(results, "Writing", len(tasks)), *indexed)
    _write(site, save, artifacts.attachments(attached))


def save_in(folder: str, path: str, content: bytes) -> None:
    file = os.path.join(folder, path)
    os.makedirs(os.path.dirname(file), exist_ok=True)
    with open(file, "wb") as stream:
        stream.write(content)


def _batches(artifacts: Sequence[Artifact]) -> Iterator[list[Artifact]]:
    named = defaultdict(list)
    for artifact in artifacts:
        named[artifact.batch].append(artifact)
    others = named.pop(None, [])
    yield from named.values()
    yield from in_batches(others, lambda artifact: 1, _FILES_A_TASK)


def _write(site: Site, save: _Save, artifacts: Iterable[Artifact]) -> set[str]:
    """Returns the attachments that the pages made so far link."""
    for path, make, _ in artifacts:
        if (content := make()) is not None:
            save(path, content)
    site.forget_entries()
    return site.prose.attached
