import re
from xml.etree import ElementTree

import feedparser
import pytest
from bs4 import BeautifulSoup

from ..helpers import build, front, read_site, write

ATOM = "{http://www.w3.org/2005/Atom}"


def check_atom(content):
    """The musts of RFC 4287 for a feed whose entries have text content."""
    feed = ElementTree.fromstring(content)
    elements = [feed, *feed.findall(f"{ATOM}entry")]
    for element in elements:
        assert [len(element.findall(ATOM + name)) for name in ("id", "title", "updated")] == [1, 1, 1]
        assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", element.findtext(f"{ATOM}updated"))
        assert len(element.findall(f"{ATOM}link[@rel='alternate']")) == 1
    ids = [element.findtext(f"{ATOM}id") for element in elements]
    assert len(set(ids)) == len(ids)
    assert all(identity.startswith("urn:uuid:") for identity in ids)
    assert feed.findtext(f"{ATOM}author/{ATOM}name")
    assert feed.find(f"{ATOM}link[@rel='self']") is not None
    parsed = feedparser.parse(content)
    assert (parsed.version, parsed.bozo) == ("atom10", False)
    return parsed


def test_every_feed_of_the_demo_is_valid_and_leads_to_its_pages(demo):
    site = read_site(demo / "public")
    feeds = {path: check_atom(content) for path, content in site.items() if path.endswith("atom.xml")}
    assert len(feeds) == 3 + 10
    for entry in (entry for feed in feeds.values() for entry in feed.entries):
        page, _, anchor = entry.link.removeprefix("https://example.org/public/").partition("#")
        assert anchor.encode() in site[f"{page}index.html"]
    assert feeds["sessions/atom.xml"].entries[0].content[0].value.startswith("Majorité pour\npour 6/7")


def test_a_worlds_text_stays_text_in_atom_and_llms(load):
    title = "a](https://example.org) <b>&\x08"
    output = load(
        {"sessions/s.md": front("### @a scoring:pour", title='"a](https://example.org) <b>&\\b"')}
    ).output
    assert check_atom(output["sessions/atom.xml"].encode()).entries[0].title == title[:-1]
    assert "- [a\\](https://example.org) \\<b\\>&" in output["llms.txt"]


def test_llms_txt_links_only_what_exists(demo):
    text = (demo / "public/llms.txt").read_text(encoding="utf-8")
    links = re.findall(r"^- \[.*?\]\(https://example.org/public/(.*?)\)", text, re.MULTILINE)
    assert text.startswith("# Le Phare des Brumes\n\n> ")
    assert len(links) > 30
    assert all((demo / "public" / link).exists() for link in links)


def test_description_and_open_graph(demo):
    page = BeautifulSoup((demo / "public/agents/dynamo/index.html").read_bytes(), "html.parser")
    tags = {tag.get("property") or tag.get("name"): tag.get("content") for tag in page.select("meta")}
    assert tags["description"] == tags["og:description"]
    assert tags["description"].startswith("Runtime qui répartit")
    assert (tags["og:title"], tags["og:url"]) == ("@dynamo", "https://example.org/public/agents/dynamo/")
    assert page.select_one("link[type='application/atom+xml']")["href"] == "../../agents/dynamo/atom.xml"


def test_code_is_highlighted(load):
    assert load({"a.md": "```python\ndef f(): pass\n```"}).page_of("a.md").select_one("code .k").text == "def"


@pytest.mark.parametrize("has_address", [True, False])
def test_two_unnamed_worlds_share_no_id(tmp_path, has_address):
    ids = []
    for name in ("un", "deux"):
        text = "Nouvelle" if has_address else name
        world = write(tmp_path / name, {"records/FEED.md": f"- [2026-07-01 10:00] @iris · {text}"})
        address = ("--site-url", f"https://{name}.example.org/") * has_address
        build(world, "-o", tmp_path / f"site-{name}", *address)
        ids += re.findall("urn:uuid:[^<]+", (tmp_path / f"site-{name}/atom.xml").read_text("utf-8"))
    assert len(set(ids)) == len(ids) == 4
