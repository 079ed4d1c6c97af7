"""What a snapshot keeps of a world's layout, its git configuration and its commits."""

import io
import json
import tarfile
import zipfile
from types import SimpleNamespace

import pytest

from agentic_mkdocs_plugin.archive.diff import compare

from ..helpers import CONFIG, build, run, write
from ..history.repository import Repository

SQUAD = {
    ".squad/team.md": "# Team",
    ".squad/agents/ada/charter.md": "# Ada\nShe leads.",
    "README.md": "Hello",
}


def unpacked(world, folder, *options):
    result = run("agentic-site", "snapshot", world, "-o", folder.with_suffix(".zip"), *options)
    assert result.returncode == 0, result.stderr
    with zipfile.ZipFile(folder.with_suffix(".zip")) as archive:
        archive.extractall(folder)
    return next(folder.glob("*/data"))


def test_private_sources_rebuild_with_their_layout_language_and_ignored_files(tmp_path):
    world = Repository(tmp_path / "world").commit(1, SQUAD).commit(2, {"README.md": "Hello again"})
    write(world.root, {".git/info/exclude": "local.md", "local.md": "zzlocal"})
    options = ("--audience", "private", "--layout", "squad", "--language", "fr")
    data = unpacked(world.root, tmp_path / "all", *options)
    with tarfile.open(data / "_snapshot/sources.tar") as tar:
        tar.extractall(tmp_path / "sources", filter="data")
    Repository(tmp_path).commit(3, {})  # The repository in which they are unpacked gives them no dates.
    for audience in ("private", "public"):
        build(tmp_path / "sources", "-o", tmp_path / audience, "--audience", audience)
        assert 'lang="fr"' in (tmp_path / audience / "agents/ada/index.html").read_text("utf-8")
        assert (tmp_path / audience / "files/local").exists() == (audience == "private")
    pages = [
        {page.relative_to(site) for page in site.rglob("index.html")} for site in (data, tmp_path / "private")
    ]
    assert pages[0] == pages[1]
    assert not (data / "changes").exists()


def test_a_past_state_holds_the_dot_folders_of_its_layout(tmp_path):
    world = Repository(tmp_path / "world").commit(1, SQUAD)
    world.commit(2, {".squad/agents/ada/charter.md": "# Ada\nShe follows."})
    data = unpacked(world.root, tmp_path / "past", "--at", "HEAD~", "--layout", "squad")
    assert "She leads." in (data / "agents/ada/index.html").read_text("utf-8")


def test_a_public_past_holds_no_ignored_page_of_docs_dir(tmp_path):
    files = {"mkdocs.yml": CONFIG.replace("world: world", "world: ."), ".gitignore": "local.md", "a.md": "a"}
    world = Repository(tmp_path / "world").commit(1, files | {"docs/aide.md": "Aide"})
    world.edit({"docs/local.md": "zzlocal"})
    data = unpacked(world.root, tmp_path / "past", "--at", "HEAD")
    assert ((data / "aide.html").exists(), (data / "local.html").exists()) == (True, False)


def test_a_private_past_needs_no_world_today(tmp_path):
    world = Repository(tmp_path / "world").commit(1, {"a.md": "Jadis"}).commit(2, {"a.md": None, "x.txt": ""})
    data = unpacked(world.root, tmp_path / "past", "--at", "HEAD~", "--audience", "private")
    assert "Jadis" in (data / "files/a/index.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("version", "text", "is_changed"),
    [
        ("0.1.0", "a\nb\nc", False),
        ("0.1.0", "a", False),
        ("0.1.0", "==a==\n█████", False),
        ("0.1.0", "a\nbc", True),
        ("0.2.0", "a", True),
    ],
)
def test_an_entry_that_another_release_ended_elsewhere_or_masked_is_unchanged(version, text, is_changed):
    def snapshot(version, text):
        entry = {
            "item": "entry",
            "source": "f.md",
            "kind": "feed",
            "stamp": "1",
            "author": None,
            "level": None,
        }
        return SimpleNamespace(
            description=lambda: {"audience": "public", "version": version},
            open=lambda path: io.BytesIO(json.dumps(entry | {"text": text}).encode()),
        )

    shortened = compare(snapshot(version, "a\nb\nc"), snapshot("0.2.0", "a\nc")).changes
    assert [change.breaks_append_only for change in shortened] == [version == "0.2.0"]
    assert bool(compare(snapshot(version, "a\nb"), snapshot("0.2.0", text)).changes) == is_changed
