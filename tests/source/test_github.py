"""What GitHub adds to Markdown: diagrams, formulas, shortcodes, media and anchors."""

import unicodedata
from base64 import b64decode
from xml.etree import ElementTree

import pytest

from agentic_mkdocs_plugin.site.markdown import figures

from ..helpers import broken_links, spawn, text_of, write


def mermaid(source):
    return f"```mermaid\n{source}\n```\n"


def drawings(page):
    return [b64decode(img["src"].partition(",")[2]).decode() for img in page.select(".ag-diagram img")]


@pytest.mark.parametrize(
    "source",
    [
        "graph TD\nA[Phare] --> B{Brume ?}",
        "sequenceDiagram\nVigie->>Phare: feu",
        "stateDiagram-v2\n[*] --> Phare",
        "gantt\ndateFormat YYYY-MM-DD\nsection Phare\nb :2026-12-01, 60d",
    ],
)
def test_a_diagram_is_drawn_and_keeps_its_source(load, source):
    loaded = load({"a.md": f"<div>\n\n{mermaid(source)}\n</div>"})
    page = loaded.page_of("a.md")
    (svg,) = drawings(page)
    assert "Phare" in "".join(ElementTree.fromstring(svg).itertext())
    assert (page.select_one(".ag-diagram details code").text, loaded.problems) == (f"{source}\n", [])


def test_a_diagram_holds_nothing_active(render):
    source = """%%{init: {"securityLevel": "loose"}}%%
graph TD
A["<img src='https://example.org/a.png' onerror='alert(1)'> <script src='//example.org'></script> a"] --> B
click B "javascript:alert(1)"
"""
    (svg,) = drawings(render(mermaid(source)))
    assert "alert" not in svg
    assert "example.org" not in svg


@pytest.mark.parametrize(
    "source",
    [
        "graph TD\nA -->",
        "pas un diagramme",
        'graph TD\nA --> B["$$x^2$$"]',
        "graph TD\n" + "A --> B\n" * 3000,
    ],
)
def test_a_diagram_that_cannot_be_drawn_shows_its_source(load, source):
    loaded = load({"a.md": f"Texte\n\n{mermaid(source)}"})
    page = loaded.page_of("a.md")
    assert (drawings(page), page.select_one("pre").text) == ([], f"{source}\n")
    assert loaded.problems == [("undrawn-diagram", 3)]


@pytest.mark.parametrize(
    "source",
    [
        'flowchart LR\na[Port] --> b[Quai]\n  click b "https://example.org"',
        'graph LR; a[Port] --> b[Quai]; click b href "https://example.org" "Voir"',
        'classDiagram\nclass Quai\nlink Quai "https://example.org"',
    ],
)
def test_a_node_that_is_a_link_keeps_its_label_in_its_box(render, source):
    (svg,) = drawings(render(mermaid(source)))
    label = next(each for each in ElementTree.fromstring(svg).findall(".//{*}text") if each.text == "Quai")
    assert "<a " not in svg and float(label.get("x")) > 0


def test_a_drawing_that_lacks_a_label_shows_its_source(load, monkeypatch):
    render = figures._renderer()
    monkeypatch.setattr(figures, "_renderer", lambda: lambda source: render(source).replace("Perdu", ""))
    loaded = load({"a.md": mermaid("graph TD\nA[Gardé] -->|Perdu| B")})
    assert (drawings(loaded.page_of("a.md")), loaded.problems) == ([], [("undrawn-diagram", 1)])


def test_without_mmdr_a_diagram_shows_its_source(load, monkeypatch):
    monkeypatch.setattr(figures, "find_spec", lambda name: None)
    monkeypatch.setattr(figures, "_renderer", figures._renderer.__wrapped__)
    loaded = load({"a.md": mermaid("graph TD\nSans --> Roue")})
    assert "Sans --> Roue" in loaded.page_of("a.md").pre.text
    assert loaded.problems == [("undrawn-diagram", 1)]


def test_only_boxes_and_lines_are_inverted_in_the_dark(render):
    page = render(mermaid('pie\n"a": 1\n"b": 2') + mermaid("graph TD\nA --> B"))
    assert [each["class"] for each in page.select(".ag-diagram > div")] == [
        ["ag-diagram--light"], ["ag-diagram--lines"]
    ]  # fmt: skip


def test_two_builds_draw_the_same_bytes_and_a_plain_world_loads_no_library(tmp_path):
    world = write(tmp_path / "world", {"a.md": mermaid("graph LR\nA --> B & C --> D") + "$x$ :tada:"})
    for name in ("un", "deux"):
        assert "leaked" not in spawn("agentic-site", "build", world, "-o", tmp_path / name).stderr
    first, second = ((tmp_path / name / "files/a/index.html").read_bytes() for name in ("un", "deux"))
    assert first == second
    assert b"ag-diagram" in first
    plain = write(tmp_path / "plain", {"a.md": "Il est 10:30 : 5 $."})
    imports = spawn(
        "agentic-site", "build", plain, "-o", tmp_path / "out", PYTHONPROFILEIMPORTTIME="1"
    ).stderr
    names = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert names & {"pyromark", "math_core", "emoji"} == {"pyromark"}


def test_a_world_with_no_diagram_never_loads_the_renderer(load, monkeypatch):
    monkeypatch.setattr(figures, "_renderer", pytest.fail)
    assert "files/a/index.html" in load({"a.md": "mermaid\n```sh\nls\n```"}).output


@pytest.mark.parametrize(
    ("markdown", "formulas"),
    [
        ("Soit $a*b*c$, $S=\\{1,2\\}$ et $u_{i} + v_{j}$.", ["a*b*c", "S=\\{1,2\\}", "u_{i} + v_{j}"]),
        ("$$\na \\\\ b\n- x\\,y\n= z\n$$", ["a \\\\ b\n- x\\,y\n= z"]),
        ("$$\n\nx^2\n\n$$", ["x^2"]),
        ("> $$\n> a\n> + b\n> $$", ["a\n+ b"]),
        ("- point\n  $$\n  a\n  * b\n  $$", ["a\n* b"]),
        ("Donc $$ E = mc^2 $$ ici", ["E = mc^2"]),
        ("```math\n\\frac{a}{b}\n```", ["\\frac{a}{b}"]),
        ("$`a_1`$ et **$b_2$**", ["a_1", "b_2"]),
        ("| a |\n|---|\n| $\\|x\\|<1$ |", ["\\|x\\|<1"]),
        ("l`un $a_1$ et $b_1$", ["a_1", "b_1"]),
        ("Soit \\(\\alpha_1 * b*c\\), \\(n\\) et \\(f(x)\\).", ["\\alpha_1 * b*c", "n", "f(x)"]),
        ("Donc :\n\\[\nd = x \\\\[2pt]\n- y\n\\]\net \\[\\sqrt{2}\\]", ["d = x \\\\[2pt]\n- y", "\\sqrt{2}"]),
        ("\\[1\\] \\[\\[a\\]\\] \\[^1\\] \\[a=b\\] \\(voir plus bas\\) \\(2026\\) `\\(x^2\\)`", []),
        ("## Le cas $n$", ["n"]),
        ("5 $ pour $x$ et $40 pour $y$", ["x", "y"]),
    ],
)
def test_a_formula_is_typeset(render, markdown, formulas):
    assert [math["alttext"] for math in render(markdown).select("math")] == formulas


@pytest.mark.parametrize(
    "text",
    [
        "Prix : $40 puis $55, ou $5-$10, 5$/10$, (5 $) et (6 $), US$3 et 4$",
        "$5 ou bien 6$",
        "$HOME/$USER et $PATH:$HOME, $A/${B}, $MY_VAR vaut 5$",
        "l`un $5 et 6$",
        "echo $$ et puis encore $$",
        "$\\inconnue{a*b*c}$",
        "$a_{1$ et $$x^$$",
        "$x = 5 % de *y*$",
    ],
)
def test_what_is_not_typeset_stays_character_for_character(render, text):
    page = render(text)
    assert (text_of(page), page.select("math")) == (text, [])


@pytest.mark.parametrize(
    ("markdown", "text", "rows"),
    [
        (r"$\mathbf{Ax} \not= \mathcal{N}$", "𝐀𝐱=\u0338𝒩", 0),
        (r"$$E = mc^2 \tag{2.3}$$", "E=mc2(2.3)", 1),
        (r"$$\begin{equation}\begin{split}a&=b\\&=c\end{split}\label{e:1}\end{equation}$$", "a=b=c", 3),
        (r"$$\begin{align}a&=b\tag{4}\\c&=d\end{align}$$", "a=b(4)c=d", 2),
        (r"$a \\ b$", "ab", 2),
        (r"$\mbox{si} 5\%$", "si5%", 0),
    ],
)
def test_a_formula_keeps_its_meaning_and_only_its_own_numbers(render, markdown, text, rows):
    math = render(markdown).math
    shown = unicodedata.normalize("NFD", math.text).replace("\ufe00", "")
    assert (shown, len(math.select("mtr"))) == (text, rows)


@pytest.mark.parametrize(
    "markdown", [r"$\inconnue{a}$", "$x = 5 % de y$", r"$\eqref{a}$", "```math\nx^\n```"]
)
def test_a_formula_that_shows_as_source_has_a_finding(load, markdown):
    assert load({"a.md": f"Texte\n\n{markdown}"}).problems == [("undrawn-formula", 3)]


def test_only_a_page_with_a_formula_loads_their_styles(load):
    output = load({"a.md": "$x$ et $y$", "b.md": "5 $"}).output
    assert output["files/a/index.html"].count('href="../../assets/agentic/math/math.css"') == 1
    assert "math.css" not in output["files/b/index.html"]


def test_a_formula_in_code_is_code(render):
    code = "a $x_1\\,[y]$ [[a|b]]\n$$\n- b\n$$\n"
    assert render(f"```\n{code}```").code.text == code


def test_a_formula_runs_no_script(render):
    page = render('$\\text{<img src=x onerror=alert(1)>}$ $\\href{javascript:x}{y}$ $\\style{a:b}{"c"}$')
    assert page.select("img, [href]:not(link), [style]") == []


def test_dollars_swallow_no_voice(load):
    loaded = load({"sessions/a.md": "### @a scoring:pour\n$$\nx =\n### @b scoring:contre\n$$\n"})
    assert loaded.api("sessions")[0]["verdict"]["ballots"] == 2


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        (":rocket: **:+1::tada:** [:bug:](https://a.b)", "🚀 👍🎉 🐛"),
        ("10:100:30 std::x::y a:b: :inconnu: `:rocket:`", "10:100:30 std::x::y a:b: :inconnu: :rocket:"),
    ],
)
def test_shortcodes(render, markdown, text):
    assert text_of(render(markdown)) == text


def test_bare_addresses(render):
    page = render("À a.b+c@phare.example.org. Pas cli@0.8.2, git@example.org:a/b ni logo@2x.png")
    assert [a["href"] for a in page.select("a")] == ["mailto:a.b+c@phare.example.org"]


def test_a_comment_parts_two_lists(render):
    assert [len(ul.select("li")) for ul in render("- a\n- b\n\n<!-- -->\n\n- c").select("ul")] == [2, 1]


MEDIA = dict.fromkeys(("clair.png", "sombre.png", "son.mp3", "film.mp4"), "x")


@pytest.mark.parametrize(
    ("markdown", "selector", "files"),
    [
        (
            '<picture>\n  <source media="(min-width: 9em)" srcset="sombre.png 2x">\n'
            '  <img src="clair.png" alt="">\n</picture>',
            "picture:has(source[srcset$='.png'][media]) img",
            {"clair.png", "sombre.png"},
        ),
        ("![](son.mp3)", "audio[controls][src$='.mp3']", {"son.mp3"}),
        ("![[film.mp4|300]]", "video[width='300']", {"film.mp4"}),
        ('<video src="film.mp4" autoplay>', "video:not([autoplay])", {"film.mp4"}),
        (
            '<audio controls>\n<source src="https://example.org/a.mp3">\n<source src="son.mp3">\n</audio>',
            "audio[src$='.mp3']",
            {"son.mp3"},
        ),
        ('<video src="https://example.org/a.mp4"></video>', "a[href^='https://example.org']", set()),
    ],
)
def test_media(load, markdown, selector, files):
    loaded = load({"a.md": f"{markdown}\n\nSuite", **MEDIA})
    page = loaded.page_of("a.md")
    assert len(page.select(selector)) == 1
    assert "<" not in page.text
    assert page.select("[src*='//'], [srcset*='//'], video p") == []
    assert (loaded.site.prose.attached, loaded.problems) == (files, [])


def test_an_authors_anchors_are_targets(load):
    target = (
        '# Titre\n\n<a name="r1"></a>\n\n## <a id="r2"></a>Deux\n\n## Trois {#r3}\n\nMot {#r4}\n\n'
        '<p id="deux">a</p> <p id="__drawer">b</p> <p id="r1">c</p>\n\n## 日本\n\n## 中国'
    )
    names = ["r1", "r2", "r3", "r4", "__drawer", "中国", "titre", "top", "absent"]
    loaded = load({"a.md": "\n".join(f"[{name}](b.md#{name})" for name in names), "b.md": target})
    assert [loaded.links_on("a.md")[name].partition("#")[2] for name in names] == [
        *("to_r1", "deux", "trois-r3", "to_r4", "to_drawer", "section-1", "", "", "")
    ]
    assert "{#" not in loaded.page_of("b.md").text
    assert (loaded.problems, broken_links(loaded.output)) == ([("broken-fragment", 9)], [])


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_french_punctuation_keeps_its_no_break_spaces(load, encoding):
    text = "«\u00a0Oui\u00a0»\u00a0: 10\u00a0000 nuits ? @a"
    loaded = load({"agents/a.md": "a", "b.md": text.encode(encoding), "c.md": "Mot : non"})
    assert text in loaded.page_of("b.md").text
    assert "Mot : non" in loaded.page_of("c.md").text
