import re

import pytest
from axe_playwright_python.sync_playwright import Axe

from agentic_mkdocs_plugin.site.language import THEME

WCAG_21_AA = {
    "runOnly": {"type": "tag", "values": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]},
    "resultTypes": ["violations"],
}


@pytest.fixture(scope="session")
def samples(demo):
    """The largest page of each template, and the pages whose content is of another sort."""
    largest = {}
    for file in sorted(demo.glob("private/**/*.html"), key=lambda file: file.stat().st_size):
        if template := re.search(r"ag-page--([\w-]+)", file.read_text(encoding="utf-8")):
            largest[template[1]] = file
    unused = {template.stem.replace("_", "-") for template in THEME.glob("agentic/*.html")} - set(largest)
    assert unused == {"page"}
    patterns = (
        "sessions/*silence*/index.html",
        "sessions/*noyes*/index.html",
        "a-propos/*",
        "files/docs/**/*.html",
    )
    files = [*largest.values(), *(file for pattern in patterns for file in demo.glob(f"private/{pattern}"))]
    return [file.relative_to(demo).as_posix() + "?q=brume" * ("search" in file.parts) for file in files]


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 1280), ("light", 360)])
def test_accessible_and_never_wider_than_the_screen(page, demo_url, samples, scheme, width):
    page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
    page.set_viewport_size({"width": width, "height": 800})
    problems = []
    for url in samples:
        page.goto(demo_url + url)
        if "?q=" in url:
            page.wait_for_selector("#search-results a")
        assert (
            page.get_attribute("body", "data-md-color-scheme")
            == {"light": "default", "dark": "slate"}[scheme]
        )
        if page.evaluate("document.documentElement.scrollWidth") > width:
            problems.append((url, "scrolls sideways"))
        for violation in Axe().run(page, options=WCAG_21_AA).response["violations"]:
            problems.append((url, violation["id"], violation["nodes"][0]["target"]))
    assert problems == []
