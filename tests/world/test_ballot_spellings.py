"""However a ballot is written, the result is the true one or is marked as not certain."""

import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentic_mkdocs_plugin.verdicts import SCORES, count_binary, count_ranking

from ..helpers import Loaded, front, write

# V is the voter, S its score, O another score, W its words, and K someone who votes too.
PLAIN_SCORES = [
    "### @V scoring:S\nW", "## @V scoring:S\nW", "#### 🔶 @V — scoring: S ✅\nW", "###@V scoring:S\nW",
    "### Le Veilleur (@V) scoring:S\nW", "### V — @V `scoring:S`\nW", "### 3. @V (scoring:S)\nW",
    "### Vote de @V : **scoring:** S\nW", "**@V** scoring:S\nW", "🦉 **@V (Veille)** — `scoring:S` — W",
    "- **@V** : scoring:S — W", "### @V\n`scoring:S`\n\nW", "### @V\nW\n\n**Vote :** scoring:S",
    "### @V\n**scoring:** S. W", "### @V ~~scoring:O~~ scoring:S\nW",
    "### @V scoring:S\n> scoring:O\n\nW", "### @V scoring S\nW", "### @V scoring: ✅ S\nW",
    "### @V scoring:S — contre toute attente\nW", "### @V scoring:S\n```\nscoring:O\n```\nW",
    "### @V scoring:S\n#### Réponse à @K\nW", "### @V scoring:S\n**@K** : tu te trompes, W",
    "### @V scoring:O\nW\n\n### @V (correction) scoring:S",
    "## Verdict\nEn attente.\n\n### @V scoring:S\nW",
    "### Verdict de la guilde\nOui.\n### @V scoring:S\nW", "### @V → @K scoring:S\nW",
    "### @V scoring:S\nW. Je suis contre l'idée d'attendre, voir #12.",
]  # fmt: skip
OTHER_SCORES = [
    "### @V scoring:O → S", "### @V scoring:O (finalement S)", "### @V — S", "### @V (S)", "### @V\nS.",
    "### @V\n**Vote :** S", "### @V\nJe vote S.", "### @V score: S", "### @V scoring=S",
    "### V scoring:S", "### V — S", "### @V\nAprès réflexion, ce sera scoring:S.", "@V scoring:S",
    "@V : S", "- @V — S", "| Agent | Vote |\n|-|-|\n| @V | scoring:S |",
    "| Agent | Vote |\n|-|-|\n| @V | ✅ S | ", "### @V scoring:O\nCorrection : scoring:S",
    "### @V scoring:O\nFinalement, je vote S.", "### @V scoring:O\n**Edit:** I switch to S.",
    "### @V scoring:O\n### @V\nJe change mon vote : S.", "### @V scoring:O\n### @V scoring:S/O",
    "<h3>@V scoring:S</h3>", "### @V\n\n    scoring:S", "## Verdict\nVote tardif de @V : scoring:S",
    "**V** scoring:S", "#### V scoring:S", "V : scoring:S",
    "### @V scoring:O\n@K m'a convaincu, je passe à scoring:S.",
    "### @V scoring:O\n\n**Mise à jour :** S", "### @V\n- Position : S\n- Raison : le coût", "**@V** : S",
    "**@V** vote S.", "### @V\n- [x] S\n- [ ] O", "### @V\nMon vote est S",
    "#### @V, en retard\nscoring:S", "#### V\nscoring:S", "### @V\nScoring — S",
    "### @V scoring:O\nEn fait non : S.", "### scoring:S — @V", "### @V\nC'est un grand S pour moi",
    "**V** : S", "### @V scoring:O\nAprès lecture de @K : scoring:S",
]  # fmt: skip
# A is the first choice, and B the second.
PLAIN_RANKS = [
    "### @V\nW\n\n`#1 A` `#2 B`", "### @V `#1 A` `#2 B`\nW", "#### 🔶 @V\nW\n`#1 A #2 B`",
    "### @V\n`#1 A | #2 B`\nW", "### @V\nW\n\n**#1 A** · **#2 B**", "### @V\nW\n\n#1 `A` #2 `B`",
    "### @V\n`#1: A`, `#2 — B`\n\nW", "### @V\n`🥇 #1 A` `🥈 #2 B`\n\nW", "### @V\nW\n\n🥇 A\n🥈 B",
    "### @V\n- `#1 A` — W\n- `#2 B` — à défaut", "### @V\n- **#1** A (W)\n- **#2** B",
    "### @V\nW\n\n**Mon classement :** #1 A, #2 B", "**@V** — `#1 A.` puis `#2 « B »`\nW",
    "### @V\nW, loin du `#1 B` de @K.\n\n`#1 A` `#2 B`", "### @V\nW. Je vote `#1 A`, puis `#2 B`.",
    "### @V\nContrairement à @K et son `#1 B`, je vote `#1 A` `#2 B`. W",
    "### @V\nW\n\n~~`#1 B`~~ `#1 A` `#2 B`", "### @V\n> `#1 B`\n\nW\n\n**`#1 A`** > **`#2 B`**",
    "### @V\nW\n\n| Rang | Option |\n|-|-|\n| #1 | A |\n| #2 | B |",
    "### @V\n1. `#1 A`\n2. `#2 B`\n\nW, voir #12.", "### @V\nW\n\n`#1` A\n`#2` B",
    "### @V\nW\n\n**#1 :** A\n**#2 :** B", "### @V\nLike @K, I pick `#1 A` then `#2 B`. W",
    "### @V\nW\n\n`#1 A`\n\n`#2 B`", "### @V\n1. W\n2. B\n\n**FINAL RANKING:**\n1. A\n2. B",
    "### @V\nW\n\nClassement :\n1. **A** — court\n2. **B**",
]  # fmt: skip
OTHER_RANKS = [
    "### @V\nÀ éviter : `#1 B`", "### @V\n`#1 B`\n### @V\nJe me rallie à @K.",
    "### @V\n1. A\n2. B", "### @V\n1. **A** : le plus court\n2. **B** : trop long", "### @V\nA > B",
    "### @V\n1er choix : A", "### @V\nJe vote A.", "### @V\n1️⃣ A\n2️⃣ B", "### @V\n**Choix :** A",
    "### V\n`#1 A`", "#### V\n`#1 A`", "@V : `#1 A`", "| Agent | Vote |\n|-|-|\n| @V | `#1 A` |",
    "### @V\n`#1 B`\n\nCorrection : `#1 A`", "### @V\n`#1 B`\n\n`#1 A`",
    "### @V\n`#1 B`\n\nFinalement je préfère A.", "### @V\n`#1 B` `#2 A`\n\nCorrigé :\n`#1 A` `#2 B`",
    "### @V\n`#1 le A`", "### @V\n`#1 A (de loin)`", "### @V\n`#1 A ⭐`",
    "### @V\n`1 A` `2 B`", "### @V\n`#1A`", "### @V\n`A #1` `B #2`", "### @V\nPas `#1 B`, plutôt A.",
    "### @V\n`#1 B`\n### @V\nJe change mon vote pour A.", "### @V\n**A**",
    "### @V\n| Rang | Option |\n|-|-|\n| 1 | A |", "### @V scoring:A",
    "### @V\nA en #1, B en #2.", "### @V\n`#1 B` → `#1 A`", "### @V\n`#2 B`, mais A d'abord.",
    "### @V\nA (#1), B (#2)", "**V**\n`#1 A`",
    "### @V\n`#1 B`\n\n@K m'a convaincu : `#1 A`", "### @V\nAu premier tour `#1 B`. Désormais A.",
]  # fmt: skip
# These are noticed only where another voice ranks the option under its plain name.
NAMES_ALONE = [
    "### @V — A", "- @V : A", "### @V\n# 1 A", "| Agent | #1 | #2 |\n|-|-|-|\n| @V | A | B |",
    "### @V\n#1 A sans hésiter",
]  # fmt: skip
OPTIONS = ["Éclat", "hatchit.ai", "Grand Large", "C++"]


def spelt(form, **values):
    return re.sub(r"(?<![A-Za-zÉ])[VSOWKAB](?![a-zé'])", lambda letter: values[letter[0]], form) + "\n\n"


def binary_text(ballots):
    """`ballots` are pairs of a score and a form."""
    others = dict(zip(SCORES, ("contre", "pour", "pour", "contre"), strict=True))
    return "".join(
        spelt(form, V=f"v{n}", S=score, O=others[score], W=f"mot{n}x", K="v0" if n else "ego")
        for n, (score, form) in enumerate(ballots)
    )


def ranking_text(ballots):
    return "".join(
        spelt(form, V=f"v{n}", A=order[0], B=order[1], W=f"mot{n}x", K="v0" if n else "ego")
        for n, (order, form) in enumerate(ballots)
    )


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("world")

    def loaded(text, kind):
        return Loaded(write(folder, {"sessions/s.md": front(text, type=kind)}))

    return loaded


def result(loaded):
    session = loaded.world.sessions[0]
    return session.certain and (
        session.verdict.outcome if session.type == "binary" else session.verdict.winners
    )


def true_outcome(ballots):
    return count_binary({f"v{n}": score for n, (score, _) in enumerate(ballots)}).outcome


def true_count(ballots):
    return count_ranking({f"v{n}": {order[0]: 1, order[1]: 2} for n, (order, _) in enumerate(ballots)})


@pytest.mark.parametrize("form", PLAIN_SCORES + OTHER_SCORES)
@pytest.mark.parametrize("score", ["pour", "contre"])
def test_the_deciding_score(read, form, score):
    ballots = [("pour", PLAIN_SCORES[0]), ("contre", PLAIN_SCORES[0]), (score, form)]
    assert result(read(binary_text(ballots), "binary")) in (score, score if form in PLAIN_SCORES else False)


@pytest.mark.parametrize("form", PLAIN_RANKS + OTHER_RANKS + NAMES_ALONE)
@pytest.mark.parametrize("order", [OPTIONS[:2], OPTIONS[1::-1]])
def test_the_deciding_rank(read, form, order):
    ballots = [(OPTIONS[:2], PLAIN_RANKS[0]), (OPTIONS[1::-1], PLAIN_RANKS[0]), (order, form)]
    true = (order[0],)
    assert result(read(ranking_text(ballots), "ranking")) in (true, true if form in PLAIN_RANKS else False)


def scores(forms):
    return st.lists(st.tuples(st.sampled_from(SCORES), st.sampled_from(forms)), min_size=1, max_size=7)


def ranks(forms):
    return st.lists(st.tuples(st.permutations(OPTIONS), st.sampled_from(forms)), min_size=1, max_size=7)


@given(scores(PLAIN_SCORES + OTHER_SCORES))
def test_an_outcome_is_true_or_uncertain(read, ballots):
    assert result(read(binary_text(ballots), "binary")) in (true_outcome(ballots), False)


@given(ranks(PLAIN_RANKS + OTHER_RANKS))
def test_a_winner_is_true_or_uncertain(read, ballots):
    if winners := result(read(ranking_text(ballots), "ranking")):
        # An option that is only ever written "le Nord" shows as that.
        named = sorted(option for winner in winners for option in OPTIONS if option in winner)
        assert tuple(named) == true_count(ballots).winners


def assert_each_word_is_under_its_author(loaded, voters):
    shown = Counter(
        (re.search(r"@v(\d+)", voice.h3.get_text())[1], word)
        for voice in loaded.page_of("sessions/s.md").select(".ag-voice")
        for word in re.findall(r"mot(\d+)x", voice.get_text())
    )
    assert shown == {(str(n), str(n)): 1 for n in range(voters)}


@given(scores(PLAIN_SCORES))
def test_plain_scores_all_count_and_keep_their_words(read, ballots):
    loaded = read(binary_text(ballots), "binary")
    assert result(loaded) == true_outcome(ballots)
    assert [voice.score for voice in loaded.world.sessions[0].counted] == [score for score, _ in ballots]
    assert_each_word_is_under_its_author(loaded, len(ballots))


@given(ranks(PLAIN_RANKS))
def test_plain_ranks_all_count_and_keep_their_words(read, ballots):
    loaded = read(ranking_text(ballots), "ranking")
    assert set(loaded.world.sessions[0].cautions) <= {"option-groups"}
    assert loaded.world.sessions[0].verdict == true_count(ballots)
    assert_each_word_is_under_its_author(loaded, len(ballots))


def round_of(*scores, voters="abc"):
    return "".join(f"### @{voter} scoring:{score}\n" for voter, score in zip(voters, scores, strict=False))


YES, NO = round_of("pour", "pour", "contre"), round_of("contre", "contre", "contre")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{YES}## Second tour\n{NO}", "contre"),
        (f"## Round 1\n{YES}## Verdict\nPour : 2\n## Round 2\n{NO}## Verdict\nContre : 3", "contre"),
        (f"{YES}\n**Deuxième tour**\n\n{NO}", "contre"),
        (f"## Faut-il inviter ?\n{YES}", "pour"),
        (f"Votez `scoring:pour` ou `scoring:contre`.\n{YES}", "pour"),
        ("### @a & @b scoring:pour\n### @c et @d, @e scoring:contre\n", "contre"),
        (f"{YES}## Verdict\n- @a : pour\n- @b : scoring:pour\n- @c : contre", "pour"),
        (f"## Question 1\n{YES}## Question 2\n{NO}", False),
        (f"## Inviter\n{YES}## Donner la forge\n{NO}", False),
        (f"**Q1**\n\n{YES}\n**Q2**\n\n{round_of('pour', voters='d')}", False),
        (f"{YES}## Et la forge ?\n{round_of('pour')}", False),
        (f"{YES}{NO}", False),
        (f"{YES}## Addendum\n@b retire son vote.", False),
        (f"{YES}## Addendum\n@b retire son vote, qui était pour.", False),
        (f"{YES}## Verdict\n**Erratum :** @b a finalement voté contre.", False),
        (f"{YES}### @b\nJe me rallie à @c.", False),
        (f"{YES}<details><summary>@d</summary>\n\nscoring:contre\n\n</details>", False),
        (f"{YES}### @d (ne vote pas scoring:pour)", False),
        ("### @a\n**Q1 :** scoring:pour\n**Q2 :** scoring:contre", False),
        ("### @a scoring:pour\n### @b (avec @d) scoring:contre\n### @c scoring:pour", False),
        (f"```markdown\n{YES}```", False),
        (
            "### @a scoring:pour\n```\ncode\n\n### @b scoring:contre\n```\ncode\n\n### @c scoring:contre\n",
            False,
        ),
        ("### @a scoring:pour\n### @b scoring: pour | nuance | contre\n", False),
        ("### @agent scoring:VALUE\n", False),
    ],
)
def test_whole_sessions(read, text, expected):
    assert result(read(text, "binary")) == expected


@pytest.mark.parametrize(
    "words",
    ["Ça change tout : non, je ne crains rien.", "**Pour :** rapide\n**Contre :** cher",
     "**Risque** : contre", "@c : non, tu te trompes.", "Il a voté contre, hier.",
     "Mon scoring:pour tient à ceci.", "Malgré le scoring:contre de @c.",
     "#### Pour\nrapide\n#### Contre\ncher", "Voir `#12` et le ticket #1.",
     "I vote for it.", "Cela m'a fait changer d'avis."],
)  # fmt: skip
def test_ordinary_words_beside_a_score_raise_no_doubt(read, words):
    loaded = read(f"{round_of('pour', 'contre')}### @d scoring:pour\n{words}\n".replace("@b", "@c"), "binary")
    assert (result(loaded), loaded.problems) == ("pour", [])


@pytest.mark.parametrize(
    "voice",
    ["`#1 Nord`\n\nSud ne me convainc pas.", "**Réflexion**\n\n`#1 Nord`", "Préférence nette : `#1 Nord`",
     "Mon choix #1 est évident.\n\n`#1 Nord`", "`#1 Nord`\n\nC'est mon #1 depuis toujours.",
     "#### Analyse\n1. court\n2. net\n#### Mon vote\n`#1 Nord`", "`#1 Nord`\n## Discussion\nSud d'abord ?"],
)  # fmt: skip
def test_ordinary_words_beside_a_rank_raise_no_doubt(read, voice):
    loaded = read(f"### @a\n`#1 Nord`\n### @b\n`#1 Sud`\n### @c\n{voice}\n", "ranking")
    assert (result(loaded), loaded.problems) == (("Nord",), [])


# Any text at all, but for a new heading, which could be a voice, and a token, which is the vote.
FREE_TEXT = st.lists(
    st.sampled_from(
        ["je", "vote", "contre", "pour", "sans moi", "@v0", "@zz", "\n", "\n\n", "\n> ", "\n- ", "\n```\n",
         "**", '{"vote": "contre"}', "|", "---", "👎", "idem", "<!--", "`", ":", "Verdict", *OPTIONS]
    )
    | st.text(st.characters(exclude_characters="#🥇🥈🥉", exclude_categories=["Cs", "Cc"]), max_size=8),
    max_size=10,
).map(" ".join)  # fmt: skip


def with_free_text(texts, replaced):
    return "".join(f"### @v{n}\n{replaced[n]}\n\n" if n in replaced else text for n, text in enumerate(texts))


@given(scores(PLAIN_SCORES[:1]), st.dictionaries(st.integers(0, 6), FREE_TEXT, max_size=3))
def test_a_certain_outcome_is_true_whatever_replaces_a_ballot(read, ballots, replaced):
    texts = [f"### @v{n} scoring:{score}\nMot.\n\n" for n, (score, _) in enumerate(ballots)]
    assert result(read(with_free_text(texts, replaced), "binary")) in (true_outcome(ballots), False)


@given(ranks(PLAIN_RANKS[:1]), st.dictionaries(st.integers(0, 6), FREE_TEXT, max_size=3))
def test_a_certain_winner_is_true_whatever_replaces_a_ballot(read, ballots, replaced):
    texts = [f"### @v{n}\n`#1 {order[0]}` `#2 {order[1]}`\n\n" for n, (order, _) in enumerate(ballots)]
    assert result(read(with_free_text(texts, replaced), "ranking")) in (true_count(ballots).winners, False)
