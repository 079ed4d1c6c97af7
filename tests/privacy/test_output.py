import errno
import http.client
import os
import shutil
import subprocess
import tomllib
import zipfile
from urllib.parse import urlsplit

import pytest

from agentic_mkdocs_plugin.build.output import past_host_limits

from ..helpers import CONFIG, build, command, git, read_site, run, serving, write

KILLING_HOOK = "import os\n\ndef on_post_build(config):\n    os._exit(9)\n"
PROJECT = {"mkdocs.yml": CONFIG, "docs/x.md": "", "world/a.md": "a", "world/todo/b.md": "zzprive"}


def private_files(folder):
    return [file for file in folder.rglob("*") if file.is_file() and b"zzprive" in file.read_bytes()]


def status(url, host):
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=60)
    connection.request("GET", "/files/todo/b/", headers={"Host": host})
    return connection.getresponse().status


@pytest.mark.parametrize("program", ["agentic-site", "mkdocs"])
def test_the_preview_answers_only_to_its_own_names(tmp_path, program):
    flags = ["--allow-host", "Phare.test"] if program == "agentic-site" else []
    with serving(program, *flags, cwd=write(tmp_path, PROJECT)) as url:
        assert {status(url, host) for host in ("localhost:8000", "127.0.0.1", "[::1]:80", "a.localhost")} == {
            200
        }
        assert {status(url, host) for host in ("other.test", "localhost.other.test:8000", "")} == {403}
        assert status(url, "phare.test:8000") == (200 if flags else 403)


def test_a_killed_build_leaves_no_private_page_where_sites_are_served(tmp_path):
    write(
        tmp_path, PROJECT | {"hook.py": KILLING_HOOK, "mkdocs.yml": f"{CONFIG}hooks: [hook.py]", "tmp/x": ""}
    )
    arguments = command("agentic-site", "build", "--audience", "private", "-o", "www/site")
    killed = subprocess.run(arguments, cwd=tmp_path, env=os.environ | {"TMPDIR": str(tmp_path / "tmp")})
    assert (killed.returncode, bool(private_files(tmp_path / "tmp"))) == (9, True)
    assert private_files(tmp_path / "www") == []


def test_a_public_site_replaces_a_private_one(tmp_path):
    for audience in ("private", "private", "public"):
        build("-o", "www/site", "--audience", audience, cwd=write(tmp_path, PROJECT))
        assert bool(private_files(tmp_path / "www")) == (audience == "private")
        assert list(tmp_path.rglob(".agentic-staging-*")) == []


def test_a_full_disk_names_the_output(tmp_path, monkeypatch):
    def copy(source, destination):
        raise OSError(errno.ENOSPC, "No space left on device", source, None, destination)

    monkeypatch.setattr(shutil, "copyfile", copy)
    failed = run("agentic-site", "build", "-o", "out", cwd=write(tmp_path, PROJECT))
    assert (failed.returncode, f"The disk of {tmp_path / 'out'} is full" in failed.stderr) == (1, True)
    assert "material" not in failed.stderr


def test_the_limits_of_hosts():
    assert list(past_host_limits(dict.fromkeys(map(str, range(19_999)), 1) | {"a": 25 * 2**20})) == []
    files, size = past_host_limits(dict.fromkeys(map(str, range(20_001)), 50_000))
    assert ("20,001 files; Cloudflare" in files, "GitHub Pages" in size) == (True, True)


def test_mkdocs_warns_of_a_file_that_a_host_would_refuse(tmp_path):
    write(tmp_path, PROJECT | {"docs/big.bin": bytes(26 * 2**20)})
    assert "big.bin weighs 26.0 MiB; Cloudflare Pages" in run("mkdocs", "build", cwd=tmp_path).stderr


def test_a_private_snapshots_sources_withhold_what_only_git_knew(tmp_path):
    world = write(tmp_path / "world", dict.fromkeys(["a.md", "b [1].md"], "x"))
    git(world, "init")
    write(world, {".git/info/exclude": "b*"})
    assert (
        run("agentic-site", "snapshot", world, "--audience", "private", "-o", tmp_path / "s.zip").returncode
        == 0
    )
    with zipfile.ZipFile(tmp_path / "s.zip") as archive:
        (name,) = (name for name in archive.namelist() if name.endswith("sources.tar"))
        shutil.unpack_archive(archive.extract(name, tmp_path), tmp_path / "sources")
    assert (
        "withheld  b [1].md  (git ignores it)"
        in run("agentic-site", "audit", "--verbose", cwd=tmp_path / "sources").stdout
    )


def test_a_toml_agent_is_exported_as_toml_without_its_servers(tmp_path):
    agent = 'name = "ada"\ndeveloper_instructions = "Be exact."\n[mcp_servers.db]\nurl = "zzserver"\n'
    world = write(tmp_path / "world", {"README.md": "x", ".codex/agents/ada.toml": agent})
    build(world, "-o", tmp_path / "site", "--layout", "codex")
    site = b"".join(read_site(tmp_path / "site").values())
    assert b"Be exact." in site and b"zzserver" not in site
    run("agentic-site", "export", world, "-o", tmp_path / "template", "--layout", "codex")
    exported = tomllib.loads((tmp_path / "template/.codex/agents/ada.toml").read_text())
    assert exported == {"name": "ada", "developer_instructions": "Be exact."}
