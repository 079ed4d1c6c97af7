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


def test_a_reload_and_back_keep_the_query_the_place_and_the_older_entries(browser, tmp_path):
    stamps = (f"2026-{1 + n // 50:02}-{1 + n % 25:02} 10:{n % 50:02}" for n in range(300))
    feed = "".join(
        f"- [{stamp}] @{'iris' if n % 5 else 'orso'} · albatros {n}\n" for n, stamp in enumerate(stamps)
    )
    write(tmp_path, {"mkdocs.yml": CONFIG, "docs/x.md": "", "world/records/FEED.md": feed, "world/a.md": ""})
    with serving("agentic-site", cwd=tmp_path) as url, browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{url}feed/?agent=iris")
        entries, query = page.locator("#stream_matches .ag-entry"), page.locator(".ag-search input")
        for count in (80, 120):
            page.locator("#stream_matches button").click()
            expect(entries).to_have_count(count)
        query.fill("albat")
        read = entries.filter(has_text="albatros 171")
        read.evaluate("entry => entry.scrollIntoView({block: 'center'})")
        top = read.bounding_box()["y"]

        def is_as_it_was():
            expect(entries).to_have_count(121, timeout=60_000)
            expect(query).to_have_value("albat")
            eventually(lambda: abs(read.bounding_box()["y"] - top) < 3)

        write(tmp_path, {"world/records/FEED.md": f"{feed}- [2026-06-28 10:00] @iris · Une de plus\n"})
        is_as_it_was()
        expect(query).to_be_focused()
        expect(page.locator(".ag-search__panel a").first).to_be_visible()
        page.goto(f"{url}files/a/")
        expect(query).to_have_value("")
        page.go_back()
        is_as_it_was()
