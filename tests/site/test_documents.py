import pytest

from ..helpers import broken_links, front, text_of


@pytest.mark.parametrize(
    ("path", "content", "label"),
    [
        ("a.md", front(title="Titre", name="Nom"), "Titre"),
        ("a.md", front(title='""', name="Nom"), "Nom"),
        ("d/Mon fichier.md", "# Autre", "Mon fichier"),
        ("a.md", front(subject="Objet"), "a"),
        ("agents/a/mail/m.md", front(subject="Objet"), "Objet"),
    ],
)
def test_labels(load, path, content, label):
    loaded = load({path: content}, audience="private")
    assert loaded.api("pages")[0]["label"] == loaded.site.pages[loaded.url(path)].label == label


@pytest.mark.parametrize(
    ("content", "headings"),
    [
        (front("# Titre\nx", title="Titre"), ["h1 Titre"]),
        (front("> Avis\n\n## Titre\nx", title="Titre"), ["h1 Titre"]),
        (front("# Un autre\nx", title="Titre"), ["h1 Titre", "p Un autre"]),
        ("# Seul\n# Second\n## Sous", ["h1 Seul", "h2 Second", "h3 Sous"]),
        ("x", ["h1 a"]),
    ],
)
def test_a_page_shows_its_heading_once(load, content, headings):
    page = load({"a.md": content}).page_of("a.md")
    assert [f"{h.name} {h.text}" for h in page.select("h1, h2, h3, .ag-subtitle")] == headings


def test_a_folder_is_ordered_and_explains_bare_names(load):
    files = {
        "d/a10.md": "# Dix",
        "d/a2.md": "x",
        "d/y.md": front(manuel_order=10),
        "d/z.md": front(manuel_order=9),
    }
    rows = load(files).page("folders/d/").select(".ag-rows li")
    assert [text_of(row) for row in rows] == ["z d/ Texte.", "y d/ Texte.", "a2 d/ x", "a10 Dix · d/"]


def test_provenance(load):
    fields = {
        "date": "22/07/2026", "created_by": '"@a"', "updated_at": "2026-08-23 15:15",
        "updated_by": '"@a-hwk-ui"',
        "written_by": '"@plume"', "node": "HRF", "version": "1.10", "tags": "un, deux", "sources": "[b.md]",
        "humeur": "claire",
    }  # fmt: skip
    loaded = load({"a.md": front(**fields), "b.md": "b", "agents/a.md": "a"}, public_fields=("humeur",))
    shown = text_of(loaded.page_of("a.md").select_one(".ag-provenance"))
    for text in (
        "22/07/2026 @a",
        "2026-08-23 15:15 @a-hwk-ui (nœud hwk, ui)",
        "@plume",
        "HRF",
        "1.10",
        "claire",
    ):
        assert text in shown
    links = loaded.links_on("a.md")
    assert (links["b.md"], links["deux"], links["@a-hwk-ui"]) == ("files/b/", "tags/deux/", "agents/a/")


def test_empty_sections_do_not_appear(load):
    loaded = load({"notes/a.md": "a"})
    assert [page.url for page in loaded.site.sections] == ["", "files/"]
    assert broken_links(loaded.output) == []


def test_the_home_page(load):
    files = {
        "records/HOME.md": "# Mon monde\nBienvenue.",
        "records/FEED.md": "- [2026-07-22 10:00] Dernière nouvelle",
        "sessions/a.md": "### @a scoring:contre",
    }
    home = text_of(load(files).page(""))
    assert all(text in home for text in ("Bienvenue.", "1 session", "Majorité contre", "Dernière nouvelle"))
