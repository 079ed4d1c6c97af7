import pytest

from agentic_mkdocs_plugin.findings import Report
from agentic_mkdocs_plugin.source.front_matter import split_front_matter


def split(text):
    findings = []
    return split_front_matter(text, Report("a.md", findings)), [(f.rule, f.line) for f in findings]


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ("version: 1.10", "1.10"),
        ("version: no", "no"),
        ("version: 020", "020"),
        ("content: x", "x"),
        ("date: 2026-07-22 20:42:33", "2026-07-22 20:42:33"),
        ("status: actif # pour l'instant", "actif"),
        ('title: "Vote #2" # second', "Vote #2"),
        ("title: L'été", "L'été"),
        ("title: 'L''été'", "L'été"),
        ("description: >\n  deux : lignes\n  pliées", "deux : lignes pliées"),
        ("description: deux\n  lignes", "deux lignes"),
        ('description: "deux\n  lignes"', "deux lignes"),
        ("source: https://example.org/a#b", "https://example.org/a#b"),
        ("title:\tonglet", "onglet"),
    ],
)
def test_values_stay_as_typed(line, value):
    result, findings = split(f"---\n{line}\n---\nCorps")
    assert (result.fields.text(line.partition(":")[0]), findings) == (value, [])


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ("updated_by: @meta", "@meta"),
        ("updated_by: @meta # moi", "@meta"),
        ("title: Règle : x", "Règle : x"),
        ("title: Vote #2", "Vote #2"),
        ("title: #1 des votes", "#1 des votes"),
        ("subject: Re: lampe #2", "Re: lampe #2"),
        ('title: "Le "grand" soir"', 'Le "grand" soir'),
        ('title: "A" et "B"', '"A" et "B"'),
        ("title: 'L'été'", "L'été"),
        ("title: [WIP] Plan", "[WIP] Plan"),
        ("title: [WIP]", "[WIP]"),
        ("title: {{ x }}", "{{ x }}"),
        ("title: *Étoile*", "*Étoile*"),
        ("title: !important", "!important"),
        ("title: `code` ici", "`code` ici"),
        ('title: "C:\\dossier"', "C:\\dossier"),
        ("title:collé", "collé"),
        ("updated by: @meta", "@meta"),
        ("path: {x}/y.md", "{x}/y.md"),
        ("sources: [[a]], [[b]]", "[[a]], [[b]]"),
        ("title: Suite :", "Suite :"),
    ],
)
def test_a_slip_is_recovered_with_a_finding(line, value):
    result, findings = split(f"---\nlang: fr\n{line}\nnode: HWK\n---\nCorps")
    assert result.fields.text(line.partition(":")[0]) == value
    assert (result.fields.text("node"), findings) == ("HWK", [("front-matter-slip", 3)])


@pytest.mark.parametrize(
    "written",
    ['["@a", "@b"]', "[@a, @b]", "@a, @b", '"@a", "@b"', '"@a, @b"', "\n  - @a\n  - @b",
     "\n\t- '@a'\n\t- '@b'",
     '\n- "@a"\n- "@b"', '[\n  "@a",\n  "@b"\n]'],
)  # fmt: skip
def test_every_form_of_list(written):
    assert split(f"---\nalliés: {written}\n---\n")[0].fields.list("allies") == ("@a", "@b")


def test_a_blank_line_before_the_block_keeps_line_numbers():
    result, findings = split("\n---\ntitle: x\n---\n\n\nCorps")
    assert (result.fields.text("title"), result.body, result.body_line) == ("x", "\n\nCorps", 5)
    assert findings == [("front-matter-slip", 1)]


@pytest.mark.parametrize(
    "text",
    [
        "---\nDe la prose.\n---\nSuite",
        "---\n# Titre\n\nAttention : prose\n---\n",
        '{"a": 1}\n',
        "---\nhttps://a.b\n---\n",
    ],
)
def test_prose_is_no_front_matter(text):
    result, findings = split(text)
    assert (result.body, findings) == (text, [])


def test_a_comment_may_open_the_block():
    assert split("---\n# note\n\ntitle: x\n---\n")[0].fields.text("title") == "x"


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))


@pytest.mark.parametrize(
    "block",
    ["title: x\nde la prose\n---", "title: x\n  private: true\n---", "title: x", "brain: {export: false\n---",
     BOMB + "---", "a: {b: " + "[" * 50_000 + "\n---"],
    ids=["prose", "misindented", "unclosed", "broken-mapping", "alias-bomb", "deep"],
)  # fmt: skip
def test_an_unreadable_block_withholds_but_loses_nothing(load, block):
    files = {"a.md": f"---\n{block}\nLe corps.", "b.md": "b"}
    public = load(files)
    assert public.paths == {"b.md"}
    assert [rule for rule, _ in public.problems] == ["unreadable-front-matter"]
    shown = load(files, audience="private").page_of("a.md").get_text()
    assert "Le corps." in shown
    assert block[:7] in shown
