"""The quick ways to a site give the bytes of the slow one."""

import os
import pty
import subprocess

import pytest

from ..helpers import CONFIG, PROJECT, build, command, front, read_site, write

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
OVERRIDE = '{% extends "base.html" %}{% block announce %}{{ page.url | upper }}{% endblock %}'


@pytest.mark.parametrize(
    ("config", "files"),
    [
        (CONFIG.replace("world: world", f"world: {PROJECT / 'site_src/world'}"), {"docs/x.md": ""}),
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
        build("-o", name, "--audience", "private", *options, cwd=tmp_path)
    one, many, hooked = (read_site(tmp_path / name) for name in ways)
    assert [
        path for path in {*one, *many, *hooked} if not one.get(path) == many.get(path) == hooked.get(path)
    ] == []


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
    script = (
        "import time; from agentic_mkdocs_plugin.progress import progress\n"
        "print(sum(time.sleep(0.2) or n for n in progress(range(6), 'Writing')))"
    )
    result = subprocess.run([command("")[0], "-c", script], stdout=subprocess.PIPE, stderr=writer)
    os.write(writer, b".")
    assert (result.stdout, b"100%" in os.read(reader, 9999)) == (b"15\n", is_terminal)
