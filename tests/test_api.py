import dataclasses
import inspect
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

import agentic_mkdocs_plugin as agentic

from .helpers import CONFIG, front, write

SURFACE = {
    "Agent": "slug label source status guilds regards role",
    "BinaryVerdict": "ballots dissenters matches_written counts outcome certain uncounted",
    "Entry": "source line date author level title text",
    "Protocol": "id label source status certain level text",
    "RankingVerdict": "ballots dissenters matches_written first borda winners pairwise condorcet "
    "certain uncounted",
    "Session": "source label date type verdict",
    "World": "audience agents sessions protocols entries",
}
WORLD = {
    "agents/iris/identity.md": front(guildes="Phare"),
    "agents/orso.md": front(private="true"),
    "sessions/2026-07-01-a.md": "### @a scoring:pour\n### @b scoring:pour\n### @c scoring:contre",
    "sessions/2026-07-02-b.md": "### @a\n`#1 x` `#2 y`",
    "PROTOCOLS.md": "## P-001 — Nom\nLa règle.\n\n**Statut :** actif",
    "records/FEED.md": "\n### [2026-07-22 20:42] @iris — Titre\n`pivot` — Un **fait**.",
}


def test_the_public_surface_is_pinned():
    assert set(agentic.__all__) == {*SURFACE, "WorldError", "load"}
    for name, fields in SURFACE.items():
        assert [field.name for field in dataclasses.fields(getattr(agentic, name))] == fields.split()
    parameters = inspect.signature(agentic.load).parameters.values()
    assert [(p.name, p.default, p.kind is p.KEYWORD_ONLY) for p in parameters] == [
        ("world", None, False), ("audience", "public", True), ("config_file", None, True),
    ]  # fmt: skip


def test_a_world_as_values(tmp_path):
    world = agentic.load(str(write(tmp_path, WORLD)))
    assert [(agent.slug, agent.guilds) for agent in world.agents] == [("iris", ("Phare",))]
    ranking, binary = (session.verdict for session in world.sessions)
    assert (ranking.winners, ranking.pairwise) == (("x",), {"x": {"y": 1}, "y": {"x": 0}})
    assert (binary.outcome, binary.counts["pour"], binary.dissenters) == ("pour", 2, ("c",))
    assert [(p.id, p.status, p.text) for p in world.protocols] == [("P-001", "actif", "La règle.")]
    date = datetime(2026, 7, 22, 20, 42, tzinfo=ZoneInfo("Europe/Paris"))
    assert [dataclasses.astuple(entry) for entry in world.entries] == [
        ("records/FEED.md", 2, date, "@iris", "pivot", "Titre", "Un fait.")
    ]
    assert len(agentic.load(tmp_path, audience="private").agents) == 2


def test_the_configuration_withholds_but_never_widens_the_audience(tmp_path):
    config = f"{CONFIG}      withhold: [records/]\n      audience: private\n"
    write(write(tmp_path / "world", WORLD).parent, {"mkdocs.yml": config, "docs/x.md": ""})
    for world in (agentic.load(tmp_path), agentic.load(config_file=tmp_path / "mkdocs.yml")):
        assert (world.audience, world.entries, len(world.agents)) == ("public", (), 1)


def test_what_cannot_be_loaded(tmp_path):
    with pytest.raises(agentic.WorldError, match="does not exist"):
        agentic.load(tmp_path / "absent")
    with pytest.raises(agentic.WorldError, match=r"k\.md:1"):
        agentic.load(write(tmp_path, {"k.md": "postgres://moi:h7Kq2x@db/x"}))
    with pytest.raises(ValueError, match="tous"):
        agentic.load(tmp_path, audience="tous")
