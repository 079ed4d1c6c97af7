"""Runs this project and the installed peers side by side, and prints the figures.

python -m benchmarks [--scale 1 --scale 10] [--runs N]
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

# Each row of a table: one of our figures, the figure that it is divided by, if any, and maybe a target.
TARGETS = {
    "Preview, new feed entry ÷ MkDocs": ("new feed entry", "mkdocs", "0.008 / 0.001"),
    "Preview, edited identity ÷ MkDocs": ("edited identity", "mkdocs", "0.008 / 0.001"),
    "Preview, start to an agent's page ÷ MkDocs": ("preview start", "mkdocs", "0.2 / 0.03"),
    "Build ÷ MkDocs": ("build", "mkdocs", "0.4 / 0.09"),
    "Build ÷ Zensical": ("build", "zensical", "0.45 / –"),
    "Build of one file ÷ MkDocs": ("one file", "mkdocs, one file", "1.1"),
    "Largest process, in MB": ("memory", None, "– / 600"),
}
OTHERS = {
    "Preview, start to that page with its lists ÷ MkDocs": ("preview, whole page", "mkdocs"),
    "Build without search ÷ Hugo, which writes a tenth of our HTML": ("build, no search", "hugo"),
    "Preview, changed ballot ÷ MkDocs": ("changed ballot", "mkdocs"),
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
_ONE_FILE_RUNS = 5


def one_file(folder: Path, figures: Figures) -> None:
    (folder / "docs").mkdir(parents=True)
    (folder / "docs/index.md").write_text("# A world\n\nIt has one file.\n")
    shutil.copytree(folder / "docs", world := folder.with_name("one-file-world"))
    (folder / "mkdocs.yml").write_text(peers.MKDOCS)
    for run in range(_ONE_FILE_RUNS):
        figures.add({"one file": timed([*OURS, "build", world, "-o", f"{world}-site-{run}"], world)[0]})
        figures.add({"mkdocs, one file": timed(["mkdocs", "build", "-q", "-d", f"site-{run}"], folder)[0]})


def measure(scale: int, runs: int, folder: Path) -> Figures:
    make_world = Path(__file__).with_name("make_world.py")
    subprocess.run(
        [sys.executable, make_world, folder, "--scale", str(scale)], check=True, capture_output=True
    )
    world, plain, figures = folder / "world", folder / "plain", Figures()
    shutil.copytree(world, plain)
    add_history(world, commits=1000 * scale)
    if scale == 1:
        one_file(folder / "one-file", figures)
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
            if scale == 1 or peer != "zensical":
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


def _table(title: str, rows: Mapping[str, tuple[str | None, ...]], results: Mapping[int, Figures]) -> None:
    click.echo()
    more = ["Target, scale 1 / 10"] if rows is TARGETS else []
    _row(title, *(f"scale {scale}" for scale in results), *more)
    _row(*["---"] * (1 + len(results) + len(more)))
    for label, (name, divisor, *target) in rows.items():
        _row(label, *(_cell(figures, str(name), divisor) for figures in results.values()), *map(str, target))


@click.command(help=__doc__)
@click.option("--scale", "scales", type=click.IntRange(1), multiple=True, default=(1, 10))
@click.option("--runs", type=click.IntRange(1), help="[default: 3 at scale 1, else 1]")
def main(scales: tuple[int, ...], runs: int | None) -> None:
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
    os.environ["AGENTIC_PASSPHRASE"] = secrets.token_hex()
    with tempfile.TemporaryDirectory(prefix="agentic-benchmark-") as scratch:
        results = {n: measure(n, runs or (3 if n == 1 else 1), Path(scratch, str(n))) for n in scales}
    click.echo(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    _table("Ratio, in one run", TARGETS, results)
    _table("Other figures", OTHERS, results)
    not_times = {name for name, divisor, *_ in (*TARGETS.values(), *OTHERS.values()) if divisor is None}
    times = {name: (name, None) for name in results[scales[0]].names if name not in not_times}
    _table("Median, in seconds", times, results)


main()
