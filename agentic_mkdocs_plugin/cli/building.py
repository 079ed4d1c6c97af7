"""`build` and `serve`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from .options import audience_option, language_option, reads_a_world

if TYPE_CHECKING:
    from ..host.project import Project


@click.command()
@reads_a_world
@click.option("-o", "--output", required=True, type=click.Path(path_type=Path), help="The folder to write.")
@audience_option("public")
@language_option
@click.option(
    "--site-url", metavar="URL", help="Where the site will stand, for the sitemap and the 404 page."
)
@click.option("--strict", is_flag=True, help="Fail, and keep the old site, on any warning or error.")
@click.option(
    "--workers",
    type=click.IntRange(1),
    metavar="N",
    help="Processes that render. [default: the cores, up to 4]",
)
@click.option("--no-search", is_flag=True, help="Leave the search index out.")
def build(
    project: Project,
    output: Path,
    site_url: str | None,
    strict: bool,
    workers: int | None,
    no_search: bool,
) -> None:
    """Write the site.

    \b
    agentic-site build my-world -o site --site-url https://example.org/monde/
    """

    pages = project.write_site(output, site_url, strict, workers=workers, search=False if no_search else None)
    click.echo(f"Wrote {pages} pages to {output}")


@click.command()
@reads_a_world
@click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True, metavar="N")
@click.option(
    "--allow-host",
    multiple=True,
    metavar="NAME",
    help="Answer to this name too, as behind a proxy or a tunnel.",
)
@audience_option("private")
@language_option
def serve(project: Project, port: int, allow_host: tuple[str, ...]) -> None:
    """Preview the site on 127.0.0.1, and follow every change.

    \b
    agentic-site serve my-world --audience public
    """
    from ..build.output import scratch_folder
    from ..host.preview import PreviewBuilder
    from ..preview.server import HOST, serve

    with scratch_folder() as scratch:
        serve(PreviewBuilder(project, Path(scratch), f"{HOST}:{port}"), port, allow_host)


COMMANDS = (build, serve)
