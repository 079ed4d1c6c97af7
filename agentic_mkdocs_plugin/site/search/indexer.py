"""Runs Pagefind's binary, in the background: its Python API sleeps on every call."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

from pagefind.service import get_executable

from ...findings import Refusal
from .records import Record

_UNUSED = ("pagefind-*ui.*", "pagefind-highlight.js", "pagefind-worker.js", "wasm.unknown.pagefind")


class Indexer:
    def __init__(self, records: Iterable[Record], language: str) -> None:
        executable = get_executable()
        if executable is None:
            raise Refusal("Search needs Pagefind. Run `pip install 'pagefind[bin]'`, or set `search: false`.")
        self._scratch = tempfile.TemporaryDirectory(prefix="agentic-search-")
        folder = Path(self._scratch.name)
        (folder / "records").mkdir()
        for number, record in enumerate(records):
            (folder / f"records/{number:06}.html").write_bytes(record.page().encode())
        # In a folder of its own and without its variables, Pagefind finds no configuration but ours.
        self._process = subprocess.Popen(
            [
                executable,
                "--site",
                "records",
                "--output-path",
                "index",
                "--force-language",
                language,
                "--silent",
            ],
            cwd=folder,
            env={name: value for name, value in os.environ.items() if not name.startswith("PAGEFIND_")},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )

    def finish(self, destination: Path) -> None:
        try:
            output = self._process.communicate()[0].decode(errors="replace")
            if self._process.returncode:
                raise Refusal(
                    f"Pagefind failed ({' '.join(output.split())[-200:]}). Set `search: false` to go on."
                )
            index = Path(self._scratch.name, "index")
            shutil.copytree(index, destination, ignore=shutil.ignore_patterns(*_UNUSED), dirs_exist_ok=True)
        finally:
            self.close()

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._scratch.cleanup()
