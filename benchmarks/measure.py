"""Times commands and the preview, as real processes."""

from __future__ import annotations

import json
import re
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from http.client import HTTPConnection
from pathlib import Path

OURS = (sys.executable, "-m", "agentic_mkdocs_plugin")
_EDITS = 5
_PAUSE_SECONDS = 1
_ONE_TEXT = re.compile(rb"ag-page--(?:document|session|protocol|agent|version)\"")


class Figures:
    def __init__(self) -> None:
        self.names: dict[str, list[float]] = {}

    def add(self, figures: Mapping[str, float]) -> None:
        for name, figure in figures.items():
            self.names.setdefault(name, []).append(figure)

    def median(self, name: str) -> float | None:
        return statistics.median(self.names[name]) if name in self.names else None


def timed(command: Sequence[str | Path], folder: Path) -> tuple[float, float]:
    """The seconds that a command takes, and on Linux its own peak memory in MB."""
    start, peak = time.perf_counter(), 0.0
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        while process.poll() is None:
            with suppress(OSError):
                found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
                peak = int(found[1]) * 1024 / 1e6 if found else peak
            time.sleep(0.02)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return time.perf_counter() - start, peak


def largest_list_page(site: Path) -> float:
    pages = sorted(site.rglob("*.html"), key=lambda page: page.stat().st_size, reverse=True)
    return next(page for page in pages if not _ONE_TEXT.search(page.read_bytes())).stat().st_size / 1000


def preview_times(world: Path) -> dict[str, float]:
    """Each edit comes a second after the last, while the background is still reading and indexing."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]

    def fetch(url: str) -> str:
        with suppress(ConnectionError):
            connection = HTTPConnection("127.0.0.1", port)
            connection.request("GET", f"/{url}")
            return connection.getresponse().read().decode()
        return ""

    def seconds_until(url: str, text: str, start: float) -> float:
        while text not in fetch(url):
            if process.poll() is not None:
                raise subprocess.CalledProcessError(process.returncode, process.args)
            time.sleep(0.01)
        return time.perf_counter() - start

    def edit_time(file: Path, url: str, edited: Callable[[str, str], str]) -> float:
        original, times = file.read_text(encoding="utf-8"), []
        fetch(url)
        for number in range(_EDITS):
            time.sleep(_PAUSE_SECONDS)
            file.write_text(edited(original, f"témoin{number}"), encoding="utf-8")
            times.append(seconds_until(url, f"témoin{number}", time.perf_counter()))
        file.write_text(original, encoding="utf-8")
        return statistics.median(times)

    start = time.perf_counter()
    with subprocess.Popen([*OURS, "serve", world, "--port", str(port)], stderr=subprocess.DEVNULL) as process:
        try:
            times = {"preview start": seconds_until("", "ag-page--home", start)}
            identity = next(
                page for page in json.loads(fetch("api/pages.json")) if page["kind"] == "identity"
            )
            vote = next(each for each in json.loads(fetch("api/sessions.json")) if each["type"] == "binary")
            return times | {
                "edited identity": edit_time(world / identity["source"], identity["url"], "{}\n{}\n".format),
                "changed ballot": edit_time(world / vote["source"], vote["url"], _with_another_ballot),
                "new feed entry": edit_time(
                    world / "records/FEED.md", "feed/", "{}\n- [2027-01-01] {}\n".format
                ),
            }
        finally:
            process.terminate()


def _with_another_ballot(session: str, word: str) -> str:
    return re.sub(r"scoring:\w+", f"scoring:abstention {word}", session, count=1)
