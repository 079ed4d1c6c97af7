"""`build` and `serve`."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..findings import UserError
from .options import PATH, audience_option, language_option, reads_a_world

if TYPE_CHECKING:
    from ..host.project import Project


@click.command()
@reads_a_world
@click.option("-o", "--output", required=True, type=PATH, help="The folder to write.")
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
@click.option("--encrypt", is_flag=True, help="Lock a private site with AGENTIC_PASSPHRASE, or ask for one.")
def build(project: "Project", output: Path, no_search: bool, encrypt: bool, **options: Any) -> None:
    """Write the site.

    \b
    agentic-site build my-world -o site --site-url https://example.org/monde/
    """
    if encrypt and project.audience != "private":
        raise click.UsageError("--encrypt locks the private site, so it needs --audience private.")
    passphrase, search = _passphrase() if encrypt else None, False if no_search else None
    pages = project.write_site(output, passphrase=passphrase, search=search, **options)
    click.echo(f"Wrote the locked site to {output}" if encrypt else f"Wrote {pages} pages to {output}")


def _passphrase() -> str:
    from ..build.lock import checked_passphrase

    # It leaves the environment, which git, hooks and `!ENV` can read.
    if passphrase := os.environ.pop("AGENTIC_PASSPHRASE", ""):
        return checked_passphrase(passphrase)
    if not (sys.stdin and sys.stdin.isatty()):
        raise UserError("--encrypt needs a passphrase. Set AGENTIC_PASSPHRASE, or run this in a terminal.")
    return checked_passphrase(click.prompt("Passphrase", hide_input=True, confirmation_prompt=True, err=True))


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
def serve(project: "Project", port: int, allow_host: tuple[str, ...]) -> None:
    """Preview the site on 127.0.0.1, and follow every change.

    \b
    agentic-site serve my-world --audience public
    """
    from ..build.output import scratch_folder
    from ..host.preview import PreviewBuilder
    from ..preview.server import HOST, serve

    with scratch_folder() as scratch:
        serve(PreviewBuilder(project, scratch, f"{HOST}:{port}"), port, allow_host)
