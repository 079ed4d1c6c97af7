"""What the commands share: options, the log, printing, and stopping on a signal."""

import _thread
import json
import logging
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

import click

from ..findings import printable
from ..workers import without_full_collections

_Command = TypeVar("_Command", bound=Callable[..., Any])
PATH = click.Path(path_type=Path)
language_option = click.option(
    "--language", type=click.Choice(["fr", "en"]), help="The interface's language. [default: by layout]"
)
_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
_RETRY_SECONDS = 0.02


class _Log(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        colour = {"ERROR": "red", "WARNING": "yellow"}.get(record.levelname)
        prefix = click.style(f"{record.levelname.lower()}: ", fg=colour) if colour else ""
        click.echo(prefix + record.getMessage(), err=True)


def _set_up_log(verbose: bool) -> None:
    logger = logging.getLogger("mkdocs")
    logger.handlers, logger.propagate = [_Log()], False
    logger.setLevel(logging.WARNING)
    logging.getLogger("mkdocs.plugins.agentic").setLevel(logging.DEBUG if verbose else logging.INFO)


def reads_a_world(command: Callable[..., None]) -> Callable[..., None]:
    """Adds WORLD and its options. The command gets them, with --audience and --language, as one `project`."""

    @click.argument("world", required=False, type=PATH)
    @click.option("-f", "--config-file", type=PATH, help="A mkdocs.yml that uses the plugin.")
    @click.option("--layout", multiple=True, metavar="NAME", help="The world's layout. [default: detected]")
    @click.option("-v", "--verbose", is_flag=True, help="List every warning.")
    @wraps(command)
    def with_project(verbose: bool, **options: Any) -> None:
        _set_up_log(verbose)
        with without_full_collections():
            from ..host.project import Project

            own = {each.name: options.pop(each.name) for each in fields(Project) if each.name in options}
            command(Project(**own), **options)

    return with_project


def audience_option(default: str) -> Callable[[_Command], _Command]:
    choice = click.Choice(["public", "private"])
    return click.option("--audience", type=choice, help=f"Who the site is for. [default: {default}]")


def format_option(*names: str) -> Callable[[_Command], _Command]:
    return click.option("--format", "form", type=click.Choice(names), default="text", show_default=True)


def is_verbose() -> bool:
    return logging.getLogger("mkdocs.plugins.agentic").isEnabledFor(logging.DEBUG)


def print_lines(lines: Iterable[str]) -> None:
    for line in lines:
        click.echo(printable(line))


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=1))


def print_as(form: str, value: object, lines: Iterable[str]) -> None:
    print_json(value) if form == "json" else print_lines(lines)


@contextmanager
def stopping_on_signals() -> Iterator[None]:
    """A request to stop unwinds the command, so that no temporary copy of a private site stays behind."""
    for number in _SIGNALS:
        # Under nohup the signal is ignored, and stays so.
        if signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
    handled = [number for number in _SIGNALS if signal.getsignal(number) is signal.default_int_handler]
    report = sys.unraisablehook

    def interrupt_again(dropped: "sys.UnraisableHookArgs") -> None:
        """Python drops an exception that is raised in a finalizer, as during a garbage collection."""
        if dropped.exc_type is KeyboardInterrupt and handled:
            # Later, as it would be dropped here too.
            timer = threading.Timer(_RETRY_SECONDS, _send_to_main_thread, handled[:1])
            timer.daemon = True
            timer.start()
        else:
            report(dropped)

    sys.unraisablehook = interrupt_again
    try:
        yield
    finally:
        sys.unraisablehook = report


def _send_to_main_thread(number: signal.Signals) -> None:
    if sys.platform == "win32":
        _thread.interrupt_main(number)
    else:
        # A real signal ends a wait, and is held back while workers start or stop.
        signal.pthread_kill(threading.main_thread().ident or 0, number)
