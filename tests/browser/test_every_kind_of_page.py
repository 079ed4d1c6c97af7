import re

import pytest
from axe_playwright_python.sync_playwright import Axe

from agentic_mkdocs_plugin.site.language import THEME
from agentic_mkdocs_plugin.site.views.home import ROWS_OF_A_GROUP

from ..helpers import build, front, git, read_site, write
from .conftest import served

WCAG_21_AA = {
    "runOnly": {"type": "tag", "values": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]},
    "resultTypes": ["violations"],
}


# The demo is too small for two of these, has no skill, and has changes only in a clone with its history.
NOT_IN_THE_DEMO = {"agreement", "attention-group", "changes", "skills"}


@pytest.fixture(scope="session")
def samples(demo):
    """The largest page of each template, and the pages whose content is of another sort."""
    largest = {}
    for file in sorted(demo.glob("private/**/*.html"), key=lambda file: file.stat().st_size):
        if template := re.search(r"ag-page--([\w-]+)", file.read_text(encoding="utf-8")):
            largest[template[1]] = file
    unused = {template.stem.replace("_", "-") for template in THEME.glob("agentic/*.html")} - set(largest)
    assert unused - NOT_IN_THE_DEMO == {"page"}
    # Under `private/`, this page would ask the host whether a locked site stands there.
    largest["not-found"] = demo / "public/404.html"
    patterns = (
        "sessions/*silence*/index.html",
        "sessions/*noyes*/index.html",
        "a-propos/*",
        "files/docs/**/*.html",
    )
    files = [*largest.values(), *(file for pattern in patterns for file in demo.glob(f"private/{pattern}"))]
    return [file.relative_to(demo).as_posix() + "?q=brume" * ("search" in file.parts) for file in files]


@pytest.fixture(scope="module")
def other_samples(tmp_path_factory):
    """The address of one page of each template that the demo does not use."""
    root = tmp_path_factory.mktemp("crowd")
    ballots = "\n".join(f"### @a{n} scoring:{'pour' if n % 3 else 'contre'}" for n in range(41))
    files = {f"sessions/2026-07-0{day}-x.md": front(ballots, type="binary") for day in (1, 2, 3)}
    files["taches.md"] = "\n".join(f"- [ ] @ego : tâche {n}" for n in range(ROWS_OF_A_GROUP + 1))
    files["agents/a0/skills/veille/SKILL.md"] = front(name="veille", description="Tenir le quart.")
    files["agents/a0/identity.md"] = "Elle veille."
    world = write(root / "world", files)
    for arguments in ("init -b main", "add .", "commit -m un"):
        git(world, *arguments.split())
    build(world, "-o", root / "site", "--audience", "private")
    found = {
        template[1]: path
        for path, content in read_site(root / "site").items()
        if path.endswith(".html") and (template := re.search(r"ag-page--([\w-]+)", content.decode()))
    }
    with served(root / "site") as url:
        yield [url + found[name] for name in sorted(NOT_IN_THE_DEMO)]


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 1280), ("light", 360)])
def test_accessible_and_never_wider_than_the_screen(page, demo_url, samples, other_samples, scheme, width):
    page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
    page.set_viewport_size({"width": width, "height": 800})
    problems = []
    for url in (*other_samples, *(demo_url + path for path in samples)):
        page.goto(url)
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
