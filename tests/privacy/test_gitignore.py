import os
import random

import pytest

from agentic_mkdocs_plugin.privacy.survey import survey
from agentic_mkdocs_plugin.settings import Settings

from ..helpers import Loaded, git, run, write

FILES = [
    f"{folder}{name}" for folder in ("", "a/", "a/b/", "b/", "b/a/") for name in ("x.md", "y.md", "#z.md")
]
PATTERNS = [
    "*", "*.md", "x.md", "/x.md", "a", "a/", "/a", "a/*", "a/**", "**/b", "a/**/x.md", "*/", "/*", "[xz].md",
    "[^x].md", "?.md", "\\#z.md", "#z.md", "b/a", "**/a/*.md", "x.md/",
]  # fmt: skip


@pytest.mark.parametrize("seed", range(4))
def test_agrees_with_git(tmp_path, seed):
    rng = random.Random(seed)
    root = write(tmp_path, dict.fromkeys([*FILES, "keep.md"], ""))
    git(root, "init")
    for _ in range(40):
        lists = {
            f"{folder}.gitignore": "".join(
                rng.choice(["", "", "!"]) + p + "\n" for p in rng.sample(PATTERNS, 3)
            )
            + "!keep.md"
            for folder in ("", "a/")
        }
        write(root, lists)
        expected = set(git(root, "check-ignore", "--no-index", *FILES).stdout.split())
        ignored = survey(root, (), Settings()).inputs.gitignore
        assert {path for path in FILES if path in ignored} == expected, lists


@pytest.mark.parametrize("whole", ["", "world/", "/data", "*", "data/**", "data/world/*"])
def test_rules_above_the_world_count_unless_they_ignore_all_of_it(tmp_path, whole):
    files = dict.fromkeys(["data/world/a.md", "data/world/local/b.md", "data/world/c.md"], "x")
    write(
        tmp_path,
        {**files, ".git/HEAD": "", ".gitignore": f"local/\n{whole}", "data/world/.gitignore": "c.md"},
    )
    assert Loaded(tmp_path / "data/world").paths == {"a.md"}


def test_a_list_of_allowed_files_is_obeyed(load):
    assert load({".gitignore": "*\n!*/\n!pub/**", "a.md": "x", "pub/b.md": "x"}).paths == {"pub/b.md"}


ODD_FILES = [
    "1b.md",
    "A.md",
    "b c.md",
    "b\u00a0c.md",
    "!x.md",
    "[y].md",
    ":z.md",
    "é.md",
    "d/e.md",
    "keep.md",
]


@pytest.mark.parametrize("place", [".gitignore", ".git/info/exclude", "../list"])
@pytest.mark.parametrize(
    "patterns", ["[[:digit:]]b.md\n\\!x.md\n\\[y\\].md", "b\u00a0c.md\n:z.md", "a.md\nD/\né.md"]
)
def test_all_that_git_ignores_is_withheld(tmp_path, place, patterns):
    root = write(tmp_path / "world", dict.fromkeys(ODD_FILES, "x"))
    git(root, "init")
    git(root, "config", "core.ignorecase", "true")
    git(root, "config", "core.excludesFile", str(tmp_path / "list"))
    write(root, {place: patterns})
    expected = {path for path in ODD_FILES if not git(root, "check-ignore", f"./{path}").returncode}
    assert len(expected) > 1
    # We also read a no-break space in a .gitignore as the ordinary one that it looks like.
    assert set(ODD_FILES) - Loaded(root).paths - {"b c.md"} == expected


def test_what_git_misreads_or_cannot_be_asked_stays_withheld(tmp_path):
    files = dict.fromkeys(["a.md", "b.md", "c.md"], "x") | {".gitignore": "a.md\n".encode("utf-16")}
    root = write(tmp_path, files)
    git(root, "init")
    write(root, {".git/info/exclude": "b.md"})
    assert Loaded(root).paths == {"c.md"}
    without_git = run("agentic-site", "audit", root, PATH=os.devnull).stdout.splitlines()
    assert [line.split()[1] for line in without_git if line.startswith("public")] == ["c.md"]


def test_gits_other_lists_count_where_one_ignores_the_whole_world(tmp_path):
    write(tmp_path, dict.fromkeys(["world/a.md", "world/b.md", "world/c.md"], "x") | {"list": "b.md"})
    git(tmp_path, "init")
    git(tmp_path, "config", "core.excludesFile", "list")
    write(tmp_path, {".git/info/exclude": "world/\nc.md"})
    assert Loaded(tmp_path / "world").paths == {"a.md"}


def test_a_repository_in_the_world_answers_for_its_files(tmp_path):
    write(tmp_path, dict.fromkeys(["a.md", "sub/a.md", "sub/b.md"], "x"))
    git(tmp_path / "sub", "init")
    write(tmp_path, {"sub/.git/info/exclude": "a.md"})
    assert Loaded(tmp_path).paths == {"a.md", "sub/b.md"}


def test_a_line_that_git_cannot_match_leaves_the_others_in_force(load):
    assert load({".gitignore": "Icon[\r]\nb[\nb.md", "a.md": "x", "b.md": "x"}).paths == {"a.md"}


def test_a_linked_work_tree_obeys_its_repositorys_list(tmp_path):
    root = write(tmp_path / "main", dict.fromkeys(["a.md", "b.md"], "x"))
    for arguments in (["init"], ["add", "."], ["commit", "-m", "x"], ["worktree", "add", "../linked"]):
        git(root, *arguments)
    write(root, {".git/info/exclude": "b.md"})
    assert Loaded(tmp_path / "linked").paths == {"a.md"}
