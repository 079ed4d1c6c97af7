"""Every command, from a clean environment outside the checkout. These tests need a package index."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
import venv

import pytest

from .helpers import PROJECT, eventually, fetch, free_port, front, git, write

pytestmark = pytest.mark.installs

WORLD = {
    "agents/iris/identity.md": "Elle veille.",
    "sessions/a.md": "### @iris scoring:pour",
    "b.md": front(draft="true"),
}
COMMANDS = (
    "agentic-site --version", "agentic-site init", "agentic-site schema", "agentic-site check",
    "agentic-site audit", "mkdocs build --strict -d ../by-mkdocs", "agentic-site build -o ../site",
    "agentic-site export -o ../template", "agentic-site snapshot -o ../a.zip", "agentic-site verify ../a.zip",
    "agentic-site diff ../a.zip ../a.zip",
)  # fmt: skip


def call(*arguments, cwd):
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    result = subprocess.run(arguments, cwd=cwd, env=env, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def copy_of_the_project(folder):
    def left_out(parent, names):
        """The package has a folder named `build` too."""
        patterns = (".*", "build") if parent == str(PROJECT) else ("__pycache__",)
        return shutil.ignore_patterns(*patterns)(parent, names)

    shutil.copytree(str(PROJECT), folder, ignore=left_out)
    return folder


def git_address(source):
    for arguments in ("init", "add .", "commit -m un"):
        git(source, *arguments.split())
    return f"git+{source.as_uri()}"


def lowest_versions():
    hatch = tomllib.loads((PROJECT / "pyproject.toml").read_text())["tool"]["hatch"]
    declared = hatch["metadata"]["hooks"]["custom"]["dependencies"]
    return [f"{found[1]}=={found[2]}" for each in declared if (found := re.match(r"(.+?)>=([\d.]+)", each))]


@pytest.mark.parametrize("form", ["wheel", "sdist, lowest versions", "git"])
def test_every_command_works(tmp_path, form):
    source = copy_of_the_project(tmp_path / "source")
    wanted = ["--constraint", PROJECT / "requirements.txt"]
    if form == "git":
        wanted.append(git_address(source))
    else:
        call(sys.executable, "-m", "build", "--wheel" if form == "wheel" else "--sdist", cwd=source)
        wanted = [*(wanted if form == "wheel" else lowest_versions()), *(source / "dist").iterdir()]
    venv.create(tmp_path / "env")
    scripts = tmp_path / "env/bin"
    call(
        sys.executable,
        "-m",
        "pip",
        "--python",
        scripts / "python",
        "install",
        "--no-compile",
        *wanted,
        cwd=tmp_path,
    )
    shutil.rmtree(source)

    world = write(tmp_path / "world", WORLD)
    for name, *arguments in map(str.split, COMMANDS):
        call(scripts / name, *arguments, cwd=world)
    assert "Majorité pour" in (tmp_path / "site/sessions/a/index.html").read_text()
    assert any((tmp_path / "site/assets/agentic/search-index").iterdir())
    script = "import agentic_mkdocs_plugin as a; print(a.load().agents[0].slug, a.__file__)"
    assert call(scripts / "python", "-c", script, cwd=world).startswith(f"iris {tmp_path / 'env'}")
    port = free_port()
    with subprocess.Popen([scripts / "agentic-site", "serve", "--port", str(port)], cwd=world) as preview:
        try:
            eventually(lambda: "Elle veille" in fetch(f"http://127.0.0.1:{port}/agents/iris/"))
            write(world, {"agents/iris/identity.md": "Elle dort."})
            eventually(lambda: "Elle dort" in fetch(f"http://127.0.0.1:{port}/agents/iris/"))
        finally:
            preview.terminate()


def test_pipx_installs_the_command_from_a_git_address(tmp_path, monkeypatch):
    """pipx puts this one command on PATH, and not `mkdocs`."""
    source = copy_of_the_project(tmp_path / "source")
    for name in ("HOME", "BIN_DIR", "MAN_DIR"):
        monkeypatch.setenv(f"PIPX_{name}", str(tmp_path / name.lower()))
    call(
        sys.executable, "-m", "pipx", "install", "--pip-args=--no-compile", git_address(source), cwd=tmp_path
    )
    shutil.rmtree(source)
    call(
        tmp_path / "bin_dir/agentic-site",
        "build",
        write(tmp_path / "world", WORLD),
        "-o",
        "site",
        cwd=tmp_path,
    )
    assert "Majorité pour" in (tmp_path / "site/sessions/a/index.html").read_text()
