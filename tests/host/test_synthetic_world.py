"""A generated world must give every answer that its generator recorded."""

import json
import subprocess
import sys

import pytest

from ..helpers import PROJECT, broken_links, build, read_site


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("synthetic")
    subprocess.run(
        [sys.executable, PROJECT / "benchmarks/make_world.py", folder, "--scale", "0.1"], check=True
    )
    return folder


@pytest.mark.parametrize("audience", ["public", "private"])
def test_every_answer(made, audience):
    build(made / "world", "-o", made / audience, "--audience", audience)
    check_answers(made, read_site(made / audience), audience)


def check_answers(made, site, audience):
    truth = json.loads((made / "truth.json").read_text(encoding="utf-8"))
    absent = set(truth["withheld"]) if audience == "public" else set()

    def api(name, key):
        return {item[key]: item for item in json.loads(site[f"api/{name}.json"])}

    def expected(name):
        return {path: value for path, value in truth[name].items() if path not in absent}

    pages, sessions, agents = api("pages", "source"), api("sessions", "source"), api("agents", "slug")
    assert (
        set(pages) == {f.relative_to(made / "world").as_posix() for f in made.glob("world/**/*.md")} - absent
    )
    assert {path: pages[path]["label"] for path in expected("labels")} == expected("labels")
    assert {s: set(a["regards"]) for s, a in agents.items()} == {
        s: set(r) for s, r in truth["regards"].items()
    }
    assert {key: item["status"] for key, item in api("protocols", "id").items()} == truth["protocols"]
    assert {p: s["entries"] for p, s in api("streams", "source").items() if s["entries"]} == expected(
        "entries"
    )
    assert set(sessions) == set(truth["sessions"])
    for path, answer in truth["sessions"].items():
        verdict = sessions[path]["verdict"]
        assert answer.items() <= ({"type": sessions[path]["type"]} | (verdict or {})).items()
        assert (verdict and verdict["matches_written"]) is (True if "ballots" in answer else None)
        assert not verdict or (verdict["certain"], verdict["uncounted"]) == (True, [])

    assert any(b"zzsecret" in content for content in site.values()) == (audience == "private")
    index = "".join(f'<a href="{item["url"]}">' for item in pages.values())
    assert broken_links(site | {"every-url.html": index}) == []
