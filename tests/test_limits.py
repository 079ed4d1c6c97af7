"""Large and odd input. Nothing is timed: work is counted, and a quadratic regular expression never ends."""

import builtins
import os
import sys
from functools import cache

import pytest

from agentic_mkdocs_plugin.findings import UserError
from agentic_mkdocs_plugin.site.views import votes
from agentic_mkdocs_plugin.source import scan, sources

from .helpers import build, read_site, write


@pytest.mark.parametrize(
    "unit", ["a", " ", "[", "<", "<a ", "@a.", "-", "(", "/home/", "eyJ", "://a", "#", "·"]
)
@pytest.mark.parametrize(
    ("path", "shape"),
    [
        ("a.md", "---\ntitle: x{}x\n---\n# x{}x"),
        ("sessions/a.md", "### @a x{}x\n`#1 a`\n## Verdict\nGagnant `a`{}x"),
        ("records/LOG.md", "- [2026-01-01] x{}x\n### [2026-01-01] @a{}x"),
    ],
)
def test_a_very_long_line(load, path, shape, unit):
    text = shape.replace("{}", unit * (200_000 // len(unit)))
    assert load({path: text}, audience="private").page_of(path).h1


def lines_run(action):
    count = 0

    def trace(frame, event, argument):
        nonlocal count
        count += event == "line"
        return trace

    earlier = sys.gettrace()
    sys.settrace(trace)
    try:
        action()
    finally:
        sys.settrace(earlier)
    return count


GROWING = {
    "ballots": lambda n: {"sessions/a.md": "".join(f"### @v{i}\n`#1 o{i % 7}` `#2 p`\n" for i in range(n))},
    "scores": lambda n: {"sessions/a.md": "".join(f"### @v{i} scoring:pour\n" for i in range(n))},
    "entries at one time": lambda n: {"records/LOG.md": "- [2026-01-01] x\n" * n},
    "entries by many": lambda n: {
        "records/FEED.md": "".join(f"- [2026-01-01 10:{i % 60:02}] @a{i} · x\n" for i in range(n))
    },
    "headings": lambda n: {"a.md": "## Titre\n[x](#titre)\n" * n},
    "linked files": lambda n: {f"d/{i}.md": f"[[{i + 1}]] [[0]]" for i in range(n // 2)},
    "protocols": lambda n: {
        "PROTOCOLS.md": "".join(f"## P-{i + 1:03}\nP-001\n\n**Statut :** actif\n" for i in range(n // 2))
    },
}


@pytest.mark.parametrize("shape", GROWING)
def test_work_grows_no_faster_than_the_world(load, shape, monkeypatch):
    """Each doubling may add twice what the last one added. A quadratic step adds four times as much."""

    def work(size):
        # What the last size left in a cache would make the next one seem cheap.
        for name, module in list(sys.modules.items()):
            for value in vars(module).values() if name.startswith("agentic_mkdocs_plugin") else ():
                if isinstance(value, type(cache(str))):
                    value.cache_clear()
        return lines_run(lambda: load(GROWING[shape](size), audience="private").output)

    monkeypatch.setattr(votes, "MAX_CELLS", 0)  # Below that bound, the grid compares every pair of voters.
    work(2)  # Imports and caches.
    small, medium, large = map(work, (100, 200, 400))
    assert large - medium < 2.2 * (medium - small)


def test_ten_thousand_ballots(load):
    text = "".join(f"### @v{n}\n`#1 o{n % 7}` `#2 p`\n\n---\n\n" for n in range(10_000))
    loaded = load({"sessions/a.md": text})
    assert loaded.api("sessions")[0]["verdict"]["ballots"] == 10_000
    assert "sessions/a/index.html" in loaded.output


def test_ten_thousand_entries_at_one_time(load):
    assert len(load({"records/LOG.md": "- [2026-01-01] x\n" * 10_000}).world.timeline) == 10_000


def test_a_hundred_levels_of_folders_and_lists(tmp_path):
    nested = "".join(f"{'  ' * depth}- niveau{depth}\n" for depth in range(100))
    build(write(tmp_path / "world", {"Dossier Long/" * 100 + "a.md": nested}), "-o", tmp_path / "out")
    (page,) = tmp_path.glob("out/files/*/a/index.html")
    assert page.read_text("utf-8").partition("<article")[2].count("<ul>") == 100


def test_past_a_limit_comes_a_clear_error(load, monkeypatch):
    monkeypatch.setattr(sources, "MAX_FILE_BYTES", 2**20)
    loaded = load({"a.md": "x" * (2**20 + 1), "b.md": "b"})
    assert (loaded.paths, "larger than 1 MB" in loaded.findings[0].message) == ({"b.md"}, True)
    monkeypatch.setattr(scan, "MAX_FILES", 1)
    with pytest.raises(UserError, match="more than 1 files"):
        load({"a.md": "a", "b.md": "b"})


def test_a_file_that_vanishes_is_a_finding(load, monkeypatch):
    real_open = builtins.open

    def vanishing(file, mode="r", *arguments, **options):
        if str(file).endswith("a.md") and mode == "rb":
            os.unlink(file)
        return real_open(file, mode, *arguments, **options)

    monkeypatch.setattr(builtins, "open", vanishing)
    loaded = load({"a.md": "a", "b.md": "b"})
    assert (loaded.paths, loaded.problems) == ({"b.md"}, [("unreadable-file", 1)])


def test_a_half_written_flag_never_publishes_the_text(load):
    whole = "---\ntitle: Secret\nprivate: true\n---\nSecret"
    assert not any(
        "Secret" in str(load({"a.md": whole[:size], "b.md": "b"}).output) for size in range(len(whole))
    )


def test_a_name_that_is_not_utf8(tmp_path):
    write(tmp_path / "world", {os.fsdecode("été.md".encode("cp1252")): "Bonjour"})
    build(tmp_path / "world", "-o", tmp_path / "out")
    assert '"source": "été.md"' in (tmp_path / "out/api/pages.json").read_text("utf-8")


def test_an_identity_that_is_being_rewritten_is_waited_for(load, monkeypatch, tmp_path):
    def finish_writing(seconds):
        next(tmp_path.rglob("identity.md")).write_text("---\nexport: false\n---\n")

    monkeypatch.setattr(sources, "_SETTLING_SECONDS", 3600)
    monkeypatch.setattr(sources.time, "sleep", finish_writing)
    assert load({"agents/a/identity.md": "", "agents/a/notes.md": "x", "b.md": "b"}).paths == {"b.md"}


def test_an_ascii_locale_changes_nothing(tmp_path):
    world = write(tmp_path / "world", {"agents/éole/identity.md": "[été](absent.md)"})
    build(world, "-o", tmp_path / "un")
    build(world, "-o", tmp_path / "deux", LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    assert read_site(tmp_path / "un") == read_site(tmp_path / "deux")
