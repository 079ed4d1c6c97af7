import pytest
from playwright.sync_api import expect

from ..helpers import CONFIG, build, write
from .conftest import EVIL, served


def results(page, site, query):
    page.goto(f"{site}search/?{query}")
    page.wait_for_selector("#search-results a, #search-status:not(:empty)")
    return [link.get_attribute("href").removeprefix(site) for link in page.locator("#search-results a").all()]


@pytest.mark.parametrize(
    ("query", "first", "marked"),
    [
        ("coeur", "files/notes/a/#loin", "cœur"),
        ("cœur", "files/notes/a/#loin", "cœur"),
        ("orchestration", "files/notes/a/#loin", "orchestration,"),
        ("l’orchestration", "files/notes/a/#loin", "orchestration,"),
        ("semaphore", "files/notes/b/", "sémaphore"),
        ("astrolabes", "aide/#boussole", "astrolabe"),
        ("rallumee", "timeline/2026-02-01/#feed_20260201-090000-forge", "rallumée"),
    ],
)
def test_a_word_leads_to_its_section_or_entry(page, site, query, first, marked):
    assert results(page, site, f"q={query}") == [first]
    expect(page.locator("#search-results mark")).to_have_text(marked)


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("P-020", "protocols/p-020/"),
        ("@composer-2.5", "agents/composer-2.5/"),
        ("hephaistos boiteux", "agents/forge/"),
    ],
)
def test_an_exact_name_comes_first(page, site, query, first):
    found = results(page, site, f"q={query}")
    assert (found[0], found.count(first)) == (first, 1)
    assert len(found) > 1


def test_accents_do_not_matter_and_the_excerpt_is_as_written(page, site):
    assert "agents/forge/" in results(page, site, "q=hephaistos")
    results(page, site, "q=coeur")
    expect(page.locator("#search-results p")).to_contain_text("Le cœur d’orchestration, une lanterne.")


def test_common_words_are_ignored_but_shown(page, site):
    assert results(page, site, "q=le+astrolabe+des") == ["aide/#boussole"]
    expect(page.locator("#search-results p")).to_contain_text(
        "a and au aux de des du en et la le les of the un une fin"
    )


def test_each_text_is_found_once_and_a_withheld_one_never(page, site):
    assert len(results(page, site, "q=albatros")) == len(results(page, site, "q=copié")) == 1
    assert results(page, site, "q=zzsecret") == results(page, site, "q=lanzarote") == []


def test_filters(page, site):
    assert len(results(page, site, "q=lanterne")) == 3
    links = page.locator("#search-results a")
    page.select_option("[name=kind]", "document")
    expect(links).to_have_count(2)
    page.select_option("[name=tag]", label="Été")
    expect(links).to_have_text(["a › Loin"])
    assert page.url.endswith("?q=lanterne&kind=document&tag=ete")
    assert [url[:19] for url in results(page, site, "q=lanterne&agent=forge")] == ["timeline/2026-02-01"]
    assert "protocols/p-020/" in results(page, site, "kind=protocol")


def test_more_results(page, site):
    shown = len(results(page, site, "q=veille"))
    page.click("#search-more")
    expect(page.locator("#search-results a")).to_have_count(2 * shown)


def test_text_stays_text_in_results(page, site):
    results(page, site, "q=piégée")
    expect(page.locator("#search-results")).to_contain_text(EVIL)
    results(page, site, "q=iris")
    expect(page.locator("#search-results a").first).to_have_text(f"@iris {EVIL}")


@pytest.mark.parametrize("width", [360, 1280])
def test_the_headers_one_box_works_from_the_keyboard(page, site, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(f"{site}aide/")
    expect(page.locator("header input[type=search], header input[type=text]")).to_have_count(1)
    page.keyboard.press("/")
    page.keyboard.type("miroir")
    expect(page.locator("header .ag-results a").first).to_be_visible()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    page.wait_for_url(f"{site}protocols/p-020/")
    page.keyboard.press("Control+k")
    page.keyboard.type("albatros\n")
    page.wait_for_url(f"{site}search/?q=albatros")
    expect(page.locator("#search-results a")).to_have_count(1)


def test_with_instant_navigation(page, tmp_path):
    config = CONFIG.replace("material", "material, features: [navigation.instant]")
    write(tmp_path, {"mkdocs.yml": config, "docs/x.md": "", "world/agents/iris.md": "Un albatros"})
    (tmp_path / "www").mkdir()
    with served(tmp_path / "www") as url:
        build("-o", "www/m", "--site-url", f"{url}m/", cwd=tmp_path)
        page.goto(f"{url}m/search/?q=albatros", wait_until="networkidle")
        page.evaluate("window.stays = true")
        page.click("#search-results a")
        expect(page.locator(".ag-page--agent")).to_be_visible()
        page.go_back()
        expect(page.locator("#search-results a")).to_have_count(1)
        assert page.evaluate("window.stays")
