import json
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from ..helpers import CONFIG, broken_links, front, read_site, resolved, run, text_of, write

WORLD = {
    "world/agents/iris/identity.md": "# Iris",
    "world/PROTOCOLS.md": "## P-020 — Miroir\n**Statut :** actif",
    "world/notes/a.md": front("## Partie", date="2026-07-22"),
    "world/notes/b.png": "image",
    "world/notes/secret.md": front("zzsecret", draft="true"),
    "docs/page.md": "# Page",
}


@pytest.fixture
def mkdocs(tmp_path):
    def built(files=None, config=CONFIG, *arguments):
        write(tmp_path, {**WORLD, **(files or {}), "mkdocs.yml": config})
        result = run("mkdocs", "build", "--strict", *arguments, cwd=tmp_path)
        assert result.returncode == 0, result.stderr
        return read_site(tmp_path / "site")

    return built


def soup(content):
    return BeautifulSoup(content, "html.parser")


def test_references_resolve_in_docs_pages(mkdocs):
    page = (
        "# Page\n\n*@iris* et P-020, `notes/a.md`, [[a|wiki]], [racine](notes/a.md#partie), "
        "[disque](../../world/notes/a.md), [voisine](../page.md) ![i](notes/b.png) "
        "[caché](../../world/notes/secret.md) [absent](notes/absent.md)\n\n    @iris\n"
    )
    site = mkdocs({"docs/sub/p.md": page})
    article = soup(site["sub/p/index.html"]).article
    assert {a.text: resolved("sub/p/", a["href"]) for a in article.select("a")} == {
        "@iris": "agents/iris/", "P-020": "protocols/p-020/", "notes/a.md": "files/notes/a/",
        "wiki": "files/notes/a/", "racine": "files/notes/a/#partie", "disque": "files/notes/a/",
        "voisine": "page/",
    }  # fmt: skip
    assert site[resolved("sub/p/", article.img["src"])] == b"image"
    assert "@iris et P-020, notes/a.md, wiki, racine, disque, voisine caché absent" in text_of(article)
    assert broken_links(site) == []


def test_a_docs_page_links_an_accented_path_in_any_locale(tmp_path):
    write(tmp_path, {"world/été.md": "x", "docs/p.md": "[x](../world/été.md)", "mkdocs.yml": CONFIG})
    run("mkdocs", "build", cwd=tmp_path, LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    assert 'href="../files/ete--' in (tmp_path / "site/p/index.html").read_text(encoding="utf-8")


def test_the_users_root_page_wins(mkdocs):
    site = mkdocs({"docs/index.md": "# Chez moi"})
    assert "Chez moi" in soup(site["index.html"]).article.text
    tabs = [text_of(tab) for tab in soup(site["world/index.html"]).select(".md-tabs__link")]
    assert tabs == ["Chez moi", "Le monde", "Agents", "Protocoles", "Documents", "Page"]


@pytest.mark.parametrize("world", ["docs/w", "docs", "."])
def test_a_world_in_docs_dir_is_the_plugins(mkdocs, tmp_path, world):
    files = {"docs/w/ok.md": "ok", "docs/w/meta.md": "zzsecret", "docs/w/x.txt": "zzsecret"}
    if world == ".":
        files = {"docs/link": Path("../world/notes"), "docs/s.md": Path("../world/notes/secret.md")}
    site = mkdocs(files, CONFIG.replace("world: world", f"world: {world}"))
    assert not any(b"zzsecret" in content for content in site.values())
    assert ("page/index.html" in site) == (world != "docs")


def test_without_directory_urls_links_name_their_file(mkdocs):
    site = mkdocs(config=f"use_directory_urls: false\n{CONFIG}")
    hrefs = [a["href"] for a in soup(site["agents/index.html"]).select("article a")]
    assert "../agents/iris/index.html" in hrefs
    assert all(item["url"] in site for item in json.loads(site["api/pages.json"]))
    assert broken_links(site) == []


def test_sitemap_and_404_use_the_site_url(mkdocs):
    site = mkdocs(config=f"site_url: https://example.org/monde/\n{CONFIG}")
    sitemap = " ".join(site["sitemap.xml"].decode().split())
    assert "<loc>https://example.org/monde/files/notes/a/</loc> <lastmod>2026-07-22</lastmod>" in sitemap
    missing = soup(site["404.html"]).article
    assert "n’existe pas" in missing.text
    assert "/monde/agents/" in [a["href"] for a in missing.select("a")]


def test_defaults_give_way_to_the_users_choices(mkdocs):
    default = mkdocs()["index.html"]
    assert (soup(default).html["lang"], b"fonts.g" in default) == ("fr", False)
    own = mkdocs(config=CONFIG.replace("material", "material, language: en, font: {text: Lato}"))[
        "index.html"
    ]
    assert (soup(own).html["lang"], b"Lato" in own, b"Protocols" in own) == ("en", True, True)


def test_front_matter_stays_text_and_drives_nothing(mkdocs):
    evil = "</title><script>alert(1)</script>\"'"
    fields = {"title": evil, "description": evil, "template": "absent.html", "icon": "absent", "hide": "x"}
    page = soup(mkdocs({"world/x.md": front(f"## `{evil}`\n## b", **fields)})["files/x/index.html"])
    assert page.title.text == f"{evil} - Essai"
    assert page.h1.text == page.select_one("meta[name=description]")["content"] == evil
    assert not [script for script in page.select("script") if "alert(1)" in script.text]
    assert len(page.select("article")) == 1


def test_other_plugins_see_our_pages(mkdocs):
    hook = "def on_page_content(html, page, **_):\n    return html + f'<i>vu {page.title}</i>'"
    site = mkdocs({"hook.py": hook}, f"hooks: [hook.py]\n{CONFIG}")
    assert b"<i>vu a</i>" in site["files/notes/a/index.html"]


@pytest.mark.parametrize(
    ("arguments", "config", "files", "message"),
    [
        ("build -d world", CONFIG, {}, "is or holds the world"),
        ("build -d world/notes", CONFIG, {}, "holds Markdown files"),
        ("build --dirty", CONFIG, {}, "--dirty"),
        ("gh-deploy", f"{CONFIG}      audience: private", {}, "refuses a private site"),
        ("build", CONFIG, {"world/k.md": "\npostgres://moi:h7Kq2x@db/x"}, "k.md:2"),
        ("build", CONFIG.replace("material", "mkdocs"), {}, "needs the Material theme"),
        ("build", CONFIG.replace("world: world", "explicit: true"), {}, "needs its `world`"),
        ("build", CONFIG.replace("world: world", "world: absent"), {}, "does not exist"),
    ],
)
def test_refusals_come_before_anything_is_emptied(tmp_path, arguments, config, files, message):
    write(tmp_path, {**WORLD, **files, "mkdocs.yml": config, "site/old.html": "old"})
    before = read_site(tmp_path)
    result = run("mkdocs", *arguments.split(), cwd=tmp_path)
    assert (result.returncode, read_site(tmp_path)) == (1, before)
    assert message in result.stderr + result.stdout
    assert "h7Kq2x" not in result.stderr
