import gzip
import os
import re
import resource
import subprocess
import sys
from pathlib import Path
from urllib.parse import urljoin
from xml.etree import ElementTree

import pytest
import yaml
from bs4 import BeautifulSoup

from agentic_mkdocs_plugin import load
from agentic_mkdocs_plugin.host import shell

from ..helpers import (
    CONFIG,
    build,
    command,
    eventually,
    fetch,
    free_port,
    front,
    git,
    program,
    read_site,
    run,
    write,
)

WORLD = {"README.md": '# L\'île "A" <b>: #1', "a.md": "Bonjour", "b.md": front("zzsecret", private="true")}
WORKFLOW = ".github/workflows/pages.yml"
NGINX = """daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
http {
  access_log off;
  client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;
  server { listen 127.0.0.1:%d; root www; location /monde/ { error_page 404 /monde/404.html; } }
}"""

# Stands for GitHub: it takes one key, and serves the repositories of a local folder.
SSH = """#!/bin/sh
[ "$(cat "$2")" = "the key" ] && [ "$(ls -l "$2" | cut -c1-10)" = -rw------- ] || exit 255
for last; do :; done
cd "$(dirname "$0")/../github" && eval "$last"
"""


def run_workflow(clone, temporary, **secrets):
    """Runs the shell steps that follow the installation, as GitHub would. Names one that fails."""
    job = yaml.safe_load((clone / WORKFLOW).read_text())["jobs"]["build"]
    known = {f"secrets.{name}": value for name, value in secrets.items()}
    known["steps.pages.outputs.base_url"] = "https://example.org/monde"
    ssh = write(clone.parent / "bin", {"ssh": SSH}) / "ssh"
    ssh.chmod(0o755)
    temporary.mkdir(exist_ok=True)
    path = os.pathsep.join([str(ssh.parent), str(Path(sys.executable).parent), os.environ["PATH"]])
    for step in (step for step in job["steps"] if "run" in step and step["name"] != "Install"):
        env = os.environ | {"RUNNER_TEMP": str(temporary), "PATH": path, "GIT_CONFIG_GLOBAL": os.devnull}
        for name, value in (job.get("env", {}) | step.get("env", {})).items():
            env[name] = re.sub(r"\$\{\{ (.*) }}", lambda found: known.get(found[1], ""), value)
        where = clone / job["defaults"]["run"]["working-directory"]
        if subprocess.run(["bash", "-e", "-c", step["run"]], cwd=where, env=env).returncode:
            return step["name"]
    return None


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
    assert job["steps"][-1]["with"]["include-hidden-files"] is True
    assert run_workflow(tmp_path / "clone", tmp_path) is None
    site = read_site(tmp_path / "site")
    assert b"L'\xc3\xaele &quot;A&quot; &lt;b&gt;: #1</title>" in site["files/a/index.html"]
    assert b"https://example.org/monde/files/a/" in site["sitemap.xml"]
    assert not any(b"zzsecret" in content for content in site.values())


def test_the_workflow_pushes_only_the_site_to_another_repository(tmp_path):
    dotted = {"site_src/pages/.well-known/security.txt": "Contact"}
    world, target = write(tmp_path / "world", WORLD | dotted), tmp_path / "github/Ada/site.git"
    git(tmp_path, "init", "--bare", target)
    git(world, "init")
    run("agentic-site", "init", "--to", "Ada/site", cwd=world)
    assert run_workflow(world, tmp_path / "no key") == "Push"
    assert git(target, "branch").stdout == ""
    for turn in ("first", "second"):
        write(world, {"a.md": f"The {turn} text"})
        assert run_workflow(world, tmp_path / turn, AGENTIC_DEPLOY_KEY="the key") is None
        assert not (tmp_path / turn / "deploy-key").exists()
    assert git(target, "rev-list", "--all", "--count").stdout == "1\n"
    git(tmp_path, "clone", "--branch", "gh-pages", target, "deployed")
    site = read_site(tmp_path / "deployed")
    assert b"The second text" in site["files/a/index.html"]
    assert b"https://ada.github.io/site/files/a/" in site["sitemap.xml"]
    assert {".nojekyll", ".well-known/security.txt"} <= set(site)
    assert not any(path.endswith(".md") or b"zzsecret" in content for path, content in site.items())


@pytest.mark.parametrize(
    "to", ["", "site", "a/b/c", "a/..", "a/$(id)", "a/${{ x }}", "https://github.com/a/b"]
)
def test_init_takes_only_a_repositorys_name(tmp_path, to):
    result = run("agentic-site", "init", "--to", to, cwd=write(tmp_path, WORLD))
    assert (result.returncode, "OWNER/REPO" in result.stderr) == (1, True)
    assert not (tmp_path / "mkdocs.yml").exists()


@pytest.mark.parametrize(("default", "is_cloned"), [("master", False), ("vrai/tronc", True)])
def test_init_names_the_default_branch_and_the_tracked_withheld_files(tmp_path, default, is_cloned):
    world = write(tmp_path / "world", WORLD)
    for arguments in (f"init -b {default}", "add .", "commit -m un"):
        git(world, *arguments.split())
    if is_cloned:
        git(tmp_path, "clone", world, world := tmp_path / "clone")
    git(world, "switch", "-c", "essai")
    said = run("agentic-site", "init", cwd=write(world, {"todo/untracked.md": "x"})).stdout
    assert yaml.safe_load((world / WORKFLOW).read_text())[True]["push"]["branches"] == [default]
    assert "git tracks 1 of the withheld files, such as b.md." in said
    git(world, "rm", "--cached", "b.md")
    assert "git tracks" not in run("agentic-site", "init", cwd=world).stdout


def test_init_leaves_no_part_of_a_file(tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    arguments, world = command("agentic-site", "init"), write(tmp_path, WORLD)
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    failed = subprocess.run(arguments, cwd=world, env=env, preexec_fn=limit, capture_output=True, text=True)
    assert (failed.returncode, f"{WORKFLOW} cannot be written" in failed.stderr) == (1, True)
    assert not (world / WORKFLOW).exists()


@pytest.mark.parametrize("to", [(), ("--to", "ada/ada.github.io")])
@pytest.mark.parametrize("options", [(), ("--encrypt", "--install", "git+https://example.org/p.git@v1")])
def test_actionlint_accepts_the_workflow(tmp_path, options, to):
    run("agentic-site", "init", *options, *to, cwd=write(tmp_path, WORLD))
    result = subprocess.run([program("actionlint"), WORKFLOW], cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, "")
    assert ("example.org/p.git@v1" in (tmp_path / WORKFLOW).read_text()) == bool(options)


def test_init_overwrites_nothing(tmp_path):
    mine = {"mkdocs.yml": "site_name: Mien", WORKFLOW: "mien"}
    said = run("agentic-site", "init", cwd=write(tmp_path, WORLD | mine)).stdout
    assert {path: (tmp_path / path).read_text() for path in mine} == mine
    assert ("Kept mkdocs.yml" in said, "does not use the plugin" in said) == (True, True)
    assert "changed nothing" in run("agentic-site", "init", "--encrypt", cwd=tmp_path).stdout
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
            assert "does not exist" in fetch(f"{url}files/b/")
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
    monkeypatch.setattr(shell, "MAX_URLS", len(every) - 1)
    build(world, "-o", tmp_path / "split", "--site-url", url)
    site = read_site(tmp_path / "split")
    assert ElementTree.fromstring(site["sitemap.xml"]).tag.endswith("}sitemapindex")
    assert gzip.decompress(site["sitemap.xml.gz"]) == site["sitemap.xml"]
    parts = [addresses(site[address.removeprefix(url)]) for address in addresses(site["sitemap.xml"])]
    assert parts == [every[:-1], every[-1:]]
