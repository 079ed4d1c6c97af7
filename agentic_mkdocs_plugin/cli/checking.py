"""`check`, `audit` and `export`: the commands that read a world without building its site."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..findings import UserError, findings_as_annotations, findings_as_data, findings_as_text
from .options import PATH, format_option, is_verbose, print_as, print_json, print_lines, reads_a_world

if TYPE_CHECKING:
    from ..build.build import Build
    from ..host.project import Project


@click.command()
@reads_a_world
@format_option("text", "json", "github")
@click.option("--strict", is_flag=True, help="Fail on a warning too.")
@click.option(
    "--commits", metavar="RANGE", help="Audit these commits too, such as HEAD or origin/main..HEAD."
)
@click.option("--only", multiple=True, type=PATH, help="Check this file alone; may be repeated.")
def check(project: "Project", form: str, strict: bool, commits: str | None, only: tuple[Path, ...]) -> None:
    """List what is off in a world, with file, line and remedy. Fails on an error.

    \b
    agentic-site check my-world --strict --format github
    agentic-site check my-world --only records/FEED.md
    agentic-site check my-world --commits origin/main..HEAD
    """
    build = _checked(project, only)
    findings = build.every_finding()
    if commits is not None:
        from ..checks.commits import audit_commits

        history = audit_commits(build.root, commits, build.world)
        findings += (each for each in history.findings if not only or each.path in build.only)
        click.echo(history, err=True)
    lines = findings_as_text(findings, folds=not is_verbose())
    if form == "github":
        from_repository = os.path.relpath(build.root, os.environ.get("GITHUB_WORKSPACE", "."))
        lines = findings_as_annotations(findings, Path(from_repository).as_posix())
    print_as(form, findings_as_data(findings), lines)
    failing = ("error", "warning") if strict else ("error",)
    sys.exit(any(finding.severity in failing for finding in findings))


@click.command()
@reads_a_world
@format_option("text", "json")
@click.option("--since", metavar="REV", help="Only what has turned public since this commit or date.")
@click.option("--strict", is_flag=True, help="With --since, fail if there is any.")
def audit(project: "Project", form: str, since: str | None, strict: bool) -> None:
    """List the public files, with what would stop a build, and count the withheld ones.

    \b
    agentic-site audit my-world | grep ^public
    agentic-site audit my-world --since origin/main --strict
    """
    from ..checks.audit import audit_as_text

    if strict and since is None:
        raise UserError("--strict needs --since, such as --since origin/main.")
    build = _checked(project)
    rows = build.audit if since is None else build.opened_since(since)
    if form == "json":
        print_json([row._asdict() for row in rows])
    elif since is None:
        print_lines(audit_as_text(build.audit, build.every_finding(), folds=not is_verbose()))
    else:
        print_lines(map(str, rows or [f"Nothing has turned public since {since}."]))
    sys.exit(strict and bool(rows))


@click.command()
@reads_a_world
@click.option("-o", "--output", required=True, type=PATH, help="The folder to write.")
@format_option("text", "json")
def export(project: "Project", output: Path, form: str) -> None:
    """Write the public's sources as a template to fork, and list what was stripped.

    \b
    agentic-site export my-world -o my-template
    """
    from ..archive.export import export, report_as_text

    template = export(_checked(project), output)
    print_as(form, template.report, report_as_text(template))


def _checked(project: "Project", only: Sequence[Path] = ()) -> "Build":
    """All that is in a world, whatever audience the configuration names."""
    from ..build.reporting import announce

    build = project.read("private", in_parallel=True, only=only)
    build.linter.run(build.workers)
    announce(build.root, build.survey.layout)
    return build
