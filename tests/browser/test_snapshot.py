"""A snapshot as its reader meets it: unzipped, with no server and no network."""

import pytest
from playwright.sync_api import expect

from agentic_mkdocs_plugin.site.views.protocols import ROWS_A_PAGE

from ..archive.bags import snapshot
from ..helpers import DEMO, write
from .conftest import EVIL, WORLD

CONFIG = """site_name: Essai
site_url: https://example.org/monde/
repo_url: https://github.com/exemple/monde
theme: {name: material, font: {text: Roboto}, features: [navigation.tabs, navigation.instant]}
extra: {version: {provider: mike}}
plugins: [search, offline, agentic: {world: world, search: false}]
"""


def unzipped(root, *arguments):
    folder = snapshot(root / "a.zip", *arguments, cwd=root, SOURCE_DATE_EPOCH="1784750400")
    return f"{(folder.unzip(root / 'Mes archives #1 été') / 'data').as_uri()}/"


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    """Its configuration asks for all that needs a server."""
    root = write(
        tmp_path_factory.mktemp("archive"), {"mkdocs.yml": CONFIG, "docs/aide.md": "# Aide\nUn astrolabe."}
    )
    write(root / "world", WORLD)
    return unzipped(root)


@pytest.fixture
def page(browser):
    """Fails its test on a console error, a dialog, or a request for anything but a file that is there."""
    problems = []
    with browser.new_context(viewport={"width": 1280, "height": 800}, offline=True) as context:
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(error))
        page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url.startswith("http") and problems.append(request.url))
        yield page
    assert problems == []


def test_each_section_of_the_demo(page, tmp_path):
    page.goto(unzipped(tmp_path, "-f", DEMO, "--audience", "private") + "index.html")
    tabs = page.locator(".md-tabs__link")
    assert tabs.count() > 10
    for number in range(tabs.count()):
        tabs.nth(number).click()
        expect(page.locator(".ag-archive")).to_contain_text("22 juillet 2026")
        links = page.locator("article a[href*='.html']:visible")
        if links.count():
            page.goto(links.last.evaluate("link => new URL(link.getAttribute('href'), location).href"))
        expect(page.locator("article h1")).to_be_visible()
        expect(page.locator(".ag-archive")).to_contain_text("privé")
    page.click(".md-header__button.md-logo")
    page.wait_for_url("**/data/index.html")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("coeur orchestration", "Le cœur d’orchestration"),
        ("lanternes rallumees", "rallumée"),
        ("astrolabe", "Un"),
    ],
)
def test_search_in_french(page, archive, words, found):
    page.goto(f"{archive}index.html")
    page.fill(".ag-search input", words)
    expect(page.locator(".ag-search__panel li").first).to_contain_text(found)
    page.keyboard.press("Enter")
    page.locator("#search-results a").first.click()
    page.wait_for_url(lambda url: "/search/" not in url)
    expect(page.locator("article")).to_contain_text(found)


def test_search_filters_and_exact_names(page, archive):
    page.goto(f"{archive}search/index.html?q=lanterne&kind=feed")
    expect(page.locator("#search-results li")).to_have_count(1)
    page.goto(f"{archive}search/index.html?q=P-020")
    page.locator("#search-results a").first.click()
    page.wait_for_url("**/protocols/p-020/index.html")


def test_previews(page, archive):
    page.goto(f"{archive}files/notes/a/index.html")
    page.get_by_role("link", name="@iris").hover()
    expect(page.get_by_role("tooltip")).to_contain_text(EVIL)


def test_filters_reach_the_whole_stream(page, archive):
    page.goto(f"{archive}feed/index.html")
    shown = page.locator(".ag-entry:visible > p")
    page.select_option("[name=agent]", "composer-2.5")
    expect(shown).to_have_text([f"veille numéro{n}x" for n in range(250, -1, -50)])
    page.select_option("[name=level]", "pivot")
    page.reload()
    expect(shown).to_have_count(3)
    expect(page.locator("iframe")).to_have_count(0)
    page.locator(".ag-stamp:visible").last.click()
    expect(page.locator(":target")).to_contain_text("numéro0x")


def test_the_activity_chart_leads_to_a_month(page, archive):
    page.goto(f"{archive}timeline/index.html")
    page.locator(".ag-activity a").first.click()
    expect(page.locator("article")).to_contain_text("Un albatros")


def test_a_register_filters_its_other_pages(page, tmp_path):
    text = "## 2026-01-01: Use oil\nBy: Bob\n"
    text += "".join(f"## 2026-02-01: Rule {n}\nBy: Cy\n" for n in range(ROWS_A_PAGE))
    world = write(tmp_path / "world", {"decisions.md": text})
    page.goto(unzipped(tmp_path, world, "--audience", "private") + "decisions/index.html?author=Bob")
    expect(page.locator("tbody th:visible")).to_contain_text(["Use oil"])
    page.locator("tbody th:visible a").click()
    expect(page.locator("article h1")).to_contain_text("Use oil")
