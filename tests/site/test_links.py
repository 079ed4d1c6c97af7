import unicodedata

import pytest

from ..helpers import broken_links, front

WORLD = {
    "agents/composer-2.5/identity.md": front(guildes="Système"),
    "agents/coach.md": "x",
    "agents/éole/user/regard.g25.md": "# R\n## Détail",
    "PROTOCOLS.md": "## P-020 — Miroir",
    "docs/guide.md": front("# Guide\n## L’été — suite\n## Fin\n## Fin", title="Le guide"),
    "docs/sub/note.md": "x",
    "note.md": "x",
    "records/FEED.md": "### [2026-07-22 20:42:33] @coach — Titre\nx",
}


@pytest.mark.parametrize(
    ("markdown", "text", "url"),
    [
        ("Merci @composer-2.5.", "@composer-2.5", "agents/composer-2.5/"),
        ("(@coach-hwk-ui)", "@coach-hwk-ui", "agents/coach/"),
        ("@Système", "@Système", "guilds/systeme/"),
        ("@all", "@all", "agents/"),
        ("@user", "@user", "regards/ego/"),
        ("**P-020**", "P-020", "protocols/p-020/"),
        ("[l](../guide.md)", "l", "files/docs/guide/"),
        ("[l](../guide.md#lété--suite)", "l", "files/docs/guide/#l-ete-suite"),
        ("[l](../guide.md#fin-1)", "l", "files/docs/guide/#fin-1"),
        ("[l](../guide.md#guide)", "l", "files/docs/guide/"),
        ("[l](../guide.md#nulle-part)", "l", "files/docs/guide/"),
        ("[l](note.md)", "l", "files/docs/sub/note/"),
        ("[l](/note.md)", "l", "files/note/"),
        ("[l](DOCS/Guide.md)", "l", "files/docs/guide/"),
        ("[l](brain/docs/guide.md)", "l", "files/docs/guide/"),
        ("[l](../)", "l", "folders/docs/"),
        ("[l](#ici)\n\n## Ici", "l", "files/docs/sub/a/#ici"),
        ('<a href="note.md">l</a>', "l", "files/docs/sub/note/"),
        ("[[guide#Fin|l]]", "l", "files/docs/guide/#fin"),
        ("[[Le guide]]", "Le guide", "files/docs/guide/"),
        ("[[composer-2.5]]", "composer-2.5", "agents/composer-2.5/"),
        ("[[P-020]]", "P-020", "protocols/p-020/"),
        ("`docs/guide.md`", "docs/guide.md", "files/docs/guide/"),
        (
            "[l](records/FEED.md#2026-07-22-204233-coach--titre)",
            "l",
            "timeline/2026-07-22/#feed_20260722-204233-coach",
        ),
    ],
)
def test_a_reference_leads_to_its_page(load, markdown, text, url):
    loaded = load({**WORLD, "docs/sub/a.md": markdown})
    assert loaded.links_on("docs/sub/a.md")[text] == url
    assert broken_links(loaded.output) == []


def test_a_link_into_a_shared_page(load):
    loaded = load({**WORLD, "a.md": "[l](agents/%C3%A9ole/user/regard.g25.md#détail) @Éole"})
    links = loaded.links_on("a.md")
    assert links["l"] == loaded.url("agents/éole/user/regard.g25.md") + "_detail"
    assert links["l"].startswith(links["@Éole"])
    assert broken_links(loaded.output) == []


@pytest.mark.parametrize(
    "markdown",
    ["@coach-scribe", "moi@coach", "@inconnu", "P-021 XP-020 P-0200", "[l](absent.md) [[absent]] `absent.md`",
     "```\n@coach P-020 note.md\n```", "[l](../../../etc/passwd)"],
)  # fmt: skip
def test_what_is_not_linked(load, markdown):
    assert load({**WORLD, "a.md": markdown}).page_of("a.md").select(".ag-page > :is(p, .highlight) a") == []


NAMES = [
    "a", "A", "a b", "a-b", "a_b", "a:b", "a#b", "a%20b", "a?b", "🦉", "🌿", "é",
    unicodedata.normalize("NFD", "é"),
    "e", "con", "a.", "index", "README", "index.html", "page-2", "a/b", "a/index", "x" * 200,
    "<b>", "a\\b", "a\nb",
]  # fmt: skip


@pytest.mark.parametrize("pattern", ["{}.md", "sessions/{}.md", "agents/{}/identity.md", "{}/scratchpad.md"])
def test_every_name_has_a_safe_page_of_its_own_that_depends_on_it_alone(load, pattern):
    files = {pattern.format(name): f"marque{n}fin" for n, name in enumerate(NAMES)}
    loaded = load(files, audience="private")
    for path, text in files.items():
        assert text in loaded.page_of(path).text
        assert load({path: text}, audience="private").url(path) == loaded.url(path)
    assert set("".join(loaded.output)) <= set("abcdefghijklmnopqrstuvwxyz0123456789._-/")
    assert broken_links(loaded.output) == []


@pytest.mark.parametrize(
    ("link", "rule"),
    [
        ("../.github/ci.md", "link-to-skipped"),
        ("/node_modules/a/README.md#b", "link-to-skipped"),
        ("../.github/", "link-to-skipped"),
        ("../absent.md", "broken-link"),
        ("./.env", "broken-link"),
    ],
)
def test_a_link_into_a_skipped_folder_is_not_broken(load, link, rule):
    loaded = load({"d/a.md": f"[x]({link})", ".github/ci.md": "ci"}, audience="private")
    assert [finding.rule for finding in loaded.findings] == [rule]
