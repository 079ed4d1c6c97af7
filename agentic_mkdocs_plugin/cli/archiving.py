"""The commands about the past: `changes`, `snapshot`, `verify` and `diff`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..findings import printable
from .options import PATH, audience_option, format_option, language_option, print_lines, reads_a_world

if TYPE_CHECKING:
    from ..host.project import Project


def _a_zip(context: click.Context, parameter: click.Parameter, path: Path) -> Path:
    """So that --force can never replace a file of the world."""
    if path.suffix.lower() != ".zip":
        raise click.BadParameter("the name must end with .zip.")
    return path


@click.command()
@reads_a_world
@click.option("-o", "--output", required=True, type=PATH, callback=_a_zip, help="The zip to write.")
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
    from ..archive.diff import counted, summary
    from ..host.snapshot import snapshot

    with project.loaded(use_directory_urls=False) as loaded:
        written = snapshot(loaded, output, at=at, with_deleted=with_deleted, force=force)
    description = written.description
    click.echo(f"Wrote {printable(str(output))}: {summary(description.fields())}")
    click.echo(f"To read it, unzip it and open {description.bag_name}/data/index.html")
    if description.audience == "private":
        click.echo("It holds the withheld files and all the sources: do not publish it.")
    else:
        withheld = counted(written.withheld, "file")
        click.echo(f"Withheld: {withheld}. To include every file, and the sources, add --audience private.")
    if written.deleted:
        click.echo(f"Of those, {written.deleted} only because of a later deletion: --with-deleted adds them.")
    if written.old_texts:
        click.echo("These hold text that the world no longer has. Read them before you publish it:")
        print_lines(printable(f"  {path}") for path in written.old_texts)


@click.command()
@click.argument("file", type=PATH)
def verify(file: Path) -> None:
    """Check that no file of a snapshot is changed, missing or extra. Fails if one is.

    \b
    agentic-site verify june.zip
    """
    from ..archive.diff import counted, summary
    from ..archive.reader import open_snapshot

    with open_snapshot(file) as archive:
        if faults := archive.faults():
            print_lines(printable(f"{fault.state}: {fault.path}") for fault in faults)
            problem = f"{file} is not as it was written: {counted(len(faults), 'file')} at fault."
            raise click.ClickException(printable(f"{problem} Get another copy."))
        what = summary(archive.description())
        click.echo(f"{printable(str(file))} is intact, in all its {len(archive)} files: {what}")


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
    from ..archive.diff import ALARM, as_json, as_text, compare
    from ..archive.reader import open_snapshot

    with open_snapshot(old) as before, open_snapshot(new) as after:
        comparison = compare(before, after)
    lines = as_json(comparison) if form == "json" else as_text(comparison)
    print_lines(click.style(line, fg="red", bold=True) if line.startswith(ALARM) else line for line in lines)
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
    from ..build.changes import as_json, as_markdown, as_text, story_since

    build = project.read(project.audience or "private")
    story = story_since(build, since)
    lines = (as_markdown if form == "markdown" else as_text)(story, build.world)
    print_lines([as_json(story)] if form == "json" else map(printable, lines))
