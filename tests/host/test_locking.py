"""What `build --encrypt` writes. tests/browser/test_locked.py opens it."""

import base64
import hashlib
import hmac
import json
import os
import pty
import re
import subprocess
from functools import cache
from urllib.parse import unquote

import pytest
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from hypothesis import given, settings
from hypothesis import strategies as st

from agentic_mkdocs_plugin.build.lock import checked_passphrase

from ..helpers import CONFIG, build, command, front, read_site, run, spawn, write

PASSPHRASE = "le phare veille sur l’été"
LOCKED = ("--audience", "private", "--encrypt")
PLAIN_FILES = {"index.html", "404.html", "worker.js", "agentic-lock.json", ".agentic-site"}
PROJECT = {
    "mkdocs.yml": CONFIG.replace("Essai", "zzprive"),
    "docs/x.md": "zzprive",
    "docs/y.html": "zzprive",
    "world/todo/b.md": "zzprive",
}


def decrypted(cipher, content, path):
    return cipher.decrypt(content[:12], content[12:], path.encode())


@cache
def keys(lock_text):
    """As docs/publishing.md says, with none of the product's code."""
    lock = json.loads(lock_text)
    assert lock["rounds"] >= 600_000
    digest = hashlib.sha256(f"agentic-site\n{PASSPHRASE}".encode()).digest()
    cipher = AESGCM(hashlib.pbkdf2_hmac("sha256", digest, base64.b64decode(lock["salt"]), lock["rounds"]))
    hidden = json.loads(decrypted(cipher, base64.b64decode(lock["hidden"]), ""))
    return cipher, base64.b64decode(hidden["namingKey"])


def stored_name(site, path):
    _, naming_key = keys((site / "agentic-lock.json").read_text())
    return f"data/{hmac.digest(naming_key, unquote(path).encode(), 'sha256')[:16].hex()}.bin"


def opened(site, path):
    cipher, _ = keys((site / "agentic-lock.json").read_text())
    return decrypted(cipher, (site / stored_name(site, path)).read_bytes(), path).partition(b"\n")[2]


def lock(*arguments, cwd=None):
    return build(*arguments, *LOCKED, cwd=cwd, AGENTIC_PASSPHRASE=PASSPHRASE)


@pytest.mark.parametrize("other_plugin", ["", "  - minify: {minify_html: true}\n"])
def test_it_holds_the_private_site_byte_for_byte(tmp_path, other_plugin):
    write(tmp_path, PROJECT | {"mkdocs.yml": CONFIG + other_plugin})
    build("-o", "plain", "--audience", "private", cwd=tmp_path)
    lock("-o", "locked", cwd=tmp_path)
    plain, locked = tmp_path / "plain", tmp_path / "locked"
    paths = (plain / ".agentic-site").read_text().splitlines()
    assert [path for path in paths if opened(locked, path) != (plain / path).read_bytes()] == []
    nonces = {file.read_bytes()[:12] for file in (locked / "data").iterdir()}
    assert len(nonces) == len(paths) + 1


@settings(max_examples=3, deadline=None, derandomize=True)
@given(
    st.lists(st.text("bcdfghjklmnpqrstvwxzé", min_size=9, max_size=12), min_size=9, max_size=9, unique=True)
)
def test_no_word_of_a_world_is_in_the_output(tmp_path_factory, words):
    name, agent, folder, file, title, tag, text, picture, address = words
    world = {
        "README.md": f"# {name}",
        f"agents/{agent}/identity.md": text,
        f"{folder}/{file}.md": front(f"@{agent} {text} ![]({picture}.svg)", title=title, tags=tag),
        f"{folder}/{picture}.svg": f'<svg xmlns="http://www.w3.org/2000/svg"><text>{text}</text></svg>',
        "records/FEED.md": f"- [2026-02-01 09:00] @{agent} · {text}",
    }
    root = tmp_path_factory.mktemp("words")
    lock(write(root / name, world), "-o", root / "site", "--site-url", f"https://example.org/{address}/")
    site = read_site(root / "site")
    assert name.encode() in opened(root / "site", "index.html")
    assert {path for path in site if not re.fullmatch(r"data/[0-9a-f]{32}\.bin", path)} == PLAIN_FILES
    assert [word for word in words if any(word.encode() in content for content in site.values())] == []


def test_two_deployments_share_no_salt_and_no_name(tmp_path):
    sites = []
    for _ in range(2):
        lock("-o", "site", cwd=write(tmp_path, PROJECT))
        sites.append(read_site(tmp_path / "site"))
    assert sites[0].keys() & sites[1].keys() == PLAIN_FILES
    assert len({json.loads(site["agentic-lock.json"])["salt"] for site in sites}) == 2


def test_a_killed_build_leaves_no_plain_page_anywhere_and_the_next_one_clears_up(tmp_path):
    hook = "import os\n\ndef on_post_build(config):\n    os._exit(9)\n"
    project = write(tmp_path / "project", PROJECT | {"hook.py": hook})
    write(project, {"mkdocs.yml": f"{PROJECT['mkdocs.yml']}hooks: [hook.py]"})
    disk = write(tmp_path / "disk", {})
    arguments = ("agentic-site", "build", "-o", disk / "site", *LOCKED)
    env = {"TMPDIR": str(disk), "AGENTIC_PASSPHRASE": PASSPHRASE}
    assert run(*arguments, cwd=project, **env).returncode == 9
    left = read_site(disk)
    assert any(path.endswith(".bin") for path in left)
    assert [path for path, content in left.items() if b"zzprive" in content] == []
    assert run(*arguments, cwd=write(project, PROJECT), **env).returncode == 0
    assert [each.name for each in disk.iterdir() if "jinja" not in each.name] == ["site"]


def test_the_public_site_around_a_locked_one_can_be_built_again(tmp_path):
    build("-o", "www", cwd=write(tmp_path, PROJECT))
    lock("-o", "www/private", cwd=tmp_path)
    before = read_site(tmp_path / "www/private")
    build("-o", "www", cwd=tmp_path)
    refused = run("agentic-site", "build", "-o", "www", cwd=write(tmp_path, {"docs/private/a.md": ""}))
    assert "where the locked site" in refused.stderr
    assert read_site(tmp_path / "www/private") == before


@pytest.mark.parametrize(
    ("passphrase", "options", "said"),
    [
        ("", LOCKED, "Set AGENTIC_PASSPHRASE"),
        ("a" * 40, LOCKED, "too plain"),
        (f"{PASSPHRASE}\nsuite", LOCKED, "one line"),
        (PASSPHRASE, ["--encrypt"], "--audience private"),
    ],
)
def test_what_is_refused_writes_nothing(tmp_path, monkeypatch, passphrase, options, said):
    monkeypatch.setenv("AGENTIC_PASSPHRASE", passphrase)
    result = run("agentic-site", "build", "-o", "site", *options, cwd=write(tmp_path, PROJECT))
    assert (said in result.stderr, (tmp_path / "site").exists()) == (True, False)


def test_a_short_passphrase_gets_the_offer_of_a_random_one(monkeypatch):
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)
    offers = set()
    for _ in range(2):
        with pytest.raises(Exception, match="too short") as refusal:
            checked_passphrase("  quinze signes 1\n")
        offers.add(checked_passphrase(str(refusal.value).split()[-1]))
    assert len(offers) == 2


def test_a_lack_of_memory_is_told_in_one_line(tmp_path):
    write(tmp_path, PROJECT | {"hook.py": "def on_post_build(config):\n    bytearray(2**60)\n"})
    write(tmp_path, {"mkdocs.yml": f"{PROJECT['mkdocs.yml']}hooks: [hook.py]"})
    result = spawn("agentic-site", "build", "-o", "site", cwd=tmp_path)
    assert (result.returncode, "The memory ran out" in result.stderr) == (1, True)
    assert not list(tmp_path.glob(".agentic-staging-*"))


def test_a_terminal_is_asked_twice_and_shows_nothing(tmp_path):
    keyboard, terminal = pty.openpty()
    arguments = command("agentic-site", "build", "-o", "site", *LOCKED)
    streams = {"stdin": terminal, "stdout": terminal, "stderr": terminal}
    with subprocess.Popen(arguments, cwd=write(tmp_path, PROJECT), start_new_session=True, **streams):
        shown = b""
        for prompt in (b"Passphrase:", b"confirmation:", b"Wrote"):
            while prompt not in shown:
                shown += os.read(keyboard, 999)
            if prompt != b"Wrote":
                os.write(keyboard, f"{PASSPHRASE}\n".encode())
    assert b"phare" not in shown
    assert b"zzprive" in opened(tmp_path / "site", "files/todo/b/index.html")
