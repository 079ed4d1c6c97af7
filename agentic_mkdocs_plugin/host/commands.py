"""What the `agentic-site` commands do, on MkDocs' own machinery."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

from mkdocs.commands.build import build as mkdocs_build
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import Abort
from mkdocs.livereload import LiveReloadServer

from ..checks import inspection
from ..findings import Refusal
from . import guards
from .output import replacing
from .project import Project
from .reporting import log

HOST = "127.0.0.1"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    try:
        with tempfile.TemporaryDirectory(prefix="agentic-site-") as folder:
            yield Path(folder)
    except Abort as abort:
        raise Refusal(abort.message) from None


def build(project: Project, output: Path, *, site_url: str | None, strict: bool) -> int:
    """Writes the site, and returns its number of pages."""
    output = output.resolve()
    with scratch_folder() as scratch:
        overrides = {"site_dir": str(scratch / "site"), "site_url": site_url, "strict": strict or None}
        config, plugin = project.load(scratch, **overrides)
        guards.check_site_dir(output, plugin.world_root(config))
        if output.is_relative_to(Path(config.docs_dir).resolve()):
            raise Refusal(f"The output folder {output} lies in docs_dir. Choose another folder.")
        with replacing(output) as new:
            config.site_dir = str(new)
            run_build(config)
            return sum(1 for _ in new.rglob("*.html"))


def run_build(config: MkDocsConfig) -> None:
    config.plugins.on_startup(command="build", dirty=False)
    try:
        mkdocs_build(config)
    finally:
        config.plugins.on_shutdown()


def inspect(project: Project) -> tuple[Path, inspection.Inspection]:
    """The world's folder, and all that is in it, whatever audience the configuration names."""
    with scratch_folder() as scratch:
        config, plugin = project.load(scratch, site_dir=str(scratch / "site"))
        root, settings = (
            plugin.world_root(config),
            replace(plugin.config.settings("private"), audience="private"),
        )
        return root, inspection.inspect(root, plugin.skipped_folders(config), settings)


def serve(project: Project, port: int) -> None:
    with scratch_folder() as scratch:
        overrides = {"site_dir": str(scratch / "site"), "dev_addr": f"{HOST}:{port}"}
        config, _ = project.load(scratch, **overrides)

        def rebuild() -> None:
            fresh, _ = project.load(scratch, **overrides)
            fresh.site_url = server.url
            mkdocs_build(fresh, serve_url=server.url)

        def error_page(code: int) -> bytes | None:
            page = scratch / "site" / f"{code}.html"
            return page.read_bytes() if page.is_file() else None

        server = LiveReloadServer(rebuild, HOST, port, config.site_dir, urlsplit(config.site_url or "/").path)
        server.error_handler = error_page
        config.plugins.on_startup(command="serve", dirty=False)
        try:
            rebuild()
            for path in (config.docs_dir, config.config_file_path, config.theme.custom_dir, *config.watch):
                if path and Path(path).exists():
                    server.watch(path)
            config.plugins.on_serve(server, config=config, builder=rebuild).serve()
        except KeyboardInterrupt:
            log.info("Stopped.")
        finally:
            server.shutdown()
            config.plugins.on_shutdown()
