import os
import socket

import pytest

from ..helpers import CONFIG, build, eventually, fetch, front, read_site, serving, spawn, write

WORLD = {"world/a.md": "# Bonjour", "world/todo/b.md": "Secret"}


@pytest.fixture
def project(tmp_path):
    return write(tmp_path, WORLD)


def error(result, status=1):
    assert result.returncode == status
    (line,) = result.stderr.strip().splitlines()
    return line


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("build absent -o out", 1, "does not exist"),
        ("build empty -o out", 1, "holds no Markdown"),
        ("build world/a.md -o out", 1, "is not a folder"),
        ("serve absent --port 18731", 1, "does not exist"),
        ("build world -o out --audience all", 2, "'all' is not one of"),
        ("build world -o out --fast", 2, "--fast"),
        ("build world", 2, "--output"),
        ("bulid", 2, "bulid"),
        ("build world -o out --site-url example.org", 1, "site_url"),
        ("build -f absent.yml -o out", 1, "does not exist"),
        ("build world -o world", 1, "is or holds the world"),
        ("build world -o .", 1, "is or holds the world"),
        ("build world -o world/todo", 1, "holds Markdown files"),
        ("build world -o mine", 1, "did not write"),
        ("build world -o mine/x.txt", 1, "is a file"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_nothing(project, arguments, status, message):
    write(project, {"empty/x.txt": "", "mine/x.txt": ""})
    before = sorted(project.rglob("*"))
    assert message in error(spawn("agentic-site", *arguments.split(), cwd=project), status)
    assert sorted(project.rglob("*")) == before


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("withold: [a]", "Did you mean 'withhold'"),
        ("audience: tous", "audience"),
        ("publish: [kind:courrier]", "names no kind"),
        ("redact: ['(']", "regular expressions"),
        ("timezone: Mars/Olympe", "no time zone"),
        ("ignore_rules: [verdict-differ]", "Did you mean 'verdict-differs'"),
        ("nodes: {", "parsing"),
    ],
)
def test_a_wrong_option_gets_one_line(project, option, message):
    write(project, {"mkdocs.yml": f"{CONFIG}      {option}\n", "docs/x.md": ""})
    assert message in error(spawn("agentic-site", "build", "-o", "out", cwd=project))


@pytest.mark.parametrize("program", ["agentic-site", "mkdocs"])
def test_a_busy_port_gets_one_line(project, program):
    write(project, {"mkdocs.yml": CONFIG, "docs/x.md": ""})
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        where = ("--port", port) if program == "agentic-site" else ("-q", "-a", f"127.0.0.1:{port}")
        assert f"Port {port}" in error(spawn(program, "serve", *where, cwd=project))


def test_an_unreadable_file_is_named_and_stops_only_a_strict_build(project):
    build("world", "-o", "out", cwd=project)
    before = read_site(project / "out")
    write(project, {"world/bad.md": "---\ntitle: x\nprose\n---\n", "world/new.md": "Neuf"})
    assert spawn("agentic-site", "build", "world", "-o", "out", "--strict", cwd=project).returncode == 1
    assert read_site(project / "out") == before
    assert "bad.md:3:" in build("world", "-o", "out", cwd=project).stderr
    assert b"Neuf" in (project / "out/files/new/index.html").read_bytes()
    assert sorted(os.listdir(project)) == ["out", "world"]


def test_a_page_that_turns_private_is_gone_and_a_foreign_file_is_safe(project):
    build("-o", "site", cwd=project / "world")
    write(project, {"world/a.md": front(private="true")})
    build("-o", "site", cwd=project / "world")
    assert not any(b"Bonjour" in content for content in read_site(project / "world/site").values())
    write(project, {"world/site/CNAME": "example.org"})
    assert "CNAME" in error(spawn("agentic-site", "build", "-o", "site", cwd=project / "world"))


def test_the_current_folder_as_output_stays_in_place(project):
    (project / "out").mkdir()
    inode = (project / "out").stat().st_ino
    for _ in range(2):
        build("../world", "-o", ".", cwd=project / "out")
    assert (project / "out").stat().st_ino == inode
    assert (project / "out/index.html").is_file()


def test_the_worlds_configuration_is_used_only_if_it_names_the_plugin(project):
    write(project, {"world/mkdocs.yml": "site_name: Autre\n"})
    build("world", "-o", "out", cwd=project)
    assert (project / "out/files/a").exists()
    own = CONFIG.replace("world: world", "world: .\n      withhold: [a.md]")
    write(
        project, {"world/mkdocs.yml": "INHERIT: base.yml", "world/base.yml": own, "world/docs/p.md": "Page"}
    )
    build("world", "-o", "out", cwd=project)
    assert not (project / "out/files/a").exists()
    assert (project / "out/p/index.html").exists()
    assert not (project / "out/files/docs").exists()


def test_the_same_world_gives_the_same_bytes(project):
    sessions = {"sessions/2026-07-01-a.md": "### @a\n`#1 x` `#2 y`", "agents/a.md": front(tags="x, y")}
    for name, zone, seed in (("un", "UTC", "1"), ("deux", "Asia/Tokyo", "2")):
        write(project / name, sessions)
        options = {"TZ": zone, "PYTHONHASHSEED": seed, "SOURCE_DATE_EPOCH": seed * 9}
        build(name, "-o", f"{name}-site", "--site-url", "https://example.org/m/", cwd=project, **options)
    assert read_site(project / "un-site") == read_site(project / "deux-site")


@pytest.mark.parametrize("program", ["agentic-site", "mkdocs"])
def test_the_preview_is_private_and_follows_the_world(project, program):
    write(project, {"mkdocs.yml": CONFIG, "docs/x.md": ""})
    with serving(program, cwd=project) as url:
        assert "Secret" in fetch(f"{url}files/todo/b/")
        assert all("Private site" in fetch(url + path) for path in ("", "x/", "nulle-part/"))
        write(project, {"world/c.md": "Nouveau"})
        eventually(lambda: "Nouveau" in fetch(f"{url}files/c/"))


def test_a_public_preview_without_configuration(project):
    with serving("agentic-site", "world", "--audience", "public", cwd=project) as url:
        assert "Bonjour" in fetch(f"{url}files/a/")
        assert fetch(f"{url}files/todo/b/").startswith("404")


def test_naming_the_world_never_passes_over_what_its_project_withholds(project):
    write(project, {"mkdocs.yml": f"{CONFIG}      withhold: [a.md]\n", "docs/x.md": ""})
    for name in ("build", "export"):
        assert "-f mkdocs.yml" in error(spawn("agentic-site", name, "world", "-o", "out", cwd=project))
    write(project, {"mkdocs.yml": CONFIG})
    build("world", "-o", "out", "--no-search", cwd=project)


@pytest.mark.parametrize(
    "template",
    [
        '{% extends "bas.html" %}',
        '{% extends "base.html" %}{% block hero %}{{ page.title + 1 if page }}{% endblock %}',
    ],
)
def test_a_fault_in_the_users_theme_names_its_line(project, template):
    config = CONFIG.replace("material", "material, custom_dir: mine")
    write(project, {"mkdocs.yml": config, "docs/x.txt": "", "mine/main.html": template})
    assert "main.html:1: " in error(spawn("agentic-site", "build", "-o", "out", cwd=project))


def test_a_world_with_an_accented_name_in_any_locale(tmp_path):
    write(tmp_path, {"é/a.md": "a"})
    build("é", "-o", "out", cwd=tmp_path, LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    assert (tmp_path / "out/files/a/index.html").exists()
