"""`agentic-site serve`: re-reads only what changed, and renders a page when it is asked for."""

from __future__ import annotations

import gc
from contextlib import ExitStack, closing

from ..commands import scratch_folder
from ..project import Project
from ..reporting import log
from .live_site import LiveSite
from .server import Server

HOST = "127.0.0.1"


def preview(project: Project, port: int) -> None:
    gc.disable()  # The site collects when no request is waiting.
    try:
        with ExitStack() as stack:
            scratch = stack.enter_context(scratch_folder())
            site = stack.enter_context(closing(LiveSite(project, scratch, f"{HOST}:{port}")))
            site.start()
            stack.enter_context(closing(Server((HOST, port), site)))
            log.info("Serving on %s", site.url)
            site.run()
    except KeyboardInterrupt:
        log.info("Stopped.")
    finally:
        gc.freeze()
