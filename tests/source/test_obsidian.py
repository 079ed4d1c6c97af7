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


def test_an_inline_footnote_is_a_footnote(load):
    loaded = load({"a.md": "Six.^[Sept [l’hiver], voir [[b]]^[et [[c]]].] Fin.", "b.md": "x"})
    page = loaded.page_of("a.md")
    assert text_of(page.select_one("p:has(sup)")) == "Six.1 Fin."
    assert [text_of(note) for note in page.select(".ag-footnotes li")] == ["Sept [l’hiver], voir b2.", "et c"]
    assert recorded(loaded.document("a.md").body).startswith("Six.^[Sept")  # As in an old snapshot.
    assert ("b" in loaded.links_on("a.md"), loaded.problems) == (True, [("broken-link", 1)])


@pytest.mark.parametrize(
    "text", ["^[a-z] et ^[ab]+ et ^[^x]", "a^[b", "(std::vector) [a::b] (x :: Int)", "[clé:: valeur", "^[]"]
)
def test_brackets_that_are_neither_footnote_nor_field_stay(render, text):
    assert str(render(text)).strip() == f"<p>{text}</p>"


def test_brackets_nested_without_end_lose_no_word(render):
    assert "fond" in render("^[a [b:: " * 2000 + "fond" + "]]" * 2000).text


def test_an_inline_field(load):
    loaded = load({"a.md": "À [quai:: [[b]]] avec (équipe:: **Ada** (mousse)).", "b.md": "x"})
    page = loaded.page_of("a.md")
    assert text_of(page.select_one("p:has(.ag-field)")) == "À quai b avec Ada (mousse)."
    assert page.select_one("[title=équipe]") and "b" in loaded.links_on("a.md")
    assert recorded(loaded.document("a.md").body) == "À [quai:: b] avec (équipe:: Ada (mousse))."


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_any_state_of_a_task_has_a_box(load, gap):
    items = ["[ ] a", "[x] b", "[/] c", "[-] **d**", "[>] e", "[1] f"]
    loaded = load({"a.md": gap.join(f"- {item}" for item in items)})
    boxes = loaded.page_of("a.md").select("li input")
    assert [box.has_attr("checked") for box in boxes] == [False, True, False, False, False]
    assert [box["aria-label"] for box in boxes[2:]] == ["[/]", "[-]", "[>]"]
    assert recorded(loaded.document("a.md").body) == "\n".join(items).replace("*", "")


def test_a_link_to_a_part_and_a_tag(load):
    text = "[[b#Soin]] [[b#Soin|autre]] [[#Ici]] #jardin #2026-plan #12 `#code`\n## Ici"
    links = load({"a.md": text, "b.md": "## Soin"}).links_on("a.md")
    assert {"b > Soin", "autre", "Ici", "#jardin", "#2026-plan"} <= links.keys()
    assert links["#jardin"].endswith("tags/jardin/") and not {"#12", "#code"} & links.keys()


def test_a_markdown_link_may_give_only_a_name(load):
    text = "[sac](Mon%20sac.md#Corde) ![vue](Une%20vue.png) [non](x/Mon%20sac.md) `Mon sac.md`"
    loaded = load({"t/a.md": text, "l/Mon sac.md": "## Corde", "p/Une vue.png": "x"})
    links = loaded.links_on("t/a.md")
    assert links["sac"].endswith("#corde") and not {"non", "Mon sac.md"} & links.keys()
    assert loaded.page_of("t/a.md").select_one("img[alt=vue]")


@pytest.mark.parametrize("value", ['"[[b]]"', "[[b]]", '["[[b|b]]", "[[c]]"]', '"[b](b.md)"', "\n  - [[b]]"])
def test_a_link_in_a_property_is_a_link_and_a_citation(load, value):
    loaded = load({"a.md": f"---\nparent: {value}\n---\nx", "b.md": "y", "c.md": "z"})
    assert "b" in loaded.links_on("a.md") and "a" in loaded.links_on("b.md")


def test_a_property_publishes_no_withheld_name_and_no_attachment(load):
    fields = 'parent: "[[zzsecret]]"\nsee: "[[b]] zzword"\nstatus: "[[plan.png]]"'
    files = {"a.md": f"---\n{fields}\n---\nx", "b.md": "y", "todo/zzsecret.md": "z", "plan.png": "x"}
    loaded = load(files)
    assert "zz" not in "".join(loaded.output.values())
    assert "a" not in loaded.links_on("b.md") and not loaded.site.prose.attached


DRAWING = "==Ouvrez la vue dessin.==\n\n# Excalidraw Data\n\n## Text Elements\nQuai nord ^a1B2c3D4\n"


@pytest.mark.parametrize("name", ["plan.excalidraw", "plan"])
def test_an_excalidraw_note_shows_its_export(load, name):
    loaded = load({"a.md": f"![[{name}]]", f"d/{name}.md": DRAWING, f"d/{name}.svg": "<svg/>"})
    for path in ("a.md", f"d/{name}.md"):
        assert loaded.page_of(path).img["src"].endswith(".svg")
    assert "Excalidraw Data" not in loaded.page_of("a.md").text and loaded.problems == []
    assert "Quai nord" in loaded.page_of(f"d/{name}.md").details.text


@pytest.mark.parametrize(
    ("markdown", "engine"),
    [
        ("![[f.base#Vue]]", "Base"),
        ("![[f.canvas]]", "Canvas"),
        ("![[f.excalidraw]]", "Excalidraw"),
        ("```dataview\nLIST\n```", "Dataview"),
        ("> ~~~base\n> views: []\n> ~~~", "Base"),
        ("Soit `= this.file.name`", "Dataview"),
        ("Soit `$= dv.current()`", "Dataview"),
    ],
)
def test_what_needs_obsidian_is_named(load, markdown, engine):
    loaded = load({"a.md": f"Texte\n\n{markdown}", "f.base": "a: b", "f.canvas": "{}"})
    assert text_of(loaded.page_of("a.md").select_one(".ag-badge")).startswith(engine)
    assert loaded.problems == [("not-drawn", 3)]
