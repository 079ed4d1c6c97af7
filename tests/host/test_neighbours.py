"""The plugin, added to a Material site that has a life of its own."""

import pytest
from bs4 import BeautifulSoup

from ..helpers import CONFIG, broken_links, read_site, run, text_of, write

SITE = """site_name: Mien
site_url: https://example.org/mien/
theme:
  name: material
  language: en
  custom_dir: mine
  features: [navigation.tabs]
  palette: {primary: teal}
markdown_extensions: [admonition]
extra_css: [mien.css]
nav:
  - Start: index.md
  - Guide: guide.md
  - People: agents/index.md
  - Lore: world/index.md
plugins:
  - agentic: {world: world}
"""
OTHERS = """  - search
  - minify: {minify_html: true}
  - redirects: {redirect_maps: {ancien.md: guide.md, gens.md: agents/index.md}}
"""
FILES = {
    "docs/index.md": "# Chez moi",
    "docs/guide.md": "# Guide\n\n!!! note\n    Voir @iris.",
    "docs/mien.css": "",
    "mine/main.html": '{% extends "base.html" %}{% block announce %}Annonce{% endblock %}',
    "world/agents/iris/identity.md": "Elle veille.",
    "world/todo/a.md": "zzsecret",
}


@pytest.mark.parametrize(
    ("host", "config"),
    [
        ("mkdocs", SITE),
        ("mkdocs", SITE + OTHERS),
        ("mkdocs", f"use_directory_urls: false\n{SITE}{OTHERS}"),
        ("properdocs", SITE),
        ("properdocs", SITE + OTHERS),
    ],
    ids=["alone", "plugins", "no-directory-urls", "properdocs", "properdocs-plugins"],
)
def test_the_site_keeps_all_that_is_its_own(tmp_path, host, config):
    result = run(
        host, "build", "--strict", "-f", "mkdocs.yml", cwd=write(tmp_path, {**FILES, "mkdocs.yml": config})
    )
    assert result.returncode == 0, result.stderr
    site = read_site(tmp_path / "site")
    guide = BeautifulSoup(site.get("guide.html") or site["guide/index.html"], "html.parser")
    agent = BeautifulSoup(site["agents/iris/index.html"], "html.parser")
    assert guide.select_one(".admonition a").text == "@iris"
    for page in (guide, agent):
        assert [text_of(tab) for tab in page.select(".md-tabs__link")] == [
            "Start",
            "Documents",
            "Guide",
            "People",
            "Lore",
        ]
        assert (page.body["data-md-color-primary"], text_of(page.select_one(".md-banner"))) == (
            "teal",
            "Annonce",
        )
        assert len(page.select("link[href$='mien.css'], header form.ag-search, .md-search")) == 2
    assert text_of(agent.select_one(".md-tabs__item--active")) == "People"
    assert not any(b"zzsecret" in content for content in site.values())
    if "minify" in config:
        assert b"class=md-header" in site["agents/iris/index.html"]
        assert b"agents/" in (site.get("gens.html") or site["gens/index.html"])
    else:
        assert broken_links(site) == []


@pytest.mark.parametrize("hooks", ["", "hooks: [hook.py]\n"])
def test_a_page_at_one_of_our_urls_is_reported_and_kept(tmp_path, hooks):
    mine = {
        "docs/agents.md": "Les miens",
        "docs/agents/iris/index.md": "La mienne",
        "docs/llms.txt": "Le mien",
    }
    result = run(
        "mkdocs", "build", cwd=write(tmp_path, {**FILES, **mine, "hook.py": "", "mkdocs.yml": hooks + CONFIG})
    )
    site = read_site(tmp_path / "site")
    for (path, text), built in zip(
        mine.items(), ("agents/index.html", "agents/iris/index.html", "llms.txt"), strict=True
    ):
        assert f"{path.removeprefix('docs/')} takes the place" in result.stderr
        assert text.encode() in site[built]
