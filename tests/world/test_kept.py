"""Each thing that a preview keeps from one world to the next is made again when its files change."""

import pytest

from agentic_mkdocs_plugin.build.build import Build
from agentic_mkdocs_plugin.preview.update import next_build
from agentic_mkdocs_plugin.settings import Settings

from ..helpers import front, write
from ..host.test_update import files_of

FEED = "".join(f"- [2026-07-01 10:0{n}] @iris · Mot {n} pour @orso\n" for n in range(4))
SESSION = "### @iris scoring:pour\nOui.\n### @numa-hwk scoring:contre\nNon, @iris.\n"
WORLD = {
    "agents/iris/identity.md": "Elle veille. P-001",
    "agents/orso/identity.md": "Il compte.",
    "agents/orso/user/evolution.md": "- [2026-07-01 09:00] @orso · Tôt",
    "records/FEED.md": f"Avant.\n\n{FEED}\nEntre deux.\n\n{FEED.replace('10:', '11:')}",
    "records/2026-07-01-numa-x.md": front("# Un fait\nAvec @iris.", section_type="event"),
    "sessions/2026-07-01-a.md": SESSION,
    "PROTOCOLS.md": "## P-001 — Un\n@iris\n\n**Statut :** actif",
    "notes/decisions.md": "# Décisions\n## 2026-07-01: Un choix\n**By:** iris\nOui",
    "notes/a.md": "Voici Numa, Zoé et Iris. #un",
}
CHANGES = {
    "timeline": {"records/FEED.md": WORLD["records/FEED.md"] + "- [2026-07-02 10:00] @orso · Neuf @iris\n"},
    "anchors": {"records/FEED.md": WORLD["records/FEED.md"] + "- [2026-07-01 10:00] @iris · Même heure\n"},
    "protocols": {"PROTOCOLS.md": "## P-001 — Deux\n@orso\n\n**Statut :** suspendu"},
    "decisions": {"notes/decisions.md": "# Décisions\n## 2026-07-02: Un autre\n**By:** orso\nNon"},
    "voters": {"sessions/2026-07-01-a.md": f"{SESSION}### @orso scoring:pour\nAussi.\n"},
    "handles": {"agents/numa/identity.md": "Neuf.", "agents/numa-hwk/identity.md": "Neuf aussi."},
    "names": {"agents/orso/identity.md": front("Il compte.", name="Zoé")},
    "tags": {"notes/a.md": "Rien. #deux"},
}


def warm_and_cold(root, change, audience):
    last = Build(write(root, WORLD), Settings(audience=audience))
    before = files_of(last)
    write(root, change)
    warm = next_build(last, {str(root / path) for path in change}, None)
    return before, files_of(warm), files_of(Build(root, last.settings))


@pytest.mark.parametrize("audience", ["private", "public"])
@pytest.mark.parametrize("name", CHANGES)
def test_every_file_is_that_of_a_cold_build(tmp_path, name, audience):
    before, warm, cold = warm_and_cold(tmp_path, CHANGES[name], audience)
    assert warm == cold != before


@pytest.mark.parametrize("path", WORLD)
def test_a_file_that_turns_private_leaves_no_trace(tmp_path, path):
    before, warm, cold = warm_and_cold(tmp_path, {path: front(WORLD[path], private="true")}, "public")
    assert warm == cold != before


def test_an_edit_makes_again_nothing_that_it_does_not_touch(tmp_path):
    last = Build(write(tmp_path, WORLD), Settings())
    files_of(last)
    write(tmp_path, {"agents/iris/identity.md": "Elle dort."})
    warm = next_build(last, {str(tmp_path / "agents/iris/identity.md")}, None)
    for part in ("protocols", "decisions", "voters", "timeline", "events_of"):
        assert getattr(warm.world, part) is getattr(last.world, part), part
