"""`changes/` tells the difference between two whole worlds, which it never reads whole."""

import json
import random
from collections import Counter

import pytest

from agentic_mkdocs_plugin.history import excerpts
from agentic_mkdocs_plugin.history.compare import changes
from agentic_mkdocs_plugin.history.record import items

from ..archive.bags import snapshot
from ..helpers import front, run

STREAMS = ["records/FEED.md", "records/FEED-2026-08.md", "records/LOG.md", "agents/iris/user/evolution.md"]
STATUSES = ["actif", "suspendu", "proposé"]


def protocol(rng, number):
    return f"## P-00{number} — Règle\nTexte {rng.randrange(2)}.\n\n**Statut :** {rng.choice(STATUSES)}\n\n"


def random_edit(rng, files):
    """The new text of some files; None deletes one."""
    stream, agent, number = rng.choice(STREAMS), rng.choice(["iris", "orso", "guet"]), rng.randint(1, 3)
    title, *lines = (files.get(stream) or "# Fil\n").splitlines(keepends=True)
    at, stamp = rng.randint(0, len(lines)), f"[2026-08-{rng.randint(1, 28):02} {rng.randrange(24):02}:00]"
    new = [f"- {stamp} @{agent} · Relevé {rng.random()}\n" for _ in range(rng.randint(1, 6))]
    amendment = f"## Amend. 2026-09-02 — P-00{number}\n**Statut :** {rng.choice(STATUSES)}\n\n"
    feed, rotated = (files.get(path) or "# Fil\n" for path in STREAMS[:2])
    ballots = "".join(f"### @{name} scoring:{rng.choice(['pour', 'contre'])}\n" for name in ("a", "b", "c"))
    gone = rng.choice(sorted(files))
    return rng.choice([
        *[{stream: "".join([title, *lines[:at], *new, *lines[at:]])}] * 3,
        {stream: "".join([title, *lines[:at], *lines[at + 1 :]])},
        {stream: "".join([title, *lines[:at], *(line.replace("Relevé", "Note") for line in lines[at:])])},
        {stream: "".join([f"# Fil {rng.randrange(9)}\n", *lines])},
        {STREAMS[0]: "# Fil\n", STREAMS[1]: rotated + feed.partition("\n")[2]},
        {"PROTOCOLS.md": "".join(protocol(rng, n) for n in rng.sample([1, 2, 3], 2))},
        {"PROTOCOLS.md": files.get("PROTOCOLS.md", "") + amendment},
        {f"docs/proto-p-00{number}.md": protocol(rng, number)},
        {f"agents/{agent}/memory/protocols.md": protocol(rng, number)},
        {f"agents/{agent}/identity.md": front(agent, status=rng.choice(["active", "inactive"]))},
        {f"agents/{agent}/user/regard.g25.md": f"{agent} voit {rng.randrange(3)}."},
        {f"sessions/s{number}.md": f"# Séance {number}\n{ballots}"},
        {f"n{number}.md": f"Note {number}, état {rng.randrange(3)}."},
        {gone: None} if gone != "README.md" else {},
    ])  # fmt: skip


def random_days(repository, seed, days):
    rng, files = random.Random(seed), {"README.md": "Monde", "records/STATUS.md": "Calme"}
    repository.edit(files)
    for day in range(1, days + 1):
        for hour in range(rng.randint(1, 2)):
            for _ in range(rng.randint(1, 5)):
                repository.edit(edit := random_edit(rng, files))
                files = {path: text for path, text in (files | edit).items() if text is not None}
            repository.commit(day, {}, hour=hour)
        yield day


def assert_told(news, differences):
    """`differences` are as `diff --format json` gives them."""

    def name(each):
        item = each["new"] or each["old"]
        return item.get("id") or item.get("slug") or item["source"]

    def change(each):
        return "moved" if "source" in each["fields"] and each["item"] == "file" else each["change"]

    expected = Counter((each["item"], change(each), name(each)) for each in differences)
    told = Counter()
    for each in news:
        subject = {"protocol": each.label[:5], "agent": each.agent}.get(each.item, each.source)
        told[each.item, each.change, subject] += len(each.entries) or 1
    # A rotation is no news, and a more precise line may stand for its file.
    explained = {
        each.source for each in news if each.item not in ("file", "agent") or each.kind == "identity"
    }
    left_out = {key for key in expected if key[1] == "moved" or key[0] == "file"}
    assert {key: n for key, n in told.items() if key not in left_out} == {
        key: n for key, n in expected.items() if key not in left_out
    }
    assert all(key in told or key[2] in explained for key in expected if key[0] == "file")


def story_of(repository):
    return {int(day.day[-2:]): day.news for day in repository.site("private").site.context.story.days}


@pytest.mark.parametrize("seed", range(12))
def test_each_day_is_the_difference_of_two_whole_records(repository, monkeypatch, seed):
    monkeypatch.setattr(excerpts, "WORTH_CUTTING", 0)
    days = random_days(repository, seed, 12)
    records = [[], *([*items(repository.site("private", history=False).world)] for _ in days)]
    story, keys = story_of(repository), ("item", "change", "fields", "old", "new")
    for day in range(1, 13):
        moves = {news.former: news.source for news in story.get(day, ()) if news.change == "moved"}
        found = changes(records[day - 1], records[day], moves)
        assert_told(story.get(day, ()), [{key: getattr(each, key) for key in keys} for each in found])


@pytest.mark.parametrize("seed", range(12, 16))
def test_and_so_of_whole_snapshots(repository, tmp_path, seed):
    zips = {
        day: snapshot(tmp_path / f"{day}.zip", repository.root, "--audience", "private").file
        for day in random_days(repository, seed, 8)
        if day > 5
    }
    story, compared = story_of(repository), 0
    for day in (7, 8):
        result = run("agentic-site", "diff", zips[day - 1], zips[day], "--format", "json")
        differences = json.loads(result.stdout)["changes"]
        assert_told(story.get(day, ()), differences)
        compared += len(differences)
    assert compared > 4
