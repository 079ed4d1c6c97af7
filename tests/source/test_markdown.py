import pytest

from agentic_mkdocs_plugin.findings import Report
from agentic_mkdocs_plugin.source import open_markup
from agentic_mkdocs_plugin.source.dialect import STREAM, elements
from agentic_mkdocs_plugin.source.markdown import parse

from ..helpers import text_of
from ..test_limits import lines_run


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
        ("a <!-- ouvert\n\n**b**", "a <!-- ouvert b"),
        ("`<!--` a `-->`", "<!-- a -->"),
        ("```\n<!-- a -->\n<b>\n```", "<!-- a --> <b>"),
        ("[//]: # (non)\n\nb", "b"),
        ("[Note]: gardée", "[Note]: gardée"),
        ("[a][r]\n\n[r]: https://example.org", "a"),
        ("si a <i et b=3 donc j> 2, <u n=1>", "si a <i et b=3 donc j> 2, <u n=1>"),
        ("si [[ -f a || -d b ]] puis {#each mots as mot}", "si [[ -f a || -d b ]] puis {#each mots as mot}"),
        ("<source> et <video>", "<source> et <video>"),
        ("- [x] fait\n\n[x]: gardée", "fait [x]: gardée"),
        ("`[r]`\n\n[r]: gardée", "[r] [r]: gardée"),
        ("[r]\n\n[r]: https://example.org\n[r]: gardée", "r r: gardée"),
        ("[r]\n\n[un]: a\n[deux]: b\n[r]: https://example.org", "r [un]: a [deux]: b"),
        ("```\n[r]: code\n```\n[r]\n\n[r]: https://example.org", "[r]: code r"),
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
        '<div onclick="alert(1)" style="background:url(//example.org)">x</div>',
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


def test_words_stay_apart_past_the_nesting_limit(render):
    assert text_of(render("".join(f"{'  ' * depth}- mot\n" for depth in range(120)))).split() == ["mot"] * 120


@pytest.mark.parametrize(
    ("path", "start", "part"),
    [("records/FEED.md", "### [2026-07-01 10:00] @", ".ag-entry"), ("sessions/a.md", "### @", ".ag-voice")],
)
@pytest.mark.parametrize("own", ["mot[^1]\n\n[^1]: source {}", "[^1]: source {}\n\nmot[^1]"])
def test_a_reused_footnote_label_leads_to_each_ones_own_note(load, path, start, part, own):
    text = "".join(f"{start}{name}\n{own.format(name)}\n\n" for name in "ab") + f"{start}c\nmot[^1]"
    parts = load({path: text}).page_of(path).select(part)
    notes = [[text_of(note) for note in each.select(".ag-footnotes")] for each in parts]
    assert notes == [["source a"], ["source b"], []]


def test_a_reused_label_in_a_document_leads_to_the_next_note(render):
    page = render("a[^1]\n\n[^1]: un\n\nb[^1]\n\n[^1]: deux")
    assert [text_of(page.select_one(call["href"])) for call in page.select("sup a")] == ["un", "deux"]


@pytest.mark.parametrize("markup", ["```py", "```", "~~~js\n```", "<div class=a>\n```sh", "```py\n%%a%%"])
def test_unclosed_fences_take_linear_work(monkeypatch, markup):
    """Both the lines of Python that run and the characters that the parser is given."""
    parsed = []
    monkeypatch.setattr(open_markup, "elements", lambda text: parsed.append(len(text)) or elements(text))

    def work(size):
        parsed.clear()
        text = f"### [2026-01-01] a\n{markup}\nx\n" * size
        return lines_run(lambda: parse(text, 1, STREAM, Report("", []))), sum(parsed)

    for small, medium, large in zip(*map(work, (100, 200, 400)), strict=True):
        assert large - medium < 2.2 * (medium - small)


@pytest.mark.parametrize(
    "unit",
    [
        "$",
        "$a",
        "$a$ ",
        "$$\n",
        "%% ",
        "1%% ",
        "==a ",
        "[[a|",
        ":a:",
        "a@a.",
        "<p hidden>",
        "<!-- a\n",
        "{#",
        "[a]: b\n",
    ],
)
def test_a_sign_repeated_without_end_is_read_in_linear_time(load, unit):
    """A quadratic pattern would never finish."""
    body = load({"a.md": f"x {unit * (100_000 // len(unit))} -->"}).page_of("a.md")
    assert "x" in body.text
