"""What counts as a decision, and whether it still holds."""

import pytest

from ..helpers import front

OLD, NEW = "docs/adr/0001-use-oil.md", "docs/adr/0002-use-gas.md"


def decisions(load, files):
    return {each.label: each for each in load(files, audience="private").world.decisions}


@pytest.mark.parametrize(
    "old",
    [
        "# Use oil\n\n## Status\n\nSuperceded by [2. Use gas](0002-use-gas.md)\n\n## Context\nCold.",
        "# Use oil\n\n## Status\n\nAccepted\n\nSuperseded by ADR-2\n\n## Context\nCold.",
        front("# Use oil\nCold.", status="superseded by ADR-0002"),
        front("# Use oil\nCold.", status="accepted", superseded_by="0002-use-gas.md"),
        "# Use oil\n\n* Status: ~~accepted~~ **Superseded** by [the next](./0002-use-gas.md)",
        "# Use oil\n\n**Date**: 2026-01-02 · **Status**: Accepted → Superseded by “Use gas”",
        "# Use oil\n\n**Status:** Accepted (superseded by ADR 0002) **Date:** 2 March 2026",
        "# Use oil\n\n> This decision was replaced by [[0002-use-gas]].\n\n## Status\nAccepted",
        "# Use oil\n\n| | |\n|---|---|\n| Statut | Remplacée par ADR-002 |",
        "# Use oil\n\n| Status | Date |\n|---|---|\n| Superseded by #2 | 2026-01-02 |",
        "# Use oil\n## Status\nAccepted in May. It has since\nbeen superseded by ADR-2. Only history.",
        "# Use oil\n## Status\nAccepted\n\nIt served, but was later replaced by [2. Gas](0002-use-gas.md).",
        "# Use oil\n## Statut\nAcceptée en mai, puis remplacée en juin par l'ADR 2.",
        "# Use oil\n\n**Màj :** remplacée le 27 avril par « Use gas ».",
        "# Use oil\n\nNote: this record is now superseded by the ADR-0002.\n## Status\nAccepted",
        "# Use oil\n\nUpdate: superseded by Use gas.",
    ],
)
def test_a_record_names_its_successor(load, old):
    found = decisions(load, {OLD: old, NEW: "# Use gas\nWarm.", "other/adr/0002-paint.md": "# Paint\nRed."})
    assert (found["Use oil"].status, found["Use oil"].successor) == ("superseded", found["Use gas"])
    assert found["Use gas"].status == ""


@pytest.mark.parametrize(
    "sentence",
    [
        "The wick is replaced by ADR-2.",
        "It is not superseded by ADR-2.",
        "It will be superseded by ADR-2.",
        "If gas is cheap, this decision is superseded by ADR-2.",
        "Note: it is partly superseded by ADR-2.",
        "See ADR-9, superseded by ADR-2.",
        "Runtime: replaced by Node 2.",
        'Button: replaced by "Save".',
        "## Context\nIt was superseded by ADR-2.",
    ],
)
def test_a_sentence_about_something_else_retires_nothing(load, sentence):
    files = {OLD: front(f"# Use oil\n{sentence}", status="accepted"), NEW: "# Use gas\nWarm."}
    assert decisions(load, files)["Use oil"].status == "accepted"


def test_a_successor_outside_the_world_still_retires(load):
    found = decisions(load, {OLD: "# Use oil\n## Status\nAccepted. It is now superseded by ADR-9."})
    assert found["Use oil"].status == "superseded"


def test_a_status_waits_unless_it_is_known_to_be_settled(load):
    waiting = ["Proposed", "draft", "Pending approval", "en discussion", "à valider", "Not approved", "RFC"]
    settled = ["", "Accepted", "Approved", "Validée", "actif", "en vigueur", "Implemented", "Deprecated"]
    settled += ["écarté", "Non retenue"]
    files = {f"adr/{n}-x.md": f"# N{n}\nStatus: {status}" for n, status in enumerate(waiting + settled)}
    found = {each.number for each in decisions(load, files).values() if each.is_waiting}
    assert found == set(range(len(waiting)))


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ("Status: accepted\nSupersedes: ADR-0001", "superseded"),
        ("## Status\nAccepted\n\nSupersedes [1. Use oil](0001-use-oil.md)", "superseded"),
        ("Supersedes: ADR-0007, ADR-0001. Amends ADR-0009", "superseded"),
        ("Supersedes: ADR-0007. Amends ADR-0001", "accepted"),
        ("Status: proposed\nSupersedes: ADR-0001", "accepted"),
        ("Status: under review\nSupersedes: ADR-0001", "accepted"),
        ("Supersedes: ADR-0001 §2", "accepted"),
        ("Supersedes: the wick's length in [ADR-0001](0001-use-oil.md)", "accepted"),
        ("Supersedes: none, ADR-0001 stands", "accepted"),
        ("## Context\nSupersedes: ADR-0001", "accepted"),
        ("```\nSupersedes: ADR-0001\n```", "accepted"),
    ],
)
def test_a_successor_retires_only_what_it_wholly_replaces(load, claim, status):
    found = decisions(load, {OLD: front("# Use oil\nCold.", status="Accepted"), NEW: f"# Use gas\n{claim}"})
    assert found["Use oil"].status == status


@pytest.mark.parametrize(
    ("written", "status"),
    [
        ("✅ Accepted (2026-01-02)", "accepted"),
        ("Proposé — à revoir", "proposed"),
        ("REJECTED.", "rejected"),
        ("on hold", "on hold"),
        ("Implemented in v0.8", "Implemented"),
        ("Accepted — §2 superseded by ADR-0002", "accepted"),
        ("Partially superseded by ADR-0002", "Partially superseded"),
        ("{proposed | accepted}", ""),
    ],
)
def test_a_status(load, written, status):
    assert decisions(load, {OLD: f"# Use oil\n**Status:** {written}"})["Use oil"].status == status


def test_every_form_is_in_one_register(load):
    files = {
        "records/DECISIONS.md": "### [2026-03-05 10:00] @iris — Une clé\nUne seule.",
        "agents/iris/system/decisions.md": "### [2026-03-05 10:00] @iris — Une clé\nUne seule.",
        "records/IDEAS.md": "### [2026-03-06 10:00] @iris — Une idée\nPeut-être.",
        ".squad/team.md": "# Team",
        ".squad/decisions.md": "# Decisions\n## Rules\n### Be brief\n**By:** Bob, as asked\n\n"
        "### 2026-03-04: Use tabs\n**By:** Ada (Lead) and Bob\n#### Phase 1\n**Status:** Rejected\n"
        "## Governance\nAll agree.",
        ".squad/decisions/inbox/ada-knots.md": "# Decision: Knots\n**Author:** Ada\n**Date:** 2026-03-03",
        ".squad/templates/decisions.md": "### 2026-01-01: Example\n**By:** Nobody",
        "crew/decisions.md": "## 2026-03-02\n- Paint\n- Sand\n## 2026-03-01\n### Oil\nYes.\n### Wax\nNo.",
        "adr/0001-record-decisions.md": front("# Record\nText.", date="2026-02-01", deciders="[Cy, Di]"),
        "adr/README.md": "# Records\nAll of them.",
        "adr/process.md": "# How we decide\nSlowly.",
        "adr/0000-template.md": "# Title\nStatus: proposed",
        "skills/decision-making/notes.md": "# Deciding\nStatus: proposed",
    }
    found = load(files, audience="private").world.decisions
    assert [(each.label, each.moment.day, each.author, each.status) for each in found] == [
        ("Une clé", "2026-03-05", "@iris", ""),
        ("Use tabs", "2026-03-04", "Ada, Bob", ""),
        ("Knots", "2026-03-03", "Ada", ""),
        ("Paint", "2026-03-02", "", ""),
        ("Sand", "2026-03-02", "", ""),
        ("Oil", "2026-03-01", "", ""),
        ("Wax", "2026-03-01", "", ""),
        ("Record", "2026-02-01", "Cy, Di", ""),
        ("Be brief", None, "Bob", ""),
    ]


def test_an_entry_is_named_by_its_title_or_its_day_and_never_guessed(load):
    text = (
        "## 2026-01-01: Use oil\nStatus: Superseded by the decision of 2026-02-01\n"
        "## 2026-01-02: Use wood\nStatus: Superseded by 2026-03-01\n"
        "## 2026-01-03: Use peat\nCheap.\n"
        "## 2026-02-01: Use gas\nWarm.\n"
        "## 2026-03-01: Use coal\n**Supersedes:** 2026-01-03: Use peat\n"
        "## 2026-03-01: Use coke\nHot.\n"
    )
    found = decisions(load, {"decisions.md": text}).values()
    successors = {d.label: d.successor and d.successor.label for d in found if d.status == "superseded"}
    assert successors == {"Use oil": "Use gas", "Use wood": None, "Use peat": "Use coal"}


def test_undated_records_come_by_falling_number(load):
    assert list(decisions(load, {OLD: "# Use oil\nCold.", NEW: "# Use gas\nWarm."})) == ["Use gas", "Use oil"]


def test_a_log_may_mix_its_stamps_and_its_ways_to_sign(load):
    text = (
        "## 2026-01-01 — Huile\nDécidé par @milo. Statut : refusé.\n"
        "## [2026-01-02] Gaz\n- **Qui :** sacha\n"
        "## Bois (2026-01-03)\nIl chauffe.\n### Suite\nRien.\n"
    )
    found = decisions(load, {".squad/decisions.md": text}).values()
    assert [(each.label, each.moment.day, each.author, each.is_retired) for each in found] == [
        ("Bois", "2026-01-03", "", False),
        ("Gaz", "2026-01-02", "sacha", False),
        ("Huile", "2026-01-01", "@milo", True),
    ]


def test_a_status_that_replaces_another_is_not_replaced(load):
    found = decisions(load, {OLD: "# Huile\nFroid.", NEW: "# Gaz\n**Statut :** Acceptée (remplace ADR-001)"})
    assert (found["Gaz"].status, found["Huile"].successor) == ("accepted", found["Gaz"])


def test_a_status_history_and_a_date_outside_its_field(load):
    files = {
        OLD: "# Oil\n## Status\n- 2026-03-01: superseded by [[0002-use-gas]]\n- 2026-01-01: accepted",
        NEW: "# Gas\n## Status\nAccepted on 1 March 2026",
        "docs/adr/20260519-wax.md": front("## Context\nSoft.", titre="Wax", status="proposed"),
    }
    found = decisions(load, files)
    assert found["Oil"].successor is found["Gas"]
    assert [each.moment.day for each in found.values()] == ["2026-05-19", "2026-03-01", None]
