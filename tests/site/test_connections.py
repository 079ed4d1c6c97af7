import math
from itertools import combinations

import pytest

from agentic_mkdocs_plugin.site.views.world_map import WorldMap

from ..helpers import broken_links, front, resolved, text_of


def cited_by(loaded, url):
    return [(a.text, resolved(url, a["href"])) for a in loaded.page(url).select(".ag-citations a")]


def test_backlinks_lead_to_the_passage_that_cites(load):
    files = {
        "PROTOCOLS.md": "## P-001 — Un\nVoir P-001.\n## P-002 — Deux\nComplète P-001.",
        "sessions/s.md": "### @a scoring:pour\n### @b scoring:pour\nSelon P-001 et `doc.md`.",
        "records/FEED.md": "- [2026-01-01] P-001, P-001\n- [2026-01-02] P-001 [s](../sessions/s.md)",
        "doc.md": "[lui](agents/a/identity.md)\n```\nP-001\n```",
        "agents/a/identity.md": "Moi, @a.",
        "agents/a/notes.md": "Encore @a.",
        "todo/secret.md": "P-001 @a",
    }
    loaded = load(files)
    entry = "timeline/2026-01-02/#feed_20260102-000000"
    voice = "sessions/s/#b-scoring-pour"
    assert cited_by(loaded, "protocols/p-001/") == [
        ("P-002 — Deux", "protocols/p-002/"),
        ("s", voice),
        ("FEED", entry),
    ]
    assert cited_by(loaded, "agents/a/") == [("doc", "files/doc/")]
    assert cited_by(loaded, "files/doc/") == [("s", voice)]
    assert cited_by(loaded, "sessions/s/") == [("FEED", entry)]


def test_backlinks_are_bounded_with_the_rest_a_click_away(load):
    loaded = load({"a.md": "x", "a/cited-by.md": "y", **{f"n{n}.md": "[[a]]" for n in range(25)}})
    assert len(cited_by(loaded, "files/a/")) == 10
    assert len(cited_by(loaded, loaded.links_on("a.md")["15 autres →"])) == 25
    assert broken_links(loaded.output) == []


def test_recent_updates_say_who_and_from_where(load):
    files = {
        "old.md": front(date="2026-01-01", updated_at="2026-03-01", updated_by='"@a-hrf-term"'),
        "new.md": front(date="2026-02-01", created_by='"@b"', node="HWK"),
        "undated.md": "x",
    }
    assert [text_of(row) for row in load(files).page("recent/").select("li p")] == [
        "Document · Mise à jour · @a-hrf-term (nœud hrf, term)", "Document · Création · @b · nœud HWK",
    ]  # fmt: skip


@pytest.mark.parametrize("size", [1, 30, 300])
def test_no_two_agents_meet_on_the_map(load, size):
    files = {
        f"agents/a{n}.md": front(guildes=f"g{n % 7}", alliés=f"a{n ^ 1}, a0, absent") for n in range(size)
    }
    context = load(files).site.context
    layout = WorldMap(context.world, context.links)
    assert len(layout.spots) == size
    assert all(math.dist((a.x, a.y), (b.x, b.y)) > 2 * layout.dot for a, b in combinations(layout.spots, 2))
    assert sum(alliance.is_mutual for alliance in layout.alliances) == size // 2
    assert len(layout.alliances) == size // 2 + max(0, size - 2)


def test_pivots_have_their_own_view(load):
    page = load(
        {
            "records/LOG.md": "- [2026-01-01] pivot · a\n- [2026-01-02] routine · b\n"
            "- [2026-01-03] fondateur · c"
        }
    )
    assert [p.text for p in page.page("timeline/pivots/").select(".ag-entry > p")] == ["c", "a"]


def test_each_version_shows_what_the_next_one_changed(load):
    old = [f"agents/a/user/versions/regard.g25.2026-0{n}-01-101010.md" for n in (1, 2)]
    files = {
        old[0]: "Je vois un homme.",
        old[1]: "Je vois un <ami>.",
        "agents/a/user/regard.g25.md": "Je vois un <ami>. Enfin.",
    }
    loaded = load(files, audience="private")
    changes = [[(mark.name, mark.text) for mark in loaded.page_of(path).select("ins, del")] for path in old]
    assert changes == [[("del", "homme."), ("ins", "<ami>.")], [("ins", "Enfin.")]]


def test_mail_reads_as_conversations(load):
    files = {
        f"agents/{owner}/mail/{box}/{sender}-to-{to}-2026-01-0{day}-10:00:00.md": f"Lettre {day}"
        for sender, to, day in (("a", "b", 1), ("b", "a", 2), ("a", "c", 3))
        for owner, box in ((sender, "sent"), (to, "inbox"))
    }
    loaded = load(files, audience="private")
    threads = {a.text: resolved("mail/", a["href"]) for a in loaded.page("mail/").select(".ag-rows a")}
    assert list(threads) == ["@a ↔ @c", "@a ↔ @b"]
    assert [p.text for p in loaded.page(threads["@a ↔ @b"]).select(".ag-letter h2 + p")] == [
        "Lettre 1",
        "Lettre 2",
    ]
    assert "mail/" not in load({**files, "a.md": "a"}).site.pages
