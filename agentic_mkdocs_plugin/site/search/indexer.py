"""Talks to Pagefind's binary, which works in the background. Its own Python API sleeps on every call."""

from __future__ import annotations

import base64
import json
import os
import shutil
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from ...findings import UserError
from .records import Record

_UNUSED = ("pagefind-*ui.*", "pagefind-highlight.js", "pagefind-worker.js", "wasm.unknown.pagefind")


class Indexer:
    """A message is JSON in base 64, then a comma. Each request gets one answer, which we do not wait for."""

    def __init__(self, language: str) -> None:
        from pagefind.service import get_executable  # It brings asyncio, which is slow to import.

        executable = get_executable()
        if executable is None:
            raise UserError(
                "Search needs Pagefind. Run `pip install 'pagefind[bin]'`, or set `search: false`."
            )
        self._scratch = tempfile.TemporaryDirectory(prefix="agentic-search-")
        self._folder = Path(self._scratch.name)
        self._sent = 0
        # In a folder of its own and without its variables, Pagefind finds no configuration but ours.
        env = {name: value for name, value in os.environ.items() if not name.startswith("PAGEFIND_")}
        with (self._folder / "answers").open("wb") as answers, (self._folder / "log").open("wb") as log:
            self._process = subprocess.Popen(
                [executable, "--service"],
                cwd=self._folder,
                env=env,
                stdin=subprocess.PIPE,
                stdout=answers,
                stderr=log,
            )
        self._send(type="NewIndex", config={"force_language": language})

    def __enter__(self) -> Indexer:
        return self

    def __exit__(self, *exception: object) -> None:
        self._process.kill()
        with suppress(OSError), self._process:
            pass
        self._scratch.cleanup()

    def add(self, record: Record) -> None:
        self._send(type="AddFile", index_id=0, url=f"/{self._sent}", file_contents=record.page())

    def start_writing(self) -> None:
        self._send(type="WriteFiles", index_id=0, output_path="index")

    @property
    def is_working(self) -> bool:
        return (
            self._process.poll() is None and (self._folder / "answers").read_bytes().count(b",") < self._sent
        )

    def move_to(self, destination: Path) -> None:
        while self.is_working:
            time.sleep(0.03)
        self._check_answers()
        index = self._folder / "index"
        for pattern in _UNUSED:
            for file in index.glob(pattern):
                file.unlink()
        shutil.rmtree(destination, ignore_errors=True)
        shutil.move(index, destination)

    def _send(self, **payload: object) -> None:
        assert self._process.stdin
        self._sent += 1
        message = json.dumps({"message_id": self._sent, "payload": payload}, ensure_ascii=False)
        with suppress(OSError):  # It has died, which `move_to` reports.
            self._process.stdin.write(base64.b64encode(message.encode()) + b",")
            self._process.stdin.flush()

    def _check_answers(self) -> None:
        messages = (self._folder / "answers").read_bytes().split(b",")[:-1]
        answers = [json.loads(base64.b64decode(message))["payload"] for message in messages]
        errors = [answer["message"] for answer in answers if answer["type"] == "Error"]
        if errors or len(answers) < self._sent:
            said = " ".join([*errors[:1], *(self._folder / "log").read_text(errors="replace").split()])
            raise UserError(
                f"Pagefind failed ({said[-200:] or 'it was killed'}). Set `search: false` to go on."
            )
