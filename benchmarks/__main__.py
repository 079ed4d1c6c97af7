"""Runs this project and the installed peers side by side, and prints the ratios.

python -m benchmarks [--scale 1 --scale 10] [--runs 3]
"""

from __future__ import annotations

import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import click

from . import peers
from .measure import OURS, Figures, largest_list_page, preview_times, timed

# Our figure, its peer's, and the target for their ratio at each scale.
RATIOS = {
    "Build with search ÷ MkDocs": ("build", "mkdocs", {1: 0.6, 10: 0.125}),
    "Build without search ÷ Hugo": ("build, no search", "hugo", {10: 1.5}),
    "Preview, start to first page ÷ MkDocs": ("preview start", "mkdocs", {1: 0.2, 10: 0.03}),
    "Preview, edited identity ÷ MkDocs": ("edited identity", "mkdocs", {1: 0.05, 10: 0.005}),
    "Preview, changed ballot ÷ MkDocs": ("changed ballot", "mkdocs", {1: 0.05, 10: 0.005}),
    "Preview, new feed entry ÷ MkDocs": ("new feed entry", "mkdocs", {1: 0.05, 10: 0.005}),
    "`check` ÷ build without search": ("check", "build, no search", {1: 0.5, 10: 0.5}),
}
_MINUTE = 60


def measure(scale: int, runs: int, folder: Path) -> Figures:
    make_world = Path(__file__).with_name("make_world.py")
    subprocess.run(
        [sys.executable, make_world, folder, "--scale", str(scale)], check=True, capture_output=True
    )
    world, figures = folder / "world", Figures()
    for run in range(runs):
        click.echo(f"Scale {scale}, run {run + 1}", err=True)
        site = folder / f"site-{run}"
        seconds, peak = timed([*OURS, "build", world, "-o", site], folder)
        figures.add(
            {"build": seconds, "peak memory (MB)": peak, "largest list page (KB)": largest_list_page(site)}
        )
        figures.add(
            {
                "build, no search": timed(
                    [*OURS, "build", world, "-o", f"{site}-bare", "--no-search"], folder
                )[0]
            }
        )
        figures.add({"check": timed([*OURS, "check", world], folder)[0]})
        figures.add(preview_times(world))
        for peer in filter(shutil.which, peers.COMMANDS):
            if run == 0 or 0 < (figures.median(peer) or 0) < _MINUTE:
                project = folder / f"{peer}-{run}"
                try:
                    figures.add({peer: timed(peers.lay_out(peer, folder, project).split(), project)[0]})
                except subprocess.CalledProcessError:
                    click.echo(f"{peer} failed at scale {scale}", err=True)
    return figures


def _row(*cells: str) -> None:
    click.echo(f"| {' | '.join(cells)} |")


def _ratio(ours: float | None, theirs: float | None, target: float | None) -> str:
    if not ours or not theirs:
        return "–"
    verdict = (
        "" if target is None else f" (≤ {target})" if ours / theirs <= target else f" (**misses** {target})"
    )
    return f"{ours / theirs:.3g}{verdict}"


@click.command(help=__doc__)
@click.option("--scale", "scales", type=click.IntRange(1), multiple=True, default=(1, 10))
@click.option("--runs", type=click.IntRange(1), default=3, help="A peer that takes over a minute runs once.")
def main(scales: tuple[int, ...], runs: int) -> None:
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with tempfile.TemporaryDirectory(prefix="agentic-benchmark-") as scratch:
        results = {scale: measure(scale, runs, Path(scratch, str(scale))) for scale in scales}
        click.echo(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
        _row("Ratio (target)", *(f"scale {scale}" for scale in scales))
        _row(*["---"] * (len(scales) + 1))
        for name, (ours, theirs, targets) in RATIOS.items():
            _row(
                name,
                *(
                    _ratio(f.median(ours), f.median(theirs), targets.get(scale))
                    for scale, f in results.items()
                ),
            )
        if {1, 10} <= set(scales):
            growth = _ratio(results[10].median("build"), results[1].median("build"), 11)
            _row("Build ÷ build at scale 1", *(growth if scale == 10 else "–" for scale in scales))
        click.echo()
        _row("Median, in seconds", *(f"scale {scale}" for scale in scales))
        _row(*["---"] * (len(scales) + 1))
        for name in results[scales[0]].names:
            _row(name, *(f"{median:.3g}" if (median := f.median(name)) else "–" for f in results.values()))


main()
