"""A save does not wait for the checks of the world that it makes out of date."""

from ..helpers import CONFIG, eventually, fetch, serving, write

ENDLESS_CHECKS = """
import time
from pathlib import Path
from agentic_mkdocs_plugin.checks.linter import Linter

def step(self):
    Path("checking").touch()
    while True:
        time.sleep(0.01)

Linter.run_one_step = step
"""


def test_a_save_ends_a_step_of_the_checks(tmp_path, monkeypatch):
    files = {
        "mkdocs.yml": CONFIG,
        "docs/x.md": "",
        "world/a.md": "Un",
        "lib/sitecustomize.py": ENDLESS_CHECKS,
    }
    monkeypatch.setenv("PYTHONPATH", str(write(tmp_path, files) / "lib"))
    with serving("agentic-site", cwd=tmp_path) as url:
        for text in ("Bonjour", "Salut"):
            eventually((tmp_path / "checking").exists)
            (tmp_path / "checking").unlink()
            write(tmp_path, {"world/a.md": text})
            eventually(lambda: text in fetch(f"{url}files/a/"))  # noqa: B023
