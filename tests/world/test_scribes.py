# ruff: noqa: E501
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentic_mkdocs_plugin.source.tree import one_line
from agentic_mkdocs_plugin.world.scribes.patterns import PathPattern

from ..helpers import front


def table(*rows, head="Repo | Fichiers cibles | Jamais ailleurs"):
    rule = "|".join("-" * (head.count("|") + 1))
    return "\n".join(f"| {line} |" for line in (head, rule, *rows))


def roster_of(load, section, heading="## Écrit où", **others):
    text = f"# Plume\n{heading}\n\n{section}\n\n## Suite\n- `ailleurs.md`"
    return load({"agents/plume.md": text, **others}, audience="private").world.scribes.whole


# A declaration, its claims, a file inside it, and a file certainly outside it.
DECLARATIONS = [
    (table("`brain/` | `a.md`, `b/<X>.md` | Pas `c/`"), ["a.md", "b/<X>.md"], "b/é.md", "b/c/d.md"),
    (table("`Brain/` | `a.yml` (init seulement) | Rien d'autre"), ["a.yml"], "brain/A.yml", "b/a.yml"),
    (table("`quai/` | `jour/<date>.md` | Jamais dans brain/"), ["quai/jour/<date>.md"], "quai/jour/x.md", "jour/x.md"),
    (table("`quai/` | `j/YYYY-MM-DD-<id>.md` | Rien hors quai/j/"), ["quai/j/YYYY-MM-DD-<id>.md"], "quai/j/2026-01-02-x.md", "quai/j/notes-x.md"),
    (table("`cave/` (brain-cave) | `d/NNN-slug.md` + `d/LU.md` | —"), ["cave/d/NNN-slug.md", "cave/d/LU.md"], "brain-cave/d/012-un.md", "cave/d/un.md"),
    (table("`brain/` | `c/<nom>.md` (type: fixe) si besoin | —"), ["c/<nom>.md"], "c/x.md", "c/x.yml"),
    (table("`brain-cave/` | `cave/` | —"), ["cave/"], "cave/a/b.md", "caverne/a.md"),
    (table("brain/ | a.md, b/<mon_nom>.md | —"), ["a.md", "b/<mon_nom>.md"], "b/x.md", "c.md"),
    (table("`brain/` | `d/` | Pas `d/clos/`, ni `e/`"), ["d/"], "d/a.md", "d/clos/a.md"),
    (table("`brain/` | `e.md` et `d/`, sauf `d/a.md` | —"), ["e.md", "d/"], "e.md", "d/a.md"),
    (table("`brain/` | `a.md` (voir `b.md`), ~~`c.md`~~ | —"), ["a.md"], "a.md", "b.md"),
    (table("`brain/` | `{a,b}.md`, `d/**/*.yml` | —"), ["a.md", "b.md", "d/**/*.yml"], "d/e/f.yml", "c.md"),
    (table("`brain/I.md` | `## Avis` uniquement | Pas le reste", "`brain/J.md` | Marées | —", head="Fichier | Section | Jamais ailleurs"), ["I.md ## Avis", "J.md ## Marées"], "I.md", "K.md"),
    ("> Voir `regles.md`.\n\n" + table("`brain/` | `I.md ## Avis` | —") + "\n\n> `c/` → `autre`\n\nVoir `d.md`.", ["I.md ## Avis"], "I.md", "regles.md"),
    ("- `a.md`\n- `b/`\n\n**Jamais :**\n- `c.md`", ["a.md", "b/"], "b/x.md", "c.md"),
    ("Écrit (jamais sans accord) en lecture libre :\n- `b/`\n\nRien de plus. En lecture seule :\n- `c.md`", ["b/"], "b/x.md", "c.md"),
    ("Écrit dans `b/`, jamais ailleurs.", ["b/"], "b/x.md", "c.md"),
    ("- `b/`\n- Jamais `b/c.md`", ["b/"], "b/x.md", "b/c.md"),
    ("N'écrit jamais ailleurs que dans :\n- `b/`", ["b/"], "b/x.md", "c.md"),
]  # fmt: skip


@pytest.mark.parametrize(("section", "claims", "inside", "outside"), DECLARATIONS)
def test_a_declaration_gives_what_a_careful_reader_would(load, section, claims, inside, outside):
    roster = roster_of(load, section)
    (plume,) = roster.scribes
    assert [claim.as_shown for claim in plume.scope.claims] == claims
    assert [writer for writer, _ in roster.writers_of(inside)] == [plume]
    assert roster.writers_of(outside) == []
    assert plume.scope.excludes(roster.spellings(outside))


@pytest.mark.parametrize("heading", ["### Écrit où", "## ÉCRIT OÙ — exception", "## 3. ✍️ Ecrit ou ?"])
def test_the_heading_has_any_level_and_suffix(load, heading):
    assert [c.as_shown for c in roster_of(load, "- `a.md`", heading).scribes[0].scope.claims] == ["a.md"]


def test_templates_and_quoted_examples_declare_nothing(load):
    section = "## Écrit où\n" + table("`brain/` | `a.md` | —")
    files = {"agents/_modele.md": section, "guide.md": section, "agents/a.md": f"```\n{section}\n```"}
    assert not load(files).world.scribes.whole


@pytest.mark.parametrize(
    "section",
    [
        table("`brain/` | Les marges des livres | —"),
        table("`brain/` | `a.md`, et les marges | —"),
        table("`<repo>/` | `<fichiers>` | <le reste>"),
        table("Relevé | Signal → `autre`", head="Action | Mécanisme"),
        "Là où il faut, voir `regles.md`.",
    ],
)
def test_words_are_never_taken_for_a_pattern(load, section):
    roster = roster_of(load, section)
    scope = roster.writers["plume"].scope
    assert scope.is_declared and not scope.excludes(["x.md"])
    assert {claim.as_shown for claim in scope.claims} <= {"a.md"}


@pytest.mark.parametrize(
    "words",
    [
        "`d/` (sauf `d/a.md`) et `e.md`",
        "`e.md`, `d/a.md` (lecture seule)",
        "`d/` s'il n'y a pas de `e.md`",
        "N'écrit jamais ailleurs que dans `e.md`.",
        "Il n'écrit rien d'autre que `e.md`.",
        "`f.md`, jamais `d/a.md` mais `e.md`",
        "Jamais `d/a.md`. Écrit dans `e.md`.",
    ],
)
@pytest.mark.parametrize(
    "form", [table("`brain/` | {} | —"), "- {}", table("`brain/` | `f.md` | —") + "\n\n{}"]
)
def test_a_restriction_in_the_midst_of_words_is_quoted_and_accuses_no_one(load, form, words):
    roster = roster_of(load, form.format(words))
    scope = roster.writers["plume"].scope
    assert not scope.excludes(["e.md"]) and roster.writers_of("d/a.md") == []
    assert [one_line(clause.files) for clause in scope.clauses if clause.unread] == [words.replace("`", "")]


@pytest.mark.parametrize(
    "section",
    [
        "> Plume ne persiste rien directement.\n\n" + table("Relevé | `autre`", head="Action | Mécanisme"),
        "Rien.",
        table(
            "QUAI | repos du port | Un commit de fusion | `plume:`",
            "❌ brain/ | — | **Interdit** | —",
            head="Zone | Repo | Ce qu'il écrit | Commit type",
        ),
    ],
)
def test_an_agent_may_be_barred_from_the_whole_world(load, section):
    roster = roster_of(load, section)
    assert roster.scribes == [] and roster.others[0].scope.excludes(["x.md"])


@pytest.mark.parametrize(
    ("one", "other", "overlaps"),
    [
        ("`d/<X>.md`", "`d/a.md`", True),
        ("`d/NNN-slug.md`", "`d/NNN-<titre>.md`", True),
        ("`d/NNN-slug.md`", "`d/README.md`", False),
        ("`d/<X>.md`", "`d/e/<X>.md`", False),
        ("`I.md ## Avis`", "`I.md ## avis`", True),
        ("`I.md ## Avis`", "`I.md ## Marées`", False),
        ("`I.md`", "`I.md ## Avis`", True),
        ("`I.md` sauf `## Avis`", "`I.md ## Avis`", False),
        ("`d/`, sauf `d/a.md`", "`d/a.md`", False),
    ],
)
def test_two_scribes_overlap_on_a_file_and_section(load, one, other, overlaps):
    files = {"agents/a.md": f"## Écrit où\n- {one}", "agents/b.md": f"## Écrit où\n- {other}"}
    assert load(files, audience="private").problems == [("scope-overlap", 2)] * overlaps


def test_a_brain_may_lie_in_a_folder_of_the_world(load):
    world = load({"x/cerveau/agents/a.md": "## Écrit où\n- `brain/n.md`"}).world
    assert world.scribes.whole.writers_of("x/cerveau/n.md")


def test_a_scribe_keeps_its_own_pack_but_not_its_identity(load):
    by_a = {"updated_by": '"@a-hwk-ui"'}
    files = {
        "agents/a/identity.md": front("## Écrit où\n- `n.md`", **by_a),
        "agents/a/notes.md": front(**by_a),
        "agents/b/notes.md": front(**by_a),
    }
    found = [f.path for f in load(files, audience="private").findings if f.rule == "updated-out-of-scope"]
    assert found == ["agents/a/identity.md", "agents/b/notes.md"]


def test_only_a_list_of_agents_must_be_whole_and_it_need_not_name_the_withheld(load):
    agents = {
        "agents/un.md": "x",
        "agents/mon_deux.md": "x",
        "agents/c.md": "x",
        "agents/d.md": front(export="no"),
    }

    def missing(path, text):
        return [f.message.split()[0] for f in load({**agents, path: text}, audience="private").findings]

    assert missing("agents/AGENTS.md", "un, mon_deux") == ["c"]
    assert missing("AGENTS.md", "un, mon_deux") == ["c"]
    assert missing("AGENTS.md", "Lancer un test avant de finir.") == []


_PIECES = {"a": "a", "1": "1", "/": "/", "<x>": "[^/]+", "-*": "-[^/]*", "-NNN-": r"-\d+-"}
_PATTERNS = st.lists(st.sampled_from(sorted(_PIECES)), max_size=5).map(lambda pieces: [*pieces, "a"])


@given(_PATTERNS, _PATTERNS, st.data())
def test_a_pattern_matches_like_its_regular_expression(one, other, data):
    first, second = ("".join(map(_PIECES.get, pieces)) for pieces in (one, other))
    path = data.draw(st.from_regex(first, fullmatch=True, alphabet="a1/-"))
    assert PathPattern("".join(one)).matches(path)
    assert PathPattern("".join(other)).matches(path) == bool(re.fullmatch(second, path))
    assert PathPattern("".join(one)).meets(PathPattern("".join(other))) or not re.fullmatch(second, path)


def test_many_placeholders_do_not_stall():
    assert not PathPattern("<x>a" * 40 + ".md").matches("a" * 200 + ".txt")
