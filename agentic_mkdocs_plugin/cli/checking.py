"""`check`, `audit` and `export`: the commands that read a world without building its site."""

from __future__ import annotations

import os
import sys
from pathlib import Path

import click

from .options import format_option, print_lines, reads_a_world


@click.command()
@reads_a_world
@format_option("text", "json", "github")
@click.option("--strict", is_flag=True, help="Fail on a warning too.")
@click.option(
    "--commits", metavar="RANGE", help="Audit these commits too, such as HEAD or origin/main..HEAD."
)
def check(world: Path | None, config_file: Path | None, form: str, strict: bool, commits: str | None) -> None:
    """List what is off in a world, with file, line and remedy. Fails on an error.

    \b
    agentic-site check my-world --strict --format github
    agentic-site check my-world --commits origin/main..HEAD
    """
    from ..checks import formats
    from ..checks.commits import audit_commits
    from ..host import commands
    from ..host.project import Project

    root, inspection, *_ = commands.inspect(Project(world, config_file))
    findings = list(inspection.findings)
    if commits is not None:
        history = audit_commits(root, commits, inspection.world)
        findings += history.findings
        click.echo(history, err=True)
    if form == "github":
        from_repository = os.path.relpath(root, os.environ.get("GITHUB_WORKSPACE", "."))
        print_lines(formats.findings_as_annotations(findings, Path(from_repository).as_posix()))
    else:
        print_lines(
            formats.findings_as_json(findings) if form == "json" else formats.findings_as_text(findings)
        )
    failing = ("error", "warning") if strict else ("error",)
    sys.exit(any(finding.severity in failing for finding in findings))


@click.command()
@reads_a_world
@format_option("text", "json")
def audit(world: Path | None, config_file: Path | None, form: str) -> None:
    """List every file as public or withheld, with the rule that decided.

    \b
    agentic-site audit my-world | grep ^public
    """
    from ..checks import formats
    from ..host import commands
    from ..host.project import Project

    reading = commands.inspect(Project(world, config_file))
    files = [*reading.inspection.audit, *reading.docs_dir]
    print_lines(formats.audit_as_json(files) if form == "json" else formats.audit_as_text(files))


@click.command()
@reads_a_world
@click.option("-o", "--output", required=True, type=click.Path(path_type=Path), help="The folder to write.")
@format_option("text", "json")
def export(world: Path | None, config_file: Path | None, output: Path, form: str) -> None:
    """Write the public's sources as a template to fork, and list what was stripped.

    \b
    agentic-site export my-world -o my-template
    """
    from ..host import export as exporting
    from ..host.project import Project

    report = exporting.export(Project(world, config_file), output)
    print_lines(report.as_json() if form == "json" else report.as_text())


COMMANDS = (check, audit, export)
