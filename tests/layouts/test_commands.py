import json
import tarfile
import zipfile

import pytest

import agentic_mkdocs_plugin as agentic

from ..helpers import CONFIG, build, git, read_site, run, spawn, write
from .worlds import SQUAD, WORLDS


def test_the_command_says_what_it_found_and_what_stays_withheld(tmp_path):
    write(tmp_path / "w", SQUAD)
    line, *_ = spawn("agentic-site", "build", "w", "-o", "a", "--strict", cwd=tmp_path).stderr.splitlines()
    assert "Found the layout squad" in line and ".squad/ is withheld" in line and "--layout squad" in line
    assert not (tmp_path / "a/agents").exists()
    named = spawn("agentic-site", "build", "w", "-o", "b", "--layout", "squad", cwd=tmp_path)
    home = (tmp_path / "b/index.html").read_text("utf-8")
    assert (named.stderr.splitlines(True)[0], '<html lang="en"' in home, "A small library." in home) == (
        "Found the layout squad.\n",
        True,
        True,
    )
    assert "<title>Kite</title>" in home
    build("w", "-o", "c", "--layout", "squad", "--language", "fr", cwd=tmp_path)
    assert "Accueil" in (tmp_path / "c/index.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("option", "words"),
    [
        ("layout: sqad", "Choose from: agentic"),
        ("kinds: {a.md: agent}", "no kind is named"),
        ("include: [.git]", "no dot-folder"),
        ("include: [notes]", "no dot-folder"),
    ],
)
def test_a_wrong_option_gets_one_line(tmp_path, option, words):
    write(tmp_path, {"mkdocs.yml": f"{CONFIG}      {option}\n", "docs/x.md": "", "world/a.md": "a"})
    result = run("agentic-site", "build", "-o", "out", cwd=tmp_path)
    assert (result.returncode, words in result.stderr, result.stderr.count("\n")) == (1, True, 1)


@pytest.mark.parametrize("name", WORLDS)
def test_every_command_works(tmp_path, name):
    def answer(*arguments):
        result = run("agentic-site", *arguments, cwd=tmp_path)
        assert result.returncode == 0, result.stderr
        return result.stdout

    world, named = write(tmp_path / "w", WORLDS[name]), ("w", "--layout", name)
    for arguments in ("init -b main", "add -f .", "commit -m un"):
        git(world, *arguments.split())
    agents = agentic.load(world, audience="private").agents
    identity = next(agent.source for agent in agents if "local" not in agent.source)
    assert {"path": identity, "public": True}.items() <= next(
        file for file in json.loads(answer("audit", *named, "--format", "json")) if file["path"] == identity
    ).items()
    answer("export", *named, "-o", "template")
    exported = read_site(tmp_path / "template")
    assert identity in exported and not any(b"zzsecret" in text for text in exported.values())
    (world / identity).unlink()
    answer("snapshot", *named, "-o", "old.zip", "--at", "HEAD", "--with-deleted")
    answer("snapshot", *named, "-o", "new.zip")
    assert identity in answer("diff", "old.zip", "new.zip")
    answer("snapshot", *named, "-o", "all.zip", "--audience", "private")
    zipfile.ZipFile(tmp_path / "all.zip").extractall(tmp_path / "all")
    with tarfile.open(next(tmp_path.glob("all/*/data/_snapshot/sources.tar"))) as sources:
        sources.extractall(tmp_path / "sources", filter="data")
    build("sources", "-o", "again", cwd=tmp_path)
    archived = json.loads(next(tmp_path.glob("all/*/data/api/agents.json")).read_bytes())
    rebuilt = json.loads((tmp_path / "again/api/agents.json").read_bytes())
    assert [agent["label"] for agent in rebuilt] == [agent["label"] for agent in archived] != []
