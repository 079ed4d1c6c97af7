import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from ..helpers import CONFIG, build, front, write
from .conftest import served

WORLD = {
    "manuel/README.md": "# Le manuel\nTout savoir.\n## Plan\nRien.",
    **{f"manuel/{n}.md": front("## Un\n## Deux", title=f"Leçon {n}", manuel_order=n) for n in range(40)},
    "autre/a.md": "Texte.",
}


@pytest.fixture(scope="module")
def manual(tmp_path_factory):
    root = tmp_path_factory.mktemp("manual")
    write(root / "world", WORLD)
    header = '<header class="md-header" data-md-component="header">Mien</header>'
    own = CONFIG.replace("material", "material, custom_dir: mine")
    write(root, {"docs/x.md": "", "own.yml": own, "mine/partials/header.html": header})
    build("world", "-o", "www/plain", cwd=root)
    build("-f", "own.yml", "-o", "www/own", cwd=root)
    with served(root / "www") as url:
        yield url


@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (360, "dark")])
def test_the_sidebar_shows_its_page_and_leads_to_the_next(page, manual, width, scheme):
    page.set_viewport_size({"width": width, "height": 700})
    page.emulate_media(color_scheme=scheme)
    for url in ("folders/manuel/", "files/manuel/20/"):
        page.goto(f"{manual}plain/{url}")
        assert [violation["id"] for violation in Axe().run(page).response["violations"]] == []
    here = page.locator(".ag-sidebar [aria-current=page]")
    if width < 1220:
        expect(here).not_to_be_in_viewport()
        page.click(".md-header [for=__drawer]")
    expect(here).to_be_in_viewport()
    page.locator(".ag-sidebar").get_by_text("Leçon 21").click()
    expect(page.locator("h1")).to_have_text("Leçon 21")


def test_the_search_box_works_beside_a_custom_header(page, manual):
    page.goto(f"{manual}own/files/autre/a/")
    page.fill(".ag-search input", "savoir")
    page.locator(".ag-search .ag-results a").first.click()
    expect(page.locator("h1")).to_have_text("Le manuel")
