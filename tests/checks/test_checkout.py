"""What git leaves out of a clone, or refuses to read."""

import pytest

from agentic_mkdocs_plugin.git.log import Commit

from ..helpers import Loaded, git, read_site, run, spawn, write

POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'ab' * 32}\nsize 12345\n"


def committed(root, files, branch="main"):
    for arguments in (f"init -b {branch}", "add .", "commit -m un"):
        git(write(root, files), *arguments.split())
    return root


def found(root, rule):
    return [finding.path for finding in Loaded(root).findings if finding.rule == rule]


def test_a_submodule_is_reported_until_it_is_fetched(tmp_path):
    inner = committed(tmp_path / "inner", {"s.md": "Voix"})
    outer = committed(tmp_path / "outer", {"monde/a.md": "Bonjour"})
    local = ("-c", "protocol.file.allow=always")
    for path in ("monde/les séances", "monde/.outils", "ailleurs"):
        git(outer, *local, "submodule", "add", inner, path)
    git(outer, "commit", "-m", "deux")
    git(tmp_path, "clone", "outer", "clone")
    world = tmp_path / "clone/monde"
    assert found(world, "empty-submodule") == ["les séances"]
    assert "empty-submodule" in run("agentic-site", "build", world, "-o", tmp_path / "site").stderr
    assert not any("séances".encode() in content for content in read_site(tmp_path / "site").values())
    git(world.parent, *local, "submodule", "update", "--init", "--recursive")
    assert found(world, "empty-submodule") == []


@pytest.mark.parametrize(
    "text", ['[submodule "a"]\npath = absent\nurl = u', "[[[", '[submodule "a"]\npath = .']
)
def test_a_stale_or_broken_gitmodules_is_passed_over(tmp_path, text):
    assert found(write(tmp_path, {"a.md": "a", ".gitmodules": text}), "empty-submodule") == []


def test_a_pointer_is_reported_where_a_page_needs_the_file(tmp_path):
    files = {"a.md": "![](i.png) ![](vraie.png)", "vraie.png": "image", "cite.md": f"```\n{POINTER}```"}
    write(tmp_path, files | dict.fromkeys(["i.png", "inutile.png", "gros.md", "todo/t.md"], POINTER))
    assert found(tmp_path, "lfs-pointer") == ["gros.md", "i.png"]


@pytest.mark.parametrize("arguments", ["check --commits HEAD", "init", "snapshot --at HEAD -o ../a.zip"])
def test_another_users_repository_gets_gits_own_remedy(tmp_path, arguments):
    world = committed(tmp_path / "mon monde", {"a.md": "a"}, "tronc")
    environment = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1", "GIT_CONFIG_GLOBAL": str(tmp_path / "config")}
    result = spawn("agentic-site", *arguments.split(), cwd=world, GIT_CONFIG_NOSYSTEM="1", **environment)
    assert result.returncode == 1
    assert f"git config --global --add safe.directory '{world}'" in result.stderr
    assert not (world / ".github").exists()


@pytest.mark.parametrize(
    ("body", "names"),
    [
        ("\nAgent: plume\n\nCo-Authored-By: Claude <noreply@example.org>", ["plume"]),
        ("\nAgent: plume\n\n🤖 Generated with a tool\n\nCo-Authored-By: C <c@example.org>", ["plume"]),
        ("\nAgent: plume en fin de session\n\nSigned-off-by: C", ["plume en fin de session"]),
        ("\nDu texte.\nagent : @a, @b (relais)\n\n(cherry picked from commit 1a2b)", ["@a, @b (relais)"]),
        ("Agent: plume", ["plume"]),
        ("\r\nAgent: a,\r\n  b\r\n\r\nFixes #3\r\n", ["a, b"]),
        ("\n* un\n\nAgent: a\n\n* deux\n\nAgent: b", ["a", "b"]),
        ("\nAgent: le mot change de sens.\n\nEt la suite.", []),
        ("\nUn exemple :\n\n    Agent: plume\n\nUser-Agent: curl\nAgent:", []),
    ],
)
def test_agent_lines(body, names):
    assert Commit(0, message=f"Agent: sujet\n{body}").agents == names
