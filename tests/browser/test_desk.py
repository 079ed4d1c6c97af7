"""The register's filters, and the one record of what was seen."""

import pytest
from playwright.sync_api import expect

from agentic_mkdocs_plugin.site.views.protocols import ROWS_A_PAGE

from ..helpers import build, front, write
from ..history.repository import Repository
from .conftest import served

PRIVATE = ("--audience", "private", "--language", "en")


@pytest.mark.parametrize("others", [1, ROWS_A_PAGE])
def test_decisions_filter_by_status_and_by_any_of_their_authors(page, tmp_path, others):
    text = "## 2026-01-01: Use <b>oil\nBy: Ada and Bob\nStatus: Rejected\n## 2026-01-02: Use gas\nBy: Bob\n"
    text += "".join(f"## 2026-02-01: Rule {n}\nBy: Cy\n" for n in range(others))
    write(tmp_path / "world", {"decisions.md": text})
    build(tmp_path / "world", "-o", tmp_path / "site", *PRIVATE)
    with served(tmp_path / "site") as url:
        page.goto(f"{url}decisions/?author=Bob")
        expect(page.locator("tbody th:visible")).to_have_text(["Use gas", "Use <b>oil"])
        expect(page.locator("[name=author] option")).to_have_text(["All", "Ada", "Bob", "Cy"])
        page.select_option("[name=status]", "rejected")
        expect(page.locator("tr.ag-deprecated:visible td")).to_contain_text(["rejected", "Ada, Bob"])
        page.locator("tbody th:visible a").click()
        expect(page.locator(".ag-callout")).to_contain_text("does not hold")


def test_what_is_new_outlives_a_tab_and_is_seen_once_for_both_pages(browser, tmp_path):
    world, site = Repository(tmp_path / "world").commit(1, {"old.md": "Old."}), tmp_path / "site"
    build(world.root, "-o", site, *PRIVATE)
    with served(site) as url, browser.new_context() as context:

        def in_a_new_tab(path):
            for tab in context.pages:
                tab.close()
            tab = context.new_page()
            tab.goto(f"{url}{path}")
            return tab

        expect(in_a_new_tab("attention/").locator(".ag-new")).to_have_count(0)
        world.commit(2, {"oil.md": "Oil."}).commit(3, {"gas.md": "Gas."})
        world.commit(4, {"tasks/sweep.md": front(status="To Do")})
        build(world.root, "-o", site, *PRIVATE)
        expect(in_a_new_tab("changes/").locator(".ag-new")).to_have_count(3)
        tab = in_a_new_tab("attention/")
        expect(tab.locator(".ag-group--task-files .ag-new")).to_have_count(1)
        latest = tab.locator("#latest_changes .ag-news > li:visible")
        expect(latest).to_have_count(3)
        expect(latest).to_contain_text(["sweep", "gas", "oil"])
        tab.get_by_role("button", name="Mark as seen").click()
        expect(in_a_new_tab("changes/").locator(".ag-new")).to_have_count(0)
