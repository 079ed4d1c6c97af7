"""Times commands and the preview, as real processes."""

from __future__ import annotations

import hashlib
import json
import os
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


def timed(
    command: Sequence[str | Path], folder: Path, given: bytes = b"", expected: int = 0
) -> tuple[float, float]:
    """The seconds that a command takes, and the peak memory of its largest process in MB."""
    start, quiet = time.perf_counter(), subprocess.DEVNULL
    with subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet) as process:
        assert process.stdin
        with process.stdin:
            process.stdin.write(given)
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) != expected:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    return time.perf_counter() - start, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def agent_times(world: Path) -> dict[str, float]:
    """The hook meets a new slip, so it also reads the session as it was committed."""
    session = next(file for file in sorted(world.glob("sessions/*.md")) if b"scoring:" in file.read_bytes())
    event, original = (
        {"hook_event_name": "PostToolUse", "tool_input": {"file_path": str(session)}},
        session.read_bytes(),
    )
    session.write_bytes(re.sub(rb"scoring:\w+", b"scoring:oui", original, count=1))
    times = {
        "hook": timed([*OURS, "hook"], world, json.dumps(event).encode(), expected=2)[0],
        "check --only": timed([*OURS, "check", "--only", session], world)[0],
        "search": timed([*OURS, "search", "mémoire règle"], world)[0],
    }
    session.write_bytes(original)
    return times


def files_in(site: Path) -> dict[Path, bytes]:
    files = (file for file in site.rglob("*") if file.is_file())
    return {file.relative_to(site): hashlib.sha256(file.read_bytes()).digest() for file in files}


def changed_by_a_feed_line(world: Path, site: Path) -> float:
    """Appends an entry on the feed's last day, commits it, and gives the share of files that differ, in %."""
    feed, before = world / "records/FEED.md", files_in(site)
    text = feed.read_text(encoding="utf-8")
    day, agent = re.findall(r"\[(\d{4}-\d\d-\d\d)", text)[-1], re.findall(r"@[a-z]+", text)[-1]
    feed.write_text(f"{text}- [{day} 23:59:59] {agent} · routine · Une ligne de plus, pour P-001.\n", "utf-8")
    identity = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.org")
    subprocess.run(["git", "-C", world, *identity, "commit", "--quiet", "-am", "One line"], check=True)
    timed([*OURS, "build", world, "-o", site], world.parent)
    after = files_in(site)
    return 100 * sum(before.get(path) != after.get(path) for path in {*before, *after}) / len(after)


def largest_list_page(site: Path) -> float:
    pages = sorted(site.rglob("*.html"), key=lambda page: page.stat().st_size, reverse=True)
    return next(page for page in pages if not _ONE_TEXT.search(page.read_bytes())).stat().st_size / 1000


def preview_times(world: Path) -> dict[str, float]:
    """Each edit comes a second after the last, while the background is still checking and indexing."""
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
        text = original = file.read_text(encoding="utf-8")
        times = []
        fetch(url)
        for number in range(_EDITS):
            time.sleep(_PAUSE_SECONDS)
            text = edited(text, f"témoin{number}")
            file.write_text(text, encoding="utf-8")
            times.append(seconds_until(url, f"témoin{number}", time.perf_counter()))
        file.write_text(original, encoding="utf-8")
        return statistics.median(times)

    agent = f"agents/{min(world.glob('agents/*/identity.md')).parent.name}/"
    start = time.perf_counter()
    with subprocess.Popen([*OURS, "serve", world, "--port", str(port)], stderr=subprocess.DEVNULL) as process:
        try:
            times = {"preview start": seconds_until(agent, "ag-page--agent", start)}
            while 'id="cited_by"' not in (page := fetch(agent)):
                fetch("livereload/" + re.findall(r"\}\)\((\d+)\)</script>", page)[-1])  # As a browser waits.
            times["preview, whole page"] = time.perf_counter() - start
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
