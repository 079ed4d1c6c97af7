import pytest

from agentic_mkdocs_plugin.world.protocol_status import STATUSES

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


FOOTER = "**Source :** @ego · **Formalisé par :** @a · **Date :** 2026-01-02 · **Statut :** actif"
ACTIVE = f"## P-001 — Un\nRègle.\n\n{FOOTER}\n"


def sheet(load, text, **files):
    return load({"proto-p-001.md": text, **files})


def rules(loaded):
    return [rule for rule, _ in loaded.problems]


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("**Statut :** actif → déprécié", "déprécié"),
        ("**Statut :** `proposé` -> `actif` => `suspendu` (mai)", "suspendu"),
        ("**Statut :** suspendu puis réactivé", "actif"),
        ("**Statut :** déprécié → P-002", "déprécié"),
        ("**Statut : déprécié**", "déprécié"),
        ("**Date : 2026-01-02** · **Statut : SUSPENDU** depuis mai", "suspendu"),
        ("Voir plus bas. **Statut : déprécié**", "déprécié"),
        ("Statut : abrogé", "déprécié"),
        ("*Status:* deprecated", "déprécié"),
        ("| | |\n|---|---|\n| **Statut** | suspendu |", "suspendu"),
        ("| Date | Statut |\n|---|---|\n| 2026-01-02 | proposé |", "proposé"),
        ("### Statut\n\nDéprécié.", "déprécié"),
        ("### Statut : suspendu", "suspendu"),
        ("**Statut :**\ndéprécié", "déprécié"),
        ("**Statut — déprécié**", "déprécié"),
        ("**Statut :** **SUSPENDU** : voir P-009", "suspendu"),
        ("**Statut :** ⛔ **Déprécié :** remplacé par P-009", "déprécié"),
        (f"{FOOTER} (§2 abrogé)\n\n## Amend. 2026-05-01\n**Statut :** suspendu", "suspendu"),
        (f"{FOOTER}\n\n## Mise à jour du 3 mai\n\nLe protocole est suspendu.", "suspendu"),
        (f"{FOOTER}\n\n### Gabarit\n\nStatut : en cours", "actif"),
        (f"Le protocole déprécié reste au registre.\n\n{FOOTER}", "actif"),
        ("**DÉPRÉCIÉ** : remplacé par P-002", "déprécié"),
        (f"- **déprécié** : reste au registre\n- **suspendu** : attend\n\n{FOOTER}", "actif"),
        (f"**Proposé par :** @a\n\nUn agent reste\nsuspendu le temps du vote.\n\n{FOOTER}", "actif"),
        (f"> ~~SUSPENDU~~\n\n{FOOTER}", "actif"),
    ],
)
def test_a_status_is_read_in_any_form(load, text, status):
    loaded = sheet(load, f"# P-001 — Un\nRègle.\n\n{text}")
    assert (loaded.api("protocols")[0]["status"], loaded.problems) == (status, [])
    assert loaded.world.protocols[1].certain


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        (f"{FOOTER} (§2 abrogé)", "Statut : actif (§2 abrogé)"),
        (f"{FOOTER} — §2 → abrogé", "Statut : actif — §2 → abrogé"),
        (f"{FOOTER} du 27 juin au 20 août — déprécié", "Statut : actif du 27 juin au 20 août — déprécié"),
        (f"{FOOTER} · **Remplacé par :** P-002", "Statut : actif · Remplacé par : P-002"),
        (f"> Depuis mai, il est déprécié.\n\n{FOOTER}", "Depuis mai, il est déprécié."),
        (f"Obsolète : se dit d’un fichier.\n\n{FOOTER}", "Obsolète : se dit d’un fichier."),
        (f"{FOOTER}\n\n## Amend. 2026-05-01 — Dépréciation", "Amend. 2026-05-01 — Dépréciation"),
        (f"{FOOTER}\n\n## Amend. 2026-05-01\n@ego le suspend.", "@ego le suspend."),
        (f"{FOOTER}\n\n## Historique\n- 1er mai — **Statut :** suspendu", "1er mai — Statut : suspendu"),
    ],
)
def test_any_other_status_word_is_quoted_and_not_guessed_at(load, text, quoted):
    loaded = sheet(load, f"# P-001 — Un\nRègle.\n\n{text}")
    protocol = loaded.world.protocols[1]
    assert (protocol.status, protocol.certain) == ("actif", False)
    assert rules(loaded) == ["protocol-status-conflict"]
    assert text_of(loaded.page("protocols/p-001/").select_one(".ag-doubts q")) == quoted
    assert text_of(loaded.page("protocols/").select_one(".ag-doubt")) == quoted
    assert loaded.api("protocols")[0]["certain"] is False


def test_a_sheet_may_have_words_after_its_number(load):
    loaded = load({"PROTOCOLS.md": ACTIVE, "docs/proto-p-001-le-silence.md": "**Statut :** déprécié"})
    assert loaded.api("protocols")[0]["status"] == "déprécié"


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (f"> ⚠️ **DÉPRÉCIÉ** — voir P-002\n\n{ACTIVE}", "déprécié"),
        (f"> [!WARNING]\n> Ce protocole est suspendu depuis mai.\n\n{ACTIVE}", "suspendu"),
        (f"> **Attention :** P-001 a été abrogé.\n\n{ACTIVE}", "déprécié"),
        (f"> **OBSOLÈTE** ne plus suivre\n\n{ACTIVE}", "déprécié"),
        (f"> Ce protocole n’est plus en vigueur.\n\n{ACTIVE}", "déprécié"),
        (f"{ACTIVE}\n**Statut :** déprécié", "déprécié"),
        (f"**Statut : déprécié**\n\n{ACTIVE}", "déprécié"),
        (f"{ACTIVE}\n**Remplacé par :** P-002", "déprécié"),
        (ACTIVE.replace("Un", "Un (déprécié)"), "déprécié"),
        (front(ACTIVE, status="deprecated"), "déprécié"),
        (front(ACTIVE.replace("actif", "suspendu"), statut="actif"), "suspendu"),
    ],
)
def test_of_two_statuses_the_less_active_shows_with_a_warning(load, text, status):
    loaded = sheet(load, text)
    assert (loaded.api("protocols")[0]["status"], rules(loaded)) == (status, ["protocol-status-conflict"])


@pytest.mark.parametrize(
    "text", ["", "**Statut :**", "**Statut :** actif → à revoir", "**Statut :** ~~actif~~"]
)
def test_the_register_never_decides_for_a_sheet(load, text):
    loaded = sheet(load, f"# P-001 — Un\nRègle.\n\n{text}", **{"PROTOCOLS.md": ACTIVE})
    assert loaded.api("protocols")[0]["status"] not in STATUSES and "protocol-status" in rules(loaded)
    assert not loaded.page("protocols/p-001/").select(".ag-lede .ag-status--actif")


@pytest.mark.parametrize("path", ["proto-p-001.md", "PROTOCOLS.md"])
@pytest.mark.parametrize(
    "amendment",
    [
        "### Amend. 2026-03-04\n**Date :** 2026-03-04 · **Statut :** suspendu · **Niveau :** pivot",
        "## Amendement du 4 mars\n- **Statut :** actif → suspendu\n- **Niveau :** pivot",
        "## Amend. 2026-05-06\n**Statut :** suspendu\n## Amend. 2026-03-04\nStatut : actif · Niveau : pivot",
        "**Amendement (2026-03-04).** Trop de bruit.\n\n**Niveau :** pivot\n\n**SUSPENDU** jusqu’en mai.",
        "## P-001 — Amendement\n**Statut :** suspendu · **Niveau :** pivot",
    ],
)
def test_an_amendment_changes_only_the_facts_that_it_names(load, path, amendment):
    loaded = load({path: f"{ACTIVE}\n{amendment}"})
    [protocol] = loaded.world.protocols.values()
    assert (protocol.status, protocol.level, loaded.problems) == ("suspendu", "pivot", [])
    page = loaded.page("protocols/p-001/")
    facts = [text_of(fact) for fact in page.select(".ag-facts div")]
    assert (
        facts[:3] == ["Source @ego", "Formalisé par @a", "Date 2026-01-02"] and "suspendu" in facts[3].lower()
    )
    assert "Amend" in page.text


def test_an_amendment_at_the_end_of_a_register_goes_to_the_protocol_that_it_names(load):
    text = f"{ACTIVE}\n{ACTIVE.replace('001', '002')}\n## Amend. 2026-03-04 — P-001\n**Statut :** déprécié"
    assert [p["status"] for p in load({"PROTOCOLS.md": text}).api("protocols")] == ["déprécié", "actif"]


def test_facts_may_take_a_line_each(load):
    page = sheet(
        load, "Règle.\n\n- **Date :** 2026-01-02\n- **Statut :** actif\n- **Niveau :** pivot\n- Suite."
    )
    page = page.page("protocols/p-001/")
    assert [text_of(fact) for fact in page.select(".ag-facts dt")] == ["Date", "Statut", "Niveau"]
    assert [text_of(item) for item in page.select("li")] == ["Suite."]


@pytest.mark.parametrize(
    "text", ["Voir `P-001`.", front(sources="[P-001]"), front(sources='["session du 3, P-001 §2"]')]
)
def test_a_code_span_or_a_source_cites_a_protocol(load, text):
    page = load({"PROTOCOLS.md": ACTIVE, "note.md": text}).page("protocols/p-001/")
    assert [text_of(link) for link in page.select(".ag-citations a")] == ["note"]


@pytest.mark.parametrize(
    ("text", "certain"),
    [
        ("> **RETIRED 2026-06-30.** Kept for the record.", False),
        ("> **IMPORTANT :** relire avant.", True),
        ("### Amendement 1\n**Statut :** proposé", True),
    ],
)
def test_an_unknown_banner_casts_doubt_and_a_proposed_amendment_waits(load, text, certain):
    protocol = load({"PROTOCOLS.md": f"## P-001 — Un\n**Statut :** actif\n\n{text}"}).api("protocols")[0]
    assert (protocol["status"], protocol["certain"]) == ("actif", certain)
