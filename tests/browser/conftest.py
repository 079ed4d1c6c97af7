import os
import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import sync_playwright

from ..helpers import CONFIG, build, front, write

EVIL = "</script><img src=x onerror=alert(1)>"
FEED = "".join(
    f"- [2026-0{3 + n // 100}-01 10:{n % 100 // 10:02}:{n % 10:02}] "
    f"@{'iris' if n % 50 else 'composer-2.5'} · "
    f"{'routine' if n % 100 else 'pivot'} · veille numéro{n}x\n"
    for n in range(300)
)
WORLD = {
    "agents/forge/identity.md": front(
        "Il forge.", full_name="Héphaïstos Boiteux", description="Le forgeron."
    ),
    "agents/composer-2.5/identity.md": "Un runtime.",
    "agents/iris/identity.md": front(
        "@composer-2.5 " * 30 + "P-020 " * 30, description=EVIL, title=f"@iris {EVIL}"
    ),
    "agents/iris/user/regard.g25.md": "Première plume.",
    "agents/iris/user/regard.s46.md": "Seconde plume.",
    "PROTOCOLS.md": "## P-020 — Miroir\nTout est copié.\n\n**Statut :** actif",
    "notes/a.md": front(
        "Voir @forge, @iris et P-020. Héphaïstos boiteux, Héphaïstos boiteux.\n"
        "## Loin\nLe cœur d’orchestration, une lanterne.",
        tags="Été",
    ),
    "notes/b.md": f"Une lanterne piégée `{EVIL}`[^n]\n\n[^n]: Un sémaphore",
    "records/FEED.md": FEED + "- [2026-02-01 09:00] @forge · Une lanterne rallumée",
    "records/LOG.md": "- [2026-02-02 09:00] @iris · Un albatros\n- [2026-02-03 09:00] @forge · Rien",
    "agents/iris/user/evolution.md": "- [2026-02-02 09:00] Un albatros",
    "todo/secret.md": "zzsecret",
}


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@contextmanager
def served(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="session")
def demo_url(demo):
    with served(demo) as url:
        yield url


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The address of a small public site, under a sub-path, whose user also lists Material's search."""
    root = tmp_path_factory.mktemp("browser")
    write(root / "world", WORLD)
    write(
        root,
        {
            "mkdocs.yml": f"{CONFIG}  - search\n",
            "docs/aide.md": "# Aide\n## Boussole\nUn astrolabe "
            "a and au aux de des du en et la le les of the un une fin.",
        },
    )
    build("-o", "www/sous/chemin", cwd=root)
    with served(root / "www") as url:
        yield f"{url}sous/chemin/"


@pytest.fixture(scope="session")
def browser():
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "Chromium is not on PATH, nor named by CHROMIUM"
        )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """Fails its test on a console error, a dialog or a request to another host."""
    problems = []
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("pageerror", problems.append)
        page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
        context.route(
            lambda url: not url.startswith("http://127.0.0.1:"),
            lambda route: (problems.append(route.request.url), route.abort()),
        )
        yield page
    assert problems == []
