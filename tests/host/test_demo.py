import json
from collections import Counter

from bs4 import BeautifulSoup

from agentic_mkdocs_plugin.layouts.kinds import Kind

from ..helpers import broken_links, read_site, text_of


def test_the_demo_has_every_kind_and_every_sort_of_verdict(demo):
    def api(name):
        return json.loads((demo / f"private/api/{name}.json").read_bytes())

    verdicts = [session["verdict"] for session in api("sessions") if session["verdict"]]
    rankings = [verdict for verdict in verdicts if "winners" in verdict]
    of_other_layouts = {Kind.EVENT, Kind.JOURNAL}
    assert {page["kind"] for page in api("pages")} == set(Kind) - of_other_layouts
    assert {protocol["status"] for protocol in api("protocols")} == {
        "actif",
        "déprécié",
        "proposé",
        "suspendu",
    }
    assert {"pour", "contre", "split"} <= {verdict.get("outcome") for verdict in verdicts}
    assert [each["counts"]["contre"] for each in verdicts if each["matches_written"] is False] == [5]
    assert Counter(verdict["matches_written"] for verdict in verdicts) == {True: 5, None: 4, False: 1}
    assert ["alphabet", "humidité"] in [verdict["winners"] for verdict in rankings]
    assert (["racheter"], "recopier") in [(verdict["winners"], verdict["condorcet"]) for verdict in rankings]


def test_the_demo_has_its_scribes(demo):
    def rows(audience):
        page = BeautifulSoup((demo / audience / "scribes/index.html").read_bytes(), "html.parser")
        assert [h2["id"] for h2 in page.select("article h2")] == ["scopes", "order", "signals"]
        return [text_of(link) for link in page.select("tbody th a")]

    assert rows("public") == ["@dynamo", "@greffe", "@signet", "@errata"]
    assert "@soupirail" in rows("private")


def test_the_demo_is_whole_and_keeps_its_secrets(demo):
    """Every withheld file of the demo world, and no other, holds the word "cormoran"."""
    public, private = read_site(demo / "public"), read_site(demo / "private")
    assert not [
        path for path, content in public.items() if b"cormoran" in content.lower() or b"soupirail" in content
    ]
    assert any(b"cormoran" in content for content in private.values())
    assert broken_links(public) == broken_links(private) == []
    assert "Monde de démonstration".encode() in public["index.html"]


def test_the_demo_has_a_diagram_a_callout_and_an_embed(demo):
    (file,) = demo.glob("public/files/**/prendre-le-quart/index.html")
    page = BeautifulSoup(file.read_bytes(), "html.parser")
    assert [
        len(page.select(each)) for each in (".ag-diagram img", "details.question", ".ag-embed table")
    ] == [1] * 3
