import pytest

from ..helpers import broken_links, front, text_of

REGISTER = """# Protocoles
## I. Communication
## P-001 — Un
Règle un.
**Source :** @ego · **Statut :** actif
---
## II. Agents
### P-002 — Deux
Règle deux.

**Statut :** Déprécié (par P-003) · **Niveau :** `pivot`
"""
SHEET = """# P-001 — Un

> **Source de vérité** : cette fiche.

## P-001 — Un

La règle entière. **Statut :** cité plus haut

### Gabarit

**Source :** @ego 2026-06-27 · **Implémenté par :** @a · **Statut :** suspendu · **Niveau :** `fondateur`

```
## P-999 — Modèle
**Statut :** proposé
```

---

*Pied de page*
"""


def test_each_number_comes_from_its_best_source(load):
    own = "## P-002 — Deux\n**Statut :** déprécié\n## P-003 — Trois\n**Statut :** proposé"
    loaded = load(
        {"PROTOCOLS.md": REGISTER, "docs/proto-p-001.md": SHEET, "agents/a/memory/protocols.md": own}
    )
    assert [(p["id"], p["label"], p["status"], p["source"], p["url"]) for p in loaded.api("protocols")] == [
        ("P-001", "P-001 — Un", "suspendu", "docs/proto-p-001.md", "protocols/p-001/"),
        ("P-002", "P-002 — Deux", "déprécié", "PROTOCOLS.md", "protocols/p-002/"),
        ("P-003", "P-003 — Trois", "proposé", "agents/a/memory/protocols.md", "protocols/p-003/"),
    ]
    assert loaded.problems == [("protocol-sources-differ", 3)]
    register = loaded.page("protocols/")
    assert [h.text for h in register.select("h2")][:2] == ["I. Communication", "II. Agents"]
    assert text_of(register.select_one(".ag-deprecated")) == "P-002 — Deux déprécié pivot"
    assert broken_links(loaded.output) == []


def test_a_sheet_shows_its_heading_once_and_all_its_text(load):
    page = load({"proto-p-001.md": front(SHEET, name="P-001 — Un")}).page("protocols/p-001/")
    assert [h.text for h in page.select("h1, h2, h3, .ag-subtitle")] == ["P-001 — Un", "Gabarit"]
    assert [text_of(fact) for fact in page.select(".ag-facts div")] == [
        "Source @ego 2026-06-27", "Implémenté par @a", "Statut suspendu", "Niveau fondateur",
    ]  # fmt: skip
    assert all(text in page.text for text in ("cette fiche", "cité plus haut", "P-999", "Pied de page"))


def test_a_withheld_sheet_gives_way_to_the_register(load):
    loaded = load({"PROTOCOLS.md": REGISTER, "proto-p-001.md": front(SHEET, draft="true")})
    assert loaded.api("protocols")[0]["status"] == "actif"


@pytest.mark.parametrize(
    "line",
    [
        "**Statut:** actif",
        "**Statut** : `Actif`",
        "**Statut :**actif",
        "> **Statut :** actif",
        "- **Statut :** ✅ actif",
    ],
)
def test_spellings_of_the_status(load, line):
    assert load({"PROTOCOLS.md": f"## P-001 - Un\nRègle.\n\n{line}"}).api("protocols")[0]["status"] == "actif"


def test_a_repeated_number_and_an_unknown_status_are_findings(load):
    loaded = load({"PROTOCOLS.md": "## P-001 — A\n**Statut :** flou\n## P-001 — B\nSecond texte."})
    assert loaded.problems == [("protocol-status", 1), ("protocol-duplicate", 3)]
    assert "Second texte." in loaded.page_of("PROTOCOLS.md").text


def test_a_subheading_that_cites_a_number_is_no_protocol(load):
    loaded = load({"PROTOCOLS.md": "## P-003 — A\n### P-001 en pratique\n**Statut :** ~~actif~~ déprécié"})
    assert [(p["id"], p["status"]) for p in loaded.api("protocols")] == [("P-003", "déprécié")]
