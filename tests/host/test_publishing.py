import gzip
import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import urljoin
from xml.etree import ElementTree

import pytest
import yaml
from bs4 import BeautifulSoup

from agentic_mkdocs_plugin import load
from agentic_mkdocs_plugin.host import sitemap

from ..helpers import CONFIG, build, eventually, fetch, free_port, front, git, program, read_site, run, write

WORLD = {"README.md": '# L\'île "A" <b>: #1', "a.md": "Bonjour", "b.md": front("zzsecret", private="true")}
WORKFLOW = ".github/workflows/pages.yml"
NGINX = """daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
http {
  access_log off;
  client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;
  server { listen 127.0.0.1:%d; root www; location /monde/ { error_page 404 /monde/404.html; } }
}"""


@pytest.mark.parametrize("folder", [".", "mon monde"])
def test_the_workflow_of_init_builds_the_public_site(tmp_path, folder):
    repository = write(tmp_path / "repository", {f"{folder}/{path}": text for path, text in WORLD.items()})
    git(repository, "init", "-b", "tronc")
    assert "AGENTIC_PLUGIN" in run("agentic-site", "init", folder, cwd=repository).stdout
    git(repository, "add", ".")
    git(repository, "commit", "-m", "un")
    git(tmp_path, "clone", "repository", "clone")
    workflow = yaml.safe_load((tmp_path / "clone" / WORKFLOW).read_text())
    job = workflow["jobs"]["build"]
    assert workflow[True]["push"]["branches"] == ["tronc"]
    assert job["steps"][0]["with"] == {"fetch-depth": 0, "lfs": True, "submodules": "recursive"}
    env = os.environ | {"SITE_URL": "https://example.org/monde", "RUNNER_TEMP": str(tmp_path)}
    env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{env['PATH']}"
    for step in (step for step in job["steps"] if step.get("name") in ("Check", "Build")):
        where = tmp_path / "clone" / job["defaults"]["run"]["working-directory"]
        subprocess.run(step["run"], shell=True, check=True, cwd=where, env=env)
    site = read_site(tmp_path / "site")
    assert b"L'\xc3\xaele &quot;A&quot; &lt;b&gt;: #1</title>" in site["files/a/index.html"]
    assert b"https://example.org/monde/files/a/" in site["sitemap.xml"]
    assert not any(b"zzsecret" in content for content in site.values())


@pytest.mark.parametrize("options", [(), ("--install", "git+https://example.org/p.git@v1")])
def test_actionlint_accepts_the_workflow(tmp_path, options):
    run("agentic-site", "init", *options, cwd=write(tmp_path, WORLD))
    result = subprocess.run([program("actionlint"), WORKFLOW], cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, "")
    assert ("example.org/p.git@v1" in (tmp_path / WORKFLOW).read_text()) == bool(options)


def test_init_overwrites_nothing(tmp_path):
    mine = {"mkdocs.yml": "site_name: Mien", WORKFLOW: "mien"}
    said = run("agentic-site", "init", cwd=write(tmp_path, WORLD | mine)).stdout
    assert {path: (tmp_path / path).read_text() for path in mine} == mine
    assert ("Kept mkdocs.yml" in said, "does not use the plugin" in said) == (True, True)
    assert run("agentic-site", "init", "absent", cwd=tmp_path).returncode == 1
    assert not (tmp_path / "absent").exists()


def test_gh_deploy_pushes_the_public_site(tmp_path):
    project = write(write(tmp_path / "project/world", WORLD).parent, {"mkdocs.yml": CONFIG, "docs/x.md": ""})
    git(tmp_path, "init", "--bare", "remote")
    setup = ("init", "remote add origin ../remote", "config user.name E", "config user.email e@example.org")
    for arguments in (*setup, "add .", "commit -m un"):
        git(project, *arguments.split())
    assert run("mkdocs", "gh-deploy", cwd=project).returncode == 0
    git(tmp_path, "clone", "--branch", "gh-pages", "remote", "deployed")
    site = read_site(tmp_path / "deployed")
    assert b"Bonjour" in site["files/a/index.html"]
    assert {".nojekyll", "api/pages.json"} <= set(site)
    assert any(path.startswith("assets/agentic/search-index/") for path in site)
    assert not any(b"zzsecret" in content for content in site.values())


def test_behind_nginx_under_a_sub_path(tmp_path):
    port = free_port()
    url = f"http://127.0.0.1:{port}/monde/"
    build(write(tmp_path / "world", WORLD), "-o", tmp_path / "www/monde", "--site-url", url)
    write(tmp_path, {"nginx.conf": NGINX % port})
    with subprocess.Popen(
        [program("nginx"), "-p", f"{tmp_path}/", "-c", "nginx.conf", "-e", "stderr"]
    ) as nginx:
        try:
            eventually(lambda: fetch(url))
            assert "Bonjour" in fetch(f"{url}files/a")
            assert "n’existe pas" in fetch(f"{url}files/b/")
            for address in (url, f"{url}files/a/", f"{url}nulle/part/du/tout"):
                links = BeautifulSoup(fetch(address), "html.parser").select("[href], [src]")
                targets = {urljoin(address, link.get("href") or link["src"]) for link in links}
                own = {target for target in targets if target.startswith("http://127.")} - {address}
                assert len(own) > 8
                assert [target for target in own if fetch(target)[:3] in ("404", "403", "")] == []
        finally:
            nginx.terminate()


SQUAD = {".squad/team.md": "# Team", ".squad/agents/ada/charter.md": "# Ada\nShe leads."}
CLAUDE = {".claude/agents/bob.md": front("He reviews.", name="bob", description="Reviews")}


@pytest.mark.parametrize(
    ("files", "options", "layout", "published"),
    [
        ({}, (), None, []),
        (SQUAD, (), "squad", ["ada"]),
        (SQUAD | CLAUDE, (), ["claude-code", "squad"], ["ada", "bob"]),
        (SQUAD | CLAUDE, ("--layout", "claude-code"), "claude-code", ["bob"]),
        (SQUAD, ("--layout", "agentic"), "agentic", []),
    ],
)
def test_init_writes_the_layout_down_and_says_what_it_publishes(tmp_path, files, options, layout, published):
    said = run("agentic-site", "init", *options, cwd=write(tmp_path, WORLD | files)).stdout
    written = yaml.safe_load((tmp_path / "mkdocs.yml").read_text())["plugins"][0]["agentic"].get("layout")
    assert (sorted(written) if isinstance(written, list) else written) == layout
    assert [agent.slug for agent in load(tmp_path, audience="public").agents] == published
    assert (".squad/" in said, ".claude/" in said) == ("ada" in published, "bob" in published)


def test_init_writes_nothing_for_an_unknown_layout(tmp_path):
    result = run("agentic-site", "init", "--layout", "sqad", cwd=write(tmp_path, WORLD))
    assert (result.returncode, "squad" in result.stderr) == (1, True)
    assert not (tmp_path / "mkdocs.yml").exists()


def test_a_long_sitemap_is_split_under_an_index(tmp_path, monkeypatch):
    def addresses(xml):
        return [element.text for element in ElementTree.fromstring(xml).iterfind(".//{*}loc")]

    url, world = "https://example.org/a&b/", write(tmp_path / "world", WORLD)
    build(world, "-o", tmp_path / "whole", "--site-url", url)
    every = addresses((tmp_path / "whole/sitemap.xml").read_bytes())
    monkeypatch.setattr(sitemap, "MAX_URLS", len(every) - 1)
    build(world, "-o", tmp_path / "split", "--site-url", url)
    site = read_site(tmp_path / "split")
    assert ElementTree.fromstring(site["sitemap.xml"]).tag.endswith("}sitemapindex")
    assert gzip.decompress(site["sitemap.xml.gz"]) == site["sitemap.xml"]
    parts = [addresses(site[address.removeprefix(url)]) for address in addresses(site["sitemap.xml"])]
    assert parts == [every[:-1], every[-1:]]
