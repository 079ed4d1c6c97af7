import json
from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from agentic_mkdocs_plugin.history import old_files, story
from agentic_mkdocs_plugin.history.excerpts import without_common_entries

from ..helpers import broken_links, front, run, text_of

FEED = "records/FEED.md"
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
        f"  2 entries added: FEED  [{FEED}]",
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
    assert "2 entrées ajoutées FEED" in lines(loaded)
    assert "timeline/2026-09-01/#" in loaded.page("changes/").select_one("[data-item=entry] a")["href"]
    feed = ElementTree.fromstring(loaded.output["changes/atom.xml"])
    assert [each.findtext("{*}title") for each in feed.findall("{*}entry")] == [
        "2 septembre 2026",
        "1er septembre 2026",
    ]


def test_a_bad_start_is_refused(repository):
    result = run("agentic-site", "changes", repository.commit(1, {"a.md": "a"}).root, "--since", "hier")
    assert (result.returncode, "no commit and no date" in result.stderr) == (1, True)


def test_two_branches_are_each_compared_with_their_own_past(repository):
    repository.commit(1, {FEED: entries(range(9))})
    repository.git(1, "checkout", "-qb", "nuit")
    repository.commit(2, {FEED: entries([20, *range(9)])}, hour=1)
    repository.git(2, "checkout", "-q", "main")
    repository.commit(2, {FEED: entries([*range(9), 30])}, hour=2)
    repository.git(3, "merge", "-q", "nuit")
    assert repository.changes(since="2026-09-02") == f"2026-09-02\n  2 entries added: FEED  [{FEED}]\n"


def test_a_long_feed_is_not_parsed_whole_and_a_rotation_adds_no_entry(repository, monkeypatch):
    repository.commit(1, {FEED: front(entries(range(5000)), updated_at="2026-09-01")})
    rotated = {FEED: front(entries(range(4000, 5003)), updated_at="2026-09-02")}
    repository.commit(2, rotated | {"records/feed/2026-08.md": entries(range(4000))})
    sizes, source_from = [], old_files.source_from
    monkeypatch.setattr(
        old_files, "source_from", lambda path, text: sizes.append(len(text)) or source_from(path, text)
    )
    assert lines(repository.site()) == [
        "3 entrées ajoutées FEED",
        "Nouveau document 2026-08",
        "Nouveau document FEED",
    ]
    assert max(sizes) < 500


@given(*[st.lists(st.integers(0, 12), max_size=12)] * 2)
def test_an_excerpt_holds_exactly_the_entries_that_differ(old, new):
    texts = tuple(f"# Fil\n{entries(side)}".encode() for side in (old, new))
    for text, own, other in zip(without_common_entries({"": texts})[""], (old, new), (new, old), strict=True):
        kept = [int(line.split()[-1]) for line in text.decode().splitlines()[1:] if line]
        assert sorted(kept) == [n for n in range(13) for _ in range(own.count(n) - other.count(n))]


def test_the_page_is_bounded_and_the_command_is_not(repository):
    repository.commit(1, {f"n{n}.md": f"{n}" for n in range(450)})
    page = repository.site().page("changes/")
    assert len(page.select("[data-news]")) == story.ON_THE_SITE.files
    assert "La liste s’arrête ici" in text_of(page)
    assert len(repository.told()) == 450
