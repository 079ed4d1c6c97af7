"""`search`, `attention` and `hook`: what agents ask of their world, and what they are told as they write."""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..findings import Finding, finding_as_text
from .options import audience_option, format_option, is_verbose, print_as, reads_a_world

if TYPE_CHECKING:
    from ..host.project import Project
    from ..site.attention import Group
    from ..site.search.records import Passage, Text

_ITEMS_A_GROUP = 10
_SLIPS_TOLD = 20


@click.command()
@click.argument("query")
@reads_a_world
@click.option(
    "--kind", default="", metavar="KIND", help="Only in this kind of file, such as session or feed."
)
@click.option("--agent", default="", metavar="SLUG", help="Only what this agent wrote or said.")
@click.option("--since", type=click.DateTime(["%Y-%m-%d"]), metavar="DAY", help="Only from this day on.")
@click.option("--limit", type=click.IntRange(1), default=10, show_default=True, metavar="N")
@audience_option("private")
@format_option("text", "json")
def search(
    project: "Project", query: str, kind: str, agent: str, since: datetime | None, limit: int, form: str
) -> None:
    """Find passages, best first, each with its file and line.

    \b
    agentic-site search '"la lampe" réserve' my-world --kind session --since 2026-07-01
    """
    from ..layouts.kinds import KINDS
    from ..site.search.query import search

    if kind and kind not in KINDS:
        raise click.BadParameter(f"choose from {', '.join(KINDS)}.", param_hint="--kind")
    with project.asked() as (context, records, workers):
        seat, day = agent and context.world.handles.seat(agent), since.date().isoformat() if since else ""

        def keeps(text: "Text", passage: "Passage") -> bool:
            is_theirs = not seat or seat in (passage.speakers or text.agents)
            return is_theirs and text.kind == (kind or text.kind) and text.day >= day

        hits = list(islice(search(context, records, query, keeps, workers), limit))
    lines = [line for hit in hits for line in (f"{hit.source}:{hit.line}: {hit.label}", f"  {hit.excerpt}")]
    print_as(form, [hit._asdict() for hit in hits], lines or ["Nothing found."])


@click.command()
@reads_a_world
@click.option("--agent", metavar="SLUG", help="What waits for this agent. [default: the founder's list]")
@audience_option("private")
@format_option("text", "json")
def attention(project: "Project", agent: str | None, form: str) -> None:
    """List what waits for the founder, or for one agent.

    \b
    agentic-site attention my-world --agent iris
    """
    from ..site.attention import Attention

    with project.asked() as (context, _, _):
        waiting = Attention(context)
        groups = waiting.groups_for(context.world.handles.seat(agent)) if agent else waiting.groups()
    keys = ("source", "line", "label", "detail")
    items = [{"group": g.name} | {key: getattr(m, key) for key in keys} for g in groups for m in g.matters]
    print_as(form, items, _groups_as_text(groups) if groups else ["Nothing waits."])


def _groups_as_text(groups: Iterable["Group"]) -> Iterator[str]:
    for _, title, matters in groups:
        yield f"{title} ({len(matters)})"
        shown = matters if is_verbose() else matters[:_ITEMS_A_GROUP]
        for each in shown:
            place = f"{each.source}:{each.line}"
            parts = (part[:200] for part in (each.label, each.detail) if part not in place)
            yield f"  {place}: {' — '.join(parts)}"
        if len(matters) > len(shown):
            yield f"  … and {len(matters) - len(shown)} more; --verbose lists them"


@click.command()
@reads_a_world
def hook(project: "Project") -> None:
    """For Claude Code: tell an agent what is wrong in the file that it has just written.

    It reads a PostToolUse event on standard input. `init --agents` sets it up.

    \b
    agentic-site hook < event.json
    """
    from ..host.config_files import configs_in
    from ..host.project import OutsideTheWorld

    try:
        event = json.load(sys.stdin.buffer)
        here = Path(event.get("cwd") or ".")
        file = here / event["tool_input"]["file_path"]
        is_a_write = event["hook_event_name"] == "PostToolUse" and event.get("tool_name") != "Read"
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        return
    if not is_a_write or not os.path.isfile(file):
        return
    if not project.world and not project.config_file:
        # The event's folder follows each `cd` of the agent, and a work tree is a world of its own.
        configured = (folder for folder in file.absolute().parents if configs_in(folder))
        project = replace(project, world=next(configured, Path(os.environ.get("CLAUDE_PROJECT_DIR") or here)))
    try:
        slips = project.read("private", only=[file]).gained(_is_a_slip)
    except OutsideTheWorld:
        return
    for slip in slips[:_SLIPS_TOLD]:
        click.echo(finding_as_text(slip), err=True)
    if len(slips) > _SLIPS_TOLD:
        click.echo(f"… and {len(slips) - _SLIPS_TOLD} more; `check --only` lists them.", err=True)
    # After a tool ran, Claude Code shows standard error to the model only with this status.
    sys.exit(2 if slips else 0)


def _is_a_slip(finding: Finding) -> bool:
    """A broken stamp and a masked secret are only notes for a build, but their writer can still mend them."""
    from ..privacy.redaction import SECRET_IN_GIT

    is_a_broken_stamp = finding.rule in ("unstamped-heading", "no-entry")
    return finding.severity != "note" or is_a_broken_stamp or finding.message == SECRET_IN_GIT
