from playwright.sync_api import expect

from .conftest import EVIL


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
