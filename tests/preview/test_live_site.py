"""A save waits neither for the checks of the world that it makes out of date, nor for its garbage."""

import gc
import weakref
from contextlib import closing

from agentic_mkdocs_plugin.host.preview import PreviewBuilder
from agentic_mkdocs_plugin.host.project import Project
from agentic_mkdocs_plugin.preview.live_site import LiveSite

from ..helpers import CONFIG, eventually, fetch, free_port, serving, write

ENDLESS_CHECKS = """
import time
from pathlib import Path
from agentic_mkdocs_plugin.checks.linter import Linter

def step(self):
    Path("checking").touch()
    while True:
        time.sleep(0.01)

Linter.run_one_step = step
"""


def test_a_save_ends_a_step_of_the_checks(tmp_path, monkeypatch):
    files = {
        "mkdocs.yml": CONFIG,
        "docs/x.md": "",
        "world/a.md": "Un",
        "lib/sitecustomize.py": ENDLESS_CHECKS,
    }
    monkeypatch.setenv("PYTHONPATH", str(write(tmp_path, files) / "lib"))
    with serving("agentic-site", cwd=tmp_path) as url:
        for text in ("Bonjour", "Salut"):
            eventually((tmp_path / "checking").exists)
            (tmp_path / "checking").unlink()
            write(tmp_path, {"world/a.md": text})
            eventually(lambda: text in fetch(f"{url}files/a/"))  # noqa: B023


def test_changes_that_leave_no_idle_moment_pile_up_no_worlds(tmp_path):
    write(tmp_path, {"world/a.md": "Un", "scratch/.keep": ""})
    builder = PreviewBuilder(Project(tmp_path / "world"), tmp_path / "scratch", f"127.0.0.1:{free_port()}")
    worlds = weakref.WeakSet()
    gc.disable()
    try:
        with closing(LiveSite(builder)) as live:
            for _ in range(5):
                live.build()
                worlds.add(live._build.world)
            assert len(worlds) <= 2
    finally:
        gc.enable()
