"""Permalinks, the pages of a long stream, the chat, mail, regards' versions and the map."""

import pytest

from ..helpers import broken_links, build, front, read_site, resolved, text_of, write

ONE, TWO, THREE = (f"- [2026-07-22 10:00] @a · {word}\n" for word in ("Un", "Deux", "Trois"))
FEED, ROTATION, DAY = "records/FEED.md", "records/feed/2026-07.md", "timeline/2026-07-22/"


def permalinks(loaded):
    return {
        entry.p.text: entry.select_one(".ag-stamp")["href"] for entry in loaded.page(DAY).select(".ag-entry")
    }


def opened(loaded, anchor):
    return loaded.page(DAY).select_one(anchor).find_next("p").text


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({FEED: ONE + TWO}, {FEED: TWO, ROTATION: ONE}),
        ({FEED: ONE + TWO}, {FEED: ONE, ROTATION: TWO}),
        ({FEED: ONE}, {FEED: TWO, ROTATION: ONE}),
        ({FEED: ONE}, {FEED: ONE + TWO}),
        ({FEED: ONE + TWO}, {FEED: THREE, ROTATION: ONE + TWO}),
        ({FEED: TWO + THREE, ROTATION: ONE}, {FEED: THREE, ROTATION: ONE + TWO}),
        ({FEED: ONE + TWO}, {FEED: ONE + TWO, ROTATION: ONE}),
    ],
)
def test_a_permalink_opens_the_same_entry_after_a_rotation(load, before, after):
    links, rotated = permalinks(load(before)), load(after)
    assert {text: opened(rotated, link) for text, link in links.items()} == {text: text for text in links}
    assert broken_links(rotated.output) == []


def test_the_first_of_two_entries_of_one_time_keeps_the_plain_anchor(load):
    assert opened(load({FEED: ONE + TWO}), "#feed_20260722-100000-a") == "Un"


def test_a_withheld_entry_does_not_change_a_public_permalink(load):
    files = {FEED: TWO, ROTATION: front(ONE, draft="true")}
    assert permalinks(load(files))["Deux"] == permalinks(load(files, audience="private"))["Deux"]


def feed(count):
    return "".join(
        f"- [2026-{1 + n // 230:02}-{1 + n % 230 // 10:02} 10:0{n % 10}] @a{n % 7} · mot{n}\n"
        for n in range(count)
    )


def test_older_entries_lead_through_the_stream_and_repeat_nothing(load):
    loaded, url, shown = load({FEED: feed(480)}), "feed/", []
    while url:
        page = loaded.page(url)
        shown += [p.text for p in page.select(".ag-entry > p")]
        older = page.select_one("#stream_entries > p > a")
        url = older and resolved(url, older["href"])
    assert shown == [f"mot{n}" for n in reversed(range(480))]


@pytest.mark.parametrize(
    "line", ["- [2026-10-24 10:00] @a1 · Suite", "- [2026-11-01 10:00] @neuf · pivot · Suite"]
)
def test_a_new_feed_line_changes_at_most_a_twentieth_of_the_files(tmp_path, line):
    def site(text):
        write(tmp_path / "world", {FEED: text, "agents/a1/identity.md": "Un."})
        build("world", "-o", "out", "--no-search", cwd=tmp_path)
        return read_site(tmp_path / "out")

    before, after = site(feed(2300)), site(feed(2300) + line)
    changed = [path for path in after if after[path] != before.get(path)]
    assert "feed/index.html" in changed and len(changed) <= len(after) / 20
    assert not [path for path in changed if "2026-0" in path]


CHAT = """### [2026-07-22 10:00] @ego — La lampe
Elle fume.
### [2026-07-22 10:01] @ego — Le cormoran est entré
### [2026-07-22 10:02] @user — Bonsoir
### [2026-07-22 10:03] @a — Re: la lampe
### [2026-07-22 10:04] @b — RE : cormoran
### [2026-07-22 10:05] @ego — Autre chose
### [2026-07-22 10:06] @a — Re: sujet reformulé
### [2026-07-22 10:07] @b — Re: Re: La lampe
"""


def test_a_reply_follows_its_prompt(load):
    loaded = load({"records/chat/corpus.md": CHAT}, audience="private")
    page = loaded.page_of("records/chat/corpus.md")
    assert [time.text[-1] for time in page.select(".ag-entry time")] == list("56214037")
    assert [time.text[-1] for time in page.select(".ag-reply time")] == list("6437")
    assert [prompt.line for prompt in loaded.world.chat.unanswered] == [4]


def test_a_reply_joins_its_prompt_in_an_earlier_month(load):
    late = "### [2026-08-01 09:00] @ego — Août\n### [2026-08-01 09:01] @a — Re: Bonsoir\n"
    page = load({"records/chat/corpus.md": CHAT + late}, audience="private").page_of("records/chat/corpus.md")
    titles = [title.text for title in page.select(".ag-entry__title")]
    assert titles[titles.index("Bonsoir") + 1] == "Re: Bonsoir"


def test_no_page_of_a_chat_starts_with_a_reply(load):
    turns = (("ego", "Q"), ("a", "Re: Q"), ("b", "Re: Q"))
    text = "".join(
        f"### [2026-07-22 {n // 60:02}:{n % 60:02}:0{turn}] @{author} — {title} {n}\n"
        for n in range(90)
        for turn, (author, title) in enumerate(turns)
    )
    loaded = load({"records/chat/corpus.md": text}, audience="private")
    month = f"{loaded.url('records/chat/corpus.md')}2026-07/"
    pages = [loaded.page(month + number).select(".ag-entry") for number in ("", "page-2/", "page-3/")]
    assert sum(map(len, pages)) == 270 and all("@ego" in entries[0].text for entries in pages)


def test_the_inbox_says_what_is_unread_and_the_name_orders_a_day(load):
    def letter(sender, to, time, inbox, sent):
        name, fields = f"{sender}-to-{to}-2026-07-22-{time}.md", {"from": sender, "date": "2026-07-22"}
        return {
            f"agents/{to}/mail/inbox/{name}": front(time, subject=f"'{time}'", status=inbox, **fields),
            f"agents/{sender}/mail/sent/{name}": front(time, subject=f"'{time}'", status=sent, **fields),
        }

    files = letter("b", "a", "09:00:00", "read", "unread") | letter("a", "b", "11:00:00", "Non lu", "read")
    loaded = load(files | letter("b", "a", "12:00:00", "read", "unread"), audience="private")
    assert text_of(loaded.page("mail/").select_one(".ag-unread")) == "1 non lu"
    letters = loaded.page(loaded.site.context.url_map.conversation(("a", "b"))).select(".ag-letter")
    assert [(text_of(each.h2), bool(each.select(".ag-unread"))) for each in letters] == [
        ("09:00:00", False), ("11:00:00", True), ("12:00:00", False),
    ]  # fmt: skip
    assert loaded.page(DAY).select_one("#mail_20260722-000000-a-b")


@pytest.mark.parametrize(
    ("version", "regard"),
    [
        ("user/versions/regard.2026-01-02", "user/regard.g25"),
        ("user/versions/profile.2026-01-02-030405", "user/regard.g25"),
        ("user/versions/profile.s46.2026-01-02", "user/regard.s46"),
        ("user/versions/regard-soi.g25.2026-01-02", "user/regard-soi.g25"),
        ("memory/versions/regard-soi.g25.2026-01-02", "memory/regard-soi.g25"),
    ],
)
def test_a_version_goes_to_the_regard_that_continues_it(load, version, regard):
    names = ("user/regard.g25", "user/regard.s46", "user/regard-soi.g25", "memory/regard-soi.g25", version)
    files = {f"agents/a/{name}.md": front(date=f"2026-0{n}-01") for n, name in enumerate(names, 1)}
    [agent] = load(files, audience="private").world.agents
    assert [each.document.path for each in agent.regards if each.history] == [f"agents/a/{regard}.md"]


def test_a_card_shows_its_versions_by_date_and_its_last_diff(load):
    files = {
        "agents/a/user/regard.g25.md": "Il dort peu.",
        "agents/a/user/versions/regard.2026-03-01-090000.md": "Il dort mal.",
        "agents/a/user/versions/regard.g25.2026-01-02.md": "Il dort.",
    }
    card = load(files, audience="private").page("agents/a/regards/")
    assert [text_of(a) for a in card.select(".ag-versions a")] == ["1er mars 2026, 09:00", "2 janvier 2026"]
    assert [(mark.name, mark.text) for mark in card.select(".ag-diff > *")] == [
        ("del", "mal."),
        ("ins", "peu."),
    ]
    assert not load(files).page("agents/a/regards/").select(".ag-diff, .ag-versions")


def test_the_map_draws_every_guild_and_ally(load):
    loaded = load(
        {
            "agents/a/identity.md": front(guildes="[Veille, Feu]", allies='"@b (l’hiver) @c @fantome @ego"'),
            "agents/b/identity.md": front(guildes="Veille", allies="a — parfois"),
            "agents/c/identity.md": front(name="Le gardien de la tour du nord, deuxième du nom"),
        },
        audience="private",
    )
    page = loaded.page("map/")
    assert [text_of(chip) for chip in page.select(".ag-chip")] == ["Feu 1", "Veille 2"]
    assert [name.text for name in page.select(".ag-map .ag-map__name")] == ["Feu", "Veille"]
    assert [len(page.select(f".ag-map {kind}")) for kind in ("[data-ends]", ".ag-map__one-sided")] == [2, 1]
    assert text_of(page.select(".ag-map a text")[-1]) == "Le gardien de la… deuxième du nom"
    [finding] = [finding for finding in loaded.findings if finding.rule == "unknown-ally"]
    assert finding.line == 3 and "fantome" in finding.message


def test_a_long_entry_of_another_layout_is_folded_in_lists_and_whole(load):
    text = "## 2026-07-22: Choix\n\nDébut.\n\n" + "mot " * 300 + "fin."
    files = {".squad/team.md": "# Équipe", ".squad/decisions.md": text}
    entry = load(files, layout=("squad",), audience="private").page(DAY).select_one(".ag-entry")
    assert "Début." not in entry.details.text and entry.details.text.strip().endswith("fin.")
