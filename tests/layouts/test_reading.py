import pytest

from agentic_mkdocs_plugin.source.tree import one_line

from ..helpers import broken_links, front, text_of
from .worlds import CLAUDE_CODE, OPENCLAW, SQUAD, WORLDS


def timeline(loaded):
    entries = (event.entry for event in reversed(loaded.world.timeline))
    return [(e.moment.iso[:16], loaded.world.seat_of(e), one_line(e.title)) for e in entries]


def roster(loaded):
    return [(agent.label, agent.role, agent.status, *agent.guilds) for agent in loaded.world.agents]


def test_openclaw(load):
    loaded = load(OPENCLAW, audience="private")
    assert roster(loaded) == [("Ada", "Fox", "active", "crew"), ("Bob", "", "active", "crew")]
    assert timeline(loaded) == [
        ("2026-01-02", "ada", "Lessons"), ("2026-01-02T09:30", "ada", "Clock"),
        ("2026-01-02T13:05", "ada", "Lunch"), ("2026-01-03", "ada", ""),
    ]  # fmt: skip
    page = loaded.page("agents/ada/")
    assert text_of(page.select_one(".ag-identity")) == "🦊 Ada Fox Dry and exact Guilde crew"
    assert "Keep the clocks honest." in page.select_one("#soul").text
    assert loaded.document("crew/ada/AGENTS.md").label == "Working rules"


@pytest.mark.parametrize(
    ("folder", "name", "slug"), [("", "Ada", "ada"), ("", "_(unset)_", "main"), ("x/agent/", "Ada", "ada")]
)
def test_a_workspace_may_be_the_whole_world(load, folder, name, slug):
    files = {"IDENTITY.md": f"- **Name:**\n  {name}", "SOUL.md": "Calm.", "memory/2026-01-02.md": "x"}
    loaded = load(
        {**{folder + path: text for path, text in files.items()}, "doc.md": "x"}, audience="private"
    )
    assert (timeline(loaded), loaded.url(f"{folder}SOUL.md")) == (
        [("2026-01-02", slug, "")],
        f"agents/{slug}/#soul",
    )
    assert loaded.document("doc.md").pack is None


@pytest.mark.parametrize(
    ("hidden", "public"), [("IDENTITY.md", {"doc.md"}), ("SOUL.md", {"IDENTITY.md", "AGENTS.md", "doc.md"})]
)
def test_a_withheld_identity_at_the_root_withholds_its_own_files_alone(load, hidden, public):
    files = dict.fromkeys(["IDENTITY.md", "SOUL.md", "AGENTS.md", "doc.md"], "x")
    assert load(files | {hidden: front(private="true")}, publish=("AGENTS.md", "doc.md")).paths == public


@pytest.mark.parametrize("folder", [".squad/", ".ai-team/", "", "packages/a/.squad/"])
def test_squad(load, folder):
    loaded = load({path.replace(".squad/", folder): text for path, text in SQUAD.items()}, audience="private")
    assert roster(loaded) == [
        ("Ada", "Lead", "active"),
        ("Bob", "Logger", "Silent"),
        ("Cy", "Tester", "inactive"),
    ]
    assert timeline(loaded) == [
        ("2026-01-02", "ada", "Use tabs"), ("2026-01-05", "bob", "Decision: Ship"),
        ("2026-02-01", "bob", "Keep logs"), ("2026-03-22", "ada", "Knots"),
        ("2026-03-25T18:11", "", "Review"), ("2026-03-26T09:00", "ada", "Spawned"),
    ]  # fmt: skip
    assert loaded.url(f"{folder}agents/ada/history.md") == "agents/ada/evolution/"
    assert (loaded.api("sessions"), loaded.findings) == ([], [])


def test_claude_code(load):
    loaded = load(CLAUDE_CODE, layout=("claude-code",), publish=("notes/",))
    assert roster(loaded) == [("stylist", "", "active", "review"), ("Test runner", "", "active", "review")]
    assert timeline(loaded) == [("2026-04-01", "", "Warp"), ("2026-04-02", "", "Weft")]
    card = text_of(loaded.page("agents/style/").select_one(".ag-identity"))
    assert all(words in card for words in ("Reads diffs", "haiku", "Read, Grep"))


@pytest.mark.parametrize("name", WORLDS)
def test_the_public_gets_no_default_secret_and_the_owner_gets_all(load, name):
    public, private = (load(WORLDS[name], layout=(name,), audience=each) for each in ("public", "private"))
    assert ("zzsecret" in str(public.output), "zzsecret" in str(private.output)) == (False, True)
    assert (broken_links(public.output), broken_links(private.output), private.findings) == ([], [], [])
    assert public.world.agents and public.world.layout.language == "en"


@pytest.mark.parametrize("name", ["squad", "claude-code"])
@pytest.mark.parametrize("publish", [(), ("*.md",)])
def test_an_unnamed_dot_folder_changes_nothing_public(load, name, publish):
    outside = {path: text for path, text in WORLDS[name].items() if not path.startswith(".")}
    whole = load(WORLDS[name], publish=publish)
    assert (whole.output, whole.world.layout.language) == (load(outside, publish=publish).output, "en")


def test_layouts_share_a_repository_and_our_own_stays_french(load):
    ours = {"agents/iris/identity.md": "x", "notes/a.md": "# Titre"}
    loaded = load(SQUAD | CLAUDE_CODE | ours, layout=("squad",))
    assert [agent.slug for agent in loaded.world.agents] == ["ada", "bob", "iris", "cy"]
    assert (loaded.world.layout.language, loaded.document("notes/a.md").label) == ("fr", "a")
    assert loaded.build.survey.layout.names == ("agentic", "claude-code", "squad")


def test_a_diary_under_agents_is_withheld_and_a_regard_there_is_not(load):
    assert load({"agents/x/SOUL.md": "x", "agents/x/memory/2026-01-02.md": "x"}).paths == {"agents/x/SOUL.md"}
    ours = {"agents/x/IDENTITY.md": "x", "agents/x/memory/core.md": "x"}
    assert load(ours).paths == set(ours)


def test_naming_our_format_alone_reads_no_other_and_publishes_no_diary(load):
    loaded = load(OPENCLAW | SQUAD, layout=("agentic",))
    assert (loaded.world.agents, "zzsecret" in str(loaded.output), "Kite" in str(loaded.output)) == (
        [],
        False,
        True,
    )


def test_an_alias_leaves_a_redirect(load):
    files = OPENCLAW | {
        "n/new.md": front(aliases="[old, a/b.md, README]", tags='["#port"]'),
        "t.md": "a #port",
    }
    output = load(files).output
    targets = {
        path: text.partition("url=")[2].partition('"')[0] for path, text in output.items() if "url=" in text
    }
    assert targets["files/old/index.html"] == "../../files/n/new/"
    assert targets["files/a/b/index.html"] == "../../../files/n/new/"
    assert set(targets.values()) == {"../../files/n/new/", "../../../files/n/new/"}
    assert not [path for path in targets if path.startswith("files/readme")]
    assert len(load(files).world.tags["port"][1]) == 2


def test_a_layout_of_ones_own(load):
    files = {
        "team/ada/profile.md": "# Ada", "team/ada/diary.md": "## 2026-01-02: Up\nx", "bots/bob.md": "x",
        "votes/1.md": "### @ada scoring:pour", "post/1.md": "x", "versions/ada.md": "x",
        ".notes/a.md": "x", ".github/agents/b.md": "x", ".github/other.md": "x", ".cache/c.md": "x",
    }  # fmt: skip
    kinds = {
        "team/*/profile.md": "identity",
        "diary.md": "evolution",
        "bots/*.md": "identity",
        "votes/": "session",
    }
    kinds |= {"post/": "mail", "versions/": "document"}
    loaded = load(files, kinds=tuple(kinds.items()), include=(".notes", ".github/agents"))
    assert set(files) - loaded.paths == {"post/1.md", "versions/ada.md", ".github/other.md", ".cache/c.md"}
    assert [agent.slug for agent in loaded.world.agents] == ["ada", "b", "bob"]
    assert (timeline(loaded), loaded.world.sessions[0].verdict.outcome) == (
        [("2026-01-02", "ada", "Up")],
        "pour",
    )


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("# T\n\n**Date:** 2026-03-25T18:11Z  \n**By:** x", "2026-03-25"),
        ("- **Date** : 22/07/2026", "2026-07-22"),
        ("> **Date:** March 20, 2026", "2026-03-20"),
        (front("**Date:** 2026-03-25", date="2026-01-01"), "2026-01-01"),
        ("# T\n## Later\n**Date:** 2026-03-25", None),
        ("# T\n```\n**Date:** 2026-03-25\n```", None),
    ],
)
def test_a_date_line_near_the_top_dates_a_document(load, text, day):
    assert load({"a.md": text}).document("a.md").date.day == day
