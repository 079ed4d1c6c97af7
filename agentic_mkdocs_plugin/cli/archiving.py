"""`snapshot`, `verify` and `diff`."""

import click

COMMANDS: tuple[click.Command, ...] = ()
