import copy
import os
import re
import resource
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import bagit
import pytest

from agentic_mkdocs_plugin.archive.bag import check_names
from agentic_mkdocs_plugin.build.output import new_file
from agentic_mkdocs_plugin.findings import UserError

from ..helpers import broken_links, build, command, front, read_site, write
from .bags import commit, refused, snapshot

SESSION = "sessions/2026-03-01-10:00:00-été?.md"
WORLD = {
    "agents/éole/identity.md": front("Le vent. ![rose](rose.png)", name="Éole"),
    "agents/éole/rose.png": "rose",
    "agents/éole/scratchpad.md": "- [2031-01-01 10:00] zzsecret",
    SESSION: "### @éole scoring:pour\nOui.".encode("cp1252"),
    "records/LOG.md": b"\xef\xbb\xbf- [2026-03-02 23:30] [Voir](../todo/zzsecret.md) Dupont"
    b" <!-- zzsecret -->\r\n",
    "todo/zzsecret.md": "zzsecret",
    "brouillon.md": "zzsecret, ignored from above",
    "Note.md": "Majuscule",
    "con.md": "Un nom que Windows refuse",
    "alias.md": Path("Note.md"),
    "tools/log.sh": "echo",
    "node_modules/x/README.md": "Pas du monde",
}
PROJECT = {
    ".gitignore": "brouillon.md\n",
    "base.yml": "site_name: !ENV [NO_SUCH_NAME, Essai]\nrepo_url: https://github.com/x/y\n",
    "mkdocs.yml": """INHERIT: base.yml
theme: {name: material, custom_dir: habits}
hooks: [outils/signe.py]
markdown_extensions:
  - toc: {slugify: !!python/name:markdown.extensions.toc.slugify_unicode }
plugins:
  - agentic: {world: monde, redact: [Dupont]}
""",
    "docs/aide.md": "# Aide\n## Où\n[La note](../monde/Note.md)",
    "habits/main.html": '{% extends "base.html" %}{% block footer %}'
    "Bâti {{ build_date_utc.year }}{% endblock %}",
    "outils/signe.py": "def on_page_content(html, **others):\n    return html + '<p>Signé</p>'\n",
}
ELSEWHERE = {"TZ": "Pacific/Kiritimati", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = write(tmp_path_factory.mktemp("project"), PROJECT)
    write(root / "monde", WORLD)
    commit(root, "2021-03-04T23:30:00Z")
    return root


@pytest.fixture(scope="module")
def bags(project, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bags")
    return {a: snapshot(folder / f"{a}.zip", "--audience", a, cwd=project) for a in ("public", "private")}


@pytest.mark.parametrize("audience", ["public", "private"])
def test_it_is_a_bag_that_describes_itself(bags, audience, tmp_path):
    bag = bags[audience]
    unpacked = bagit.Bag(str(bag.unzip(tmp_path)))
    assert unpacked.validate()
    assert (unpacked.version_info, unpacked.algorithms) == ((1, 0), ["sha256"])
    assert re.fullmatch("[0-9a-f]{40}", bag.description["commit"])
    expected = {"format": 1, "name": "Essai", "audience": audience, "uncommitted_changes": False}
    assert expected.items() <= bag.description.items()
    assert bag.description["date"] == "2021-03-05T00:30:00+01:00"
    files, entries = {"public": (6, 1), "private": (9, 2)}[audience]
    counts = {"agents": 1, "sessions": 1, "protocols": 0, "regards": 0, "entries": entries, "files": files}
    assert bag.description["counts"] == counts


@pytest.mark.parametrize(("audience", "words"), [("public", "publi"), ("private", "privé")])
def test_every_page_says_what_it_is_and_links_to_files(bags, audience, words):
    site = {path.removeprefix("data/"): data for path, data in bags[audience].site.items()}
    pages = [data.decode() for path, data in site.items() if path.endswith(".html")]
    assert len(pages) > 10
    for page in pages:
        assert re.search(f"ag-archive.*5 mars 2021.*{words}.*</aside>", page, re.IGNORECASE)
        assert not re.search(r'(?:href|action)="(?!https:)[^"]*/(?:#[^"]*)?"|github.com', page)
    assert broken_links(site) == []
    assert "Bâti 2021" in pages[0]


def test_a_public_one_holds_nothing_withheld_and_says_so(bags):
    assert not re.search(r"zzsecret|Dupont|scratchpad\.md|brouillon\.md|2031-01", bags["public"].all_text())
    assert "data/_snapshot/sources.tar" not in bags["public"].files
    assert re.search("Withheld: 5 files.*--audience private", bags["public"].result.stdout)
    assert "zzsecret" in bags["private"].all_text()


def test_the_words_of_the_search_index_are_among_those_looked_for(bags):
    index = copy.copy(bags["private"])
    index.files = {path: data for path, data in index.files.items() if "/search-index/" in path}
    assert b"zzsecret" not in b"".join(index.files.values()) and "zzsecret" in index.all_text()


def test_a_private_one_holds_the_sources_byte_for_byte(bags, project, tmp_path):
    sources = bags["private"].untar(tmp_path) / "project"
    kept = [f"monde/{path}" for path in WORLD if not path.startswith("node_modules")]
    kept += [path for path in PROJECT if not path.endswith(".yml")]
    assert read_site(sources) == {path: (project / path).read_bytes() for path in kept}
    assert (sources / "monde/alias.md").readlink() == Path("Note.md")
    assert bags["private"].file.stat().st_mode & 0o077 == 0


def test_the_sources_give_the_same_site_again(bags, project, tmp_path):
    sources = bags["private"].untar(tmp_path / "sources")
    again = snapshot(tmp_path / "again.zip", cwd=sources, SOURCE_DATE_EPOCH="1614900600")
    assert again.site == bags["private"].site
    build("-o", tmp_path / "rebuilt", cwd=sources)
    # The sources come without their commits, so they give the site that the files alone give.
    files = shutil.copytree(project, tmp_path / "files", symlinks=True, ignore=shutil.ignore_patterns(".git"))
    (files / ".git").mkdir()
    build("-o", tmp_path / "original", "--audience", "private", cwd=files)
    assert read_site(tmp_path / "rebuilt") == read_site(tmp_path / "original")


@pytest.mark.parametrize("audience", ["public", "private"])
def test_the_same_bytes_elsewhere(bags, project, audience, tmp_path):
    copy = shutil.copytree(project, tmp_path / "ailleurs", symlinks=True, copy_function=shutil.copyfile)
    (copy / "monde/Note.md").chmod(0o600)
    other = snapshot(tmp_path / "autre.zip", copy, "--audience", audience, PYTHONHASHSEED="7", **ELSEWHERE)
    assert other.files == bags[audience].files
    assert other.file.read_bytes() == bags[audience].file.read_bytes()
    assert not re.search(f"{project.parent}|agentic-site-|{sys.prefix}", other.all_text())


def test_without_git_the_date_is_the_newest_that_the_audience_gets(tmp_path):
    world = write(tmp_path / "world", WORLD)
    assert snapshot(tmp_path / "a.zip", world).description["date"] == "2026-03-02T23:30:00+01:00"
    imposed = snapshot(tmp_path / "b.zip", world, SOURCE_DATE_EPOCH="0").description
    assert (imposed["date"], imposed["commit"]) == ("1970-01-01T01:00:00+01:00", None)


def test_a_bare_world_with_no_date_archived_into_itself(tmp_path):
    world = write(tmp_path / "world", {"README.md": "# Tom & Léa", "b.md": tmp_path / "world/README.md"})
    first = snapshot(world / "a.zip", "--audience", "private", cwd=world)
    assert (first.description["date"], first.name) == (None, "world-undated-private")
    assert "Undated" in first.files["data/index.html"].decode()
    second = snapshot(world / "a.zip", "--audience", "private", "--force", cwd=world)
    assert (second.files, "a.zip is an earlier snapshot" in second.result.stderr) == (first.files, True)
    assert snapshot(tmp_path / "b.zip", cwd=first.untar(tmp_path / "sources")).site == first.site
    assert first.paths == {"README.md", "b.md"}


@pytest.mark.parametrize(("world", "docs"), [(".", "pages"), ("pages/monde", "pages"), ("../monde", "pages")])
def test_the_world_and_docs_dir_may_stand_anyhow(tmp_path, world, docs):
    config = (
        f"site_name: E\ndocs_dir: {docs}\ntheme: {{name: material}}\nplugins:\n  agentic: {{world: {world}}}"
    )
    root = write(tmp_path / "site", {"mkdocs.yml": config, f"{docs}/aide.md": "Aide"})
    write(root / world, {"a.md": "A", "meta.md": "zzsecret"})
    (root / docs / "fuite.md").symlink_to((root / world / "meta.md").resolve())
    bag = snapshot(tmp_path / "a.zip", "--audience", "private", cwd=root)
    assert bag.paths == {"a.md", "meta.md"}
    assert {path for path in bag.files if re.search("/(aide|meta|fuite).html", path)} == {"data/aide.html"}
    assert snapshot(tmp_path / "b.zip", cwd=bag.untar(tmp_path / "sources")).site == bag.site


@pytest.mark.parametrize(
    "names",
    [["a:b.png"], ["aux.txt"], ["a./b"], ["50%.png"], ["a\nb"], ["A/x", "a/y"], ["é", "e\u0301"], ["a", "a"]],
)
def test_names_that_would_not_unpack(names):
    check_names(["été/auxiliaire.html", "été/a b.png"])
    with pytest.raises(UserError, match="Rename it"):
        check_names(names)


def test_mistakes_get_one_line(project, tmp_path):
    earlier = write(tmp_path, {"a.zip": "earlier", "vide/x.txt": ""}) / "a.zip"
    new = ("-o", tmp_path / "b.zip")
    assert "--force" in refused("snapshot", project, "-o", earlier)
    assert ".zip" in refused("snapshot", project, "-o", tmp_path / "a.md", status=2)
    assert "docs_dir" in refused("snapshot", project, "-o", project / "docs/a.zip")
    assert "seconds since 1970" in refused("snapshot", project, *new, SOURCE_DATE_EPOCH="hier")
    assert "vide holds no Markdown" in refused("snapshot", tmp_path / "vide", *new, "--audience", "private")
    assert "does not exist" in refused("snapshot", tmp_path / "absent", *new)
    assert (sorted(os.listdir(tmp_path)), earlier.read_text()) == (["a.zip", "vide"], "earlier")


def test_a_full_disk_harms_nothing(tmp_path):
    """Each file of the site fits under the limit, and the zip does not."""
    pictures = {f"{n}.png": b"\xff\xd8\xff\0" + os.urandom(900_000).replace(b"\xff", b"") for n in range(3)}
    world = write(tmp_path / "world", {"a.md": "![](0.png) ![](1.png) ![](2.png)", **pictures})
    earlier = write(tmp_path / "out", {"a.zip": "earlier"}) / "a.zip"
    result = subprocess.run(
        command("agentic-site", "snapshot", world, "-o", earlier, "--force"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2_000_000, 2_000_000)),
        capture_output=True,
        text=True,
    )
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "a.zip was not written (File too large)" in result.stderr
    assert read_site(earlier.parent) == {"a.zip": b"earlier"}
    assert zipfile.is_zipfile(snapshot(earlier, world, "--force").file)


def test_a_kill_leaves_the_earlier_file_whole(tmp_path):
    script = """import os, pathlib
from agentic_mkdocs_plugin.build.output import new_file
with new_file(pathlib.Path("a.zip"), force=True, mode=0o666) as stream:
    stream.write(bytes(2**20))
    os.kill(os.getpid(), 9)"""
    write(tmp_path, {"a.zip": "earlier"})
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == -9
    assert (tmp_path / "a.zip").read_bytes() == b"earlier"


def test_a_file_that_appears_meanwhile_is_replaced_only_by_force(tmp_path):
    with pytest.raises(UserError), new_file(tmp_path / "a.zip", force=False, mode=0o666) as stream:
        stream.write(b"ours")
        write(tmp_path, {"a.zip": "written meanwhile"})
    assert read_site(tmp_path) == {"a.zip": b"written meanwhile"}
    with new_file(tmp_path / "a.zip", force=True, mode=0o666) as stream:
        stream.write(b"ours")
    assert read_site(tmp_path) == {"a.zip": b"ours"}
