import pytest

from agentic_mkdocs_plugin.world.handles import Handles, Signature

from ..helpers import broken_links, front, text_of


@pytest.mark.parametrize(
    ("handle", "signature"),
    [
        ("@gg45-hwk-ui", ("gg45", "hwk", "ui")),
        ("@barr-el-HRF", ("barr-el", "hrf", "")),
        ("@coach-scribe", ("coach-scribe", "", "")),
        ("@coach-ui", ("coach-ui", "", "")),
        ("@coach-hwk", ("coach-hwk", "", "")),
        ("@HELLOWORLD", ("helloWorld", "", "")),
    ],
)
def test_signatures(handle, signature):
    assert Handles(["coach", "coach-hwk", "helloWorld"], ["hwk", "hrf"]).signature(handle) == Signature(
        *signature
    )


def test_guilds_come_from_the_identity_else_from_the_last_voice(load):
    files = {
        "agents/a/identity.md": front(guildes='["@Système", Veille]'),
        "agents/b.md": "b",
        "agents/c.md": "c",
        "agents/notes/x.md": "Un dossier, pas un agent.",
        "sessions/2026-01-01-x.md": "## Guilde Ancienne\n### @b",
        "sessions/2026-02-01-x.md": "## Guilde Veille\n### @b-hwk\n## Guilde Autre\n### @a\n## Suite\n### @c",
    }
    assert {a["slug"]: a["guilds"] for a in load(files).api("agents")} == {
        "a": ["Système", "Veille"], "b": ["Veille"], "c": [],
    }  # fmt: skip


def test_the_card(load):
    identity = front(
        '# @a\n## Phrase-clé\n*"Je veille."*', name='"@a"', full_name="Ada", status="inactive", alliés="b"
    )
    loaded = load({"agents/a/identity.md": identity, "agents/b.md": front(status="actif")})
    card = loaded.page("agents/a/").select_one(".ag-identity")
    assert list(card.stripped_strings) == ["A", "@a", "Ada", "inactif", "Je veille.", "Alliés", "@b"]
    assert card.select_one("a")["href"] == "../../agents/b/"
    assert not loaded.page("agents/b/").select(".ag-identity .ag-badge")


def test_an_agents_page_leads_to_all_its_pack(load):
    names = [
        "user/log.md",
        "user/evolution.md",
        "notes.md",
        "memory/scratchpad.md",
        "mail/inbox/m.md",
        "versions/v.md",
    ]
    paths = [f"agents/a/{name}" for name in names]
    loaded = load(
        dict.fromkeys(["agents/a/identity.md", "agents/a/memory/core.md", *paths], "x"), audience="private"
    )
    assert {*map(loaded.url, paths), "agents/a/regards/"} <= set(
        loaded.links_on("agents/a/identity.md").values()
    )


def test_two_packs_with_one_slug_each_have_a_page(load):
    loaded = load({"agents/a.md": "un", "brain/agents/a/identity.md": "deux"})
    assert loaded.url("agents/a.md") == "agents/a/"
    assert "deux" in loaded.page_of("brain/agents/a/identity.md").text


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("user/regard.g25.md", ("ego", "g25", False)),
        ("user/regard.gpt-4.1.md", ("ego", "gpt-4.1", False)),
        ("user/regard-node.js.4o.md", ("node.js", "4o", False)),
        ("user/profile.g25.md", ("ego", "g25", True)),
        ("user/regard.md", ("ego", "", True)),
        ("memory/regard-soi.s46.md", ("soi", "s46", False)),
        ("user/regard-composer-2.5.c25.md", ("composer-2.5", "c25", False)),
        ("memory/core.md", ("core", "", False)),
        ("user/relational.g25.md", ("relational", "g25", False)),
    ],
)
def test_regard_keys(load, name, key):
    (regard,) = load({f"agents/a/{name}": "x"}).world.agents[0].regards
    assert (regard.subject, regard.runtime, regard.is_legacy) == key


def test_regards_side_by_side_with_older_forms_behind_a_link(load):
    texts = {
        "a/user/regard.g25.md": "Neuf-g25", "a/memory/regard.s46.md": "Pas encore.",
        "a/user/profile.g25.md": "Vieux",
        "a/user/regard.md": "Plat", "b/user/profile.md": "Repli",
        "a/user/versions/regard.g25.2026-07-01-101010.md": "Archive",
    }  # fmt: skip
    loaded = load({f"agents/{path}": text for path, text in texts.items()}, audience="private")
    own, everyone = loaded.page("agents/a/regards/"), loaded.page("regards/ego/")
    assert [text_of(t) for t in own.select(".ag-runtimes .ag-regard__text")] == ["Neuf-g25", "Pas encore."]
    assert [text_of(t) for t in everyone.select(".ag-regard__text")] == ["Neuf-g25", "Pas encore.", "Repli"]
    assert "@grok-composer-2.5-fast" in own.text
    assert len(own.select(".ag-regard--not-yet")) == 1
    behind = [f"agents/{path}" for path, text in texts.items() if text in ("Vieux", "Plat", "Archive")]
    assert set(map(loaded.url, behind)) <= set(loaded.links_on("agents/a/user/regard.g25.md").values())
    assert "folders/agents/a/user/versions/" not in loaded.site.pages
    assert broken_links(loaded.output) == []


def test_a_relationals_log_is_a_stream(load):
    path = "agents/a/user/relational.g25.md"
    loaded = load({path: "# Lien\nProse.\n## — Log\n### [2026-07-01 10:00:00] @a — Fait\n---\nSuite."})
    assert loaded.api("streams") == [{"source": path, "entries": 1}]
    assert all(text in loaded.page_of(path).text for text in ("Prose.", "Fait", "Suite."))
    assert "Fait" in loaded.page("timeline/").text


@pytest.mark.parametrize(
    "groups",
    [
        "| Guilde | Membres |\n|---|---|\n| @Atelier | @ada, @bob |",
        "| Agent | Guildes |\n|---|---|\n| @ada | @Atelier |\n| bob | Atelier |",
        "## @Atelier\nCréée par @eve.\n\n- @ada — la cheffe, amie de @eve\n- @bob",
        "## 🔧 Guilde de l'Atelier (2)\n**Membres :** @ada · @bob",
        "- **@Atelier** : @ada et @bob",
        "## Guildes\n### Atelier\n@ada @bob\n## Notes\n- @eve",
        "## Atelier\n| Agent | Rôle |\n|---|---|\n| @ada | voit @eve |\n| @bob | x |\n| ~~@eve~~ | partie |",
    ],
)
def test_guilds_come_from_groups_md(load, groups):
    files = {f"agents/{name}/identity.md": "x" for name in ("ada", "bob", "eve")}
    loaded = load({**files, "docs/system/GROUPS.md": f"# Guildes\n{groups}"})
    assert [agent["guilds"] for agent in loaded.api("agents")] == [["Atelier"], ["Atelier"], []]


@pytest.mark.parametrize(
    "written", ["Guilde Veille", "@Veille", "Guilde de la Veille", "veille (fondatrice)"]
)
def test_a_declared_guild_has_a_clean_name(load, written):
    assert list(load({"agents/a/identity.md": front(guildes=f'"{written}"')}).world.guilds) == ["veille"]


@pytest.mark.parametrize(
    "written",
    ['"@iris @orso"', "iris orso", '["@iris (depuis hier, déjà)", "orso — parfois"]', "iris et orso"],
)
def test_allies_are_read_with_spaces_or_a_remark(load, written):
    files = {"agents/a/identity.md": front(alliés=written), "agents/iris.md": "", "agents/orso.md": "x"}
    assert load(files).world.agents[0].allies == ("iris", "orso")


@pytest.mark.parametrize("audience", ["public", "private"])
def test_the_founder_has_two_names_and_is_no_agent(load, audience):
    files = {
        "agents/ada/identity.md": "Pour @ego et @user.",
        "agents/ada/user/regard.g25.md": "x",
        "agents/ego/mail/inbox/ada-to-ego-2026-01-02.md": front(**{"from": "ada", "to": "ego"}),
        "sessions/a.md": "### @ego scoring:pour\n### @user-hwk-ui scoring:contre",
    }
    loaded = load(files, audience=audience)
    assert [agent.slug for agent in loaded.world.agents] == ["ada"]
    assert {loaded.links_on("agents/ada/identity.md")[name] for name in ("@ego", "@user")} == {"regards/ego/"}
    assert loaded.api("sessions")[0]["verdict"]["ballots"] == 1


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("# Ada — Tester", "Ada"),
        ("# Charter: Ada", "Ada"),
        ("# IDENTITY.md - Who Am I?\n- **Name:** Ada Byron", "Ada Byron"),
        ("# IDENTITY.md — Ada", "Ada"),
        ("# Charter", "ada-1"),
        ("# {Name} — {Role}", "ada-1"),
        ("- **Name:** _(pick one)_\n- **Vibe:** calm", "ada-1"),
        ("## Mission\nx", "ada-1"),
    ],
)
@pytest.mark.parametrize("file", ["charter.md", "identity.md"])
def test_an_agent_without_a_title_is_never_named_after_its_file(load, file, text, name):
    loaded = load({f"agents/ada-1/{file}": text})
    assert loaded.api("agents")[0]["label"] == loaded.api("pages")[0]["label"] == name
