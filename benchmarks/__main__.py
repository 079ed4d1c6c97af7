"""Runs this project and the installed peers side by side, and prints the figures.

python -m benchmarks [--scale 1 --scale 10] [--runs 3]
"""

from __future__ import annotations

import os
import platform
import secrets
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

import click

from . import peers
from .history import add_history
from .measure import (
    OURS,
    Figures,
    agent_times,
    changed_by_a_feed_line,
    files_in,
    largest_list_page,
    preview_times,
    timed,
)

# Each row of the table: one of our figures, and the figure that it is divided by, if any.
ROWS = {
    "Build with search ÷ MkDocs": ("build", "mkdocs"),
    "Build without search ÷ Hugo": ("build, no search", "hugo"),
    "Preview, start to first page ÷ MkDocs": ("preview start", "mkdocs"),
    "Preview, new feed entry ÷ MkDocs": ("new feed entry", "mkdocs"),
    "Preview, edited identity ÷ MkDocs": ("edited identity", "mkdocs"),
    "Preview, changed ballot ÷ MkDocs": ("changed ballot", "mkdocs"),
    "Largest process, in MB": ("memory", None),
    "Files in the site": ("files", None),
    "Files that one new feed line changes, in %": ("changed", None),
    "Largest list page, in KB": ("list page", None),
    "Build with history ÷ build with no repository": ("build", "build, no repository"),
    "`check` ÷ build without search": ("check", "build, no search"),
    "Locked build ÷ private build": ("build, locked", "build, private"),
    "`hook` ÷ build": ("hook", "build"),
    "`check --only` ÷ build": ("check --only", "build"),
    "`search` ÷ build": ("search", "build"),
}
_MINUTE = 60


def measure(scale: int, runs: int, folder: Path) -> Figures:
    make_world = Path(__file__).with_name("make_world.py")
    subprocess.run(
        [sys.executable, make_world, folder, "--scale", str(scale)], check=True, capture_output=True
    )
    world, plain, figures = folder / "world", folder / "plain", Figures()
    shutil.copytree(world, plain)
    add_history(world, commits=1000 * scale)
    for run in range(runs):
        click.echo(f"Scale {scale}, run {run + 1}", err=True)
        site = folder / f"site-{run}"
        seconds, memory = timed([*OURS, "build", world, "-o", site], folder)
        figures.add({"build": seconds, "memory": memory})
        for name, arguments in {
            "no search": [str(world), "--no-search"],
            "no repository": [str(plain)],
            "private": [str(world), "--audience", "private"],
            "locked": [str(world), "--audience", "private", "--encrypt"],
        }.items():
            figures.add(
                {f"build, {name}": timed([*OURS, "build", *arguments, "-o", f"{site} {name}"], folder)[0]}
            )
        figures.add({"check": timed([*OURS, "check", world], folder)[0]})
        figures.add(agent_times(world))
        figures.add(preview_times(world))
        for peer in filter(shutil.which, peers.COMMANDS):
            if run == 0 or 0 < (figures.median(peer) or 0) < _MINUTE:
                project = folder / f"{peer}-{run}"
                try:
                    figures.add({peer: timed(peers.lay_out(peer, folder, project).split(), project)[0]})
                except subprocess.CalledProcessError:
                    click.echo(f"{peer} failed at scale {scale}", err=True)
    figures.add({"files": len(files_in(site)), "list page": largest_list_page(site)})
    figures.add({"changed": changed_by_a_feed_line(world, site)})
    return figures


def _row(*cells: str) -> None:
    click.echo(f"| {' | '.join(cells)} |")


def _cell(figures: Figures, name: str, divisor: str | None = None) -> str:
    value, by = figures.median(name), figures.median(divisor) if divisor else 1
    if value is None or not by:
        return "–"
    return f"{value / by:,.0f}" if value / by >= 100 else f"{value / by:.3g}"


def _table(title: str, rows: Mapping[str, tuple[str, str | None]], results: Mapping[int, Figures]) -> None:
    click.echo()
    _row(title, *(f"scale {scale}" for scale in results))
    _row(*["---"] * (len(results) + 1))
    for label, (name, divisor) in rows.items():
        _row(label, *(_cell(figures, name, divisor) for figures in results.values()))


@click.command(help=__doc__)
@click.option("--scale", "scales", type=click.IntRange(1), multiple=True, default=(1, 10))
@click.option("--runs", type=click.IntRange(1), default=3, help="A peer that takes over a minute runs once.")
def main(scales: tuple[int, ...], runs: int) -> None:
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
    os.environ["AGENTIC_PASSPHRASE"] = secrets.token_hex()
    with tempfile.TemporaryDirectory(prefix="agentic-benchmark-") as scratch:
        results = {scale: measure(scale, runs, Path(scratch, str(scale))) for scale in scales}
    click.echo(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    _table("Figure", ROWS, results)
    not_times = {name for name, divisor in ROWS.values() if divisor is None}
    times = {name: (name, None) for name in results[scales[0]].names if name not in not_times}
    _table("Median, in seconds", times, results)


main()
