"""`changes`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from ..findings import printable
from .options import audience_option, format_option, print_lines, reads_a_world

if TYPE_CHECKING:
    from ..host.project import Project


@click.command()
@reads_a_world
@click.option(
    "--since", required=True, metavar="REV_OR_DATE", help="After a git revision, or from a date on."
)
@audience_option("private")
@format_option("text", "json", "markdown")
def changes(project: Project, since: str, form: str) -> None:
    """Tell what happened in the world, day by day, from its commits.

    \b
    agentic-site changes my-world --since 2026-07-22
    """
    from ..build.changes import as_json, as_markdown, as_text, story_since

    build = project.read(project.audience or "private")
    story = story_since(build, since)
    lines = (as_markdown if form == "markdown" else as_text)(story, build.world)
    print_lines([as_json(story)] if form == "json" else map(printable, lines))


COMMANDS = (changes,)
