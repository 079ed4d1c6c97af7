"""Finding one's way: the sidebar, folders, the table of contents, the tab's title and the source link."""

from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup

from ..helpers import CONFIG, broken_links, build, front, git, read_site, run, text_of, write

LETTER = front("Salut.", to="bob", date='"2026-01-02 03:04:05"', subject="Bonjour", **{"from": "ada"})
WORLD = {
    "records/HOME.md": "# Mon monde\n\nBonjour.",
    "manuel/README.md": "# Le manuel\nTout savoir, [ici](a.md).\n## Plan\nRien.",
    "manuel/a.md": front("Premier *paragraphe*.\n\nSecond.", title="Zèbre <b>", manuel_order=1),
    "manuel/b.md": front(
        "# Un\n## Partie\n### Alpha\n#### Non\n## Autre\n# Deux\n## Fin", description="Décrit"
    ),
    "manuel/zzsecret.md": front("zzsecret", private="true"),
    "manuel/annexes/c.md": "",
    "caché/README.md": front("zzsecret", private="true"),
    "caché/d.md": "zzsecret",
    **{f"grand/{n}.md": "" for n in range(60)},
    **{f"grand/sous{n}/x.md": "" for n in range(20)},
}


def page_in(site, url):
    return BeautifulSoup(site[f"{url}index.html"], "html.parser")


def texts(page, selector):
    return [text_of(element) for element in page.select(selector)]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    world = write(tmp_path_factory.mktemp("manual") / "world", WORLD)
    build(world, "-o", world.parent / "site")
    return read_site(world.parent / "site")


def test_nothing_is_broken_or_withheld(site):
    assert broken_links(site) == []
    assert not any(b"zzsecret" in content for content in site.values())


def test_the_sidebar_has_the_folders_pages_and_the_folders_around(site):
    page = page_in(site, "files/manuel/b/")
    assert texts(page, ".md-sidebar--primary:not([hidden]) .ag-sidebar a") == [
        *("manuel", "Zèbre <b>", "b", "README", "annexes/"),
        *("↑ Documents", "grand/", "manuel/", "records/"),
    ]
    assert texts(page, ".ag-sidebar [aria-current=page]") == ["b"]


def test_the_sidebar_is_bounded_around_its_page(site):
    labels = texts(page_in(site, "files/grand/30/"), ".ag-sidebar > ul:first-of-type a")
    assert labels == ["…", *map(str, range(15, 45)), "…", *(f"sous{n}/" for n in range(12)), "…"]
    assert "sous19/" in texts(page_in(site, "files/grand/sous19/x/"), ".ag-sidebar [aria-current]")


def test_a_folder_shows_its_readme_and_descriptions(site):
    page = page_in(site, "folders/manuel/")
    assert texts(page, ".ag-rows p") == ["Premier paragraphe.", "Décrit"]
    assert texts(page, ".ag-readme > :is(h2, h3, p)") == [
        "README.md",
        "Le manuel",
        "Tout savoir, ici.",
        "Plan",
        "Rien.",
    ]
    assert texts(page_in(site, "files/"), ".ag-rows p") == ["Tout savoir, ici."]


def test_a_second_first_level_heading_keeps_the_contents(site):
    page = page_in(site, "files/manuel/b/")
    assert texts(page, ".md-sidebar--secondary a") == ["Partie", "Alpha", "Autre", "Deux", "Fin"]
    assert texts(page, ".md-sidebar--secondary nav nav a") == ["Alpha", "Fin"]


@pytest.mark.parametrize("url", ["", "files/", "files/manuel/a/", "files/manuel/b/"])
def test_the_skip_link_leads_to_the_title(site, url):
    page = page_in(site, url)
    assert page.select_one(page.select_one(".md-skip")["href"]).name == "h1"


def test_the_home_tab_has_the_sites_name_once(site):
    home = page_in(site, "")
    assert home.title.text == home.select_one("[property='og:title']")["content"] == "Mon monde"


def test_a_letter_is_recent_once(load):
    name = "ada-to-bob-2026-01-02-03:04:05.md"
    files = {f"agents/bob/mail/inbox/{name}": LETTER, f"agents/ada/mail/sent/{name}": LETTER}
    assert texts(load(files, audience="private").page("recent/"), ".ag-rows > li > div > a") == ["Bonjour"]


def source_links(project, options, plugin="", *arguments):
    config = f"repo_url: https://example.org/moi/depot\n{options}\n{CONFIG}      search: false\n{plugin}"
    write(project, {"mkdocs.yml": config, "docs/x.md": "", "world/é #1.md": "", "world/Dupont/b.md": ""})
    build("-o", "out", *arguments, cwd=project)
    pages = (page for path, page in read_site(project / "out").items() if path.startswith("files/"))
    return sorted(
        a["href"] for page in pages for a in BeautifulSoup(page, "html.parser").select("[rel=edit]")
    )


@pytest.mark.parametrize(
    "options",
    [
        "edit_uri: edit/main/docs/",
        "edit_uri: edit/main/world",
        "edit_uri: https://example.org/moi/depot/edit/main/",
        "edit_uri_template: edit/main/docs/{path}",
    ],
)
def test_a_page_links_to_its_source_unless_its_path_is_redacted(tmp_path, options):
    links = source_links(tmp_path, options, "      redact: [Dupont]")
    assert links == ["https://example.org/moi/depot/edit/main/world/%C3%A9%20%231.md"]


def test_no_source_link_is_guessed(tmp_path):
    assert source_links(tmp_path, "") == []
    git(tmp_path, "init")
    git(tmp_path / "world/Dupont", "init")
    assert len(source_links(tmp_path, "edit_uri: edit/main/docs/")) == 1
    git(tmp_path / "world", "init")
    assert source_links(tmp_path, "edit_uri: edit/main/docs/") == []


def test_a_snapshot_links_to_no_source(tmp_path):
    assert len(source_links(tmp_path, "edit_uri: edit/main/")) == 2
    assert run("agentic-site", "snapshot", "-o", "a.zip", cwd=tmp_path).returncode == 0
    with ZipFile(tmp_path / "a.zip") as archive:
        pages = [archive.read(name) for name in archive.namelist() if name.endswith(".html")]
    assert pages
    assert not any(b"edit/main" in page for page in pages)
