"""What depends most on the browser, again in Firefox. Playwright cannot drive a stock Firefox."""

import shutil

import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

from ..helpers import build, program, write
from .conftest import WORLD
from .test_snapshot import unzipped


class Firefox(webdriver.Firefox):
    def all(self, selector):
        return [each for each in self.find_elements(By.CSS_SELECTOR, selector) if each.is_displayed()]

    def until(self, condition):
        return WebDriverWait(self, 60, 0.1, [StaleElementReferenceException]).until(lambda _: condition())

    def first(self, selector):
        return self.until(lambda: self.all(selector))[0]

    def shows(self, selector, texts):
        self.until(lambda: [each.text for each in self.all(selector)] == texts)

    def choose(self, name, value):
        options = Select(self.first(f"select[name={name}]")).options
        next(option for option in options if option.get_property("value") == value).click()


@pytest.fixture(scope="module")
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or program("firefox")
    options.add_argument("-headless")
    # With the driver's path, Selenium downloads nothing.
    with Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        driver.set_window_size(1280, 800)
        yield driver


@pytest.fixture(scope="module", params=["http", "snapshot"])
def root(request, tmp_path_factory):
    if request.param == "http":
        return request.getfixturevalue("site")
    folder = tmp_path_factory.mktemp("firefox")
    write(folder / "world", WORLD)
    return unzipped(folder, "world")


@pytest.mark.parametrize(
    ("query", "marked", "status"),
    [
        ("coeur l’orchestration", ["cœur", "orchestration"], []),
        ("lanternes rallumees", ["lanterne", "rallumée"], ["Résultats pour lanterne rallumée"]),
        ('"une lanterne piégée"', ["Une lanterne piégée"], []),
        ("sémahpore", ["sémaphore"], ["Résultats pour sémaphore"]),
        ("lanterne&agent=forge", ["lanterne"], []),
        ("zzsecret", [], ["Aucun résultat."]),
    ],
)
def test_the_search_page(firefox, root, query, marked, status):
    firefox.get(f"{root}search/index.html?q={query}")
    firefox.shows("#search-results mark", marked)
    firefox.shows("#search-status:not(:empty)", status)


def test_the_box_from_the_keyboard(firefox, root):
    firefox.get(f"{root}files/notes/b/index.html")
    webdriver.ActionChains(firefox).send_keys("/protocole 20").perform()
    firefox.first("header .ag-results a[href*=p-020]")
    webdriver.ActionChains(firefox).send_keys(Keys.DOWN, Keys.ENTER).perform()
    firefox.shows("article h1", ["P-020 — Miroir"])


def test_filters_reach_the_whole_stream(firefox, root):
    firefox.get(f"{root}feed/index.html")
    firefox.choose("agent", "composer-2.5")
    firefox.shows("#stream_matches .ag-entry > p", [f"veille numéro{n}x" for n in range(250, -1, -50)])
    firefox.choose("level", "pivot")
    firefox.shows("#stream_matches .ag-entry > p", [f"veille numéro{n}x" for n in (200, 100, 0)])


def test_the_runtime_switch(firefox, root):
    firefox.get(f"{root}agents/iris/regards/index.html")
    buttons = firefox.until(lambda: {button.text: button for button in firefox.all("article button")})
    buttons["s46"].click()
    firefox.shows(".ag-regard__text", ["Seconde plume."])
    buttons["Comparer"].click()
    firefox.until(lambda: len(firefox.all(".ag-regard__text")) == 2)


def test_a_plain_build_in_english_from_disk(firefox, tmp_path):
    config = "site_name: Test\ntheme: {name: material, language: en}\nplugins: [agentic: {world: world}]"
    write(tmp_path, {"mkdocs.yml": config, "docs/x.md": "", "world/a.md": "## Far\nShe carried a lantern."})
    build("-o", "www", cwd=tmp_path)
    firefox.get(f"{(tmp_path / 'www/search/index.html').as_uri()}?q=carrying+lnatern")
    firefox.shows("#search-status", ["Results for carrying lantern"])
    firefox.first("#search-results a").click()
    firefox.until(lambda: firefox.current_url.endswith("/files/a/index.html#far"))


def test_a_formula_gets_its_font_from_disk(firefox, tmp_path):
    build(write(tmp_path / "world", {"a.md": r"$\overline{a+b+c}$"}), "-o", tmp_path / "www")
    firefox.get((tmp_path / "www/files/a/index.html").as_uri())
    script = "return [...document.fonts].some(f => f.family.includes('Libertinus') && f.status == 'loaded')"
    firefox.until(lambda: firefox.execute_script(script))
