"""The `agentic-site` command."""

from __future__ import annotations

import logging
import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import click

from .findings import Refusal
from .settings import Audience

_Command = TypeVar("_Command", bound=Callable[..., Any])


class _Log(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        colour = {"ERROR": "red", "WARNING": "yellow"}.get(record.levelname)
        prefix = click.style(f"{record.levelname.lower()}: ", fg=colour) if colour else ""
        click.echo(prefix + record.getMessage(), err=True)


@contextmanager
def _one_line_errors() -> Iterator[None]:
    try:
        yield
    except click.UsageError as error:
        if error.ctx and type(error).__name__ != "NoArgsIsHelpError":
            raise click.UsageError(
                f"{error.format_message()} See '{error.ctx.command_path} --help'."
            ) from None
        raise
    except Refusal as refusal:
        raise click.ClickException(str(refusal)) from None
    except BrokenPipeError:
        raise  # Click ends quietly when a reader such as `head` has had enough.
    except OSError as error:
        raise click.ClickException(f"{error.filename or 'The system'}: {error.strerror or error}.") from None


class _Group(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _one_line_errors():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _one_line_errors():
            return super().invoke(ctx)


def _set_up_log(context: click.Context, parameter: click.Parameter, verbose: bool) -> None:
    logger = logging.getLogger("mkdocs")
    logger.handlers, logger.propagate = [_Log()], False
    logger.setLevel(logging.WARNING)
    logging.getLogger("mkdocs.plugins.agentic").setLevel(logging.DEBUG if verbose else logging.INFO)


def _reads_a_world(command: _Command) -> _Command:
    path = click.Path(path_type=Path)
    for decorate in (
        click.option(
            "-v",
            "--verbose",
            is_flag=True,
            expose_value=False,
            callback=_set_up_log,
            help="List every warning.",
        ),
        click.option("-f", "--config-file", type=path, help="A mkdocs.yml that uses the plugin."),
        click.argument("world", required=False, type=path),
    ):
        command = decorate(command)
    return command


def _audience(default: str) -> Callable[[_Command], _Command]:
    choice = click.Choice(["public", "private"])
    return click.option("--audience", type=choice, help=f"Who the site is for. [default: {default}]")


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="agentic-mkdocs-plugin")
def main() -> None:
    """Turn a world of AI agents into a site. WORLD is its folder, by default the current one."""
    # Unwinds like Ctrl-C, so that no temporary copy of a private site stays behind.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]


@main.command()
@_reads_a_world
@click.option("-o", "--output", required=True, type=click.Path(path_type=Path), help="The folder to write.")
@_audience("public")
@click.option(
    "--site-url", metavar="URL", help="Where the site will stand, for the sitemap and the 404 page."
)
@click.option("--strict", is_flag=True, help="Fail, and keep the old site, on any warning or error.")
@click.option("--no-search", is_flag=True, help="Leave the search index out.")
def build(
    world: Path | None,
    config_file: Path | None,
    output: Path,
    audience: Audience | None,
    site_url: str | None,
    strict: bool,
    no_search: bool,
) -> None:
    """Write the site.

    \b
    agentic-site build my-world -o site --site-url https://example.org/monde/
    """
    from .host import commands
    from .host.project import Project

    project = Project(world, config_file, audience, search=not no_search)
    pages = commands.build(project, output, site_url=site_url, strict=strict)
    click.echo(f"Wrote {pages} pages to {output}")


@main.command()
@_reads_a_world
@click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True, metavar="N")
@_audience("private")
def serve(world: Path | None, config_file: Path | None, port: int, audience: Audience | None) -> None:
    """Preview the site on 127.0.0.1, and follow every change.

    \b
    agentic-site serve my-world --audience public
    """
    from .host import commands
    from .host.project import Project

    logging.getLogger("mkdocs.livereload").setLevel(logging.INFO)
    commands.serve(Project(world, config_file, audience), port)


def _format(*names: str) -> Callable[[_Command], _Command]:
    return click.option("--format", "form", type=click.Choice(names), default="text", show_default=True)


@main.command()
@_reads_a_world
@_format("text", "json", "github")
@click.option("--strict", is_flag=True, help="Fail on a warning too.")
def check(world: Path | None, config_file: Path | None, form: str, strict: bool) -> None:
    """List what is off in a world, with file, line and remedy. Fails on an error.

    \b
    agentic-site check my-world --strict --format github
    """
    from .checks import formats
    from .host import commands
    from .host.project import Project

    root, inspection = commands.inspect(Project(world, config_file))
    findings = inspection.findings
    if form == "github":
        from_repository = os.path.relpath(root, os.environ.get("GITHUB_WORKSPACE", "."))
        _print(formats.findings_as_annotations(findings, Path(from_repository).as_posix()))
    else:
        _print(formats.findings_as_json(findings) if form == "json" else formats.findings_as_text(findings))
    failing = ("error", "warning") if strict else ("error",)
    sys.exit(any(finding.severity in failing for finding in findings))


@main.command()
@_reads_a_world
@_format("text", "json")
def audit(world: Path | None, config_file: Path | None, form: str) -> None:
    """List every file as public or withheld, with the rule that decided.

    \b
    agentic-site audit my-world | grep ^public
    """
    from .checks import formats
    from .host import commands
    from .host.project import Project

    files = commands.inspect(Project(world, config_file))[1].audit
    _print(formats.audit_as_json(files) if form == "json" else formats.audit_as_text(files))


def _print(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(line)
