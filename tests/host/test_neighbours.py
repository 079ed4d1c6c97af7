"""The plugin, added to a Material site that has a life of its own."""

import socket

import pytest
from bs4 import BeautifulSoup

from ..helpers import (
    CONFIG,
    broken_links,
    eventually,
    fetch,
    front,
    git,
    read_site,
    run,
    serving,
    text_of,
    write,
)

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


BESIDE = {
    "docs/index.md": front("# Chez moi\nVoir @iris.", tags="[Maison]"),
    "docs/mots.md": "# Mots\n<!-- material/tags -->",
    "docs/blog/index.md": "# Blog",
    "docs/blog/posts/un.md": front(
        "# Un\n@iris, [note](../../../world/note.md) ![i](../../../world/i.png)\n<!-- more -->\nSuite.",
        date="2026-01-02",
        categories="[Vie]",
    ),
    "world/agents/iris/identity.md": "Elle veille.",
    "world/note.md": front("![loin](https://example.org/loin.png)", tags="[Monde]"),
    "world/i.png": "image",
    "world/todo/a.md": "zzsecret",
}
US = "  - agentic: {world: world}\n"
GROUPED = "  - group: {enabled: true, plugins: [{agentic: {world: world}}, blog]}\n"
MATERIAL = "site_name: Mien\nsite_url: https://example.org/mien/\ntheme: {name: material}\nplugins:\n"


@pytest.mark.parametrize(
    "plugins",
    [
        f"{US}  - blog\n",
        f"  - blog\n  - tags\n{US}",
        f"{US}  - search\n  - offline\n",
        f"{US}  - privacy: {{assets_fetch: false, cache_dir: cache}}\n",
        GROUPED,
        f"{US}  - group: {{enabled: true, plugins: [blog, search]}}\n",
        "  - group: {enabled: true, plugins: [{agentic: {world: world}}]}\n",
    ],
    ids=["blog", "blog-and-tags", "offline", "privacy", "in-a-group", "beside-a-group", "alone-in-a-group"],
)
def test_materials_own_plugins_break_no_link(tmp_path, monkeypatch, plugins):
    reached = []
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *_, **__: reached.append(host) or [])
    files = {path: text for path, text in BESIDE.items() if "blog" in plugins or "blog" not in path}
    result = run("mkdocs", "build", cwd=write(tmp_path, {**files, "mkdocs.yml": MATERIAL + plugins}))
    assert (result.returncode, reached) == (0, []), result.stderr
    site = read_site(tmp_path / "site")
    assert broken_links(site) == []
    for word in (b"zzsecret", b"agentic-world:"):
        assert [path for path, content in site.items() if word in content] == []
    for path in ("index.html", "agents/iris/index.html"):
        page = BeautifulSoup(site[path], "html.parser")
        assert len(page.select("form.ag-search, .md-search")) == 1
        assert page.select("script[src^=http]") == []
    if "blog" in plugins:
        excerpt = BeautifulSoup(site["blog/category/vie/index.html"], "html.parser").select_one(".md-post")
        assert excerpt.find("a", string="@iris")["href"] == "../../../agents/iris/"
    if "tags" in plugins:
        assert (b"Maison" in site["mots/index.html"], b"Monde" in site["mots/index.html"]) == (True, False)


def test_in_a_group_a_preview_follows_edits(tmp_path):
    write(tmp_path, {**BESIDE, "mkdocs.yml": MATERIAL + GROUPED})
    with serving("mkdocs", cwd=tmp_path) as url:
        write(tmp_path, {"world/note.md": "Changée"})
        eventually(lambda: "Changée" in fetch(f"{url}mien/files/note/"))


def test_in_a_group_a_private_site_is_not_deployed(tmp_path):
    private = GROUPED.replace("world}}, blog", "world, audience: private}}")
    git(write(tmp_path, {**BESIDE, "mkdocs.yml": MATERIAL + private}), "init")
    result = run("mkdocs", "gh-deploy", cwd=tmp_path)
    assert (result.returncode, "refuses a private site" in result.stderr) == (1, True)


@pytest.mark.parametrize(
    "header",
    [
        '<header class="md-header" data-md-component="header">Mien</header>',
        '<header data-md-component="header"><div class="md-header__inner">Mien</div></header>',
        "",
    ],
)
def test_a_custom_header_keeps_the_search_box(tmp_path, header):
    write(tmp_path, {**FILES, "mkdocs.yml": SITE, "mine/partials/header.html": header})
    assert run("mkdocs", "build", cwd=tmp_path).returncode == 0
    for path in ("guide/index.html", "agents/iris/index.html", "404.html"):
        page = BeautifulSoup((tmp_path / "site" / path).read_text(), "html.parser")
        (box,) = page.select("form.ag-search")
        assert not box.find_parent(class_="md-container")
