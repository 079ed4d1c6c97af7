"""A preview runs MkDocs again only when it must, and either way gives the files of a cold build."""

import time
import weakref

import pytest

from agentic_mkdocs_plugin.findings import UserError
from agentic_mkdocs_plugin.host import plugin
from agentic_mkdocs_plugin.host.preview import PreviewBuilder
from agentic_mkdocs_plugin.host.project import Project
from agentic_mkdocs_plugin.preview.update import next_build
from agentic_mkdocs_plugin.workers import collect_everything

from ..helpers import CONFIG, build, eventually, fetch, free_port, front, git, read_site, serving, write

OPTIONS = f"nav: [x.md, files/a/index.md]\n{CONFIG}      audience: public\n      search: false\n"
PROJECT = {
    "mkdocs.yml": OPTIONS.replace("material", "material, custom_dir: mine"),
    "mine/vide.txt": "",
    "docs/x.md": "@orso et [a](../world/a.md) ![i](../world/i.png)",
    "world/i.png": "image",
    "world/a.md": "Bonjour",
    "world/records/FEED.md": "- [2026-07-01 10:00] @iris · Un",
    "world/agents/iris/identity.md": "Elle veille.",
}
BARE = {"README.md": "# Un nom", "a.md": "Bonjour"}


class Server:
    def watch(self, *arguments, **options):
        pass


@pytest.fixture
def runs(monkeypatch):
    """One item for each run of MkDocs."""
    runs, real = [], plugin.mkdocs_build
    monkeypatch.setattr(plugin, "mkdocs_build", lambda *a, **k: runs.append(real(*a, **k)))
    return runs


@pytest.fixture
def start(tmp_path):
    builders = []

    def start(files):
        project = write(tmp_path / "project", files)
        git(project, "init")
        scratch = write(tmp_path / "scratch", {})
        builders.append(
            PreviewBuilder(Project(project, audience="public"), scratch, f"127.0.0.1:{free_port()}")
        )
        time.sleep(0.1)  # A file that is younger than a run is not trusted to have been read whole.
        return project, builders[0]

    yield start
    builders[0].close()


@pytest.mark.parametrize(
    ("files", "change", "needs_mkdocs"),
    [
        (PROJECT, {"world/records/FEED.md": "- [2026-07-02 10:00] @iris · Deux", "world/b.md": "b"}, False),
        (PROJECT, {"world/agents/orso/identity.md": "Un lien de plus dans x.md."}, True),
        (PROJECT, {"world/a.md": front(private="true")}, True),
        (PROJECT, {"world/a.md": front(title="Autre titre dans nav")}, True),
        (PROJECT, {"world/sessions/s.md": "### @iris `scoring:pour`"}, True),
        (PROJECT, {"docs/x.md": "Autre"}, True),
        (PROJECT, {"mine/vide.txt": "Plein"}, True),
        (PROJECT, {"mkdocs.yml": f"{PROJECT['mkdocs.yml']}      withhold: [agents/]\n"}, True),
        (BARE, {"a.md": "Salut"}, False),
        (BARE, {"README.md": "# Un autre nom"}, True),
        (
            BARE,
            {"mkdocs.yml": CONFIG.replace("world: world", "{world: ., withhold: [a.md]}"), "docs/x.md": ""},
            True,
        ),
    ],
    ids=["feed", "mention", "withheld", "nav", "section", "docs", "theme", "option", "bare", "name", "new"],
)
def test_each_file_is_that_of_a_cold_build(tmp_path, start, runs, files, change, needs_mkdocs):
    project, builder = start(files)
    first, _ = builder.rebuild(list, Server())
    write(project, change)
    changed = {str(project / path) for path in change}
    _, artifacts = builder.rebuild(list, Server(), next_build(first, changed, None))
    assert len(runs) == 1 + needs_mkdocs
    build(project, "-o", tmp_path / "cold", "--site-url", builder.url, "--workers=1")
    cold, written = read_site(tmp_path / "cold"), read_site(builder.folder)
    assert set(written) <= set(cold)
    compared = (path for path in cold if path.endswith((".html", ".xml", ".png", ".txt")))
    assert [p for p in compared if cold[p] != (written[p] if p in written else artifacts.at(p).make())] == []


def test_the_kept_run_keeps_no_world_alive(start, runs):
    _, builder = start(PROJECT)
    following = None
    for _ in range(2):
        last, artifacts = builder.rebuild(list, Server(), following)
        assert b"Bonjour" in artifacts.at("files/a/index.html").make()
        world, following = weakref.ref(last.world), next_build(last, {str(last.root / "a.md")}, None)
        del last, artifacts
        collect_everything()
        assert world() is None
    assert len(runs) == 1


@pytest.mark.parametrize("program", ["agentic-site", "mkdocs"])
def test_an_included_dot_folder_is_followed(tmp_path, program):
    config = f"{CONFIG}      include: [.notes]\n      search: false\n"
    write(tmp_path, {"mkdocs.yml": config, "docs/x.md": "", "world/a.md": "", "world/.notes/b.md": "Avant"})
    with serving(program, cwd=tmp_path) as url:
        write(tmp_path, {"world/.notes/b.md": front(title="Après")})
        eventually(lambda: "Après" in fetch(f"{url}api/pages.json"))


HIDING = f"{CONFIG}      withhold: [a.md]\n"
INHERITING = "INHERIT: base.yml\nsite_name: Essai\ntheme: {name: material}"
WORLD = {"docs/x.md": "", "world/a.md": "Caché", "world/b.md": "Bonjour"}


@pytest.mark.parametrize(
    ("files", "saved"),
    [
        ({"mkdocs.yml": CONFIG}, {"mkdocs.yml": HIDING}),
        ({"mkdocs.yml": "site_name: Essai"}, {"mkdocs.yml": HIDING}),
        ({}, {"properdocs.yml": HIDING}),
        ({"mkdocs.yml": INHERITING, "base.yml": CONFIG}, {"base.yml": HIDING}),
    ],
    ids=["edited", "without the plugin", "new", "inherited"],
)
def test_a_configuration_saved_just_before_it_is_watched_is_obeyed(start, files, saved):
    project, builder = start(WORLD | files)
    saves = [saved]
    _, artifacts = builder.rebuild(lambda paths: saves and write(project, saves.pop()), Server())
    assert artifacts.at("files/b/index.html")
    assert not artifacts.at("files/a/index.html")


@pytest.mark.parametrize("left", [None, "", "site_name: Essai\n", "site_name: ["], ids=repr)
def test_a_preview_never_goes_on_without_its_configuration(start, left):
    project, builder = start(WORLD | {"mkdocs.yml": HIDING})
    builder.rebuild(list, Server())
    (project / "mkdocs.yml").unlink()
    write(project, {} if left is None else {"mkdocs.yml": left})
    with pytest.raises(
        UserError, match=r"mkdocs\.yml (is gone or no longer names the plugin|holds no option)"
    ):
        builder.rebuild(list, Server())
    write(project, {"mkdocs.yml": HIDING})
    assert builder.rebuild(list, Server())[1].at("files/b/index.html")


@pytest.mark.parametrize("folder", ["site/", "../"])
def test_a_configuration_that_appears_beside_a_bare_world_is_not_passed_over(start, folder):
    project, builder = start(BARE)
    builder.rebuild(list, Server())
    write(project, {f"{folder}mkdocs.yml": HIDING.replace("world: world", f"world: {project}")})
    with pytest.raises(UserError, match=r"mkdocs\.yml hides parts of this world"):
        builder.rebuild(list, Server())
