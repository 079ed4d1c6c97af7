import json
import re
from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from agentic_mkdocs_plugin.history import rewind, story
from agentic_mkdocs_plugin.history.compare import changes
from agentic_mkdocs_plugin.history.excerpts import excerpts
from agentic_mkdocs_plugin.history.record import items
from agentic_mkdocs_plugin.layouts.layout import choose_layout
from agentic_mkdocs_plugin.privacy.selection import Selection
from agentic_mkdocs_plugin.settings import Settings
from agentic_mkdocs_plugin.source.sources import source_from
from agentic_mkdocs_plugin.world.assembly import World

from ..helpers import broken_links, front, run, text_of

FEED = "records/FEED.md"
LAYOUT = choose_layout([FEED], Settings())
REGARD = "agents/iris/user/regard.g25.md"


def entries(numbers):
    return "".join(f"- [2026-09-01 10:00:{n % 60:02}] @iris · veille numéro {n}\n" for n in numbers)


def register(status):
    return f"## P-001 — Lampe\nAllumer.\n\n**Statut :** {status}\n"


def lines(loaded):
    return [text_of(line) for line in loaded.page("changes/").select("[data-news]")]


def test_a_night_is_told_in_the_terms_of_the_world(repository):
    before = {"agents/iris/identity.md": "x", REGARD: "Je doute.", "PROTOCOLS.md": register("actif")}
    repository.commit(1, before | {FEED: entries([1]), "a.md": "a", "b.md": "b", "c.md": "c"})
    repository.commit(
        2, {FEED: entries([2, 1]), "agents/orso.md": "o", REGARD: "Je crois.", "a.md": "A"}, hour=1
    )
    proposed = "## P-002 — Corne\n**Statut :** proposé"
    repository.commit(2, {FEED: entries([3, 2, 1]), "PROTOCOLS.md": register("suspendu") + proposed})
    repository.commit(2, {"sessions/s.md": "### @iris scoring:pour", "b.md": None, "c.md": None, "d.md": "c"})
    repository.edit({"a.md": "encore"})
    assert repository.changes(since="HEAD~3").splitlines() == [
        "Not committed yet",
        "  Document edited: a  [a.md]",
        "2026-09-02",
        "  Agent born: orso  [agents/orso.md]",
        "  New session: s (Majority for)  [sessions/s.md]",
        "  Status changed: P-001 — Lampe (actif → suspendu)  [PROTOCOLS.md]",
        "  Protocol proposed: P-002 — Corne (proposé)  [PROTOCOLS.md]",
        f"  Regard rewritten: regard.g25 · @iris  [{REGARD}]",
        f"  2 entries added: FEED · @iris  [{FEED}]",
        "    veille numéro 3",
        "    veille numéro 2",
        "  Document edited: a  [a.md]",
        "  Removed: b (b.md)  [b.md]",
        "  Moved: d (c.md → d.md)  [d.md]",
    ]
    assert repository.changes(since="2026-09-02") == repository.changes(since="HEAD~3")
    rows = json.loads(repository.changes("--format", "json", since="HEAD"))
    assert rows == [{"change": "changed", "kind": "document", "source": "a.md", "label": "a"}]

    for audience in ("private", "public"):
        loaded = repository.site(audience)
        assert broken_links(loaded.output) == []
    assert "2 entrées ajoutées FEED · @iris veille numéro 3veille numéro 2" in lines(loaded)
    assert "timeline/2026-09-01/#" in loaded.page("changes/").select_one(".ag-news__entries a")["href"]
    feed = ElementTree.fromstring(loaded.output["changes/atom.xml"])
    assert [each.findtext("{*}title") for each in feed.findall("{*}entry")] == [
        "2 septembre 2026",
        "1er septembre 2026",
    ]


def test_a_bad_start_is_refused(repository):
    result = run("agentic-site", "changes", repository.commit(1, {"a.md": "a"}).root, "--since", "hier")
    assert (result.returncode, "no commit and no date" in result.stderr) == (1, True)


def test_a_branch_is_told_once_on_the_day_of_its_merge(repository):
    repository.commit(1, {FEED: entries(range(9))})
    repository.git(1, "checkout", "-qb", "nuit")
    repository.commit(2, {FEED: entries([20, *range(9)])}, hour=1)
    repository.git(2, "checkout", "-q", "main")
    repository.commit(2, {FEED: entries([*range(9), 30])}, hour=2)
    repository.git(3, "merge", "-q", "nuit")
    line = f"  1 entry added: FEED · @iris  [{FEED}]\n    veille numéro"
    assert repository.changes(since="2026-09-02") == f"2026-09-03\n{line} 20\n2026-09-02\n{line} 30\n"


def test_a_long_feed_is_not_parsed_whole_and_a_rotation_adds_no_entry(repository, monkeypatch):
    repository.commit(1, {FEED: front(entries(range(5000)), updated_at="2026-09-01")})
    rotated = {FEED: front(entries(range(4000, 5003)), updated_at="2026-09-02")}
    repository.commit(2, rotated | {"records/feed/2026-08.md": entries(range(4000))})
    sizes, source_from = [], rewind.source_from
    monkeypatch.setattr(
        rewind, "source_from", lambda path, text: sizes.append(len(text)) or source_from(path, text)
    )
    assert [line.partition(" · ")[0] for line in lines(repository.site())] == [
        "3 entrées ajoutées FEED",
        "Nouveau document 2026-08",
        "Nouveau document FEED",
    ]
    assert max(sizes) < 1000


PIECES = [
    *(entries([n]) for n in range(6)), "## Mai\n", "<!--\n", "-->\n", "\nUne note.\n\n", "---\n",
    "### [2026-09-03 08:00] Titre\nTexte.\n", "### [2026-09-03 09:00] Autre\n",
]  # fmt: skip


@given(st.lists(st.sampled_from(PIECES), max_size=20), st.data())
def test_excerpts_differ_as_the_whole_streams_do(pieces, data):
    start, end = sorted(data.draw(st.integers(0, len(pieces))) for _ in "ab")
    edited = [*pieces[:start], *data.draw(st.lists(st.sampled_from(PIECES), max_size=5)), *pieces[end:]]
    whole = tuple(f"# Fil\n{' ' * 5000}\n{''.join(side)}".encode() for side in (pieces, edited))

    def told(texts):
        selections = (
            Selection(LAYOUT, (source_from(FEED, text),), {FEED: LAYOUT.locate(FEED)}, {}, frozenset())
            for text in texts
        )
        found = changes(*([*items(World(each, Settings()))] for each in selections))
        return sorted((c.item, c.change, c.latest.get("stamp"), c.latest.get("text")) for c in found)

    assert told(excerpts({FEED: whole})[FEED]) == told(whole)


def test_a_protocol_is_told_as_its_page_shows_it_however_long_the_register(repository):
    others = "".join(
        f"## P-{n} — Règle\n{'Texte. ' * 200}\n\n**Statut :** actif\n\n" for n in range(100, 250)
    )
    text, sheet = f"# Registre\nTenu par @a.\n\n{register('actif')}\n{others}", "docs/proto-p-100.md"
    repository.commit(1, {"PROTOCOLS.md": text, sheet: "# P-100 — Règle\n**Statut :** actif"})
    text += "## Amend. 2026-09-02 — P-001\n**Statut :** suspendu\n"
    repository.commit(2, {"PROTOCOLS.md": (text := text.replace("@a.", "@b."))})
    repository.commit(3, {"PROTOCOLS.md": text.replace("actif\n\n## P-101", "déprécié\n\n## P-101")})
    assert lines(repository.site("private"))[:3] == [
        "Document modifié PROTOCOLS ce qui a changé",
        "Statut changé P-001 — Lampe actif → suspendu ce qui a changé",
        "Document modifié PROTOCOLS ce qui a changé",
    ]


def test_a_status_that_is_lost_is_not_told_as_a_move(repository):
    repository.commit(1, {"PROTOCOLS.md": register("actif")}).commit(2, {"PROTOCOLS.md": "## P-001 — Lampe"})
    assert "P-001 — Lampe (actif → ?)" in repository.changes(since="HEAD~")


def test_one_letter_is_one_line_even_where_its_copies_come_apart(repository):
    def letter(name):
        return front("Vite.", subject=name, date=f'"2026-09-02 0{len(name)}:00:00"', to="b", **{"from": "a"})

    inbox, sent = "agents/b/mail/inbox/", "agents/a/mail/sent/"
    repository.commit(
        2, {f"{inbox}1.md": letter("Un"), f"{sent}1.md": letter("Un"), f"{sent}2.md": letter("Deux")}
    )
    repository.commit(3, {f"{inbox}2.md": letter("Deux")})
    assert sorted(re.findall(r"New mail: (\w+)", repository.changes())) == ["Deux", "Un"]
    assert "2026-09-03" not in repository.changes()


def test_an_entry_that_is_gone_is_named_after_those_that_stay(repository):
    repository.commit(1, {FEED: entries([1, 2])}).commit(2, {FEED: entries([1])})
    assert repository.changes().endswith("    veille numéro 1\n    veille numéro 2\n")
    assert "numéro 2" not in repository.changes("--audience", "public")


def test_a_move_with_an_edit_is_one_line(repository):
    repository.commit(1, {"a.md": f"# Un\n{'Ligne.' * 30}\n"})
    repository.commit(2, {"a.md": None, "b.md": f"# Deux\n{'Ligne.' * 30}\n"})
    assert repository.changes(since="HEAD~") == "2026-09-02\n  Moved and edited: b (a.md → b.md)  [b.md]\n"


def test_a_stream_that_is_gone_is_told_as_moved_to_where_its_entries_went(repository):
    ideas, solutions, log = "records/IDEAS.md", "records/SOLUTIONS.md", "agents/{}/user/log.md".format
    repository.commit(1, {ideas: entries([1]), solutions: entries(range(2, 9)), log("iris"): entries([9])})
    repository.commit(2, {ideas: None, solutions: entries(range(1, 9))})
    repository.commit(3, {log("iris"): None, log("vega"): entries([9]).replace("iris", "vega")})
    told = repository.changes(since="2026-09-02")
    assert told.endswith(f"-02\n  Moved and edited: SOLUTIONS ({ideas} → {solutions})  [{solutions}]\n")
    assert ("1 entry rewritten: log · @vega" in told, "entry removed" in told) == (True, False)
    assert "IDEAS" not in repository.changes("--audience", "public")


def test_a_digest_names_entries_by_agent_folds_repeats_and_makes_no_markup(repository):
    log = "- [2026-09-02 09:00] @orso · \\[lien\\](x) &lt;b&gt;\n- [2026-09-02 10:00] @iris · RAS\n"
    repository.commit(1, {FEED: "# Fil\n"}).commit(2, {FEED: f"# Fil\n{log}", "agents/orso.md": "o"})
    notes = {f"n{n}.md": f"{n}" for n in range(7)}
    repository.commit(3, {FEED: f"# Fil\n{log}- [2026-09-03 10:00] @iris · RAS\n"} | notes)
    assert repository.changes("--format", "markdown", since="2026-09-02").splitlines() == [
        "# Changes 2026-09-02 to 2026-09-03", "", "- Agent born: orso", "",
        "## @iris", "", "- 2 entries added", "  - RAS (×2)", "",
        "## @orso", "", "- 1 entry added", "  - \\[lien\\](x) \\<b\\>", "",
        "## Other files", "", "- New document (7): n0; n1; n2; n3; n4 and 2 more",
    ]  # fmt: skip


def test_the_page_is_bounded_and_the_command_is_not(repository):
    repository.commit(1, {f"n{n}.md": f"{n}" for n in range(450)})
    loaded = repository.site()
    pages = [loaded.page(url) for url in ("changes/", "changes/page-2/")]
    assert [len(page.select("[data-news]")) for page in pages] == [250, story.ON_THE_SITE.files - 250]
    assert ["La liste s’arrête ici" in text_of(page) for page in pages] == [False, True]
    assert len(repository.told()) == 450


def test_a_day_keeps_its_id_in_the_feed_when_it_goes_to_a_later_page(repository, monkeypatch):
    def last_item():
        output = repository.site().output
        assert broken_links(output) == []
        item = ElementTree.fromstring(output["changes/atom.xml"]).findall("{*}entry")[-1]
        return item.findtext("{*}id"), item.find("{*}link").get("href")

    monkeypatch.setattr("agentic_mkdocs_plugin.site.views.changes.LINES_A_PAGE", 2)
    repository.commit(1, {"a.md": "a"})
    identity, _ = last_item()
    repository.commit(2, {"b.md": "b", "c.md": "c"})
    assert last_item() == (identity, "../changes/page-2/#day_2026-09-01")
