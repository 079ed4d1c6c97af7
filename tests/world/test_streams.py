import pytest

from agentic_mkdocs_plugin.source.tree import one_line

from ..helpers import broken_links, front, resolved, text_of

T1, T2, T3 = "[2026-07-22 20:42:33]", "[2026-07-23 08:00]", "[2026-08-01 09:00:00]"


@pytest.fixture
def stream(load):
    def read(text, path="records/LOG.md"):
        loaded = load({path: text}, audience="private")
        return loaded.world.streams[loaded.document(path)]

    return read


def bodies(found):
    return [one_line(entry.body) for entry in found.entries]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"### {T1} @a — Titre ⚡\n`pivot` — Texte.", ("@a", "pivot", "Titre ⚡", "Texte.")),
        (f"### {T2} @a-2.5 – Titre\n\n`Routine` - Texte.", ("@a-2.5", "routine", "Titre", "Texte.")),
        (f"## {T1} @a - Titre", ("@a", "", "Titre", "")),
        (f"### {T1} Titre — suite\nTexte.", ("", "", "Titre — suite", "Texte.")),
        (f"### {T1} @a\nPivot de la journée.", ("@a", "", "", "Pivot de la journée.")),
        (
            f"### {T1} T\n**Signal :** x\n**Niveau :** `fondateur`\nSuite",
            ("", "fondateur", "T", "Signal : x Suite"),
        ),
        (f"### {T1} Bilan · x\n- **Niveau :** `pivot` ⚡\n- y", ("", "pivot", "Bilan · x", "⚡ y")),
        (f"- {T1} log.sh · pivot · un · deux", ("log.sh", "pivot", "", "un · deux")),
        (f"- {T1} @a · `significatif` · **gras**", ("@a", "significatif", "", "gras")),
        (f"* {T2} pivot · texte", ("", "pivot", "", "texte")),
        (f"{T1} @a · texte", ("@a", "", "", "texte")),
        (f"- **{T1}** @a — texte\n  suite\n  - point", ("@a", "", "", "texte suite point")),
        (f"- {T1} un texte libre · encore", ("", "", "", "un texte libre · encore")),
        (f"- {T1} @a a rallumé", ("@a", "", "", "@a a rallumé")),
        ("- [22/07/2026]: mot", ("", "", "", "mot")),
    ],
)
def test_forms_of_an_entry(stream, text, expected):
    (entry,) = stream(text).entries
    assert (entry.author, entry.level, one_line(entry.title), one_line(entry.body)) == expected


def test_where_a_heading_entry_ends(stream):
    found = stream(
        f"# Log\nAvant.\n### {T1} A\nun\n## Partie\ndeux\n---\ntrois\n  - {T1} cité\n- {T2} B\n\nLibre.\n"
        f"### {T2} C\nquatre\n\n---\n## Août\n### {T3} D\ncinq\n***\nsix\n---\nPied."
    )
    assert bodies(found) == [f"un Partie deux trois {T1} cité", "B Libre.", "quatre", "cinq six"]
    assert (one_line(found.preamble), one_line(found.notes)) == ("Avant.", "Août Pied.")


def test_lines_without_bullets_are_entries_after_any_block(stream):
    assert bodies(stream(f"Avant\n{T1} a\n{T2} b\n> cité\n{T3} c")) == ["a", "b cité", "c"]


def test_a_stamp_in_a_code_block_starts_nothing(stream):
    code = f"### {T2} x\n- {T2} y\n{T2} z\n"
    (entry,) = stream(f"### {T1} A\n```\n{code}```").entries
    assert entry.body[0].value == code


def test_a_chat_entry_may_quote_stamped_bullets(stream):
    found = stream(f"### {T1} @ego — A\n- {T2} x\n{T2} y\n### {T3} B", "records/chat/c.md")
    assert bodies(found) == [f"{T2} x {T2} y", ""]


@pytest.mark.parametrize("markup", ["```\nx", "<div class=a>\nx", "<!-- x", "<script>"])
@pytest.mark.parametrize("start", ["### ", "- ", ""])
def test_open_markup_swallows_no_entry(stream, markup, start):
    assert len(stream(f"### {T1} A\n{markup}\n{start}{T2} B\n{start}{T3} C").entries) == 3


def test_entries_are_sorted_and_equal_times_keep_their_order(load):
    loaded = load({"records/FEED.md": f"- {T2} b\n- {T1} c\n- {T3} a\n- {T1} d\n- [2026-02-30] e"})
    assert [p.text for p in loaded.page("feed/").select(".ag-entry > p")] == list("abcde")
    assert loaded.problems == [("invalid-date", 5)]
    assert broken_links(loaded.output) == []


def test_an_event_written_twice_shows_once(load):
    mail = front("Salut", subject="Objet", date=T3[1:-1], to="b", **{"from": "a"})
    files = {
        "records/LOG.md": f"- {T1} @a · pivot · Né.\n- {T1} @b · Né.\n- {T2} @a · ok\n- {T2} @a · ok",
        "agents/a/user/evolution.md": f"- {T1} log · pivot · Né.\n- {T3} Seul.",
        "agents/b/user/evolution.md": f"- {T1} Né.\n- {T3} Seul.",
        "records/DECISIONS.md": f"### {T2} @a — Choix\nOui.",
        "agents/a/system/decisions.md": f"### {T2} @a — Choix\n\nOui.\n\n---",
        "agents/a/mail/sent/m.md": mail,
        "agents/b/mail/inbox/m.md": mail,
    }
    loaded = load(files, audience="private")
    shown = loaded.page("timeline/").select_one(".ag-page").text
    assert [shown.count(text) for text in ("Né.", "ok", "Seul.", "Choix", "Objet")] == [2, 2, 2, 1, 1]
    assert {s["source"]: s["entries"] for s in loaded.api("streams")}["records/LOG.md"] == 4
    assert broken_links(loaded.output) == []


def test_a_permalink_survives_new_entries_and_rotation(load):
    def permalink(files):
        page = load(files).page("feed/2026-07/")
        entry = next(li for li in page.select(".ag-entry") if "Cible" in li.text)
        return resolved("feed/2026-07/", entry.select_one(".ag-stamp")["href"])

    line = f"- {T1} @a · Cible\n"
    later = {
        "records/FEED.md": "".join(f"- [2026-08-01 10:{n // 60}:{n % 60:02}] x\n" for n in range(300)),
        "records/feed/2026-07.md": f"- {T1} @b · avant\n{line}- {T1} @a · après\n- {T2} @a · x",
        "agents/a/user/evolution.md": f"- {T1} @a · autre",
    }
    assert (
        permalink({"records/FEED.md": line})
        == permalink(later)
        == "timeline/2026-07-22/#feed_20260722-204233-a"
    )


def test_long_streams_are_paginated_by_month_and_whole(load):
    lines = [f"- [2026-0{6 + n % 2}-01 10:{n // 60:02}:{n % 60:02}] mot{n}" for n in range(450)]
    loaded = load({"agents/a/user/evolution.md": "Avant.\n\n" + "\n".join(lines) + "\n\nAprès."})
    base = "agents/a/evolution/"
    pages = [
        f"{base}{month}/{number}" for month in ("2026-07", "2026-06") for number in ("", "page-2/", "page-3/")
    ]
    shown = [p.text for url in pages for p in loaded.page(url).select(".ag-entry > p")]
    assert shown == [f"mot{n}" for n in (*range(449, 0, -2), *range(448, -1, -2))]
    assert "Avant." in text_of(loaded.page(base))
    assert "Après." in text_of(loaded.page(base))


def test_a_footnote_follows_its_entry(load):
    loaded = load({"records/FEED.md": f"- {T1} a[^n]\n- {T2} b[^n]\n\n[^n]: La note."})
    assert "La note." in loaded.page("timeline/2026-07-22/").text
    assert broken_links(loaded.output) == []


def test_a_chat_reply_keeps_its_rules_and_headings(stream):
    reply = "Voici.\n\n---\n\n## Plan\nun\n\n---\n## Fin"
    found = stream(f"### {T1} @iris — Re: a\n{reply}\n\n---\n### {T2} @ego\n{reply}", "records/chat/c.md")
    assert (bodies(found), found.notes) == (["Voici. Plan un Fin"] * 2, [])


@pytest.mark.parametrize("start", ["### ", "- "])
@pytest.mark.parametrize(
    ("between", "own", "loose"),
    [
        ("---\n## Août", "", "Août"),
        ("## 2026\n## Août\n---", "", "2026 Août"),
        ("---\n## Suite\ntexte", "Suite texte", ""),
        ("texte\n\n---\n## Août", "texte", "Août"),
    ],
)
def test_between_two_entries_only_a_grouping_heading_is_no_ones(stream, start, between, own, loose):
    found = stream(f"{start}{T1} @iris\n\n{between}\n{start}{T2} @orso")
    assert (bodies(found)[0], one_line(found.notes)) == (own, loose)


@pytest.mark.parametrize(
    ("body", "path"),
    [
        ("> **Niveau :** pivot", "records/LOG.md"),
        ("Orso a écrit ceci :\n\n**Niveau :** pivot", "records/LOG.md"),
        ("Orso a écrit ceci :\n**Niveau :** pivot", "records/LOG.md"),
        ("x\n#### Modèle\n**Niveau :** pivot", "records/LOG.md"),
        ("x\n\n**Niveau :** pivot", "records/chat/c.md"),
    ],
)
def test_a_quoted_level_stays_text(stream, body, path):
    (entry,) = stream(f"### {T1} @iris — A\n{body}", path).entries
    assert (entry.level, "Niveau : pivot" in one_line(entry.body)) == ("", True)


@pytest.mark.parametrize(
    ("heading", "when", "title"),
    [
        ("### 2026-01-02: Use tabs", "2026-01-02", "Use tabs"),
        ("### 2026-06-08T18:52:23Z: Use tabs", "2026-06-08T18:52:23+00:00", "Use tabs"),
        ("## Use tabs (2026-03-22)", "2026-03-22", "Use tabs"),
        ("## Fix (#12) (2026-03-22T06:44Z)", "2026-03-22T06:44:00+00:00", "Fix (#12)"),
        ("## 📌 2026-01-02 — Use tabs", "2026-01-02", "Use tabs"),
        ("#### **2026-01-02** - Use tabs", "2026-01-02", "Use tabs"),
        ("## Use tabs — March 20, 2026", "2026-03-20", "Use tabs"),
        ("## 1er août 2026 : Tabulations", "2026-08-01", "Tabulations"),
        ("## Use tabs - 22/07/2026", "2026-07-22", "Use tabs"),
        ("## Notes (2026-03-23 incident)", "2026-03-23", "Notes (2026-03-23 incident)"),
        ("## Notes (captured 2026-03-23)", "2026-03-23", "Notes (captured 2026-03-23)"),
        ("## 2026-01-02", "2026-01-02", ""),
    ],
)
def test_without_stamps_a_dated_heading_is_an_entry(stream, heading, when, title):
    found = stream(f"# Log\nAvant.\n\n{heading}\n**By:** Ada (lead), Bob\n\n# Sans date\nAprès.")
    (entry,) = found.entries
    assert (entry.moment.iso, one_line(entry.title), entry.author) == (when, title, "Ada")
    assert (one_line(found.preamble), one_line(found.notes)) == ("Avant.", "Sans date Après.")


@pytest.mark.parametrize(
    "heading", ["## v2026-01-02-rc notes", "## From 2026-01-02 on", "## 2026-07", "## May 2026"]
)
def test_other_headings_are_no_entries_and_the_stream_says_so(load, heading):
    loaded = load({"records/LOG.md": f"{heading}\nx"}, audience="private")
    assert [(f.rule, f.line) for f in loaded.findings] == [("no-entry", 1)]


def test_beside_stamps_a_dated_heading_gets_a_note(load):
    loaded = load({"records/LOG.md": f"### {T1} A\nx\n### 2026-07-23: B\ny\n### {T3} C"})
    assert (len(loaded.world.timeline), [(f.rule, f.line) for f in loaded.findings]) == (
        2,
        [("unstamped-heading", 3)],
    )


def squad_stream(load, text, path="decisions.md"):
    loaded = load({".squad/team.md": "x", f".squad/{path}": text}, audience="private")
    return loaded.world.streams[loaded.document(f".squad/{path}")]


A, B = "### 2026-04-02: A\n**By:** Ada\n", "### 2026-04-05: B\nb\n"


@pytest.mark.parametrize(
    ("text", "own", "loose"),
    [
        (f"{A}## Why\nw\n### More\nm\n## Ruling\nr\n{B}", "Why w More m Ruling r", ""),
        (f"## Active\n{A}## Why\nw\n", "Why w", "Active"),
        (f"## Active\n{A}\na\n## Why\nw\n{B}", "a Why w", "Active"),
        (f"{A}\na\n## Why\nw\n## May\n{B}", "a Why w", "May"),
        (f"{A}### Why\nw\n{B}", "Why w", ""),
        (f"## Active\n{A}\na\n## Governance\ng\n", "a", "Active Governance g"),
        (f"{A}\na\n### Undated\nu\n{B}", "a", "Undated u"),
        (f"{A}## Why\nw\n# Another\nu\n{B}", "Why w", "Another u"),
        (f"{A}## Why\nw\n### Another\n**By:** Bob\n{B}", "Why w", "Another By: Bob"),
    ],
)
def test_a_dated_entry_keeps_its_sections_and_no_other(load, text, own, loose):
    found = squad_stream(load, text)
    assert (bodies(found)[0], one_line(found.outside_entries)) == (f"By: Ada {own}", loose)
    assert found.document.label == "Decisions"


@pytest.mark.parametrize("gap", ["\n", "\n\n", "\n- "])
def test_a_team_update_is_an_entry(load, gap):
    updates = ("📌 **Team update (2026-03-23T23-15Z — Wave 1):** One.", "📌 Team update (2026-03-24): Two.")
    text = gap.join(("### Old (2025-07-25)\nGate.", *updates)) + "\n## Notes\nLoose."
    found = squad_stream(load, text, "agents/ada/history.md")
    assert [(e.moment.iso[:16], one_line(e.title), one_line(e.body)) for e in found.entries] == [
        ("2025-07-25", "Old", "Gate."),
        ("2026-03-23T23:15", "Wave 1", "One."),
        ("2026-03-24", "Team update", "Two."),
    ]
    assert one_line(found.notes) == "Notes Loose."


@pytest.mark.parametrize("stamp", ["20260302T091500Z", "2026-03-02T09-15-00-123Z", "2026-03-02T0915Z"])
def test_a_stamp_without_colons_dates_a_file_or_a_heading(load, stamp):
    for found in (squad_stream(load, "# T", f"log/{stamp}-ada.md"), squad_stream(load, f"### {stamp}: T")):
        assert [(e.moment.iso, one_line(e.title)) for e in found.entries] == [
            ("2026-03-02T09:15:00+00:00", "T")
        ]
