import re
import shutil
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from agentic_mkdocs_plugin.git.repository import Repository

from ..helpers import CONFIG, front, git, read_site, write
from .bags import commit, refused, snapshot


def prose(word):
    return "".join(f"Ligne {n} de {word}.\n" for n in range(20))


THEN = {
    "ouvert.md": "Hier. Durand et Dupont. ![](photo.png) ![](vue.png)",
    "effacé.md": "Effacé depuis.",
    "photo.png": b"\0zzsecret",
    "vue.png": "vue",
    "drapeau.md": "zzsecret drapeau",
    "lien.md": Path("drapeau.md"),
    "déplacé.md": prose("zzsecret déplacé"),
    "deux-pas.md": prose("zzsecret lent"),
    "enfoui.md": prose("zzsecret enfoui"),
    "hors-git.md": "zzsecret hors git",
    "ignoré/parti.md": "zzsecret ignoré",
    "motif/parti.md": "zzsecret motif",
    "ancien-motif.md": "zzsecret ancien motif",
    "libéré.md": front("zzsecret brouillon", draft="true"),
    "agents/fermé/identity.md": "zzsecret fermé",
    "agents/fermé/parti.md": "zzsecret du pack",
    "agents/ancien/identity.md": prose("zzsecret renommé"),
    "agents/ancien/parti.md": "zzsecret du pack renommé",
    "agents/listé.md": "zzsecret catalogue",
    ".gitattributes": "*.md export-ignore\n",
}


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """Its world is a sub-folder, in which every way to withhold a file has been used since January."""
    root = tmp_path_factory.mktemp("repository")
    options = "      withhold: [ancien-motif.md]\n      redact: [Durand]\n"
    write(root, {"mkdocs.yml": CONFIG + options, "docs/aide.md": "Aide"})
    commit(root, "2025-12-01T12:00:00Z")
    world = write(root / "world", THEN)
    commit(root, "2026-01-10T22:30:00Z")

    for gone in ("effacé.md", "ignoré/parti.md", "motif/parti.md", "ancien-motif.md", "agents/listé.md"):
        (world / gone).unlink()
    for pack in ("fermé", "ancien"):
        (world / f"agents/{pack}/parti.md").unlink()
    for old, new in {
        "déplacé.md": "todo/déplacé.md",
        "deux-pas.md": "un-pas.md",
        "enfoui.md": ".cave/enfoui.md",
        "agents/ancien": "agents/neuf",
    }.items():
        (world / new).parent.mkdir(exist_ok=True)
        (world / old).rename(world / new)
    commit(root, "2026-01-10T23:30:00Z")

    (world / "hors-git.md").rename(world / "ignoré/autre.md")
    today = {
        "ouvert.md": "Aujourd’hui.",
        "drapeau.md": front(private="true"),
        "libéré.md": "Relu.",
        "un-pas.md": front("Tout autre.", private="true"),
        "agents/fermé/identity.md": front(export="false"),
        "agents/neuf/identity.md": front(export="false"),
        "agents/CATALOG.yml": "- {id: listé, export: false}",
    }
    write(world, today)
    options = "      withhold: [motif/, photo.png]\n      redact: [Dupont]\n"
    write(root, {"mkdocs.yml": CONFIG + options, ".gitignore": "ignoré/\n"})
    return root


@pytest.mark.parametrize("locale", [{}, {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}])
def test_the_public_gets_only_what_was_and_is_public(repository, tmp_path, locale):
    before = read_site(repository)
    bag = snapshot(tmp_path / "a.zip", "--at", "2026-01-10", "--with-deleted", cwd=repository, **locale)
    assert bag.paths == {"ouvert.md", "effacé.md"}
    text = bag.all_text()
    assert "Hier." in text and b"vue" in bag.files.values()
    assert not re.search("zzsecret|Durand|Dupont|Aujourd’hui\\.", text)
    assert f"Withheld: {len(THEN) - 3} files" in bag.result.stdout
    assert read_site(repository) == before


def test_the_public_gets_no_deleted_file_unless_asked_and_old_text_is_named(tmp_path):
    then = {"a.md": "Jadis\n", "b.md": "B\n", "c.md": prose("c"), "é.md": b"D\xe9j\xe0 zzgone"}
    commit(root := write(tmp_path / "world", then), "2026-01-01T12:00:00Z")
    git(root, "mv", "c.md", "d.md")
    git(root, "rm", "é.md")
    commit(write(root, {"a.md": "Naguère\n", "b.md": "B\nSuite\n"}), "2026-01-02T12:00:00Z")
    bag = snapshot(tmp_path / "a.zip", root, "--at", "HEAD~")
    assert (bag.paths, "zzgone" in bag.all_text()) == ({"a.md", "b.md", "c.md"}, False)
    assert "--with-deleted" in bag.result.stdout and bag.result.stdout.endswith(":\n  a.md\n")
    bag = snapshot(tmp_path / "b.zip", root, "--at", "HEAD~", "--with-deleted")
    assert bag.paths == set(then) and bag.result.stdout.endswith(":\n  a.md\n  é.md\n")


def test_a_project_inside_its_world_brings_nothing_of_today_into_it(tmp_path):
    config = CONFIG.replace("world: world", "world: .").replace("material", "material, custom_dir: habits")
    files = {"mkdocs.yml": config, ".gitignore": "notes.md", "docs/aide.md": "Aide", "a.md": "A"}
    root = write(tmp_path / "world", {**files, "habits/notes.md": "zzsecret"})
    commit(write(root / "module", {"b.md": "B"}), "2026-01-01T12:00:00Z")
    commit(root, "2026-01-01T12:00:00Z")
    bag = snapshot(tmp_path / "a.zip", root, "--at", "HEAD")
    assert (bag.paths, "data/aide.html" in bag.files) == ({"a.md"}, True)
    assert "module is a submodule" in bag.result.stderr


def test_a_private_past_is_whole(repository, tmp_path):
    bag = snapshot(tmp_path / "a.zip", "--at", "HEAD~1", "--audience", "private", cwd=repository)
    assert read_site(bag.untar(tmp_path / "sources") / "project/world") == read_site(
        write(tmp_path / "then", THEN)
    )
    described = [bag.description[key] for key in ("commit", "date", "uncommitted_changes")]
    assert described == [
        git(repository, "rev-parse", "HEAD~1").stdout.strip(),
        "2026-01-10T23:30:00+01:00",
        False,
    ]


@pytest.mark.parametrize(
    ("at", "revision"),
    [("2026-01-10", "HEAD~1"), ("11/01/2026", "HEAD"), ("2026-01-11 00:29", "HEAD~1"), (":/État", "HEAD")],
)
def test_a_date_is_read_in_the_zone_of_the_world(repository, at, revision):
    found = Repository.of(repository / "world").find(at, ZoneInfo("Europe/Paris"))
    assert found == git(repository, "rev-parse", revision).stdout.strip()


@pytest.mark.parametrize(
    ("at", "words"),
    [
        ("hier", "no commit and no date"),
        ("--all", "no commit and no date"),
        ("2026-02-30", "no commit and no date"),
        ("1960-01-01", "Choose a later date"),
        ("HEAD~2", "world did not exist"),
    ],
)
def test_a_state_that_never_was(repository, tmp_path, at, words):
    assert words in refused("snapshot", repository, "-o", tmp_path / "a.zip", f"--at={at}")


def test_the_past_needs_git(tmp_path):
    world = write(tmp_path / "world", {"a.md": "a"})
    assert "needs a git repository" in refused("snapshot", world, "-o", tmp_path / "a.zip", "--at", "HEAD")


@pytest.fixture(scope="module")
def committed(tmp_path_factory):
    root = tmp_path_factory.mktemp("committed")
    files = {
        "a.md": "![](a.png)",
        "b.md": "B",
        "a.png": "a",
        "seul.png": "s",
        "meta.md": "M",
        "todo/t.md": "T",
    }
    commit(write(root / "world", files), "2026-01-01T12:00:00Z")
    return root / "world", snapshot(root / "clean.zip", root / "world")


def test_a_commit_gives_the_same_bytes_later(committed, tmp_path):
    world = shutil.copytree(committed[0], tmp_path / "world")
    commit(write(world, {"b.md": "Changé", "c.md": "C"}), "2026-02-01T12:00:00Z")
    assert snapshot(tmp_path / "a.zip", world, "--at", "HEAD~1").files == committed[1].files


def test_work_on_withheld_files_changes_no_byte_of_a_public_one(committed, tmp_path):
    world = shutil.copytree(committed[0], tmp_path / "world")
    write(world, {"meta.md": "- [2030-01-01] Changé", "neuf.md": front(private="true")})
    for gone in ("todo/t.md", "seul.png"):
        (world / gone).unlink()
    assert snapshot(tmp_path / "a.zip", world).files == committed[1].files
    assert snapshot(tmp_path / "b.zip", world, "--audience", "private").description["uncommitted_changes"]


@pytest.mark.parametrize(
    ("path", "content"), [("é.md", "Neuf"), ("b.md", None), ("a.png", None), ("b.md", front(private="true"))]
)
def test_work_on_public_files_shows(committed, tmp_path, path, content):
    world = shutil.copytree(committed[0], tmp_path / "world")
    write(world, {path: content}) if content else (world / path).unlink()
    assert snapshot(tmp_path / "a.zip", world).description["uncommitted_changes"] is True


def test_deleting_a_private_file_does_not_publish_its_past(tmp_path):
    hidden = ("commis.md", "non-commis.md", "agents/a/identity.md")
    root = write(
        tmp_path / "world", {"a.md": "A", "agents/a/x.md": "x", **{path: prose(path) for path in hidden}}
    )
    commit(root, "2026-01-01T12:00:00Z")
    commit(write(root, dict.fromkeys(hidden, front(private="true"))), "2026-01-02T12:00:00Z")
    git(root, "rm", "commis.md", "agents/a/identity.md")
    commit(root, "2026-01-03T12:00:00Z")
    (root / "non-commis.md").unlink()
    assert snapshot(tmp_path / "a.zip", root, "--at", "2026-01-01", "--with-deleted").paths == {"a.md"}
