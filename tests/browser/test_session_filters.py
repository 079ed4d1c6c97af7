"""The list of sessions, filtered and sorted over all its pages."""

import pytest
from playwright.sync_api import expect

from ..archive.bags import snapshot
from ..helpers import CONFIG, build, front, write
from .conftest import EVIL, served


def vote(*scores):
    return "".join(f"### @v{n} scoring:{score}\n" for n, score in enumerate(scores))


# The newer sessions fill the first page, so that those of January are on the second.
WORLD = {f"sessions/2026-03-01-{n}.md": front(vote("pour"), title=f"Net {n}") for n in range(103)} | {
    "sessions/2026-01-01-a.md": front(vote("pour", "contre"), title="Serré"),
    "sessions/2026-01-02-b.md": front(vote("contre", "contre", "pour"), title=f'"{EVIL}"'),
    "sessions/2026-01-03-c.md": front("### @v0\n`#1 Été`\n### @v1\n`#1 {option}`", title="Douteux"),
    "sessions/2026-01-04-d.md": front("### @v0\nBonjour", title="Libre"),
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    config = CONFIG.replace("material", "material, language: fr, features: [navigation.instant]")
    root = write(
        tmp_path_factory.mktemp("sessions"),
        {"mkdocs.yml": config + "      search: false\n", "docs/aide.md": "# Aide"},
    )
    write(root / "world", WORLD)
    return root


@pytest.fixture(scope="module")
def address(root):
    (root / "site").mkdir()
    with served(root / "site") as url:
        build("-o", "site", "--site-url", url, cwd=root)
        yield url


def titles(page):
    return page.locator(".ag-sessions > li:visible a")


def test_each_filter_reaches_every_page(page, address):
    page.goto(f"{address}sessions/")
    page.select_option("[name=month]", "2026-01")
    expect(titles(page)).to_have_text(["Libre", "Douteux", EVIL, "Serré"])
    expect(page.locator(".ag-pager")).to_be_hidden()
    page.select_option("[name=order]", "closest")
    expect(titles(page)).to_have_text(["Serré", EVIL, "Douteux", "Libre"])
    page.select_option("[name=type]", "binary")
    page.select_option("[name=voter]", "v2")
    expect(titles(page)).to_have_text([EVIL])
    page.select_option("[name=outcome]", "uncertain")
    expect(page.locator("#session_matches [role=status]")).to_have_text("Aucune session ne correspond.")


def test_a_filtered_row_is_as_the_list_shows_it(page, address):
    page.goto(f"{address}sessions/page-2/")
    listed = [" ".join(text.split()) for text in page.locator(".ag-sessions > li").all_inner_texts()[-4:]]
    page.select_option("[name=month]", "2026-01")
    expect(page.locator(".ag-sessions > li:visible")).to_have_text(listed, use_inner_text=True)


def test_the_choice_survives_instant_navigation_back_and_a_reload(page, address):
    page.goto(address)
    page.evaluate("window.isSamePage = true")
    page.locator(".md-nav a[href$='sessions/']:visible").first.click()
    page.select_option("[name=order]", "widest")
    expect(titles(page)).to_have_count(100)
    page.click("#session_matches button")
    page.get_by_role("link", name="Serré").click()
    expect(page.locator(".ag-verdict")).to_be_visible()
    assert page.evaluate("window.isSamePage")
    for again in (page.go_back, page.reload):
        again()
        expect(page.locator("[name=order]")).to_have_value("widest")
        expect(titles(page)).to_have_count(107)


def test_from_disk(browser, root):
    folder = snapshot(root / "a.zip", cwd=root).unzip(root / "unzipped") / "data"
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.goto((folder / "sessions/index.html").as_uri())
        page.select_option("[name=outcome]", "uncertain")
        expect(page.locator(".ag-sessions > li:visible")).to_contain_text("Été — à vérifier")
        titles(page).click()
        with page.expect_download() as download:
            page.get_by_role("link", name="Ces bulletins en CSV").click()
        assert download.value.path().read_text("utf-8-sig").splitlines()[1].endswith(",v0,,Été,1")
        page.go_back()
        expect(titles(page)).to_have_text(["Douteux"])
