"""A preview collects garbage when it is idle, and still frees its worlds when it never is."""

import gc
import weakref
from contextlib import closing

from agentic_mkdocs_plugin.host.preview import PreviewBuilder
from agentic_mkdocs_plugin.host.project import Project
from agentic_mkdocs_plugin.preview.live_site import LiveSite

from ..helpers import free_port, write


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
