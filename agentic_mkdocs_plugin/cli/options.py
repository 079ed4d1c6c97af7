"""What the commands share: options, the log and printing."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import click

_Command = TypeVar("_Command", bound=Callable[..., Any])


class _Log(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        colour = {"ERROR": "red", "WARNING": "yellow"}.get(record.levelname)
        prefix = click.style(f"{record.levelname.lower()}: ", fg=colour) if colour else ""
        click.echo(prefix + record.getMessage(), err=True)


def _set_up_log(context: click.Context, parameter: click.Parameter, verbose: bool) -> None:
    logger = logging.getLogger("mkdocs")
    logger.handlers, logger.propagate = [_Log()], False
    logger.setLevel(logging.WARNING)
    logging.getLogger("mkdocs.plugins.agentic").setLevel(logging.DEBUG if verbose else logging.INFO)


def reads_a_world(command: Callable[..., None]) -> Callable[..., None]:
    """Adds WORLD and its options. The command gets them, with --audience and --language, as one `project`."""

    @wraps(command)
    def with_project(**options: Any) -> None:
        from ..host.project import Project

        own = {field.name: options.pop(field.name) for field in fields(Project) if field.name in options}
        command(Project(**own), **options)

    path, decorated = click.Path(path_type=Path), cast(Callable[..., None], with_project)
    verbose = {"is_flag": True, "expose_value": False, "callback": _set_up_log, "help": "List every warning."}
    for decorate in (
        click.option("-v", "--verbose", **cast(Any, verbose)),
        click.option(
            "--layout", multiple=True, metavar="NAME", help="The world's layout. [default: detected]"
        ),
        click.option("-f", "--config-file", type=path, help="A mkdocs.yml that uses the plugin."),
        click.argument("world", required=False, type=path),
    ):
        decorated = decorate(decorated)
    return decorated


language_option = click.option(
    "--language", type=click.Choice(["fr", "en"]), help="The interface's language. [default: by layout]"
)


def audience_option(default: str) -> Callable[[_Command], _Command]:
    choice = click.Choice(["public", "private"])
    return click.option("--audience", type=choice, help=f"Who the site is for. [default: {default}]")


def format_option(*names: str) -> Callable[[_Command], _Command]:
    return click.option("--format", "form", type=click.Choice(names), default="text", show_default=True)


def print_lines(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(line)
