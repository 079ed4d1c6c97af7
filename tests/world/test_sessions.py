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
        ("```\n### @b scoring:contre\n```", ["stray-ballot"]),
        ("    ### @b scoring:contre", ["stray-ballot"]),
        ("> ### @b scoring:contre", ["stray-ballot"]),
        ("- @b s'y oppose.", ["stray-ballot"]),
        ("### Bea\nSans moi.", ["stray-ballot"]),
        ("## Guilde Sud\nNous refusons.", ["stray-ballot"]),
        ("## Votes tardifs\n- @b s'y oppose.", ["stray-ballot"]),
        ("### @ego\nMerci.", []),
        ("### @a\nJ'ajoute un mot.", []),
        ("```\n@property\nscoring:contre\n```", []),
        ("Je cite : ~~scoring:contre~~ <del>scoring:contre</del>.", []),
        ("<!--\n### @b scoring:contre\n-->", ["hidden-by-comment"]),
        ("### @b\nRien.", ["missing-ballot"]),
        ("### @b scoring:oui", ["invalid-ballot"]),
        ("### @b scoring:pour/contre", ["invalid-ballot"]),
        ("### @b scoring:pour scoring:contre", ["invalid-ballot"]),
        ("### @a scoring:bof", ["invalid-ballot"]),
        ("### b scoring:contre", ["stray-ballot"]),
        ("### @all scoring:contre", ["stray-ballot"]),
        ("### Réponse à @b scoring:contre", ["stray-ballot"]),
        ("| Qui | Vote |\n|-|-|\n| @b | contre |", ["stray-ballot"]),
        ("Finalement, je vote contre.", ["uncounted-ballot"]),
    ],
)
def test_what_does_not_count(session, text, rules):
    item, found, _ = session(f"### @a scoring:pour\n\nOui.\n\n{text}", type="binary")
    is_listed = any(rule.endswith("-ballot") for rule in rules)
    assert (counts(item), [rule for rule in found if rule != "uncertain-verdict"]) == ((1, 0, 0, 0), rules)
    assert bool(item["verdict"]["uncounted"]) == ("uncertain-verdict" in found) == is_listed
    assert item["verdict"]["certain"] is not is_listed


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


@pytest.mark.parametrize("voice", ["#### 🔶 @b", "### Ben (@b)", "**@b**"])
def test_an_open_fence_ends_at_any_form_of_voice(session, voice):
    item, rules, _ = session(f"### @a scoring:pour\n```\nouvert\n\n{voice} scoring:contre\n")
    assert (counts(item), rules) == ((1, 0, 1, 0), ["unclosed-fence"])


def test_a_line_under_a_bold_voice_keeps_its_number(session):
    item = session("**@a** scoring:pour\nUn.\nDeux.\nJe vote contre.")[0]
    assert item["verdict"]["uncounted"] == [{"line": 4, "reason": "withdrawn"}]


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
        "certain": False,
        "uncounted": [{"line": 14, "reason": "invalid"}],
    }
    assert rules == ["uncertain-verdict", "invalid-ballot"]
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
        ("| Pour | 90 % |", False),
        ("| Pour | 2 (90 %) |", False),
        ("| Pour | 2 (66,7 %) |\n| Contre | Aucun |\n| Abstention | personne |", True),
        ("| Nuancé | Aucun |", False),
        ("| Pour | Unanimité |", False),
        ("| Pour l'invitation | 3 |", False),
        ("| Pour | @a et 1 autre |", True),
        ("| Pour | @a et 18 autres |", False),
        ("| Pour | @a, … |", True),
        ("| Pour | 2 (@a, @c-2.5) |", False),
        ("| Pour | @a — comme @c-2.5 · @b — vite |", True),
        ("| Pour | @a |\n| Pour | @b |", None),
        ("| Pour + nuance | 3 |\n| Pour avec réserves | 1 |\n| Pour la suite | 3 actions |", None),
        ("| Pour | une large majorité |", None),
        ("\n| | Tour 1 | Tour 2 |\n|-|-|-|\n| Pour | 1 | 2 |", None),
        ("\n| | Olympe | Total |\n|-|-|-|\n| Pour | 1 | 2 |", None),
        ("\n| Guilde | Pour | Contre |\n|-|-|-|\n| Olympe | 1 | 0 |\n| Total | 3 | 0 |", False),
        ("| Pour | 2 |\n\n### Guilde Olympe\n- Pour : 1", None),
        ("\n- **Pour** : 2/3\n- Nuance — 1\n- Contre : 0", True),
        ("\n- **Pour** : 3/3", False),
        ("\n✅ Pour : 2 · 🟡 Nuance : 1 · ❌ Contre : 1", False),
        ("\n**Pour (2) :** @a, @b", True),
        ("\n2 pour, 1 nuance et 0 contre.", True),
        ("\nApproved: 3 for, 0 against.", False),
        ("\nPour la suite : 3 actions. Il en faut 5 pour le quorum.", None),
        ("\n**Résultat :** invitation rejetée.", False),
        ("\n**Résultat :** adoptée.", True),
        ("\n**Résultat :** rejetée, faute de quorum.", None),
        ("\nAucune opposition.", True),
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
        (RANKING, TABLE + "| **X.io** 🏆 | **2/3** |\n| y | @c |\n| Total | 3 |", True),
        (RANKING, "**Gagnant :** `x.io`, devant `y`", True),
        (RANKING, "### Gagnant\n\n`x.io`", None),
        (RANKING, "| Option | Borda | #1 |\n|---|---|---|\n| y | 9 | 1 |", None),
        (RANKING, "`y` a plu. **Gagnant :** `x.io`", True),
        (
            RANKING,
            "| Rang | Nom | #1 |\n|-|-|-|\n| 2 | y | 1 |\n\n| Motif | Qui |\n|-|-|\n| Prudence | @a |",
            True,
        ),
        (RANKING, TABLE + "| 2. y | 1/3 |", True),
        (RANKING, "Pas de gagnant évident, `y` menait.\n\n**Gagnant :** ~~`y`~~ `x.io`", None),
        (RANKING, "**Vainqueur :** **y** — plus court que `x.io`", False),
        (RANKING, "🏆 **Gagnant : x.io**", True),
        (RANKING, "Winner: y (2 votes)", False),
        (RANKING, "Le gagnant est `y`.", False),
        (RANKING, "`y` l'emporte.", False),
        (RANKING, "**Résultat :** `x.io`", True),
        (RANKING, "**Résultat :** `y` perd.", None),
        (RANKING, "**Résultat :** voir `notes.md`", None),
        (RANKING, "**Gagnant :** égalité entre `x.io` et `y`", False),
        (RANKING, "- `x.io` : 2 voix\n- y — 2 voix", False),
        (RANKING, TABLE + "| .io | 2/3 |", True),
        (RANKING, "**Dissidences :** @a (coût)", None),
        (RANKING + "### @d\n`#1 y`\n", "**Gagnant :** aucun — `y` (2) et `x.io` (2) sont ex æquo.", True),
        (RANKING + "### @d\n`#1 y`\n", "Égalité entre **x.io** et **y**.", True),
        (RANKING, "**Gagnant :** `xio`", False),
        (RANKING, "**Gagnant du vote :** de peu,\n\n`y`", None),
        (RANKING, TABLE + "| Sans-Souci | 1/3 |", None),
        (RANKING + "### @d\n`#1 y`\n", "**Gagnant :** `y`, plus court que `x.io`", False),
        (RANKING, TABLE + "| y | 2/3 |", False),
        (RANKING, TABLE + "| z | 1/3 |", None),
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


def verdict_card(loaded):
    return text_of(loaded.page_of(PATH).select_one(".ag-verdict"))


@pytest.mark.parametrize(("figure", "matches"), [("2/3", True), ("2/4", True), ("2/9", True), ("2/5", False)])
def test_a_denominator_is_of_ballots_of_the_expressed_or_of_participants(session, figure, matches):
    item = session(f"### @d scoring:abstention\n{BINARY}| Pour | {figure} |", participants=9)[0]
    assert item["verdict"]["matches_written"] is matches


def test_the_card_vouches_only_for_what_it_checked(session):
    card = verdict_card(session(BINARY + "| Pour | 2/3 — un triomphe |\n| Nuance | beaucoup |")[2])
    assert "Vérifié dans le verdict écrit, et exact : pour 2/3. Rien d’autre n’y a été vérifié." in card
    assert "Le verdict écrit n’a pas été vérifié" in verdict_card(session(BINARY + "| Pour | beaucoup |")[2])


@pytest.mark.parametrize("heading", ["### Verdict de la guilde", "### Verdict"])
def test_a_guilds_verdict_is_not_the_sessions(session, heading):
    guilds = (f"## Guilde {n}\n### @{n} scoring:pour\n{heading}\nPour : 1/1\n" for n in ("nord", "sud"))
    item, rules, _ = session("".join(guilds))
    assert (counts(item), item["verdict"]["matches_written"], rules) == ((2, 0, 0, 0), None, [])


def test_a_verdict_that_was_right_before_a_late_ballot_raises_no_alarm(session):
    late = "\n\n### @d scoring:pour"
    assert session(f"{BINARY}| Pour | 2/3 |{late}")[0]["verdict"]["matches_written"] is None


def test_the_card_accounts_for_every_voice(session):
    item, _, loaded = session(RANKING + "### @d\n`#2 y`\n### @e\nBonjour.\n### @f\n`#1 {option}`")
    card = verdict_card(loaded)
    assert [row["reason"] for row in item["verdict"]["uncounted"]] == ["leftover", "unread", "unread"]
    assert "Bulletins sans premier choix : @d" in card
    assert "Ont parlé sans bulletin compté : @e, @f" in card
    assert text_of(loaded.page_of(PATH).select_one(".ag-ledger tbody tr")).startswith("8 La ligne contient")
    assert "Il manque peut-être un bulletin, ou une partie, à Borda" in card


def test_an_uncertain_verdict_says_so_everywhere(session):
    _, rules, loaded = session("### @a scoring:pour\n### @b scoring:oui", date="2026-01-01")
    assert "uncertain-verdict" in rules
    for path in ("sessions/s/index.html", "sessions/index.html", "sessions/atom.xml", "llms.txt"):
        assert "Majorité pour — à vérifier" in loaded.output[path]


def test_an_unread_ballot_that_cannot_change_the_result_leaves_it_certain(session):
    item, rules, _ = session("### @a scoring:pour\n### @b scoring:pour\n### @c scoring:oui")
    assert (item["verdict"]["certain"], rules) == (True, ["invalid-ballot"])


@pytest.mark.parametrize(
    ("ballots", "first"),
    [
        (["`#1 Écho`", "`#1 echo.`", "`#1 « Écho »`", "`#1 Écho`"], {"Écho": 4}),
        (["`#1 L'Atelier`", "`#1 L’Atelier`", "`#1 L'Atelier`"], {"L'Atelier": 3}),
        (["`#1 C`", "`#1 C++`", "`#1 C#`"], {"C": 1, "C++": 1, "C#": 1}),
        (["`#1 cote` `#2 côte`", "`#1 côte`"], {"cote": 1, "côte": 1}),
        (["`#1 abstention`", "scoring:abstention", "`#1 Nord`"], {"Nord": 1}),
    ],
)
def test_which_spellings_are_one_option(session, ballots, first):
    item, rules, _ = session("".join(f"### @v{n}\n{b}\n" for n, b in enumerate(ballots)), type="ranking")
    assert (item["verdict"]["first"], item["verdict"]["ballots"], rules) == (first, len(ballots), [])


def test_options_that_may_be_one_are_reported_where_it_matters(session):
    item, rules, _ = session("### @a\n`#1 lanterne`\n### @b\n`#1 lantene`\n### @c\n`#1 phare`")
    assert (item["verdict"]["certain"], rules) == (False, ["duplicate-option"])


PAIR = "### @a\n`#1 Digue` `#2 Écluse`\n### @b\n`#1 Écluse` `#2 Digue`\n### @c\n"


@pytest.mark.parametrize(
    ("ballot", "winners"),
    [
        ("`#1 l'Écluse` `#2 aucun`", ["Écluse"]),
        ("`#1 Écluse ⭐` `#2 Digue (à défaut)`", ["Écluse"]),
        ("`#1 Option B — Écluse`", ["Écluse"]),
        ("`#1 Écluse` — pas de `#2`, le reste m'indiffère.", ["Écluse"]),
        ("`#1 Écluse = Digue`", ["Digue", "Écluse"]),
        ("`#1 Écluse ou Digue`", None),
        ("`#1 Écluse` = `Digue`", None),
        ("`#1 Écluse` `#1bis Digue`", None),
        ("> `#1 Écluse`", None),
        ("`#1 Écluse`\n\nClassement :\n1. Digue", None),
    ],
)
def test_options_are_a_closed_set(session, ballot, winners):
    verdict = session(PAIR + ballot)[0]["verdict"]
    assert set(verdict["borda"]) == {"Digue", "Écluse"}
    assert (verdict["winners"] if verdict["certain"] else None) == winners


def test_two_names_that_one_ballot_ranks_are_two_options(session):
    assert len(session(PAIR + "`#1 Digue (nord)` `#2 Digue`")[0]["verdict"]["borda"]) == 3


@pytest.mark.parametrize("ballot", ["`#1 B` `#2 A`", "`#1 B`", "`#1 Lock` `#2 Dyke`"])
def test_groups_with_no_option_in_common_are_uncertain(session, ballot):
    clear = "".join(f"### @v{n}\n`#1 Digue` `#2 Écluse`\n" for n in range(5))
    assert session(clear + PAIR + ballot)[2].world.sessions[0].cautions == ["option-groups"]


def test_a_merge_conflict_is_always_uncertain_and_is_named(session):
    item, _, loaded = session(f"{BINARY}\n<<<<<<< HEAD\nOui.\n=======\nNon.\n>>>>>>> b\n")
    assert not item["verdict"]["certain"]
    assert [(f.line, "merge conflict" in f.message) for f in loaded.findings] == [(8, True)]


def test_an_unknown_ballots_finding_gives_the_form_to_write(session):
    assert "Write `### @d scoring:pour`" in session(f"### @d\nSans moi.\n{BINARY}")[2].findings[0].message
    assert any("`#1 option`" in finding.message for finding in session(PAIR + "Écluse.")[2].findings)


def test_an_absent_agent_whom_the_context_names_casts_no_doubt(session):
    item, rules, _ = session("Inviter @eli ?\n### @a scoring:pour\nBienvenue à @eli.", participants=9)
    assert (item["verdict"]["certain"], rules) == (True, [])


@pytest.mark.parametrize(
    ("written", "matches"),
    [
        ("## Décision\nPour 3 · Nuance 0", False),
        ("## Synthèse\nL'invitation est adoptée à l'unanimité.", False),
        ("## Fin\nToutes les guildes ont voté : 1 pour, 2 nuances.", False),
        ("## Fin\nDeux voix pour, une nuance.", True),
        ("---\n**Résultat :** 3 pour, 0 contre.", False),
        ("## Verdict\nPour : 2. Chez les anciens : 1 pour, 0 contre.", None),
        ("## Verdict\nPour : 2. L'objection est rejetée.", None),
        ("## Verdict\nUnanimous: everyone agreed.", False),
        ("## Verdict\nIl fallait 3 pour.", None),
        ("## Verdict\nAdopté avec 80 % de voix pour.", False),
        ("## Verdict\nAdopté avec 67 % des voix pour.", True),
        ("## Verdict\nIl fallait 80 % de voix pour.", None),
        ("## Verdict\nAdopté à l'unanimité des trois voix.", False),
        ("## Verdict\nPour : 2. Adopté à l'unanimité des anciens.", None),
        ("## Verdict\nPour : 2. Résultat : 67 % des voix contre 0 %.", None),
        ("## Verdict\nTous d'accord, à l'unanimité, pour en reparler.", None),
        ("## Verdict\nPour : 3\n## Verdict corrigé\nPour : 2", True),
        ("### @d\nSoit.\n## Verdict\nPour : 3/4", None),
        ("### @d\nSoit.\n## Verdict\nPour : 4/4", False),
    ],
)
def test_the_written_verdict_is_whatever_follows_the_last_voice(session, written, matches):
    item, _, loaded = session(f"{BINARY.partition('## Verdict')[0]}\n{written}")
    assert item["verdict"]["matches_written"] is matches
    assert ("vérifié en partie" in verdict_card(loaded)) == ("Pour : 2." in written)


def test_two_first_choices_are_called_so_and_are_in_the_guilds_figures(session):
    loaded = session(f"## Guilde Forge\n{PAIR}`#1 Digue` `#1 Écluse`")[2]
    assert "plusieurs premiers choix, qui ne comptent pour aucun : @c" in verdict_card(loaded)
    assert "Sans premier choix unique Forge 1 1 1" in verdict_card(loaded)
    assert "écart de 0 %" in text_of(loaded.page("votes/"))


def test_the_head_to_heads_of_many_options_stay_small(session):
    item, _, loaded = session("### @a\n" + " ".join(f"`#{n} choix {n}`" for n in range(1, 1001)))
    assert (len(item["verdict"]["borda"]), len(item["verdict"]["pairwise"])) == (1000, 50)
    assert len(loaded.output["api/sessions.json"]) < 100_000


def test_an_agents_csv_is_named_for_it(load):
    page = load({"agents/a/identity.md": "x", PATH: BINARY}).page("agents/a/votes/")
    assert [a["download"] for a in page.select("a[download]")] == ["ballots-a.csv", "ballots-a-semicolon.csv"]
