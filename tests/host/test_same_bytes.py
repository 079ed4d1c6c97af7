"""The quick ways to a site give the bytes of the slow one."""

import os
import pty
import re
import subprocess
import sys
import termios

import pytest

from ..helpers import CONFIG, PROJECT, command, front, read_site, write

SHAPES = {
    "world/agents/iris/identity.md": front("## L’un & <deux>\n### Sous 'x'\n## Trois\n@orso", title="'Iris'"),
    "world/agents/orso/identity.md": "## Seul\n![i](../../i.png)",
    "world/i.png": "image",
    "world/notes/a.md": "### Bas\n## Haut\n### Encore",
    "world/notes/b.md": "### Autre  titre\n## Suite\n### Fin",
    "world/assets/c.md": "",
    "docs/files/notes/mien.md": "# Mien\n[a](../../agents/iris/index.md) [j](../../api/agents.json) @iris",
}
NAV = "nav:\n  - Gens: [agents/index.md, agents/iris/index.md]\n  - files/notes/mien.md\n"
FEATURES = "material, features: [toc.integrate, navigation.path, navigation.footer, navigation.indexes]"
COUNTING_FORKS = """
import os, runpy
os.register_at_fork(after_in_parent=lambda: os.write(1, b"forked\\n"))
runpy.run_module("agentic_mkdocs_plugin", run_name="__main__")
"""
NO_HISTORY = "      history: false\n"
OVERRIDE = '{% extends "base.html" %}{% block announce %}{{ page.url | upper }}{% endblock %}'


def built(folder, *options):
    """Returns how many workers the command started."""
    script = [sys.executable, "-c", COUNTING_FORKS, "build", *map(str, options)]
    return subprocess.run(script, cwd=folder, capture_output=True, check=True).stdout.count(b"forked")


@pytest.mark.parametrize(
    ("config", "files"),
    [
        (
            CONFIG.replace("world: world", f"world: {PROJECT / 'site_src/world'}") + NO_HISTORY,
            {"docs/x.md": ""},
        ),
        (f"use_directory_urls: false\n{NAV}{CONFIG.replace('material', FEATURES)}", SHAPES),
        (CONFIG.replace("material", "material, custom_dir: mine"), {**SHAPES, "mine/main.html": OVERRIDE}),
    ],
    ids=["demo", "features", "override"],
)
def test_one_worker_many_and_mkdocs_own_loop_agree(tmp_path, config, files):
    config = f"site_url: https://example.org/m/\n{config}"
    write(
        tmp_path, {**files, "mkdocs.yml": config, "hooked.yml": f"hooks: [hook.py]\n{config}", "hook.py": ""}
    )
    ways = {"one": ("--workers", 1), "many": ("--workers", 3), "hooked": ("-f", "hooked.yml")}
    for name, options in ways.items():
        built(tmp_path, "-o", name, "--audience", "private", *options)
    one, many, hooked = (read_site(tmp_path / name) for name in ways)
    assert [
        path for path in {*one, *many, *hooked} if not one.get(path) == many.get(path) == hooked.get(path)
    ] == []


def test_what_workers_read_and_parse_gives_the_same_site(tmp_path):
    filler = "mot " * 30_000
    nested = "".join(f"{'  ' * depth}- n{depth}\n" for depth in range(130))
    files = {f"notes/{n}.md": front(f"[[{n + 1}]] @iris", title=f"Note {n}") for n in range(400)}
    for n in range(1, 7):
        files[f"sessions/2026-07-0{n}-x.md"] = f"### @iris\n`#1 a` `#2 b`[^1]\n\n[^1]: Note.\n\n{filler}"
        files[f"records/FEED-2026-0{n}.md"] = f"- [2026-0{n}-01 10:00] @iris · pivot · [[1]] {filler}"
        files[f"deep/{n}.md"] = f"{nested}\n{filler}"
    write(tmp_path / "world", {**files, "agents/iris/identity.md": "Iris"})
    forks = [built(tmp_path, "world", "-o", workers, "--workers", workers) for workers in (1, 3)]
    assert forks[0] == 0 and forks[1] >= 8  # Reading, marks, checks and writing each start two or more.
    assert read_site(tmp_path / "1") == read_site(tmp_path / "3")


def test_the_frame_loses_its_white_space_and_a_users_template_keeps_its_own(tmp_path):
    config = CONFIG.replace("material", "material, custom_dir: mine")
    mine = '{% extends "base.html" %}{% block announce %}<pre>\n  un\n\n  deux</pre>{% endblock %}'
    built(write(tmp_path, {**SHAPES, "mkdocs.yml": config, "mine/main.html": mine}), "-o", "out")
    page = (tmp_path / "out/files/notes/a/index.html").read_text(encoding="utf-8")
    assert "<pre>\n  un\n\n  deux</pre>" in page
    assert not re.search(r"\n +<(?:div|li|a) class=\"md-", page)


def test_a_broken_template_in_a_worker_gets_one_line(tmp_path):
    config = CONFIG.replace("material", "material, custom_dir: mine")
    write(tmp_path, {**SHAPES, "mkdocs.yml": config, "mine/agentic/agent.html": "\n{% if %}"})
    arguments = command("agentic-site", "build", "-o", "out", "--workers", 2)
    result = subprocess.run(arguments, cwd=tmp_path, capture_output=True, text=True)
    (line,) = result.stderr.splitlines()
    assert (result.returncode, "agent.html:2" in line, (tmp_path / "out").exists()) == (1, True, False)


@pytest.mark.parametrize("is_terminal", [True, False])
def test_long_work_shows_a_bar_on_a_terminal_alone(is_terminal):
    reader, writer = pty.openpty() if is_terminal else os.pipe()
    if is_terminal:
        termios.tcsetwinsize(writer, (24, 80))
    script = (
        "import time; from agentic_mkdocs_plugin.progress import progress\n"
        "print(sum(time.sleep(0.2) or n for n in progress(range(6), 'Writing')))"
    )
    result = subprocess.run([command("")[0], "-c", script], stdout=subprocess.PIPE, stderr=writer)
    os.write(writer, b".")
    assert (result.stdout, b"Writing" in os.read(reader, 9999)) == (b"15\n", is_terminal)
