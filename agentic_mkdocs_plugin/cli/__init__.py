"""The `agentic-site` command. A command imports what it needs when it runs, so that `--help` is quick."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from ..findings import UserError
from . import archiving, asking, building, checking, starting
from .options import stopping_on_signals

_MODULES = (archiving, asking, building, checking, starting)
_COMMANDS = [each for module in _MODULES for each in vars(module).values() if isinstance(each, click.Command)]


@contextmanager
def _one_line_errors() -> Iterator[None]:
    try:
        yield
    except click.UsageError as error:
        if error.ctx and type(error).__name__ != "NoArgsIsHelpError":
            hint = f"See '{error.ctx.command_path} --help'."
            raise click.UsageError(f"{error.format_message()} {hint}") from None
        raise
    except UserError as error:
        raise click.ClickException(str(error)) from None
    except MemoryError:
        raise click.ClickException("The memory ran out. Free some, or set `workers: 1`.") from None
    except BrokenPipeError:
        raise  # Click ends quietly when a reader such as `head` has had enough.
    except OSError as error:
        raise click.ClickException(f"{error.filename or 'The system'}: {error.strerror or error}.") from None


class _Group(click.Group):
    parse_args = _one_line_errors()(click.Group.parse_args)
    invoke = _one_line_errors()(click.Group.invoke)


@click.group(cls=_Group, commands=_COMMANDS, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="agentic-mkdocs-plugin")
@click.pass_context
def main(context: click.Context) -> None:
    """Turn a world of AI agents into a site. WORLD is its folder, by default the current one.

    \b
    agentic-site serve my-world
    agentic-site audit my-world
    agentic-site build my-world -o site
    """
    if os.environ.get("NO_COLOR"):
        context.color = False
    if os.environ.get("SOURCE_DATE_EPOCH") == "":  # It means "unset", but MkDocs fails on it.
        del os.environ["SOURCE_DATE_EPOCH"]
    context.with_resource(stopping_on_signals())
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
