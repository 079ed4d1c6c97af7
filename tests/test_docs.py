"""The manual against the product."""

import json
import os
import pty
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
import yaml

from agentic_mkdocs_plugin.cli import main
from agentic_mkdocs_plugin.host.options import Options

from .helpers import DEMO, PROJECT, command, eventually, fetch, free_port, git, run, write
from .test_api import SURFACE

PAGES = {page.name: page.read_text("utf-8") for page in (PROJECT / "README.md", *PROJECT.glob("docs/*.md"))}
# The first is what runs this test. tests/test_installed.py installs with pip and pipx.
NOT_RUN = (
    "python3 run.py test",
    "pip install .",
    "pipx install git+",
    "uv tool install git+",
    ".venv/bin/python -m benchmarks",
    ".venv/bin/python benchmarks/",
)


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def commands_in(text):
    script = "".join(blocks(text, "sh")).replace("\\\n", "")
    lines = script.splitlines() + re.findall(r"^\$ (.*)", text, re.MULTILINE)
    return [line.partition("  #")[0].strip() for line in lines if not line.startswith(NOT_RUN)]


@pytest.mark.parametrize(
    "name", [n for n, text in PAGES.items() if commands_in(text) or blocks(text, "python")]
)
def test_its_commands_work(tmp_path, name):
    origin = shutil.copytree(PROJECT / "site_src/world", tmp_path / "origin")
    for arguments in ("init -b main", "add .", "commit -m un"):
        git(origin, *arguments.split(), GIT_COMMITTER_DATE="2026-06-01T12:00:00Z")
    for number in range(3):
        write(origin, {"docs/note.md": f"Note {number}."})
        for arguments in ("add .", "commit -m note"):
            git(origin, *arguments.split(), GIT_COMMITTER_DATE="2026-06-01T12:00:00Z")
    git(tmp_path, "clone", "origin", "my-world")
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for line in commands_in(PAGES[name]):
        if " serve " in line or line.endswith("run.py demo"):
            port, cwd = free_port(), PROJECT if "run.py" in line else tmp_path
            arguments = [*line.split(), "--port", str(port)]
            with subprocess.Popen(arguments, cwd=cwd, env=env, start_new_session=True) as preview:
                try:
                    eventually(lambda: "Phare" in fetch(f"http://127.0.0.1:{port}/"))  # noqa: B023
                finally:
                    os.killpg(preview.pid, signal.SIGTERM)
        else:
            result = subprocess.run(line, shell=True, cwd=tmp_path, env=env, capture_output=True, text=True)
            # The demo has a wrong written verdict, on purpose.
            assert result.returncode == ("--strict" in line), (line, result.stderr)
            assert "Traceback" not in result.stderr
    for script in blocks(PAGES[name], "python"):
        assert b"pour" in subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path)


def test_links_lead_somewhere():
    for name, text in PAGES.items():
        folder = PROJECT if name == "README.md" else PROJECT / "docs"
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", text, flags=re.DOTALL)
        for path, anchor in re.findall(r"\]\((?!https://)([^)#]*)#?([^)]*)\)", prose):
            assert (folder / path).exists(), (name, path)
            headings = (
                re.findall("^#+ (.*)", PAGES[Path(path).name or name], re.MULTILINE) if anchor else [""]
            )
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings], (
                name,
                anchor,
            )
    assert set(re.findall(r"\| \[.*?\]\(docs/(.*?)\)", PAGES["README.md"])) == set(PAGES) - {"README.md"}


def test_the_table_of_commands_is_complete_and_each_has_an_example():
    rows = dict(re.findall(r"^\| `(\w+)([^`…]*)` \|", PAGES["commands.md"], re.MULTILINE))
    assert set(rows) == set(main.commands)
    for name, each in main.commands.items():
        options = {p.opts[0] for p in each.params if p.opts[0].startswith("-")} - {"-f", "-v", "--layout"}
        assert set(re.findall(r"(?<![\w-])-[\w-]+", rows[name])) == options
        takes = {p.opts[0] for p in each.params}
        assert ("--layout" in takes) == ("world" in takes)
        assert f"agentic-site {name}" in each.help


def test_the_table_of_options_and_the_schema_follow_the_code():
    options, schema = Options(), json.loads(run("agentic-site", "schema").stdout)
    options.validate()
    described = schema["definitions"]["options"]["properties"]
    assert (
        re.findall(r"^\| `(\w+)` \|", PAGES["configuration.md"], re.MULTILINE)
        == list(described)
        == list(options)
    )
    assert {name: each.get("default") for name, each in described.items()} == dict(options)
    validator = jsonschema.Draft7Validator(schema)
    assert validator.is_valid(yaml.safe_load(DEMO.read_bytes()))
    assert validator.is_valid({"plugins": ["search", {"agentic": {"world": ".", "withhold": ["a/"]}}]})
    assert not validator.is_valid({"plugins": [{"agentic": {"world": ".", "withold": []}}]})
    assert not validator.is_valid({"plugins": {"agentic": {"world": ".", "audience": "tous"}}})


def test_the_table_of_classes_follows_the_code():
    rows = re.findall(r"^\| `([A-Z]\w+)` \| (.*) \|", PAGES["api.md"], re.MULTILINE)
    assert {name: " ".join(re.findall(r"\w+", fields)) for name, fields in rows} == SURFACE


@pytest.mark.parametrize("no_color", ["", "1"])
def test_no_color(tmp_path, no_color):
    reader, terminal = pty.openpty()
    arguments = command(
        "agentic-site", "build", write(tmp_path / "w", {"a.md": "[x](b.md)"}), "-o", tmp_path / "o"
    )
    subprocess.run(
        [*arguments, "--no-search"], stderr=terminal, env=os.environ | {"NO_COLOR": no_color}, check=True
    )
    said = os.read(reader, 9999)
    assert (b"warning" in said, b"\x1b[33m" in said) == (True, not no_color)
