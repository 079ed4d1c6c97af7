"""What Obsidian adds to Markdown."""

import pytest

from agentic_mkdocs_plugin.history.record import text_of as recorded
from agentic_mkdocs_plugin.source.tree import one_line

from ..helpers import broken_links, front, text_of


@pytest.mark.parametrize(
    ("markdown", "selector", "text"),
    [
        ("> [!warning] Mon *titre*\n> corps", ".admonition.warning > .admonition-title:has(em)", "Mon titre"),
        ("> [!info]\n> corps", ".admonition.info", "Infocorps"),
        ("> [!Décision]\n> - corps", ".admonition.note:has(li) > p", "Décision"),
        ("> [!faq]+ Ouvert\n> corps", "details.question[open] > summary", "Ouvert"),
        ("> [!tip]- a\n> > [!bug]- b\n> > c", "details.tip:not([open]) details.bug > p", "c"),
        ("> [!note] Seul", ".admonition.note", "Seul"),
        ("> [!x](https://a.b)", "blockquote a", "!x"),
        ("a ==b **c**== d", "mark:has(strong)", "b c"),
        ("a == b et c == d, e==f et g==h", "p:not(:has(mark))", "a == b et c == d, e==f et g==h"),
        ("a ==> b <== c", "p:not(:has(mark))", "a ==> b <== c"),
        ("Phrase. ^cle-1", "p#block_cle-1", "Phrase."),
        ("- a ^cle\n  - b", "li#block_cle li", "b"),
        ("| a |\n|---|\n\n^cle", "table#block_cle", "a"),
        ("Taper ^C", "p", "Taper ^C"),
        ("| a | b |\n|---|---|\n| [[a|nom]] | 2 |", "td:has(+ td) a", "nom"),
        ("| a | b |\n|---|---|\n| `[[a|nom]]` | [[a\\|x]] |", "td:first-child code", "[[a|nom]]"),
    ],
)  # fmt: skip
def test_structure(render, markdown, selector, text):
    assert [text_of(found) for found in render(markdown).select(selector)] == [text]


def test_picture_sizes(load):
    loaded = load(
        {"a.md": "![[p.png|120]] ![vue|12x8](d/p.png) ![[p.png|vue|9]] ![2026](d/p.png)", "d/p.png": "x"}
    )
    found = [
        (img["alt"], img.get("width"), img.get("height")) for img in loaded.page_of("a.md").select("img")
    ]
    assert found == [("p.png", "120", None), ("vue", "12", "8"), ("vue", "9", None), ("2026", None, None)]


def test_links_by_block_heading_path_suffix_and_alias(load):
    links = "[[c#^cle1|a]] [[c#Deux#Sous|b]] [[sud/port|c]] [[Ancien|d]] [e](vieux/c.md#un) [[c#^non|f]]"
    target = front("Mot ^cle1\n## Un\n### Sous\n## Deux\n### Sous", aliases="[ancien, vieux/c.md]")
    loaded = load({"a.md": links, "c.md": target, "mer/nord/port.md": "n", "mer/sud/port.md": "s"})
    assert [loaded.links_on("a.md")[label] for label in "abcde"] == [
        *("files/c/#block_cle1", "files/c/#sous-1", loaded.url("mer/sud/port.md"), "files/c/", "files/c/#un")
    ]
    assert loaded.problems == [("broken-fragment", 1)]


NOTE = "# Cible\n\nDébut[^1] ^cle\n\n## Partie\n\n![](p.png)\n\n### Sous\n\nDedans\n\n## Fin\n\n[^1]: note"


@pytest.mark.parametrize(
    ("embed", "words"),
    [
        ("![[cible]]", "Début1 Partie Sous Dedans Fin note"),
        ("- ![[cible#Partie]]", "Partie Sous Dedans"),
        ("<b>Voir</b> ![[cible#^cle]] ici", "Début1 note"),
        ("![](d/cible.md#sous)", "Sous Dedans"),
    ],
)
def test_a_note_is_shown_in_place(load, embed, words):
    loaded = load({"a.md": f"{embed}\n\n{embed}", "d/cible.md": NOTE, "d/p.png": "x"})
    embeds = loaded.page_of("a.md").select(".ag-embed")
    assert [text_of(each).removeprefix("Cible") for each in embeds] == [words] * 2
    assert (loaded.problems, broken_links(loaded.output)) == ([], [])


def test_a_withheld_note_is_embedded_as_a_missing_one_is(load):
    public = {"a.md": "![[secret]] ![[secret#Partie]] ![[autre]] ![[b/secret]]"}
    secret = front("## Partie\nzzcache", private="true", aliases="autre")
    loaded = load(public | {"d/b/secret.md": secret})
    assert loaded.output == load(public).output
    assert "secret secret#Partie autre b/secret" in loaded.page_of("a.md").text


def test_loops_depth_and_breadth_are_bounded(load):
    chain = {f"n{n}.md": f"mot{n} " + f"![[n{n + 1}]] " * 50 for n in range(6)}
    loaded = load({"a.md": "![[a]] ![[b]]", "b.md": "![[a]]", **chain})
    assert len(loaded.page_of("a.md").select(".ag-embed")) == 2
    page = loaded.page_of("n0.md")
    assert (len(page.select(".ag-embed")), "mot3" in page.text, "mot4" in page.text) == (100, True, False)


def test_an_embedded_ballot_or_entry_is_not_counted_again(load):
    loaded = load(
        {
            "sessions/a.md": "### @a scoring:pour\n![[b]]",
            "sessions/b.md": "### @b scoring:contre\nNon.",
            "records/LOG.md": "- [2026-01-01] ![[FEED]]",
            "records/FEED.md": "- [2026-01-02] brume",
        }
    )
    assert [session["verdict"]["ballots"] for session in loaded.api("sessions")] == [1, 1]
    assert sum(len(stream.entries) for stream in loaded.world.streams.values()) == 2
    assert "Non." in loaded.page_of("sessions/a.md").select_one(".ag-embed").text


@pytest.mark.parametrize(
    ("markdown", "shown"),
    [
        ("> [!tip]- Titre\n> corps", "Titre corps"),
        ("a ==b== c ^cle", "a b c"),
        ("![vue|120](p.png) :rocket:", "vue :rocket:"),
        ("## Un {#r}", "Un"),
        ("$a*b*c\\,d$ et $`e`$", "$a*b*c\\,d$ et $e$"),
    ],
)
def test_signs_leave_the_text_and_a_snapshots_record(load, markdown, shown):
    body = load({"a.md": markdown}).document("a.md").body
    assert one_line(body) == recorded(body).replace("\n", " ") == shown
