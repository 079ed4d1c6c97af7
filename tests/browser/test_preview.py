import pytest
from playwright.sync_api import expect

from ..helpers import CONFIG, eventually, serving, write


@pytest.mark.parametrize("program", ["agentic-site", "mkdocs"])
def test_the_browser_reloads_and_search_follows(browser, tmp_path, program):
    write(tmp_path, {"mkdocs.yml": CONFIG, "docs/x.md": "", "world/a.md": "Un albatros"})
    with serving(program, cwd=tmp_path) as url, browser.new_context() as context:
        page = context.new_page()

        def finds(word):
            page.goto(f"{url}search/?q={word}")
            page.wait_for_selector("#search-results a, #search-status:not(:empty)")
            return page.locator("#search-results a").count()

        assert finds("albatros")
        page.goto(f"{url}files/a/")
        write(tmp_path, {"world/a.md": "Un cormoran"})
        expect(page.locator("article")).to_contain_text("cormoran", timeout=60_000)
        eventually(lambda: finds("cormoran"))
        assert not finds("albatros")
