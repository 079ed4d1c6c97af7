"""Writes all of our files, on several cores, while Pagefind indexes."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from ..progress import progress
from ..site.pages import Page
from ..site.search.indexer import Indexer
from ..workers import in_batches, in_parallel
from . import sitemap
from .attachments import attachment_bytes
from .docs_dir import search_records
from .printer import Printer

_FILES_A_TASK = 50


def write_site(printer: Printer, taken: Collection[str], workers: int, *, with_pages: bool) -> None:
    """`taken` are the paths of the user's own files. Without pages, MkDocs has written those."""
    site, folder = printer.site, printer.config.site_dir
    pages = [page for page in site.pages.values() if with_pages and page.path not in taken]
    data = [path for path in site.data_files() if path not in taken]
    tasks = [partial(_write_pages, printer, some) for some in _page_batches(pages)]
    # One task, as the feeds and the cards each share their preparation.
    tasks.insert(0, partial(_write_data, printer, [*data, *sitemap.PATHS]))
    with ExitStack() as stack:
        with in_parallel(tasks, workers) as results:
            indexer = None
            if site.stage.has_search:
                indexer = stack.enter_context(Indexer(site.stage.language.code))
                for record in search_records(site.stage, printer.files):
                    indexer.add(record)
                indexer.start_writing()
            for attached in progress(results, "Writing", len(tasks)):
                site.prose.attached |= attached
        for path, url in site.attachments().items():
            if (content := attachment_bytes(site.stage.world, path)) is not None:
                _write(folder, url, content)
        if indexer:
            indexer.move_to(Path(folder, "pagefind"))


def _page_batches(pages: Sequence[Page]) -> Iterator[list[Page]]:
    months = defaultdict(list)
    for page in pages:
        months[page.month].append(page)
    others = months.pop(None, [])
    yield from months.values()
    yield from in_batches(others, lambda page: 1, _FILES_A_TASK)


def _write_pages(printer: Printer, pages: Sequence[Page]) -> set[str]:
    for page in pages:
        _write(printer.config.site_dir, page.path, printer.page(page))
    printer.site.forget_entries()
    return printer.site.prose.attached


def _write_data(printer: Printer, paths: Sequence[str]) -> set[str]:
    for path in paths:
        if make := printer.data_at(path):
            _write(printer.config.site_dir, path, make())
    return set()


def _write(folder: str, path: str, content: bytes) -> None:
    file = os.path.join(folder, path)
    os.makedirs(os.path.dirname(file), exist_ok=True)
    with open(file, "wb") as stream:
        stream.write(content)
