"""The public gets dates and no past."""

import re
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agentic_mkdocs_plugin.privacy import past

from ..helpers import CONFIG, build, front, git, read_site
from .repository import Repository

SECRET = front("zzsecret", private="true")
PACK = {"agents/x/identity.md": "x", "agents/x/user/evolution.md": "un"}


def test_no_old_text_and_no_trace_of_git(repository, tmp_path):
    old = {
        "a.md": front("zzbody", title="zztitle"),
        "zzpath.md": "Le même.",
        "zzgone.md": "x",
        "agents/x.md": front(name="zzname", status="zzstatus"),
        "PROTOCOLS.md": "## P-001 — zzname\n**Statut :** zzstatus\n## P-002 — zzgone\nzzrule",
        "sessions/s.md": "### @x\n#1 zzoption\n#2 autre",
        "records/FEED.md": "- [2026-09-01 10:00] @zzauthor · zzentry",
        "Dupont.md": "Dupont",
    }
    new = {
        "a.md": "a", "zzpath.md": None, "b.md": "Le même.", "zzgone.md": None, "agents/x.md": "x",
        "PROTOCOLS.md": "## P-001 — Un\n**Statut :** actif", "sessions/s.md": "### @x\n#1 autre",
        "records/FEED.md": "- [2026-09-01 10:00] @x · Rien", "Dupont.md": "Dupont, encore",
    }  # fmt: skip
    config = CONFIG.replace("world: world", "world: .") + "      redact: [Dupont]\n"
    repository.commit(1, old | {"mkdocs.yml": config, "docs/.keep": ""}).commit(
        2, new, "zzmessage\n\nAgent: zzagent"
    )
    build(repository.root, "-o", tmp_path / "site")
    site = read_site(tmp_path / "site")
    ids = git(repository.top, "log", "--format=%h").stdout.split()
    forbidden = re.compile("|".join(["zz[a-z]{4}", "Dupont", "essai@", *ids]).encode())
    texts = [
        data for path, data in site.items() if not path.startswith("assets/") or "/search-index/text/" in path
    ]
    assert not any(map(forbidden.search, [*texts, repository.changes("--audience", "public").encode()]))
    assert not any(path.startswith(("history/", "attention/", "seats/")) for path in site)
    assert "Document modifié: █████" in site["changes/atom.xml"].decode()
    assert "zzpath" in repository.changes()


@pytest.mark.parametrize("same_day", [False, True])
def test_a_history_starts_when_the_file_last_became_public(repository, same_day):
    repository.commit(1, {"a.md": "un"}).commit(2, {"a.md": "deux"})
    repository.commit(4 if same_day else 3, {"a.md": SECRET}, hour=1).commit(4, {"a.md": "trois"})
    assert repository.changes("--audience", "public") == "2026-09-04\n  New document: a  [a.md]\n"


def test_consent_and_kind_are_read_as_they_were(repository):
    repository.commit(1, {"a.md": front("un"), "b.md": front("un", publish="true", section_type="mail")})
    repository.commit(2, dict.fromkeys(("a.md", "b.md"), front("deux", publish="true")))
    for options, first_day in (({"explicit": True}, []), ({}, ["a.md"])):
        days = repository.site(**options).site.context.story.days
        assert [news.source for day in days if day.day == "2026-09-01" for news in day.news] == first_day


def test_a_file_that_is_public_only_on_disk_has_no_history(repository):
    repository.commit(1, {"a.md": "a", "b.md": "b"}).commit(2, {"a.md": SECRET}).edit({"a.md": "a"})
    assert repository.days() == {"b.md": 1}
    assert repository.told("public") == {("added", "document", "b.md")}


OWN = CONFIG.replace("world: world", "world: .")
MAP = "| Scribe | Exportable |\n|---|---|\n| x | {} |"
GATES = {
    "identity": ("agents/x/identity.md", SECRET, "x"),
    "deleted identity": ("agents/x/identity.md", SECRET, None),
    "catalogue": ("agents/CATALOG.yml", "- id: x\n  export: false", "- id: x"),
    "deleted catalogue": ("agents/CATALOG.yml", "- id: x\n  export: false", None),
    "gitignore": (".gitignore", "agents/x/", "*.tmp"),
    "README": ("agents/x/README.md", SECRET, "Lisez."),
    "reviewed": ("mkdocs.yml", f"{OWN}      reviewed: [a.md]\n", OWN),
    "scribe map": ("todo/carte.md", MAP.format("non"), MAP.format("oui")),
    "withhold": ("mkdocs.yml", f"{OWN}      withhold: [agents/x/]\n", OWN),
    "broken configuration": ("mkdocs.yml", f"{OWN}      withhold: [\n", OWN),
}


@pytest.mark.parametrize(("path", "closed", "opened"), GATES.values(), ids=GATES)
def test_what_happened_while_another_file_withheld_it_does_not_count(repository, path, closed, opened):
    def told():
        return re.findall(
            r"(?m)^(2026\S+)(?:\n  .*)*\n  (.*): evolution", repository.changes("--audience", "public")
        )

    repository.commit(1, PACK | {"docs/.keep": "", "a.md": "a", path: closed})
    repository.commit(2, {"agents/x/user/evolution.md": "deux"}).edit({path: opened})
    assert told() == []
    repository.commit(3, {})
    assert told() == []
    repository.commit(4, {"agents/x/user/evolution.md": "trois"})
    assert told() == [("2026-09-04", "Document edited")]


def test_a_spent_budget_withholds_what_it_could_not_judge(repository, monkeypatch):
    repository.commit(1, PACK | {".gitignore": "agents/x/"}).commit(2, {".gitignore": "*.tmp"})
    repository.commit(3, {".gitignore": "*.bak"}).commit(4, {"a.md": "a"})
    for budget in (past.MAX_DECISIONS, 2, 0):
        monkeypatch.setattr(past, "MAX_DECISIONS", budget)
        assert repository.days() == {"a.md": 4}


def test_an_edit_that_the_public_cannot_see_is_not_told(repository):
    log = entry(1) + "<!--\n{}-->\n"
    repository.commit(1, {"a.md": "Vu Dupont <!-- un -->", "records/LOG.md": log.format("")})
    repository.commit(2, {"a.md": "Vu Durand <!-- deux -->", "records/LOG.md": log.format(entry(2))})
    days = repository.site(redact=(re.compile(r"Du\w+"),)).site.context.story.days
    assert [day.day for day in days] == ["2026-09-01"]


def test_nor_is_an_edit_to_a_private_section_a_hidden_field_or_a_masked_secret(repository):
    for day, word in enumerate(("premier8472", "second19305"), 1):
        text = f"Vu. DB_PASSWORD={word}\n\n## Notes privées\n{word}\n"
        repository.commit(day, {"a.md": front(text, salaire=word)})
    assert "2026-09-02" in repository.changes()
    assert "2026-09-02" not in repository.changes("--audience", "public")


def entry(day):
    return f"- [2026-09-{day:02} 09:00] @a · jour {day}\n"


PUBLIC_DAYS = {
    2: {"agents/a/identity.md": "a", "a.md": "un", "records/LOG.md": entry(2)},
    4: {"a.md": "deux", "records/LOG.md": entry(2) + entry(4), "late.md": "enfin"},
    6: {"PROTOCOLS.md": "## P-001 — Un\n**Statut :** actif", "agents/a/user/regard.g25.md": "Je vois."},
}
FLAGGED = [
    "late.md",
    "agents/a/charter.md",
    "agents/b.md",
    "proto-p-001.md",
    "records/FEED.md",
    "sessions/s.md",
]
UNFLAGGED = ["agents/a/mail/m.md", "agents/a/user/versions/regard.g25.2026-01-01-101010.md", "todo/t.md"]
withheld_commits = st.lists(
    st.tuples(
        st.integers(1, 7), st.sampled_from(FLAGGED + UNFLAGGED), st.sampled_from(["un", entry(4), None])
    ),
    max_size=8,
)


def public_site(commits):
    with tempfile.TemporaryDirectory() as folder:
        repository = Repository(Path(folder))
        for day in range(1, 8):
            for path, text in ((path, text) for when, path, text in commits if when == day):
                if (text or (repository.root / path).exists()) and (path != "late.md" or day <= 4):
                    repository.commit(
                        day, {path: text and (front(text, draft="true") if path in FLAGGED else text)}, hour=9
                    )
            if day in PUBLIC_DAYS:
                repository.commit(day, PUBLIC_DAYS[day])
        return repository.site().output


@pytest.fixture(scope="module")
def alone():
    return public_site([])


@settings(max_examples=20)
@given(commits=withheld_commits)
def test_commits_of_withheld_files_change_no_public_byte(alone, commits):
    assert "changes/atom.xml" in alone
    assert public_site(commits) == alone
