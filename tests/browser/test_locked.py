"""A locked site under `private/` of a public one, which itself stands under a sub-path."""

import json
import os
import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import ThreadingHTTPServer

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from selenium.webdriver.common.keys import Keys

from ..helpers import build, write
from ..host.test_locking import LOCKED, PASSPHRASE, stored_name
from .conftest import WORLD, QuietHandler
from .test_firefox import firefox  # noqa: F401 (A fixture.)

expect.set_options(timeout=30_000)
FILES = WORLD | {
    "todo/secret.md": "# Cachette\nzzsecret ![île](île.svg)\n\n## Fond\n[table](table.csv)",
    "todo/île.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>',
    "todo/table.csv": "a,é\n",
    "sessions/s.md": "---\nsection_type: session\n---\n# Vote\n## @iris\nscoring:pour\n",
}
SECRET = "files/todo/secret/"
STORED = """async () => {
  const opening = indexedDB.open("agentic-lock");
  await new Promise((resolve) => (opening.onsuccess = resolve));
  const all = opening.result.transaction("sites").objectStore("sites").getAll();
  await new Promise((resolve) => (all.onsuccess = resolve));
  const readable = (_, value) => value instanceof ArrayBuffer ? new TextDecoder().decode(value)
    : value instanceof CryptoKey ? { extractable: value.extractable } : value;
  const web = { ...localStorage, ...sessionStorage };
  return JSON.stringify({ records: all.result, web, caches: await caches.keys() }, readable);
}"""


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    root = tmp_path_factory.mktemp("locked")
    build(write(root / "world", FILES), "-o", root / "public", "--site-url", "https://example.org/monde/")
    for name, passphrase in (("first", PASSPHRASE), ("second", PASSPHRASE), ("rekeyed", f"{PASSPHRASE}!")):
        write(root / "world", {"todo/edition.md": name})
        build(root / "world", "-o", root / name, *LOCKED, "--language", "en", AGENTIC_PASSPHRASE=passphrase)
    return root


class Host:
    """Like GitHub Pages, it has one 404 page. It notes each address that it is asked for."""

    def __init__(self, builds, folder, url, asked, top, under):
        self.builds, self.asked, self.folder = builds, asked, folder / top / under
        self.public, self.url = url + top, url + top + under
        if under:
            shutil.copytree(builds / "public", folder / top, copy_function=os.link)
        self.deploy("first")

    def deploy(self, name):
        shutil.rmtree(self.folder, ignore_errors=True)
        shutil.copytree(self.builds / name, self.folder)


@contextmanager
def hosting(builds, folder, top="monde/", under="private/"):
    asked = []

    class Handler(QuietHandler):
        def log_request(self, *arguments):
            asked.append(self.path)

        def send_error(self, *arguments):
            self.send_response(404)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write((folder / top / "404.html").read_bytes())

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield Host(builds, folder, f"http://127.0.0.1:{server.server_port}/", asked, top, under)
        server.shutdown()


@pytest.fixture
def host(builds, tmp_path):
    with hosting(builds, tmp_path / "www") as host:
        yield host


@pytest.fixture
def tab(browser):
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        errors = []
        context.on("weberror", lambda error: errors.append(error.error))
        yield context.new_page()
    assert errors == []


def unlock(tab, url, passphrase=PASSPHRASE, remember=False):
    tab.goto(url)
    tab.fill("#passphrase", passphrase)
    tab.get_by_label("Remember on this device").set_checked(remember)
    tab.get_by_role("button", name="Unlock").click()
    tab.wait_for_selector(".ag-lock-bar, [data-message=wrong]:visible")
    tab.wait_for_load_state()


def says(tab, message):
    expect(tab.locator(f"[data-message={message}]")).to_be_visible()


def stop_worker(tab):
    """As a browser does after half a minute without a request."""
    tools = tab.context.new_cdp_session(tab)
    tools.send("ServiceWorker.enable")
    tools.send("ServiceWorker.stopAllWorkers")


def test_the_whole_site_works_after_one_passphrase(tab, host):
    unlock(tab, host.url, "une autre phrase")
    says(tab, "wrong")
    assert Axe().run(tab).violations_count == 0
    unlock(tab, host.url, " " + PASSPHRASE.replace("é", "e\u0301"))
    stop_worker(tab)
    tab.keyboard.type("/zzsecret")
    tab.locator("header .ag-results a[href*=secret]").first.click()
    expect(tab.locator("article img")).to_have_js_property("naturalWidth", 7)
    with tab.expect_download() as download:
        tab.get_by_role("link", name="table").click()
    assert download.value.path().read_text() == "a,é\n"
    part = "(url) => fetch(url, {headers: {Range: 'bytes=2-'}}).then((part) => part.text())"
    assert tab.evaluate(part, download.value.url) == "é\n"
    stop_worker(tab)
    tab.reload()
    expect(tab.locator("article h1")).to_have_text("Cachette")
    tab.goto(f"{host.url}feed")
    tab.select_option("select[name=agent]", "composer-2.5")
    expect(tab.locator("#stream_matches .ag-entry")).to_have_count(6)
    tab.goto(host.public)
    assert tab.evaluate("navigator.serviceWorker.controller") is None
    stop_worker(tab)
    tab.go_back()
    expect(tab.locator(".ag-lock-bar")).to_be_visible()
    assert tab.evaluate("(url) => fetch(url).then((answer) => answer.ok)", f"{host.public}api/pages.json")
    tab.goto(f"{host.url}votes/")
    with tab.expect_download() as download:
        tab.get_by_role("link", name="Ballots as CSV").click()
    assert (download.value.suggested_filename, "iris" in download.value.path().read_text()) == (
        "ballots.csv",
        True,
    )
    tab.goto(f"{host.url}nulle/100%/part/")
    says(tab, "missing")
    told = {path.removeprefix("/monde/private/") for path in host.asked if "/private/" in path}
    assert {path for path in told if not path.startswith("data/")} == {"", "agentic-lock.json", "worker.js"}


def test_a_link_opens_for_a_colleague(tab, browser, host):
    unlock(tab, f"{host.url}{SECRET}#fond")
    assert tab.url == f"{host.url}{SECRET}#fond"
    tab.get_by_role("button", name="Copy link").click()
    expect(tab.get_by_role("button", name="Link copied")).to_be_visible()
    link = tab.evaluate("navigator.clipboard.readText()")
    host.asked.clear()
    with browser.new_context() as colleague:
        unlock(other := colleague.new_page(), link)
        assert other.url == tab.url
        (other := colleague.new_page()).goto(link)
        expect(other.locator("article h1")).to_have_text("Cachette")
    assert not any("secret" in path for path in host.asked)


@pytest.mark.parametrize("remember", [True, False])
def test_a_visit_ends_with_its_tabs_unless_it_is_remembered(tab, host, remember):
    unlock(tab, f"{host.url}#/agents/iris/regards/", remember=remember)
    tab.get_by_role("button", name="s46").click()
    stored = tab.evaluate(STORED)
    assert [word for word in ("s46", "iris", "digest", "phare", '"extractable":true') if word in stored] == []
    assert (len(json.loads(stored)["records"]), json.loads(stored)["caches"]) == (1, [])
    later = tab.context.new_page()
    tab.close()
    if remember:
        stop_worker(later)
        host.deploy("second")
    later.goto(f"{host.url}files/todo/edition/")
    expect(
        later.get_by_text("second", exact=True) if remember else later.locator("#passphrase")
    ).to_be_visible()


def test_lock_closes_every_tab_and_forgets(tab, host):
    unlock(tab, f"{host.url}#/{SECRET}", remember=True)
    (other := tab.context.new_page()).goto(host.url + SECRET)
    tab.goto(f"{host.url}feed/")
    tab.get_by_role("button", name="Lock").click()
    for each in (tab, other):
        says(each, "locked")
        assert each.url == host.url
    assert json.loads(tab.evaluate(STORED))["records"] == []
    tab.go_back()
    says(tab, "locked")


def test_a_new_deployment_under_an_open_tab(tab, host):
    unlock(tab, f"{host.url}#/files/todo/edition/")
    host.deploy("second")
    tab.keyboard.type("/zzsecret")
    says(tab, "updated")
    tab.get_by_role("button", name="Reload").click()
    expect(tab.get_by_text("second", exact=True)).to_be_visible()
    host.deploy("rekeyed")
    tab.reload()
    says(tab, "rekeyed")
    unlock(tab, tab.url, f"{PASSPHRASE}!")
    expect(tab.get_by_text("rekeyed", exact=True)).to_be_visible()
    host.deploy("public")
    tab.goto(f"{host.url}files/notes/a/")
    expect(tab.get_by_text("une lanterne")).to_be_visible()
    assert tab.evaluate("navigator.serviceWorker.getRegistrations()") == []


def test_a_changed_swapped_or_lost_file_is_named_as_such(tab, host):
    paths = ("files/notes/a/index.html", "files/notes/b/index.html", "feed/index.html")
    changed, swapped, lost = (host.folder / stored_name(host.folder, path) for path in paths)
    swapped.write_bytes(changed.read_bytes())
    changed.write_bytes(changed.read_bytes()[:-1])
    lost.unlink()
    unlock(tab, host.url)
    for path in paths:
        tab.goto(host.url + path)
        says(tab, "damaged")
    tab.goto(host.url + SECRET)
    picture = tab.locator("article img").evaluate("(picture) => picture.src").removeprefix(host.url)
    (host.folder / stored_name(host.folder, picture)).write_bytes(b"")
    tab.context.new_cdp_session(tab).send("Network.clearBrowserCache")
    tab.reload()
    says(tab, "damaged")


def test_plain_http_on_another_host(tab, host):
    # The request is answered here: it goes to no such host.
    tab.route("**/*", lambda route: route.fulfill(path=host.folder / "index.html"))
    tab.goto("http://monde.test/")
    says(tab, "insecure")
    expect(tab.locator("form")).to_be_hidden()


def test_alone_at_the_top_of_a_host_it_leaves_other_sites_alone(tab, builds, tmp_path):
    with hosting(builds, tmp_path / "www", "", "") as host:
        write(host.folder, {"voisin/index.html": "<h1>Voisin</h1>"})
        unlock(tab, host.url + SECRET)
        expect(tab.locator("article h1")).to_have_text("Cachette")
        for _ in ("open", "locked"):
            tab.goto(f"{host.url}voisin")
            expect(tab.locator("h1")).to_have_text("Voisin")
            tab.goto(host.url)
            tab.evaluate("document.querySelector('[name=lock]')?.click()")
            says(tab, "locked")


@pytest.mark.parametrize("remember", [True, False])
def test_in_firefox(firefox, host, remember):  # noqa: F811
    firefox.get(f"{host.url}{SECRET}#fond")
    if remember:
        firefox.first("#remember").click()
    firefox.first("#passphrase").send_keys(PASSPHRASE, Keys.ENTER)
    firefox.shows("article h1", ["Cachette"])
    assert firefox.current_url == f"{host.url}{SECRET}#fond"
    firefox.get(f"{host.url}search/?q=zzsecret")
    firefox.shows("#search-results mark", ["zzsecret"])
    host.deploy("second")
    firefox.execute_script("fetch('../api/pages.json')")
    firefox.first("[data-message=updated]")
    firefox.get(f"{host.url}files/todo/edition/")
    firefox.until(lambda: "second" in firefox.first("article").text)
    firefox.first("[name=lock]").click()
    firefox.first("#passphrase")
    firefox.back()
    firefox.first("#passphrase")
    assert "zzsecret" not in firefox.page_source
