import json
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup

from agentic_mkdocs_plugin.privacy.attachments import served_bytes
from agentic_mkdocs_plugin.settings import Settings

from ..helpers import broken_links, build, front, read_site, write

EVIL = "\"'><evil onx=1>{{7*7}}&lt;"
QUOTED = json.dumps(EVIL)
FIELDS = (
    "title name full_name description emoji status tags guildes alliés dependencies validated_by created_by"
)
HEAD = dict.fromkeys(
    [*FIELDS.split(), "updated_by", "node", "sources", "participants", "from", "to", QUOTED], QUOTED
)
BODY = f"# {EVIL}\n## {EVIL}\n## Phrase-clé\n{EVIL}\n```{EVIL}\n```\n[x]({EVIL}.md '{EVIL}') P-001"
STREAM = f"- [2026-01-01] {EVIL} · pivot · {EVIL}\n- [2026-01-01] @a · x\n### [2026-01-02] {EVIL}"
WORLD = {
    f"agents/{EVIL}/identity.md": front(BODY, **HEAD),
    f"agents/{EVIL}/user/regard-{EVIL}.a{EVIL}.md": front(BODY, **HEAD),
    f"agents/{EVIL}/user/regard-{EVIL}.b.md": "x",
    f"agents/{EVIL}/user/versions/regard-{EVIL}.b.2026-01-01-101010.md": BODY,
    f"agents/{EVIL}/user/evolution.md": front(STREAM, **HEAD),
    f"agents/{EVIL}/mail/{EVIL}.md": front(BODY, date="2026-01-01", **HEAD),
    "agents/a.md": "a",
    f"{EVIL}/{EVIL}.md": BODY,
    "records/HOME.md": front(BODY, **HEAD),
    f"sessions/{EVIL}.md": front(
        f"## Guilde {EVIL}\n### @a {EVIL}\n`#1 {EVIL}` `#2 b`\n## Verdict\nGagnant `x{EVIL}`", **HEAD
    ),
    "PROTOCOLS.md": f"## I. {EVIL}\n## P-001 — {EVIL}\n"
    f"**{EVIL} :** x · **Statut :** {EVIL} · **Niveau :** {EVIL}",
}


def test_a_worlds_text_is_text_in_every_file(tmp_path):
    build(write(tmp_path / "world", WORLD), "-o", tmp_path / "out", "--audience", "private")
    site = read_site(tmp_path / "out")
    for path, content in site.items():
        if path.endswith(".html"):
            page = BeautifulSoup(content, "html.parser")
            assert page.select("evil, [onx]") == [], path
            assert not any("evil" in script.text for script in page.select("script")), path
        elif path.endswith(".xml"):
            assert not [node for node in ElementTree.fromstring(content).iter() if "evil" in node.tag]
        elif path.endswith((".js", ".json")):
            assert b"<evil" not in content, path
    agent = json.loads(site["api/agents.json"])[0]
    assert agent["label"] == BeautifulSoup(site[f"{agent['url']}index.html"], "html.parser").h1.text == EVIL
    assert broken_links(site) == []


@pytest.mark.parametrize("name", ["a.html", "a.HTM", "a.xhtml", "a.xml", "a.js", "a.svgz", "a.php", "a"])
def test_an_attachment_that_could_run_is_plain_text(load, name):
    assert (
        load({"p.md": f"[l]({name})", name: "<script>alert(1)</script>"}, publish=("a.xhtml", "*.svgz"))
        .links_on("p.md")["l"]
        .endswith(".txt")
    )


SVG = '<svg xmlns="http://www.w3.org/2000/svg" xmlns:x="http://www.w3.org/1999/xlink">{}<circle r="1"/></svg>'


@pytest.mark.parametrize(
    "inside",
    [
        "<script>alert(1)</script>",
        '<g onload="alert(1)"/>',
        '<a x:href="javascript:alert(1)"/>',
        '<a><set attributeName="x:href" to="javascript:alert(1)"/></a>',
        '<foreignObject><iframe xmlns="http://www.w3.org/1999/xhtml" srcdoc="alert"/></foreignObject>',
        '<use href="data:image/svg+xml,alert"/>',
        "<style>@import 'https://alert.example';a{fill:url(//alert.example)}</style>",
        '<?xml-stylesheet href="alert.xsl"?>',
    ],
)
def test_an_svg_loses_its_script_and_keeps_its_picture(tmp_path, inside):
    served = served_bytes(
        "a.svg", write(tmp_path, {"a.svg": SVG.format(inside)}) / "a.svg", Settings(audience="private")
    )
    assert b"alert" not in served
    assert ElementTree.fromstring(served)[-1].tag == "{http://www.w3.org/2000/svg}circle"


def test_a_harmless_svg_is_copied_as_it_is(tmp_path):
    picture = SVG.format('<use x:href="#a" fill="url(#b)"/>')
    assert (
        served_bytes("a.svg", write(tmp_path, {"a.svg": picture}) / "a.svg", Settings(audience="private"))
        == picture.encode()
    )
