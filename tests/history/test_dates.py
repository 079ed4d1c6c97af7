import os
import subprocess
from datetime import UTC, datetime

import pytest

from agentic_mkdocs_plugin.build.build import Caches

from ..helpers import Loaded, front, git, run, write
from .repository import Repository


def updated(loaded):
    return {page["source"]: page["updated"] for page in loaded.api("pages")}


@pytest.mark.parametrize("world", ["", "mon monde [1]/"])
def test_the_last_change_is_the_later_of_the_file_and_git(tmp_path, world):
    repository = Repository(tmp_path, world)
    repository.commit(1, {"été.md": "a", "b.md": front(updated_at="2026-12-01"), "c.md": "c"})
    repository.commit(
        3, {"été.md": front(updated_at="2026-01-01"), "lien.md": tmp_path.joinpath(world, "c.md")}
    )
    (repository.root / "c.md").chmod(0o755)
    repository.commit(4, {})
    assert updated(repository.site()) == {
        "été.md": "2026-09-03T10:00:00+02:00",
        "b.md": "2026-12-01",
        "c.md": "2026-09-01T10:00:00+02:00",
        "lien.md": "2026-09-01T10:00:00+02:00",
    }


def test_an_uncommitted_edit_counts_in_private_alone(repository):
    repository.commit(1, {"a.md": "a\n", "crlf.md": "a\n", ".gitignore": "ignored.md"})
    repository.edit({"a.md": "b", "new.md": "n", "crlf.md": "a\r\n", "ignored.md": "i"})
    for name in ("a.md", "new.md"):
        os.utime(repository.root / name, (0, datetime(2026, 9, 9, tzinfo=UTC).timestamp()))
    assert repository.days("private") == {"a.md": 9, "new.md": 9, "crlf.md": 1}
    assert repository.days("public") == {"a.md": 1, "crlf.md": 1}


def test_without_a_whole_history_the_site_is_made_from_the_files(repository, tmp_path):
    repository.commit(1, {"a.md": "a"}).commit(2, {"a.md": "b"})
    git(tmp_path, "clone", "--depth", "1", repository.top.as_uri(), "shallow")
    bare, shallow = Loaded(write(tmp_path / "bare", {"a.md": "b"})), Loaded(tmp_path / "shallow")
    unborn = Repository(tmp_path / "unborn")
    unborn.edit({"a.md": "b"})
    for loaded in (shallow, repository.site(history=False), unborn.site()):
        assert loaded.build.past is None
        assert loaded.output == bare.output
        assert [f.rule for f in loaded.findings] == ["shallow-history"] * (loaded is shallow)
    assert "changes/index.html" in repository.site().output
    refused = run("agentic-site", "changes", tmp_path / "shallow", "--since", "HEAD")
    assert (refused.returncode, "--unshallow" in refused.stderr) == (1, True)


def test_a_pure_move_changes_no_private_date(repository):
    repository.commit(1, {"a.md": "a", "b.md": "b"}).commit(2, {"a.md": None, "docs/c.md": "a"})
    repository.edit({"b.md": None, "d.md": "b"})
    assert repository.days("private") == {"docs/c.md": 1, "d.md": 1}
    assert repository.days("public") == {"docs/c.md": 2}


def test_the_environment_and_the_ident_attribute_change_nothing(repository, monkeypatch):
    repository.commit(1, {".gitattributes": "*.md ident", "a.md": "$Id$\n"}).edit({"a.md": None})
    repository.git(1, "checkout", "a.md")
    assert "$Id: " in (repository.root / "a.md").read_text()
    for name in ("LITERAL", "GLOB", "NOGLOB", "ICASE"):
        monkeypatch.setenv(f"GIT_{name}_PATHSPECS", "1")
    assert repository.days("private") == {"a.md": 1}


@pytest.mark.parametrize("kind", ["blob:none", "tree:0"])
@pytest.mark.parametrize("has_remote", [True, False])
def test_a_partial_clone_costs_one_fetch_even_from_a_noisy_server(repository, tmp_path, kind, has_remote):
    for day in (1, 2, 3):
        repository.commit(day, {f"n{n}.md": f"{n} {day}" for n in range(9)})
    git(repository.top, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", f"--filter={kind}", repository.top.as_uri(), "clone")
    serve = 'exec git upload-pack "$@"' if has_remote else "exit 1"
    write(tmp_path, {"server": f'#!/bin/sh\necho >> {tmp_path}/calls\nprintf "%0100000d" 0 >&2\n{serve}\n'})
    (tmp_path / "server").chmod(0o755)
    git(tmp_path / "clone", "config", "remote.origin.uploadpack", tmp_path / "server")
    result = run("agentic-site", "build", tmp_path / "clone", "-o", tmp_path / "site")
    assert (result.returncode, (tmp_path / "calls").read_text()) == (0, "\n")
    assert (tmp_path / "site/changes").exists() == has_remote
    assert ("clone is partial" in run("agentic-site", "check", tmp_path / "clone").stdout) != has_remote


def test_a_build_goes_on_without_git(repository, monkeypatch):
    repository.commit(1, {"a.md": "a"})
    monkeypatch.setenv("PATH", "")
    assert ["not on PATH" in finding.message for finding in repository.site().findings] == [True]


def test_git_is_asked_again_only_when_head_moves(repository, tmp_path, monkeypatch):
    repository.commit(1, {"a.md": "a"})
    git(repository.top, "worktree", "add", tmp_path / "tree")
    git(repository.top, "pack-refs", "--all")
    tree, cache, logs, popen = Repository(tmp_path / "tree"), Caches(), [], subprocess.Popen

    def counted(command, **options):
        logs.extend({"log"}.intersection(command))
        return popen(command, **options)

    monkeypatch.setattr(subprocess, "Popen", counted)
    for text in "abc":
        tree.edit({"a.md": text})
        tree.site("private", cache=cache)
    assert len(logs) == 1
    assert tree.commit(2, {}).days("private", cache=cache) == {"a.md": 2}
    assert len(logs) == 2


def test_a_commit_does_not_reorder_who_cites_a_page(repository):
    citers = {name: front("[[cible]]", date=f"2026-08-0{n}") for n, name in enumerate(("a.md", "b.md"), 1)}
    repository.commit(1, {**citers, "cible.md": "x"})
    before = repository.site().output["files/cible/index.html"]
    repository.commit(2, {"b.md": f"{citers['b.md']}\nSuite."})
    assert repository.site().output["files/cible/index.html"] == before
