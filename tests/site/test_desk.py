"""The register of decisions, what needs the founder, and the home page."""

import pytest

from agentic_mkdocs_plugin.findings import STALE_RULES
from agentic_mkdocs_plugin.site.attention import Attention

from ..helpers import broken_links, front, resolved, text_of

RECORDS = {
    "adr/0001-oil.md": front("# Use oil\nCold.", status="superseded by ADR-0002", date="2025-12-01"),
    "adr/0002-gas.md": front("# Use gas\nWarm.", status="accepted", date="2026-02-01", deciders="Ada"),
    "adr/0003-sun.md": "# Use <b>sun\n## Status\nProposed",
}
SQUAD = {
    ".squad/team.md": "# Team",
    ".squad/agents/ada/charter.md": "# Ada — Lead",
    ".squad/templates/charter.md": front("# {Name}", date="2026-05-01", tags="crew"),
    ".squad/decisions.md": "### 2026-01-01: Use tabs\n**By:** Ada\n\n"
    "### 2026-02-01: Use spaces\n**By:** Ada\n**Supersedes:** Use tabs\n",
}


def protocol(number, rule, status="actif"):
    return f"## P-{number:03} — Règle\n{rule}\n\n**Statut :** {status}\n\n"


def stale(load, files):
    findings = load(files, audience="private").findings
    return sorted((each.rule, each.path, each.line) for each in findings if each.rule in STALE_RULES)


def matters(load, files, name):
    groups = Attention(load(files, audience="private").site.context).groups()
    return [matter for group in groups if group.name == name for matter in group.matters]


def test_a_superseded_decision_leads_to_its_successor_wherever_it_is_shown(load):
    loaded = load(RECORDS | SQUAD, audience="private")
    items = {item["label"]: item for item in loaded.api("decisions")}
    assert items["Use gas"] == {
        "source": "adr/0002-gas.md",
        "label": "Use gas",
        "url": "files/adr/0002-gas/",
        "date": "2026-02-01",
        "author": "Ada",
        "status": "accepted",
        "superseded_by": None,
    }
    for old, new, url in [
        ("Use oil", "Use gas", items["Use oil"]["url"]),
        ("Use tabs", "Use spaces", items["Use tabs"]["url"]),
        ("Use tabs", "Use spaces", "timeline/2026-01-01/"),
    ]:
        link = loaded.page(url).select_one(".ag-callout a")
        assert resolved(url, link["href"]) == items[old]["superseded_by"] == items[new]["url"]
    assert [text_of(each) for each in loaded.page("decisions/").select(".ag-deprecated a")] == [
        "Use tabs",
        "Use oil",
    ]
    assert "remplacée" in text_of(loaded.page("folders/adr/"))
    assert not broken_links(loaded.output)


def test_a_withheld_successor_leaves_no_trace(load):
    hidden = front("# Use CANARY\nSupersedes: ADR-0002", private="true")
    loaded = load(RECORDS | {"adr/0004-canary.md": hidden})
    assert "canary" not in str(loaded.output).lower()
    assert [item["status"] for item in loaded.api("decisions")] == ["accepted", "superseded", "proposed"]


def test_proposed_decisions_and_open_task_files_wait(load):
    files = RECORDS | {
        "backlog/tasks/a.md": front(status="To Do", assignee="['@ada']", dependencies="[task-24.1]"),
        "backlog/tasks/b.md": "# B\n**Status:** needs review",
        "backlog/tasks/c.md": front("- [ ] left", status="Done"),
        "backlog/tasks/d.md": front(status="Won't Do"),
        "backlog/tasks/_template.md": front(status="To Do"),
        "backlog/archive/tasks/e.md": front(status="To Do"),
        "TODO.md": "- [ ] sweep",
        "adr/0004-wind.md": "# Use wind\nStatus: en discussion\nAuthor: Ada",
        "tasks/how.md": "Prose.",
        "notes/f.md": front(status="in review"),
    }
    assert [(m.source, m.label, m.detail) for m in matters(load, files, "decisions")] == [
        ("adr/0004-wind.md", "Use wind", "en discussion · Ada"),
        ("adr/0003-sun.md", "Use <b>sun", "proposée"),
    ]
    assert sorted((m.source, m.line, m.seats) for m in matters(load, files, "task-files")) == [
        ("TODO.md", 1, ()),
        ("backlog/tasks/a.md", 2, ("ada",)),
        ("backlog/tasks/b.md", 1, ()),
    ]
    assert stale(load, files) == []
    assert text_of(load(files).page("folders/notes/").select_one(".ag-badge")) == "in review"


def test_the_founders_mail_comes_first(load):
    files = {
        f"agents/{to}/mail/inbox/orso-to-{to}-2026-09-1{day}.md": front(subject=to, status="unread")
        for day, to in enumerate(["ego", "iris", "vega"])
    }
    assert [each.seats for each in matters(load, files, "mail")] == [("ego",), ("vega",), ("iris",)]


@pytest.mark.parametrize(
    ("after", "is_answered"),
    [
        ("### [2026-09-09 03:00] @orso — Re: la clé", True),
        ("### [2026-09-02 03:10] @orso — Re: serrure", True),
        ("### [2026-09-05 03:10] @orso — Re:", True),
        ("### [2026-09-03 03:10] @orso — Re: facture", False),
        ("### [2026-09-02 03:05] @vega — Facture\n### [2026-09-02 03:10] @orso — Re: facture", False),
    ],
)
def test_what_answers_a_prompt(load, after, is_answered):
    chat = f"### [2026-09-02 03:00] @ego — Qui a pris la clé ?\n@orso ?\n\n{after}\nOui."
    found = matters(load, {"records/chat/corpus.md": chat}, "prompts")
    assert [(each.line, each.seats) for each in found] == ([] if is_answered else [(1, ("orso",))])


@pytest.mark.parametrize(
    ("path", "day", "is_stale"),
    [
        ("records/STATUS.md", "03-01", True),
        ("STATUS.md", "03-01", True),
        ("STATUS.md", "03-25", False),
        ("commands/status.md", "03-01", False),
    ],
)
def test_an_old_status(load, path, day, is_stale):
    files = {path: front(date=f"2026-{day}"), "records/FEED.md": "- [2026-04-01 09:00] @iris · Ronde"}
    assert stale(load, files) == [("stale-status", path, 1)] * is_stale


@pytest.mark.parametrize(
    ("path", "text", "is_stale"),
    [
        ("guide.md", "Applique P-002.", True),
        ("agents/iris/identity.md", "- Suit `P-002`\n- P-001 a remplacé autre chose", True),
        ("guide.md", "Follow ADR-1.", True),
        ("guide.md", "Follow [this](adr/0001-oil.md).", True),
        ("guide.md", "Applique P-001, P-0020 et ADR-0002.", False),
        ("guide.md", "P-002 est déprécié.", False),
        ("guide.md", "~~[P-002](adr/0001-oil.md)~~", False),
        ("guide.md", "From ADR-0001 to ADR-0002.", False),
        ("guide.md", "## Historique\nOn appliquait P-002.", False),
        ("notes/2026-01-01.md", "Applique P-002.", False),
        ("archive/guide.md", "Applique P-002.", False),
        ("adr/README.md", "- [Oil](0001-oil.md)", False),
    ],
)
def test_a_live_document_that_relies_on_a_retired_rule(load, path, text, is_stale):
    files = RECORDS | {"PROTOCOLS.md": protocol(1, "Un.") + protocol(2, "Deux.", "déprécié"), path: text}
    assert stale(load, files) == [("retired-rule", path, 1)] * is_stale


@pytest.mark.parametrize(
    ("sheet", "is_stale"),
    [("Un mot.\n\nLa **porte** ferme à 20 h. Sauf tempête.", False), ("La porte ferme à 21 h.", True)],
)
def test_a_sheet_against_the_register(load, sheet, is_stale):
    files = {"PROTOCOLS.md": protocol(1, "La porte ferme à 20 h."), "proto-p-001.md": protocol(1, sheet)}
    assert stale(load, files) == [("protocol-rules-differ", "proto-p-001.md", 1)] * is_stale


def test_paths_that_name_no_file(load):
    files = {
        "tools/log.sh": "",
        "agents/iris/identity.md": front(dependencies="[tools/, tools/log.sh, '@orso', numpy, skills/no/]"),
        "docs/a.md": front("Lis `docs/no.md`, `docs/{x}.md`, `far/no.md`.", source_vivante="docs/gone.md"),
    }
    assert [line[1:] for line in stale(load, files)] == [
        ("agents/iris/identity.md", 2),
        ("docs/a.md", 2),
        ("docs/a.md", 4),
    ]


@pytest.mark.parametrize(("level", "file"), [("pivot", "evolution.md"), ("fondateur", "DECISIONS.md")])
def test_a_turn_and_its_follow_up(load, level, file):
    files = {
        "records/LOG.md": f"- [2026-04-01 10:00] @iris · {level} · La porte reste ouverte.",
        "agents/iris/user/regard.g25.md": front(date="2026-03-02"),
        "agents/iris/user/evolution.md": "- [2026-03-02 10:00] Née.",
    }
    (note,) = (f for f in load(files, audience="private").findings if f.rule in STALE_RULES)
    assert note.message.endswith(f"Add a rewritten regard and an entry in {file}.")
    entry = "### [2026-04-01 11:00] @iris — Porte\nOuverte."
    files["agents/iris/user/regard.g25.md"] = front(date="2026-03-02", updated_at="2026-04-01")
    assert not stale(load, files | {"records/DECISIONS.md": entry, "agents/iris/user/evolution.md": entry})


def test_an_unnamed_layout_has_one_notice_and_templates_stay_out_of_lists(load):
    readme = "# Ferry\nIt sails.\n## Install\nLONG"
    loaded = load(SQUAD | {"README.md": readme, "secret.md": front(private="true")}, audience="private")
    for url in ("", "decisions/", "timeline/"):
        page = loaded.page(url)
        assert (len(page.select(".ag-unnamed")), page.select(".ag-withheld, .ag-badge--withheld")) == (1, [])
    assert loaded.page("files/secret/").select(".ag-withheld")
    home = text_of(loaded.page(""))
    assert ("It sails." in home, "LONG" in home, "Use spaces" in home) == (True, False, True)
    assert "{Name}" not in home + text_of(loaded.page("recent/"))
    assert "tags/" not in loaded.site.pages
    assert "squad" not in text_of(load(SQUAD | {"README.md": readme}).page(""))
