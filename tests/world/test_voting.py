import csv
import io

from ..helpers import front, text_of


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
    assert (most, least) == ("@b 67 % 2 sur 3 sessions communes", "@e 0 % 0 sur 2 sessions communes")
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


def test_the_csv_is_safe_in_a_spreadsheet(load):
    session = front("## Guilde +1\n### @a\n`#1 =cmd()` `#2 b;=c`", title='"@all — x"', date="2026-01-01")
    text = load({"sessions/s.md": session}).output["votes/ballots.csv"]
    assert list(csv.reader(io.StringIO(text.removeprefix("\ufeff"))))[1:] == [
        ["2026-01-01", "'@all — x", "sessions/s.md", "ranking", "a", "'+1", "'=cmd()", "1"],
        ["2026-01-01", "'@all — x", "sessions/s.md", "ranking", "a", "'+1", "b;=c", "2"],
    ]
