"""What the commands share: options, the log and printing."""

import logging
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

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


def reads_a_world(command: _Command) -> _Command:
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


def audience_option(default: str) -> Callable[[_Command], _Command]:
    choice = click.Choice(["public", "private"])
    return click.option("--audience", type=choice, help=f"Who the site is for. [default: {default}]")


def format_option(*names: str) -> Callable[[_Command], _Command]:
    return click.option("--format", "form", type=click.Choice(names), default="text", show_default=True)


def print_lines(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(line)
