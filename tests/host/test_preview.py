import re
import shutil
import signal
import time
from contextlib import closing, contextmanager
from pathlib import Path
from random import Random

import pytest

from agentic_mkdocs_plugin.host.preview import PreviewBuilder
from agentic_mkdocs_plugin.host.project import Project
from agentic_mkdocs_plugin.preview.live_site import LiveSite

from .. import edits
from ..helpers import CONFIG, build, eventually, fetch, free_port, front, git, serving, spawn, write

RELOAD_SCRIPT = re.compile(r"<script>(?:(?!</script>).)*livereload.*?</script>(?=</body>)", re.DOTALL)
WAITING = '<p class="ag-quiet" role="status">La lecture'
PROGRAMS = pytest.mark.parametrize("program", ["agentic-site", "mkdocs"])


@pytest.fixture
def project(tmp_path):
    return write(tmp_path, {"mkdocs.yml": CONFIG, "docs/x.md": "@iris P-001", "world/a.md": "Bonjour"})


@contextmanager
def not_ignored(number):
    """A child would inherit "ignore"."""
    inherited = signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(number, inherited)


def differences(url, site):
    files = (f for f in site.rglob("*") if f.is_file() and not {"javascripts", "stylesheets"} & set(f.parts))
    expected = {f.relative_to(site).as_posix(): f.read_bytes().decode(errors="replace") for f in files}
    del expected[".agentic-site"]
    return [path for path, text in expected.items() if RELOAD_SCRIPT.sub("", fetch(url + path)) != text]


@pytest.mark.parametrize(
    ("program", "audience"), [("agentic-site", "private"), ("agentic-site", "public"), ("mkdocs", "public")]
)
def test_after_any_edits_every_file_is_that_of_a_cold_build(project, program, audience):
    random, site, earlier = Random(program + audience), project / "cold", set()
    write(project, {"mkdocs.yml": f"{CONFIG}      audience: {audience}\n"})
    edits.start(project / "world", random)
    with serving(program, cwd=project) as url:
        for _ in range(3):
            for _ in range(5):
                edits.edit(project / "world", random)
                fetch(f"{url}agents/iris/")
            for _ in range(3):
                time.sleep(0.2)  # So that its event comes alone.
                edits.append(project / "world", random)
                fetch(f"{url}agents/iris/")
            build("-o", site, "--site-url", url, cwd=project)
            eventually(lambda: not differences(url, site))
            pages = {
                f.relative_to(site).as_posix() for f in (*site.rglob("*.html"), *site.glob("attachments/*"))
            }
            assert all(fetch(url + gone).startswith("404") for gone in earlier - pages)
            earlier |= pages


@PROGRAMS
def test_a_burst_a_checkout_and_a_broken_file(project, program):
    def shows(path, text):
        eventually(lambda: text in fetch(url + path))

    git(project, "init", "-b", "main")
    git(project, "add", "world")
    git(project, "commit", "-m", "un")
    git(project, "checkout", "-b", "autre")
    git(project, "rm", "-r", "world")
    git(write(project, {"world/d/e/b.md": "Ailleurs"}), "add", "world")
    git(project, "commit", "-m", "deux")
    with serving(program, cwd=project) as url:
        git(project, "checkout", "main")
        shows("files/a/", "Bonjour")
        assert fetch(f"{url}files/d/e/b/").startswith("404")
        for number in range(1000):
            write(project, {f"world/f/{number % 20}.md": f"Écrit {number}."})
        shows("files/f/19/", "Écrit 999.")
        write(project, {"world/f/1.md": b"\0\1\2" * 99, "world/f/2.md": "Après"})
        shows("files/f/2/", "Après")
        shutil.rmtree(project / "world")
        time.sleep(0.7)
        write(project, {"world/a.md": "Revenu"})
        shows("files/a/", "Revenu")
        write(project, {"world/a.md": "Encore"})
        shows("files/a/", "Encore")


@PROGRAMS
def test_the_index_and_our_own_reading_cause_no_reload_but_a_commit_does(project, program):
    git(project / "world", "init")
    with serving(program, cwd=project) as url:

        def epoch():
            return re.search(r"(?:livereload|\}\))\((\d+)", fetch(url))[1]

        before = epoch()
        git(project / "world", "add", ".")
        git(project / "world", "status")
        time.sleep(1.5)
        assert epoch() == before
        git(project / "world", "commit", "-m", "un")
        eventually(lambda: 'data-change="added"' in fetch(f"{url}changes/"))
        assert epoch() != before


@pytest.mark.parametrize("page", ["", "agents/iris/"])
def test_a_first_page_does_not_wait_for_a_large_world_and_is_completed(project, page):
    notes = {f"world/notes/{n}.md": f"@iris {'mot ' * 20_000}" for n in range(4)}
    write(
        project, {**notes, "world/agents/iris/identity.md": "Elle veille.", "world/PROTOCOLS.md": "## P-001"}
    )
    live = LiveSite(
        PreviewBuilder(
            Project(config_file=project / "mkdocs.yml", language="fr"), project, f"127.0.0.1:{free_port()}"
        )
    )
    with closing(live):
        live.build()
        first, epoch = live._bytes_of(f"{page}index.html").decode(), live.epoch
        while live._run_background_step():
            pass
        whole = live._bytes_of(f"{page}index.html").decode()
    listed = "cited_by" if page else "ag-morning"
    assert (WAITING in first, listed in first) == (True, False)
    assert (WAITING in whole, listed in whole, live.epoch > epoch) == (False, True, True)


def test_a_change_that_sends_no_event_is_found_by_the_next_survey(project, tmp_path_factory):
    write(project, {"mkdocs.yml": f"{CONFIG}      audience: public\n", "world/b.md": "Caché"})
    unwatched = tmp_path_factory.mktemp("elsewhere") / "b.md"
    unwatched.hardlink_to(project / "world/b.md")
    with serving("agentic-site", cwd=project) as url:
        assert "Caché" in fetch(f"{url}files/b/")
        unwatched.write_text(front("Caché", private="true"))
        write(project, {"world/a.md": "Salut"})
        eventually(lambda: fetch(f"{url}files/b/").startswith("404"))


def test_what_needs_attention_follows_the_checks(project):
    with serving("agentic-site", cwd=project) as url:
        write(project, {"world/a.md": f"ghp_{'aB3dE5gH7jK9' * 3}"})
        eventually(lambda: "a.md:1" in fetch(f"{url}attention/"))
        write(project, {"world/a.md": "Rien"})
        eventually(lambda: "a.md:1" not in fetch(f"{url}attention/"))


def test_a_broken_configuration_is_shown_and_recovered_from(project):
    with serving("agentic-site", cwd=project) as url:
        write(project, {"mkdocs.yml": f"{CONFIG}      withold: [<a>]\n"})
        eventually(lambda: re.match("500 .*withhold.*livereload", fetch(f"{url}files/a/"), re.DOTALL))
        write(project, {"mkdocs.yml": f"site_url: https://example.org/sous/\n{CONFIG}"})
        eventually(lambda: "Bonjour" in fetch(f"{url}sous/files/a"))
        assert "ag-page--home" in fetch(url)
        assert fetch(f"{url}sous/%2e%2e/%2e%2e/mkdocs.yml").startswith("404")


def test_other_plugins_get_whole_builds(project):
    hook = "def on_post_page(html, **_):\n    return html.replace('Bonjour', 'Salut')"
    write(project, {"mkdocs.yml": f"hooks: [hook.py]\n{CONFIG}", "hook.py": hook})
    with serving("agentic-site", cwd=project) as url:
        write(project, {"world/b.md": "Bonjour toi"})
        eventually(lambda: "Salut toi" in fetch(f"{url}files/b/"))


@pytest.mark.skipif(not Path("/proc/self/status").exists(), reason="it reads /proc")
@pytest.mark.parametrize(("program", "rounds"), [("agentic-site", 20), ("mkdocs", 5)])
def test_memory_does_not_grow(project, program, rounds):
    entries = "".join(f"- [2026-07-01 10:{n % 60:02}] @a · **mot** {'long ' * 400}\n" for n in range(500))
    write(project, {"mkdocs.yml": f"{CONFIG}      search: false\n"})
    with serving(program, cwd=project) as url:

        def megabytes_after_edits(name):
            for number in range(rounds):
                write(project, {"world/records/FEED.md": front(entries, title=f"{name}{number}.")})
                eventually(lambda: f"{name}{number}." in fetch(f"{url}feed/"))  # noqa: B023
            return (
                int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{url.process.pid}/status").read_text())[1])
                / 1000
            )

        # To keep each version would take over 3 MB a round.
        assert -megabytes_after_edits("un") + megabytes_after_edits("deux") < 1.5 * rounds


def test_it_follows_an_inherited_file_and_a_folder_that_comes_late(project):
    public = f"{CONFIG}      audience: public\n"
    write(project, {"mkdocs.yml": "INHERIT: base.yml", "base.yml": public, "world/b.md": "b"})
    with serving("agentic-site", cwd=project) as url:
        write(project, {"base.yml": f"{public}      withhold: [a.md]\n"})
        eventually(lambda: fetch(f"{url}files/a/").startswith("404"))
        write(project, {"base.yml": f"docs_dir: tard\n{public}"})
        eventually(lambda: fetch(url).startswith("500"))
        write(project, {"tard/p.md": "Enfin"})
        assert "Enfin" in fetch(f"{url}p/")


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_leaves_no_private_text_behind(project, monkeypatch, name):
    monkeypatch.setenv("TMPDIR", str(write(project / "tmp", {})))
    number = getattr(signal, name)
    with not_ignored(number), serving("agentic-site", cwd=project) as url:
        assert fetch(f"{url}assets/agentic/search-index/manifest.js").startswith("agentic.receive(")
        url.process.send_signal(number)
        assert url.process.wait(30) == 0
    assert list(project.glob("tmp/agentic*")) == []


SIGNAL_IN_A_FINALIZER = """
import signal, time

class Garbage:
    def __del__(self):
        signal.raise_signal(signal.{name})

def on_post_build(**_):
    Garbage()
    for _ in range(600):
        time.sleep(0.1)
    raise SystemExit("it went on")
"""


@pytest.mark.parametrize(
    ("job", "name", "said"),
    [("serve", "SIGTERM", "Stopped."), ("serve", "SIGINT", "Stopped."), ("build", "SIGTERM", "Aborted!")],
)
def test_a_signal_during_a_garbage_collection_is_not_lost(project, job, name, said):
    hook = SIGNAL_IN_A_FINALIZER.format(name=name)
    write(project, {"mkdocs.yml": f"hooks: [hook.py]\n{CONFIG}", "hook.py": hook})
    options = ("--port", free_port()) if job == "serve" else ("-o", "site")
    with not_ignored(signal.SIGINT):
        assert spawn("agentic-site", job, *options, cwd=project).stderr.strip().endswith(said)
