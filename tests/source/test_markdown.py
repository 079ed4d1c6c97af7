import pytest
from bs4 import BeautifulSoup

from ..helpers import text_of


@pytest.fixture
def render(load):
    def rendered(markdown):
        loaded = load({"a.md": f"# Titre\n\n{markdown}"})
        document = loaded.document("a.md")
        return BeautifulSoup(loaded.site.prose.blocks(document.body, document), "html.parser")

    return rendered


@pytest.mark.parametrize(
    ("markdown", "selector", "text"),
    [
        ("Liste :\n- a\n  - b", "ul ul li", "b"),
        ("3. a", "ol[start='3'] li", "a"),
        ("Table :\n| a | b |\n|---|--:|\n| 1 | 2 |", "td[align=right]", "2"),
        ("- [x] fait\n- [ ] non", "li:has(input[checked])", "fait"),
        ("> [!WARNING]\n> Gare", ".admonition.warning p + p", "Gare"),
        ("a[^n]\n\n[^n]: La note", ".ag-footnotes li", "La note"),
        (
            "Voir https://example.org/a_(b).",
            "a[href='https://example.org/a_(b)']",
            "https://example.org/a_(b)",
        ),
        ("(www.example.org)", "a[href='http://www.example.org']", "www.example.org"),
        ("<https://example.org>", "a[href]", "https://example.org"),
        ("~~non~~", "del", "non"),
        ("un\ndeux", "p:has(br)", "un deux"),
        ("texte\n---\nsuite", "p:has(+ hr)", "texte"),
        ("#1 texte\n---", "p:has(+ hr)", "#1 texte"),
        ("> texte\n> ---", "blockquote p:has(+ hr)", "texte"),
        ("Titre\n===", "h2", "Titre"),
        ("<slug>\n**gras**", "p:has(strong)", "<slug> gras"),
        ("<script>\n\n## Suite", "h2", "Suite"),
        ("- <style>\n- b", "li + li", "b"),
        ("<kbd>Ctrl</kbd>", "kbd", "Ctrl"),
        (
            "<details>\n<summary>Plus <x></summary>\n\n*a*\n\n</details>",
            "details:has(em) summary",
            "Plus <x>",
        ),
        ("## Amend. 2026-07-01\n\nAjout\n\n## Suite", ".ag-amendment h2 + p", "Ajout"),
        ("```python\nx = '<a>'\n```", "pre code", "x = '<a>'"),
    ],
)
def test_structure(render, markdown, selector, text):
    assert [text_of(found) for found in render(markdown).select(selector)] == [text]


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        ("agents/<slug>/x et FROM <table> et <a b>", "agents/<slug>/x et FROM <table> et <a b>"),
        ("<script>alert(1)</script>", "<script>alert(1)</script>"),
        ("{{ config }} {% x %} 🦉⚡ &amp; \\<b>", "{{ config }} {% x %} 🦉⚡ & <b>"),
        ("a <!-- non --> b", "a b"),
        ("<!--\nnon\n\n```\nnon\n-->\nb", "b"),
        ("a <!-- non\n\n## non\n\nnon --> b", "a b"),
        ("a <!-- non\n\n    non -->", "a"),
        ("**https://example.org/__init__.py**", "https://example.org/__init__.py"),
        ("<!-- non --> **b**", "b"),
        ("<div><!-- non -->b</div>", "b"),
        ("<!-- ouvert\n\n**b**", "<!-- ouvert b"),
        ("`<!--` a `-->`", "<!-- a -->"),
        ("```\n<!-- a -->\n<b>\n```", "<!-- a --> <b>"),
        ("[//]: # (non)\n\nb", "b"),
        ("[Note]: gardée", "[Note]: gardée"),
        ("[a][r]\n\n[r]: https://example.org", "a"),
        ("[^seule]: gardée", "seule gardée"),
        ("| a |\n|---|\n| 1 | en trop |", "a 1 | en trop"),
        ("```deux mots\n```", "deux mots"),
        (">" * 3000 + " profond", "profond"),
    ],
)
def test_text_is_kept_and_comments_are_not(render, markdown, text):
    assert text_of(render(markdown)) == text


@pytest.mark.parametrize(
    "markdown",
    [
        "[x](javascript:alert(1))",
        "[x](JaVa&#9;Script:alert(1))",
        "<javascript:alert(1)>",
        '<a href="javascript:alert(1)">x</a>',
        "[x](data:text/html,a)",
        '<img src="x" onerror="alert(1)">',
        '<div onclick="alert(1)" style="background:url(//example.org)" id="a">x</div>',
        "<iframe src=//example.org></iframe>",
        "<svg onload=alert(1)>",
    ],
)
def test_nothing_active_survives(render, markdown):
    assert [
        (tag.name, tag.attrs)
        for tag in render(markdown).find_all()
        if tag.attrs or tag.name not in ("p", "div")
    ] == []


def test_a_remote_picture_becomes_a_link(render):
    page = render('![badge](https://example.org/a.png) <img src="//example.org/b.png" alt="b">')
    assert ([a.text for a in page.select("a")], page.select("img")) == (["badge", "b"], [])


def test_raw_tags_cannot_break_out_of_the_page(render):
    assert str(render("</div></div>\n\n<div>\n\nx")).count("</div>") == 1
