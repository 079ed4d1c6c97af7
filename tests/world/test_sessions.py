import pytest

from ..helpers import front, text_of

PATH = "sessions/s.md"


@pytest.fixture
def session(load):
    def read(body, **fields):
        loaded = load({PATH: front(body, **fields) if fields else body})
        return loaded.api("sessions")[0], [rule for rule, _ in loaded.problems], loaded

    return read


def counts(item):
    return tuple(item["verdict"]["counts"].values())


@pytest.mark.parametrize(
    "heading",
    ["### @a scoring:pour", "### @a Scoring : POUR", "### @a `scoring:pour`", "### @a scoring:`pour`",
     "### **@a** — scoring:pour.", "### 🦉 @a (Veille) scoring:pour ⚡",
     "### @a ~~scoring:contre~~ scoring:pour",
     "###\u00a0@a scoring\u00a0:pour", "### @a scoring:**pour** ###"],
)  # fmt: skip
def test_spellings_of_a_binary_ballot(session, heading):
    item, rules, loaded = session(f"{heading}\nTexte")
    assert (item["type"], counts(item), rules) == ("binary", (1, 0, 0, 0), [])
    voice = loaded.page_of(PATH).select_one(".ag-voice")
    assert text_of(voice.select_one(".ag-tone--pour")) == "✓ pour"
    assert "scoring:pour" not in voice.text


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("```\n### @b scoring:contre\n```", []),
        ("~~~md\n### @b scoring:contre\n~~~", []),
        ("    ### @b scoring:contre", []),
        ("> ### @b scoring:contre", []),
        ("## Verdict\n### @b scoring:contre", []),
        ("Je cite scoring:contre.", []),
        ("<!--\n### @b scoring:contre\n-->", ["hidden-by-comment"]),
        ("### @b\nRien.", ["missing-ballot"]),
        ("### @b scoring:oui", ["invalid-ballot"]),
        ("### @b scoring:pour/contre", ["invalid-ballot"]),
        ("### @b scoring:pour scoring:contre", ["invalid-ballot"]),
        ("### @a scoring:bof", ["invalid-ballot"]),
        ("### b scoring:contre", ["stray-ballot"]),
        ("#### @b scoring:contre", ["stray-ballot"]),
        ("###@b scoring:contre", ["stray-ballot"]),
    ],
)
def test_what_does_not_count(session, text, rules):
    item, found, _ = session(f"### @a scoring:pour\n\nOui.\n\n{text}", type="binary")
    assert (counts(item), found) == ((1, 0, 0, 0), rules)


@pytest.mark.parametrize(
    ("markup", "rules"),
    [
        ("```\njamais fermé", ["unclosed-fence"]),
        ("~~~~js\njamais fermé", ["unclosed-fence"]),
        ("<div class='a'>\nouvert", []),
        ("<details>\n</details>", []),
        ("<script>", []),
        ("<pre>", []),
        ("<!-- ouvert", []),
        ("texte\n---", []),
        ("| a |\n|---|\n| b |", []),
    ],
)
@pytest.mark.parametrize(
    "later", ["", "```sh\nls\n```", "```\nls\n```", "```\nls\n```\nVoilà.", "<!-- note -->", "a --> b"]
)
def test_open_markup_swallows_no_voice(session, markup, rules, later):
    text = f"### @a scoring:pour\n{markup}\n### @b scoring:contre\n{later}\n\n### @c scoring:nuance\n### @d\n"
    item, found, loaded = session(text)
    assert (counts(item), found) == ((1, 1, 1, 0), [*rules, "missing-ballot"])
    assert loaded.problems[-1][1] == text.count("\n")


def test_a_voice_indented_under_a_list_still_counts(session):
    assert counts(session("### @a scoring:pour\n- point\n  ### @b scoring:contre\nNon.")[0]) == (1, 0, 1, 0)


def test_an_agents_last_valid_ballot_counts(session):
    item, rules, loaded = session("### @a scoring:pour\nUn.\n### @A-hwk-ui scoring:contre\nDeux.")
    assert (counts(item), rules) == ((0, 0, 1, 0), ["double-ballot"])
    assert "Un." in loaded.page_of(PATH).select_one(".ag-voice--uncounted").text


def test_the_page_shows_the_fraction_and_never_says_adopted(session):
    abstentions = "".join(f"### @v{n} scoring:abstention\n" for n in range(28))
    item, _, loaded = session(f"### @a scoring:pour\n{abstentions}", participants=31)
    verdict = text_of(loaded.page_of(PATH).select_one(".ag-verdict"))
    assert item["verdict"]["outcome"] == "pour"
    assert "Majorité pour 1 sur 1 exprimé, 28 abstentions · 29 bulletins, 31 participants" in verdict
    assert "adopt" not in verdict


@pytest.mark.parametrize("kind", ["open", "freestyle"])
def test_a_discussion_has_no_verdict(session, kind):
    item, rules, _ = session("### @a scoring:pour\n`#1 x`", type=kind)
    assert (item["type"], item["verdict"], rules) == (kind, None, [])


def test_without_ballots_or_type_a_session_is_open(session):
    assert session("### @a\nBonjour")[0]["type"] == "open"


def test_ranking_ballots(session):
    item, rules, loaded = session(
        "### @a `#1 Le Nord`\n`#2 sud`\n"
        "### @b\n> `#1 sud`\n`#1 le  nord`\n```\n`#1 sud`\n```\n"
        "### @c\n- `#1 Le Nord` et `#1 SUD`, couleur `#123456`\n"
        "### @d\n`#1 sud #2 est`\n"
        "### @e\n`#1 sud` `#2 sud`\n"
        "## Verdict\n`#1 est`"
    )
    assert item["verdict"] == {
        "ballots": 4,
        "first": {"Le Nord": 2, "sud": 1},
        "winners": ["Le Nord"],
        "borda": {"Le Nord": 5, "sud": 4, "est": 1},
        "pairwise": {
            "Le Nord": {"sud": 2, "est": 3},
            "sud": {"Le Nord": 1, "est": 3},
            "est": {"Le Nord": 1, "sud": 0},
        },
        "condorcet": "Le Nord",
        "dissenters": ["d"],
        "matches_written": None,
    }
    assert rules == ["invalid-ballot"]
    assert text_of(loaded.page_of(PATH).select_one("h3 .ag-rank--first")) == "1 Le Nord"


BINARY = "### @a scoring:pour\n### @b scoring:pour\n### @c-2.5 scoring:nuance\n## Verdict\n| | |\n|---|---|\n"


@pytest.mark.parametrize(
    ("rows", "matches"),
    [
        ("| **Pour** | 2/3 |\n| Nuance | @c-2.5 (voir @a (1/2)). |\n| Contre | 0 |", True),
        ("| ✅ Pour | @b · @a-hwk-ui |", True),
        ("| Pour | 2 — @a, @b |", True),
        ("| Pour | 2/3 |\n\n**Dissidences notables :** @a", True),
        ("| Pour | @a<br>@b |", True),
        ("| Pour | ~~3/3~~ 2/3 |", True),
        ("| Contre | 0 — @ego tranchera |", True),
        ("| Pour | 2 voix : @a @c-2.5 |", False),
        ("\n| Vote | Voix | Qui |\n|-|-|-|\n| Pour | 2 | @a et @c-2.5 |", False),
        ("| Pour | 3/3 |", False),
        ("| Pour | 2/4 |", False),
        ("| Pour | @a |", False),
        ("| Pour | @a · @c-2.5 |", False),
        ("| Nuance | 0 |", False),
        ("| Abstentions | 1 |", False),
        ("| Pour | 67 % |\n| Contre | — |\n| Suite | 4 |", None),
    ],
)
def test_a_written_binary_verdict(session, rows, matches):
    item, rules, loaded = session(BINARY + rows)
    page = loaded.page_of(PATH)
    assert (item["verdict"]["matches_written"], counts(item)) == (matches, (2, 1, 0, 0))
    assert bool(rules) == bool(page.select(".ag-callout--alert")) == (matches is False)
    assert page.select(".ag-written table")


RANKING = "### @a\n`#1 x.io` `#2 y`\n### @b\n`#1 x.io`\n### @c\n`#1 y`\n"
TABLE = "| Option | #1 |\n|---|---|\n"


@pytest.mark.parametrize(
    ("ballots", "written", "matches"),
    [
        (RANKING, TABLE + "| **X.io** 🏆 | **2/3** |\n| y | @c |\n| z | 0 |\n| Total | 3 |", True),
        (RANKING, "**Gagnant :** `x.io`, devant `y`", True),
        (RANKING, "### Gagnant\n\n`x.io`", True),
        (RANKING, "| Option | Borda | #1 |\n|---|---|---|\n| y | 9 | 1 |", True),
        (RANKING, "`y` a plu. **Gagnant :** `x.io`", True),
        (
            RANKING,
            "| Rang | Nom | #1 |\n|-|-|-|\n| 2 | y | 1 |\n\n| Motif | Qui |\n|-|-|\n| Prudence | @a |",
            True,
        ),
        (RANKING, TABLE + "| 2. y | 1/3 |", True),
        (RANKING, "Pas de gagnant évident, `y` menait.\n\n**Gagnant :** ~~`y`~~ `x.io`", True),
        (RANKING, "**Gagnant :** `xio`", False),
        (RANKING, "**Gagnant du vote :** de peu,\n\n`y`", False),
        (RANKING, TABLE + "| Sans-Souci | 1/3 |", False),
        (RANKING + "### @d\n`#1 y`\n", "**Gagnant :** `y`, plus court que `x.io`", False),
        (RANKING, TABLE + "| y | 2/3 |", False),
        (RANKING, TABLE + "| z | 1/3 |", False),
        (RANKING, "**Gagnant :** `y`", False),
        (RANKING, "| Option | Points |\n|---|---|\n| y | 9 |", None),
        (RANKING, "**Gagnant :** à venir\n**Dissidences :** `y`", None),
        (RANKING + "### @d\n`#1 y`\n", "**Gagnant :** `y`", False),
        (RANKING + "### @d\n`#1 y`\n", "**Gagnants :** `y` et `x.io`", True),
    ],
)
def test_a_written_ranking_verdict(session, ballots, written, matches):
    assert session(f"{ballots}## Verdict\n{written}")[0]["verdict"]["matches_written"] is matches


def test_a_voice_after_the_verdict_section_counts(session):
    assert counts(session(BINARY + "\n## Guilde Tardive\n### @d scoring:contre")[0]) == (2, 1, 1, 0)


@pytest.mark.parametrize("title", ["> Contexte\n\n# Verdict du jour", "## Verdict sur la lampe"])
def test_a_title_that_starts_with_verdict_hides_no_voice(session, title):
    assert counts(session(f"{title}\n### @a scoring:pour")[0]) == (1, 0, 0, 0)


@pytest.mark.parametrize("heading", ["## ℹ️ Verdict", "## Verdicts", "### Verdict final", "# Verdict"])
def test_spellings_of_the_verdict_heading(session, heading):
    item = session(BINARY.replace("## Verdict", heading) + "| Pour | 3 |")[0]
    assert item["verdict"]["matches_written"] is False


@pytest.mark.parametrize("option", ["<slug>", "ticket #42", "C#"])
def test_an_option_keeps_its_name(session, option):
    assert session(f"### @a\n`#1 {option}`")[0]["verdict"]["winners"] == [option]


def test_a_mistyped_voice_adds_nothing_to_the_ballot_above(session):
    item, rules, _ = session("### @a\n`#1 x`\n#### @b\n`#1 y`")
    assert (item["verdict"]["first"], rules) == ({"x": 1}, ["stray-ballot"])
