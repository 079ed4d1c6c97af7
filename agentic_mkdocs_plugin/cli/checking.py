"""`check` and `audit`."""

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
def check(world: Path | None, config_file: Path | None, form: str, strict: bool) -> None:
    """List what is off in a world, with file, line and remedy. Fails on an error.

    \b
    agentic-site check my-world --strict --format github
    """
    from ..checks import formats
    from ..host import commands
    from ..host.project import Project

    root, inspection = commands.inspect(Project(world, config_file))
    findings = inspection.findings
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

    files = commands.inspect(Project(world, config_file))[1].audit
    print_lines(formats.audit_as_json(files) if form == "json" else formats.audit_as_text(files))


COMMANDS = (check, audit)
