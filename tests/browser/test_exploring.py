import re

from playwright.sync_api import expect

from ..helpers import CONFIG, build, serving, write
from .conftest import EVIL, FEED, served


def test_previews_on_hover_and_focus(page, site):
    page.goto(f"{site}files/notes/a/")
    card = page.get_by_role("tooltip")
    page.get_by_role("link", name="@forge").hover()
    expect(card).to_contain_text("Le forgeron.")
    page.keyboard.press("Escape")
    expect(card).to_have_count(0)
    page.get_by_role("link", name="P-020").focus()
    expect(card).to_contain_text("Tout est copié.")
    page.get_by_role("link", name="@iris").focus()
    expect(card).to_contain_text(EVIL)


def test_filters_reach_the_whole_stream(page, site):
    page.goto(f"{site}feed/")
    shown = page.locator(".ag-entry:visible > p")
    expect(page.get_by_text("numéro0x")).to_have_count(0)
    page.select_option("[name=agent]", "composer-2.5")
    expect(shown).to_have_text([f"veille numéro{n}x" for n in range(250, -1, -50)])
    page.select_option("[name=level]", "pivot")
    expect(shown).to_have_text([f"veille numéro{n}x" for n in (200, 100, 0)])
    page.reload()
    expect(shown).to_have_count(3)
    page.locator(".ag-stamp:visible").last.click()
    expect(page.locator(":target")).to_contain_text("numéro0x")


def test_a_long_filtered_list_grows_on_demand(page, site):
    page.goto(f"{site}timeline/?agent=iris&level=routine")
    expect(page.locator("#stream_matches [role=status]")).to_contain_text("294")
    for count in (98, 196):
        expect(page.locator(".ag-entry:visible")).to_have_count(count)
        page.click("#stream_matches button")
    expect(page.locator(".ag-entry:visible")).to_have_count(294)
    expect(page.locator("#stream_matches button")).to_be_hidden()


def test_a_short_stream_is_filtered_in_place(page, site):
    page.goto(f"{site}timeline/2026-02-03/")
    page.click(".ag-entry header > a:last-child")
    page.select_option("[name=agent]", "iris")
    expect(page.locator(".ag-entry:visible > p")).to_have_text(["Un albatros"])
    page.select_option("[name=agent]", "")
    expect(page.locator(".ag-entry:visible")).to_have_count(2)


def test_the_runtime_switch(page, site):
    for url in ("agents/iris/regards/", "regards/ego/"):
        page.goto(site + url)
        texts = page.locator(".ag-regard__text:visible")
        assert texts.first.bounding_box()["y"] == texts.last.bounding_box()["y"]
        page.get_by_role("button", name="s46").click()
        expect(texts).to_have_text(["Seconde plume."])
        page.get_by_role("button", name="Comparer").click()
        expect(texts).to_have_count(2)


def test_the_map_brings_out_allies_and_leads_to_agents(page, demo_url):
    page.goto(f"{demo_url}public/map/")
    dynamo = page.locator(".ag-map a[aria-label='@dynamo'] circle")
    dynamo.hover(force=True)
    expect(page.locator("a.ag-map__lit[aria-label='@lentille']")).to_have_count(1)
    expect(page.locator("a.ag-map__lit[aria-label='@errata']")).to_have_count(0)
    dynamo.click(force=True)
    page.wait_for_url("**/public/agents/dynamo/")


def test_content_reads_without_javascript(browser, site):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(f"{site}agents/iris/regards/")
        assert page.locator(".ag-regard__text:visible").count() == 2
        page.goto(f"{site}feed/")
        assert page.locator(".ag-entry:visible").count() == 100
        assert page.locator("form:visible select, .ag-search:visible").count() == 0


def test_print_is_dark_on_light_and_has_no_controls(page, site):
    page.emulate_media(color_scheme="dark")
    page.goto(f"{site}feed/")
    on_screen = page.locator(".ag-stamp").first.evaluate("node => getComputedStyle(node).color")
    page.emulate_media(media="print")
    expect(page.locator(".ag-stamp").first).to_have_css("color", "rgb(90, 98, 112)")
    expect(page.locator("#stream_filters")).to_be_hidden()
    assert on_screen != "rgb(90, 98, 112)"


def test_a_filter_holds_across_months_and_back(page, site):
    page.goto(f"{site}feed/")
    shown = page.locator(".ag-entry:visible > p")
    page.select_option("[name=agent]", "composer-2.5")
    expect(page.locator(".ag-activity b")).to_have_text(["0", "2", "2", "2"])
    page.click(".ag-activity [data-month='2026-03']")
    expect(shown).to_have_text(["veille numéro50x", "veille numéro0x"])
    page.click(".ag-neighbours [rel=prev]")
    expect(page.locator("#stream_matches [role=status]")).to_contain_text("Aucune entrée de ce mois")
    page.go_back()
    expect(shown).to_have_count(2)
    page.click(".ag-all-months")
    expect(shown).to_have_count(6)
    page.goto(f"{site}feed/?agent=personne")
    expect(page.locator("#stream_matches [role=status]")).to_contain_text("Aucune entrée")


def test_filters_hold_with_instant_navigation(page, tmp_path):
    protocols = "".join(
        f"## P-{n:03} — Règle\n**Statut :** {'actif' if n % 150 else 'suspendu'} · "
        f"**Niveau :** {'pivot' if n > 200 else 'fondateur'}\n"
        for n in range(1, 451)
    )
    write(tmp_path / "world", {"records/FEED.md": FEED, "PROTOCOLS.md": protocols})
    with served(tmp_path / "www") as url:
        config = CONFIG.replace("material}", "material, features: [navigation.instant]}")
        write(tmp_path, {"mkdocs.yml": f"site_url: {url}\n{config}", "docs/aide.md": "# Aide"})
        build("-o", "www", "--no-search", cwd=tmp_path)
        page.goto(f"{url}feed/?level=pivot", wait_until="networkidle")
        page.evaluate("window.isSamePage = true")
        shown = page.locator(".ag-entry:visible > p")
        expect(shown).to_have_count(3)
        page.click(".ag-activity [data-month='2026-04']")
        expect(shown).to_have_text(["veille numéro100x"])
        page.go_back()
        expect(shown).to_have_count(3)
        assert page.evaluate("window.isSamePage")

        page.goto(f"{url}protocols/?status=suspendu")
        rows = page.locator("tbody th:visible")
        expect(rows).to_have_text([f"P-{n} — Règle" for n in (150, 300, 450)])
        page.select_option("[name=level]", "pivot")
        expect(rows).to_have_count(2)
        rows.last.locator("a").click()
        expect(page.locator("h1")).to_contain_text("P-450")
        page.go_back()
        expect(rows).to_have_count(2)


def test_a_filter_holds_through_a_live_reload(page, tmp_path):
    write(tmp_path / "world", {"records/FEED.md": FEED})
    with serving("agentic-site", "world", cwd=tmp_path) as url:
        page.goto(f"{url}feed/2026-05/")
        page.select_option("[name=level]", "pivot")
        shown = page.locator(".ag-entry:visible > p")
        expect(shown).to_have_text(["veille numéro200x"])
        write(tmp_path / "world", {"records/FEED.md": f"{FEED}- [2026-05-02 10:00] @iris · pivot · neuf"})
        expect(shown).to_have_text(["neuf", "veille numéro200x"], timeout=60_000)
        page.goto("about:blank")


def test_protocols_filter_in_place(page, demo_url):
    page.goto(f"{demo_url}public/protocols/")
    page.select_option("[name=status]", "suspendu")
    expect(page.locator("tbody th:visible")).to_contain_text(["P-004"])
    page.select_option("[name=level]", "fondateur")
    expect(page.locator("#register_matches")).to_have_text(re.compile("^Aucun protocole"))
    expect(page.locator("table:visible")).to_have_count(0)


def test_the_runtime_switch_keeps_its_choice(page, site):
    page.goto(f"{site}regards/ego/")
    link = page.locator("[data-runtime=g25] h3 a").evaluate("link => link.href")
    page.get_by_role("button", name="s46").click()
    page.goto(f"{site}agents/iris/regards/")
    expect(page.locator(".ag-regard__text:visible")).to_have_text(["Seconde plume."])
    page.goto(link)
    expect(page.get_by_text("Première plume.")).to_be_visible()


def test_on_a_phone_the_map_is_a_column_that_fits(page, demo_url):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(f"{demo_url}public/map/")
    boxes = [name.bounding_box() for name in page.locator(".ag-drawing a:visible > text:last-child").all()]
    assert len(boxes) > 8 and all(box["x"] + box["width"] <= 360 and box["height"] >= 14 for box in boxes)
