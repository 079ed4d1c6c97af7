import pytest

from ..helpers import broken_links, front, text_of

MAP = """\
| Scribe | Écrit où | Repo | Couche | Exportable | Cycle |
|---|---|---|---|---|---|
| `plume` | `notes/`, `INDEX.md ## Avis` uniquement | `brain/` | Universel | ✅ | Toujours |
| `mousse` | `notes/` d'une île | instance locale | Universel | ✅ structure | Parfois |
| `vigie` | Commits git (récit) | Tous repos | Universel | ✅ | Rare |
| `confident` | `journal/` | `brain-intime/` | Personnel | ❌ strippé | Le soir |
"""
ORDER = (
    "## Ordre de fin de session\n```\n1. mousse → commit a\n2. confident → commit b\n3. plume → commit c\n```"
)
WORLD = {
    "regles.md": f"{MAP}\n{ORDER}",
    "agents/plume.md": front(brain="{ipc: {receives_from: [guet, human, confident], signals: [NOTER]}}"),
    "agents/guet.md": front(brain='{scope: project, ipc: {sends_to: [plume, "*"]}}'),
    "agents/confident/identity.md": front("zzsecret", brain="{ipc: {sends_to: [guet]}}"),
    "agents/confident/notes.md": "zzsecret",
    "notes/a.md": "→ Signal plume : un\n\n→ Signal mousse : deux\n\n→ Signal guet : trois",
    "notes/b.md": "Signal détecté : x\n→ Signal reçu : x\nSignal guet : x\n→ Signal confident : x\n"
    "```\n→ Signal plume : x\n```",
    "INDEX.md": "x",
}


def rows(page):
    return {text_of(row.th): text_of(row.select_one("td p")) for row in page.select(".ag-scribes tbody tr")}


def test_the_section_shows_scopes_order_and_signals(load):
    loaded = load(WORLD, audience="private")
    page = loaded.page("scribes/")
    assert rows(page) == {
        "confident retenu": "intime/journal/",
        "mousse": "notes/ (instance locale)",
        "plume": "notes/ INDEX.md § Avis",
        "vigie": "Tous repos › Commits git (récit)",
    }
    assert [text_of(step) for step in page.select(".ag-steps li")][1] == "confident commit b"
    assert len(page.select("svg path")) == 5 and len(page.select("svg .ag-map__one-sided")) == 2
    assert loaded.problems == [] and broken_links(loaded.output) == []


def test_the_public_section_has_no_trace_of_an_unexportable_scribe(load):
    loaded = load(WORLD, publish=("agents/**",))
    page = loaded.page("scribes/")
    assert list(rows(page)) == ["mousse", "plume", "vigie"]
    assert [step["value"] for step in page.select(".ag-steps li")] == ["1", "3"]
    assert "confident" not in str(page) and "zzsecret" not in "".join(loaded.output.values())
    changed = load(
        WORLD | {"agents/confident/identity.md": "## Écrit où\n- `INDEX.md`"}, publish=("agents/**",)
    )
    assert changed.output == loaded.output and broken_links(loaded.output) == []


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("profil/carte.md", MAP),
        ("carte.md", MAP.replace("\n", "\n|\n|\n")),
        ("carte.md", MAP.replace("\n", "\n\n")),
        ("carte.md", MAP.replace("|---|---|---|", "|", 1)),
        ("carte.md", "".join(f"> {line}\n" for line in MAP.splitlines())),
        ("carte.md", f"---\ntitle: [\n---\n{MAP}"),
        ("carte.md", "| EXPORTABLE | Scribe |\n|-|-|\n| **Non** | @Confident (le soir), autre |"),
        ("carte.md", "| Scribe | Exportable |\n|-|-|\n| `agents/confident.md` | ✅ jadis, ❌ |"),
    ],
)
def test_a_map_withholds_wherever_and_however_it_is_written(load, path, text):
    loaded = load({path: text, "agents/confident.md": "x", "agents/plume.md": "x"})
    assert [agent.slug for agent in loaded.world.agents] == ["plume"]


@pytest.mark.parametrize("text", [f"```\n{MAP}```", f"<!--\n{MAP}-->", MAP.replace("❌", "✅")])
def test_an_example_of_a_map_withholds_no_one(load, text):
    assert load({"carte.md": text, "agents/confident.md": "x"}).world.agents


def test_a_withheld_map_gives_the_public_no_section(load):
    files = {"agents/plume.md": "x", "notes/a.md": "Signal plume : x"}
    assert load(files | {"profil/carte.md": MAP}).output == load(files).output


def test_an_agent_shows_its_scope_and_a_document_its_scribe(load):
    loaded = load(WORLD, audience="private")
    assert text_of(loaded.page("agents/plume/").select_one(".ag-scope")) == (
        "Écrit dans notes/ INDEX.md § Avis Couche universelle "
        "Reçoit de guet, l’humain, confident Signaux NOTER"
    )
    assert "Couche personnelle" in text_of(loaded.page("agents/confident/"))
    assert "Scribe plume (Avis)" in text_of(loaded.page_of("INDEX.md"))
    assert "Scribes mousse (instance locale), plume" in text_of(loaded.page_of("notes/b.md"))


def test_a_signal_links_to_its_scribe_and_talk_of_signals_does_not(load):
    loaded = load(WORLD)

    def links(path):
        return [(a.text, a["href"].lstrip("./")) for a in loaded.page_of(path).select(".ag-page > p a")]

    assert links("notes/a.md") == [
        ("plume", "agents/plume/"),
        ("mousse", "scribes/#scribe_mousse"),
        ("guet", "agents/guet/"),
    ]
    assert links("notes/b.md") == []


def test_a_prohibition_is_never_shown_as_a_permission(load):
    files = {
        "agents/a.md": "## Écrit où\n- `d/` sauf `d/clos/`",
        "agents/b.md": "## Écrit où\n**Ce qu'il ne fait jamais :**\n- Toucher à `d/`",
    }
    assert rows(load(files).page("scribes/")) == {"a": "d/ sauf d/clos/", "b": "jamais Toucher à d/"}


def test_a_world_without_scribes_sees_none_of_it(load):
    loaded = load({"agents/scribe.md": "Il écrit où il veut.", "a.md": "→ Signal x : y"}, audience="private")
    assert loaded.findings == [] and "scribes/" not in loaded.site.pages
    assert not loaded.page("agents/scribe/").select(".ag-scope")


def test_hostile_text_stays_text(load):
    evil = '"><img src=x onerror=alert(1)>'
    ipc = f"{{type: scribe, ipc: {{sends_to: ['{evil}', human], signals: ['{evil}']}}}}"
    files = {
        f"agents/{evil}.md": front(f"## Écrit où\n- `a/{evil}.md ## {evil}`", brain=ipc),
        "carte.md": f"{MAP}\n{ORDER.replace('commit a', evil)}",
    }
    loaded = load(files)
    for page in (loaded.page("scribes/"), loaded.page_of(f"agents/{evil}.md")):
        assert not page.select("img, [onerror]") and evil in page.get_text()


def test_a_huge_diagram_is_cut_and_its_list_is_whole(load):
    names = [f"a{n}" for n in range(21)]
    ipc = front(brain=f"{{ipc: {{sends_to: [{', '.join(names)}]}}}}")
    page = load({f"agents/{name}.md": ipc for name in names}).page("scribes/")
    assert len(page.select("svg path")) == 400 and "41 autres signaux" in text_of(page)
    assert len(page.select("details li a")) == 21 * 22


@pytest.mark.parametrize(
    ("text", "shown", "paths"),
    [
        ("Écrivain unique du repo `notes/`. Il lit `a/b.md`.", "Écrivain unique du repo notes/.", ["notes/"]),
        ("Gardien unique de `brain/a.yml` — lit `b/`", "Gardien unique de brain/a.yml — lit b/", ["a.yml"]),
        ("Discret. Il est le seul à écrire dans `a.md`.", "Il est le seul à écrire dans a.md.", ["a.md"]),
        ("- Lit : `a/`\n- Écrit dans  : `b/` + `c/`", "Écrit dans : b/ + c/", ["b/", "c/"]),
        ("- **Écrit dans :** les marges", "Écrit dans : les marges", []),
        ("## Ce qu'il écrit\n```\nnotes/ → les brouillons\n```", "notes/ → les brouillons", ["notes/"]),
        (
            "## Périmètre\n- Maintenir `a/b.md`\n\n**Ne fait pas :**\n- Maintenir `c/`",
            "Maintenir a/b.md",
            ["a/b.md"],
        ),
        ("Lit `a/`, met à jour `b/`.", "Lit a/, met à jour b/.", ["b/"]),
        ("Ne persiste jamais dans `b/`.", "Aucun périmètre déclaré.", []),
        ("Écrit dans un style sobre.", "Aucun périmètre déclaré.", []),
    ],
)
def test_a_scope_in_other_words_is_shown_and_stays_open(load, text, shown, paths):
    files = {"agents/plume/identity.md": front(text, type="scribe"), "x.md": front(updated_by="plume")}
    loaded = load(files, audience="private")
    assert rows(loaded.page("scribes/")) == {"plume": shown}
    assert [claim.as_shown for claim in loaded.world.scribes.whole.scribes[0].scope.claims] == paths
    assert "updated-out-of-scope" not in dict(loaded.problems)


def test_a_sentence_that_claims_a_file_is_quoted_beside_the_table(load):
    text = "## Écrit où\n- `a.md`\n## Rôle\nDiscret. Il est le seul à écrire dans `I.md`. Il lit `b.md`."
    loaded = load({"agents/plume.md": text, "I.md": front(updated_by="plume")}, audience="private")
    assert text_of(loaded.page("scribes/").select_one("q")) == "Il est le seul à écrire dans I.md."
    assert [writer.slug for writer, _ in loaded.world.scribes.whole.writers_of("I.md")] == ["plume"]
    assert loaded.problems == []


def test_other_words_make_no_scribe_of_an_ordinary_agent(load):
    assert "scribes/" not in load({"agents/a/identity.md": "Écrit dans `user/log.md`."}).site.pages


def test_an_agent_that_deals_with_everyone_is_listed_and_not_drawn(load):
    files = {
        f"agents/a{n}/identity.md": front(brain=f"{{ipc: {{sends_to: [human, a{n // 10}]}}}}")
        for n in range(20)
    }
    page = load(files).page("scribes/")
    [hub] = page.select(".ag-hubs section")
    assert len(hub.select("p a")) == len(page.select("svg path")) == 20
