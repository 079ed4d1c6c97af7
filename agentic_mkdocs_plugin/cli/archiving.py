"""The commands about the past: `changes`, `snapshot`, `verify` and `diff`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..findings import UserError, printable
from .options import (
    PATH,
    audience_option,
    format_option,
    language_option,
    print_json,
    print_lines,
    reads_a_world,
)

if TYPE_CHECKING:
    from ..host.project import Project


@click.command()
@reads_a_world
@click.option("-o", "--output", required=True, type=PATH, help="The zip to write.")
@audience_option("public")
@language_option
@click.option("--at", metavar="REV_OR_DATE", help="Archive a git revision, or the last commit by a date.")
@click.option("--with-deleted", is_flag=True, help="With --at, give the public the files deleted since, too.")
@click.option("--force", is_flag=True, help="Replace the zip if it exists.")
def snapshot(project: "Project", output: Path, at: str | None, with_deleted: bool, force: bool) -> None:
    """Freeze the world into one zip, which opens with no server and no network.

    \b
    agentic-site snapshot my-world -o june.zip --at 2026-06-30
    """
    from ..host.snapshot import snapshot

    if output.suffix.lower() != ".zip":  # So that --force can never replace a file of the world.
        raise click.BadParameter("the name must end with .zip.", param_hint=["-o", "--output"])
    with project.loaded(use_directory_urls=False) as loaded:
        print_lines(snapshot(loaded, output, at=at, with_deleted=with_deleted, force=force))


@click.command()
@click.argument("file", type=PATH)
def verify(file: Path) -> None:
    """Check that no file of a snapshot is changed, missing or extra. Fails if one is.

    \b
    agentic-site verify june.zip
    """
    from ..archive.bag import open_snapshot
    from ..archive.diff import counted, summary

    with open_snapshot(file) as archive:
        if faults := archive.faults():
            print_lines(f"{fault.state}: {fault.path}" for fault in faults)
            problem = f"{file} is not as it was written: {counted(len(faults), 'file')} at fault."
            raise UserError(f"{problem} Get another copy.")
        print_lines([f"{file} is intact, in all its {len(archive)} files: {summary(archive.description())}"])


@click.command()
@click.argument("old", type=PATH)
@click.argument("new", type=PATH)
@format_option("text", "json")
@click.option("--strict", is_flag=True, help="Fail if an append-only stream lost or changed an entry.")
def diff(old: Path, new: Path, form: str, strict: bool) -> None:
    """Tell what happened between two snapshots.

    \b
    agentic-site diff june.zip july.zip
    """
    from ..archive.bag import open_snapshot
    from ..archive.diff import ALARM, as_data, as_text, compare

    with open_snapshot(old) as before, open_snapshot(new) as after:
        comparison = compare(before, after)
    if form == "json":
        print_json(as_data(comparison))
    else:
        for line in map(printable, as_text(comparison)):
            click.echo(click.style(line, fg="red", bold=True) if line.startswith(ALARM) else line)
    sys.exit(strict and any(change.breaks_append_only for change in comparison.changes))


@click.command()
@reads_a_world
@click.option(
    "--since", required=True, metavar="REV_OR_DATE", help="After a git revision, or from a date on."
)
@audience_option("private")
@format_option("text", "json", "markdown")
def changes(project: "Project", since: str, form: str) -> None:
    """Tell what happened in the world, day by day, from its commits.

    \b
    agentic-site changes my-world --since 2026-07-22
    """
    from ..build.changes import as_data, as_markdown, as_text, story_since

    build = project.read(project.audience or "private")
    story = story_since(build, since)
    if form == "json":
        print_json(as_data(story))
    else:
        print_lines((as_markdown if form == "markdown" else as_text)(story, build.world))
