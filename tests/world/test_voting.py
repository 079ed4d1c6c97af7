import csv
import io
import itertools
from urllib.request import urlopen

from ..helpers import front, resolved, text_of


def binary(**scores):
    return "".join(f"### @{voter} scoring:{score}\n" for voter, score in scores.items())


WORLD = {
    "agents/a.md": "a",
    "agents/c.md": front(guildes="Veille"),
    "sessions/2026-01-01-large.md": binary(a="pour", b="pour", c="contre", d="pour"),
    "sessions/2026-01-02-serre.md": binary(a="contre", b="contre", c="pour", d="pour", e="abstention"),
    "sessions/2026-01-03-divise.md": "### @a\n`#1 x`\n### @b\n`#1 Y`\n### @e\n`#1 y`\n"
    "### @f\n`#1 z`\n### @g\n`#1 w`",
    "sessions/2026-01-04-unanime.md": binary(b="pour", c="pour"),
    "sessions/2026-01-05-libre.md": "### @a\nBonjour",
}


def test_agreement_counts_only_shared_sessions(load):
    votes = load(WORLD).world.votes
    assert [votes.agreement("a", other)[1:] for other in "bcde"] == [(2, 3), (0, 2), (1, 2), (0, 2)]
    assert votes.agreement("b", "e")[1:] == votes.agreement("e", "b")[1:] == (1, 2)
    assert votes.agreement("c", "f").shared == 0


def test_an_agents_record(load):
    page = load(WORLD).page("agents/a/votes/")
    assert [text_of(figure) for figure in page.select(".ag-figures li")] == [
        "75 % Participation aux votes : 3 sur 4", "33 % Bulletins dissidents : 1 sur 3",
    ]  # fmt: skip
    most, least = (text_of(section.li) for section in page.select(".ag-columns section"))
    assert (most, least) == ("@b 67 % 2 sur 3 sessions communes", "@c 0 % 0 sur 2 sessions communes")
    assert len(page.select(".ag-ballots li")) == 3


def test_closest_and_most_divided(load):
    votes = load(WORLD).world.votes
    assert [s.document.stem[11:] for s in votes.closest()] == ["serre", "divise", "large"]
    assert [s.document.stem[11:] for s in votes.most_divided()] == ["divise", "serre", "large"]


def test_results_by_guild(load):
    text = binary(c="contre") + "## Guilde Système\n" + binary(a="pour", b="abstention")
    page = load({**WORLD, "sessions/s.md": text}).page("sessions/s/")
    assert [text_of(row) for row in page.select(".ag-duels tbody tr")] == [
        "Veille 0 0 1 0",
        "Système 1 0 0 1",
    ]


def rows(text, separator=","):
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff")), delimiter=separator))


def test_the_csv_is_safe_in_a_spreadsheet(load):
    ballot = '`#1 =cmd()` `#2 b;=c` `#3 d, +e` `#4 f;"@g"`'
    output = load({"sessions/s.md": front(f"### @a\n{ballot}", title='"@all — x"', date="2026-01-01")}).output
    comma, semicolon = output["votes/ballots.csv"], output["votes/ballots-semicolon.csv"]
    first = ["2026-01-01", "'@all — x", "sessions/s.md", "ranking", "a", "", "'=cmd()", "1"]
    assert rows(comma)[1] == rows(semicolon, ";")[1] == first
    for text, separator in itertools.product((comma, semicolon), ",;"):
        assert not [
            c for row in rows(text, separator) for c in row if c.lstrip(' "').startswith(tuple("=+-@"))
        ]


def test_the_csv_shows_the_guilds_that_the_pages_show(load):
    text = binary(c="contre") + "## 🏛️ Guilde de la VEILLE (1 agent)\n" + binary(d="pour")
    output = load({"agents/c.md": front(guildes="Veille"), "sessions/s.md": text}).output
    assert [row[5] for row in rows(output["votes/ballots.csv"])[1:]] == ["Veille", "Veille"]


def test_a_session_and_an_agent_download_their_own_ballots(load):
    loaded = load(WORLD)
    every = rows(loaded.output["votes/ballots.csv"])
    source = "sessions/2026-01-03-divise.md"
    links = loaded.page_of(source).select(".ag-verdict a[download]")
    for link, separator in zip(links, ",;", strict=True):
        text = urlopen(link["href"]).read().decode()
        assert rows(text, separator) == [every[0], *(row for row in every if row[2] == source)]
    links = loaded.page("agents/a/votes/").select("a[download]")
    for link, separator in zip(links, ",;", strict=True):
        text = loaded.output[resolved("agents/a/votes/", link["href"])]
        assert rows(text, separator) == [every[0], *(row for row in every if row[4] == "a")]


def test_one_shared_session_does_not_lead_a_long_agreement(load):
    world = {f"sessions/{n}.md": binary(a="pour", b="pour", d="contre") for n in range(11)}
    world["sessions/last.md"] = binary(a="pour", b="contre", c="pour", d="pour", e="contre")
    most, least = load(world).world.votes.extremes("a", 5)
    assert ([a.voter for a in most], [a.voter for a in least]) == (["b", "c"], ["d", "e"])


def test_the_agreement_grid_reaches_every_pair(load):
    voters = {f"v{n:02}": "pour" for n in range(45)}
    loaded = load({"sessions/s.md": binary(**voters)})
    assert loaded.page("votes/").select_one("a[href$='agreement/']")
    pages = [loaded.page(url) for url in loaded.site.pages if url.startswith("votes/agreement/")]
    assert [text_of(th)[1:] for page in pages for th in page.select(".ag-heat thead th")] == list(voters)
    assert sum(len(page.select(".ag-heat td b")) for page in pages) == 45 * 44
