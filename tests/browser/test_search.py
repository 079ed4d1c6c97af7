import random
from itertools import accumulate, pairwise

import pytest
from playwright.sync_api import expect

from ..helpers import CONFIG, build, eventually, front, serving, write
from .conftest import EVIL, served

VARIED = {
    "phrase.md": "C’est la fin\nde **la** nuit.",
    "desordre.md": "La nuit, fin la de tout.",
    "japonais.md": "灯台守はバスでSQLiteの記憶を運ぶ。",
    "chinois.md": "桌上有一盏台灯。",
    "minuit.md": "Ses lèvres.",
    "coreen.md": "등대지기",
    "autres.md": "Маяк, Straße, οδός, हिन्दी, ﬁnance, para\u00adtonnerre.",
    "english.md": "The keeper runs one policy: `snake_case_name()`.",
    "liste.md": "- Des chevaux\n  - dessous<br>un journal\n- porte-clés",
    "long.md": "Origine. " + "Du remplissage sans intérêt. " * 500 + "Terminus.",
    "agents/iris.md": "",
    "agents/orso.md": "",
    "appel.md": "Call `fetchHarbourSchedule` daily, by HTTPRelay.",
    "pain.md": front("Farine.", tags="[sourdough]", aliases="[Au levain]"),
    "sessions/a.md": "### @iris\nLa marée, le varech.\n### @orso\nLa marée, dit @iris.",
}
EVERY_URL = """async (query) => {
  const [next, hits] = [await agentic.search(query, {}), []];
  for (let batch = { hasMore: true }; batch.hasMore; ) hits.push(...(batch = await next()).hits);
  return hits.map((hit) => hit.url);
}"""


def results(page, site, query):
    page.goto(f"{site}search/?{query}")
    page.wait_for_selector("#search-results a, #search-status:not(:empty)")
    return [link.get_attribute("href").removeprefix(site) for link in page.locator("#search-results a").all()]


@pytest.mark.parametrize(
    ("query", "first", "marked"),
    [
        ("coeur", "files/notes/a/#loin", "cœur"),
        ("cœur", "files/notes/a/#loin", "cœur"),
        ("orchestration", "files/notes/a/#loin", "orchestration"),
        ("l’orchestration", "files/notes/a/#loin", "orchestration"),
        ("semaphore", "files/notes/b/", "sémaphore"),
        ("astrolabes", "aide/#boussole", "astrolabe"),
        ("rallumee", "timeline/2026-02-01/#feed_20260201-090000-forge", "rallumée"),
    ],
)
def test_a_word_leads_to_its_section_or_entry(page, site, query, first, marked):
    assert results(page, site, f"q={query}") == [first]
    expect(page.locator("#search-results mark")).to_have_text(marked)


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("P-020", "protocols/p-020/"),
        ("@composer-2.5", "agents/composer-2.5/"),
        ("hephaistos boiteux", "agents/forge/"),
    ],
)
def test_an_exact_name_comes_first(page, site, query, first):
    found = results(page, site, f"q={query}")
    assert (found[0], found.count(first)) == (first, 1)
    assert len(found) > 1


def test_accents_do_not_matter_and_the_excerpt_is_as_written(page, site):
    assert "agents/forge/" in results(page, site, "q=hephaistos")
    results(page, site, "q=coeur")
    expect(page.locator("#search-results p")).to_contain_text("Le cœur d’orchestration, une lanterne.")


def test_common_words_are_ignored_but_shown(page, site):
    assert results(page, site, "q=le+astrolabe+des") == ["aide/#boussole"]
    expect(page.locator("#search-results p")).to_contain_text(
        "a and au aux de des du en et la le les of the un une fin"
    )


def test_each_text_is_found_once_and_a_withheld_one_never(page, site):
    assert len(results(page, site, "q=albatros")) == len(results(page, site, "q=copié")) == 1
    assert results(page, site, "q=zzsecret") == results(page, site, "q=lanzarote") == []


def test_filters(page, site):
    assert len(results(page, site, "q=lanterne")) == 3
    links = page.locator("#search-results a")
    page.select_option("[name=kind]", "document")
    expect(links).to_have_count(2)
    page.select_option("[name=tag]", label="Été")
    expect(links).to_have_text(["a › Loin"])
    assert page.url.endswith("?q=lanterne&kind=document&tag=ete")
    assert [url[:19] for url in results(page, site, "q=lanterne&agent=forge")] == ["timeline/2026-02-01"]
    assert "protocols/p-020/" in results(page, site, "kind=protocol")


def test_more_results(page, site):
    shown = len(results(page, site, "q=veille"))
    page.click("#search-more")
    expect(page.locator("#search-results a")).to_have_count(2 * shown)


def test_text_stays_text_in_results(page, site):
    results(page, site, "q=piégée")
    expect(page.locator("#search-results")).to_contain_text(EVIL)
    results(page, site, "q=iris")
    expect(page.locator("#search-results a").first).to_have_text(f"@iris {EVIL}")


@pytest.mark.parametrize("width", [360, 1280])
def test_the_headers_one_box_works_from_the_keyboard(page, site, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(f"{site}aide/")
    expect(page.locator("header input[type=search], header input[type=text]")).to_have_count(1)
    page.keyboard.press("/")
    page.keyboard.type("miroir")
    expect(page.locator("header .ag-results a").first).to_be_visible()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    page.wait_for_url(f"{site}protocols/p-020/")
    page.keyboard.press("Control+k")
    page.keyboard.type("albatros\n")
    page.wait_for_url(f"{site}search/?q=albatros")
    expect(page.locator("#search-results a")).to_have_count(1)


@pytest.fixture(scope="module")
def varied(tmp_path_factory):
    root = tmp_path_factory.mktemp("varied")
    write(root / "world", VARIED)
    write(root, {"mkdocs.yml": CONFIG, "docs/cache.md": front("Un narval", search="{exclude: true}")})
    build("-o", "www", cwd=root)
    with served(root / "www") as url:
        yield url


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ('"la fin de la nuit"', ["phrase"]),
        ("“fin la de”", ["desordre"]),
        ('"de la"', ["phrase"]),
        ('"la fin de la nuits"', []),
        ('"fin de', ["phrase", "desordre"]),
        ("灯台", ["japonais"]),
        ("台灯", ["chinois"]),
        ("バス", ["japonais"]),
        ("パス", []),
        ("記憶 SQLite", ["japonais"]),
        ("등대", ["coreen"]),
        ("маяк", ["autres"]),
        ("STRASSE", ["autres"]),
        ("ΟΔΟΣ", ["autres"]),
        ("हिन्दी", ["autres"]),
        ("finance", ["autres"]),
        ("paratonnerre", ["autres"]),
        ("policies running", ["english"]),
        ("keeper's", ["english"]),
        ("cheval", ["liste"]),
        ("journaux", ["liste"]),
        ("dessous", ["liste"]),
        ("porte-clé", ["liste"]),
        ("snake_case_name()", ["english"]),
        ("terminus", ["long"]),
        ("origine terminus", ["long"]),
        ("minut", ["minuit"]),
        ("levers", ["minuit"]),
        ("narval", []),
        ("?!", []),
        ("constructor __proto__", []),
    ],
)
def test_phrases_scripts_and_spellings(page, varied, query, found):
    assert sorted(results(page, varied, f"q={query}")) == sorted(f"files/{name}/" for name in found)


@pytest.mark.parametrize(
    "typo", ["xémaphore", "ésmaphore", "smaphore", "sémapphore", "sémaphoer", "sméaphore"]
)
def test_a_typo_is_mended_and_the_page_says_so(page, site, typo):
    assert results(page, site, f"q=lanterne {typo}") == ["files/notes/b/"]
    expect(page.locator("#search-status")).to_have_text("Résultats pour lanterne sémaphore")


def test_the_agent_filter_follows_who_spoke(page, varied):
    assert len(results(page, varied, "q=marée")) == 2
    (found,) = results(page, varied, "q=marée&agent=orso")
    assert found.endswith("#orso")
    assert results(page, varied, "q=varech&agent=orso") == []


def test_common_words_are_read_a_part_at_a_time(page, tmp_path):
    lines = (
        f"- [2026-{1 + n % 12:02}-{1 + n % 28:02} 10:{n // 60:02}:{n % 60:02}] {'vent mer ' * 30}"
        f"{'mer mer' if n % 500 == 7 else 'vent'} lot{n % 20} rang{n}\n"
        for n in range(3000)
    )
    write(tmp_path, {"world/records/FEED.md": "".join(lines), "world/a.md": front("Rien", title="Vent")})
    build("world", "-o", "www", cwd=tmp_path)
    assert len(list((tmp_path / "www").rglob("common/*"))) == 16
    with served(tmp_path / "www") as url:
        assert results(page, url, "q=vent")[0] == "files/a/"
        for query, count in (('"mer mer mer"', 6), ('"mer vent" rang42 ', 1), ('"mer mer lot7"', 6)):
            results(page, url, f"q={query}")
            assert len(set(page.evaluate(EVERY_URL, query))) == count
        assert len(page.evaluate(EVERY_URL, "vent mer lot3 ")) == 150


def test_a_costly_phrase_pauses_and_goes_on_when_asked(page, tmp_path):
    choose, words = random.Random(0).choice, ["vent", "mer", "feu", "nuit", "sel", "port"]
    # No word is ever followed by the next of the list, so that the phrase is nowhere.
    follow = {word: [each for each in words if each != after] for word, after in pairwise([*words, ""])}

    def sentence():
        return " ".join(accumulate(range(12), lambda word, _: choose(follow[word]), initial=choose(words)))

    lines = (f"- [2026-{1 + n % 12:02}-{1 + n % 28:02} 10:00] {sentence()} x{n}\n" for n in range(30_000))
    write(tmp_path, {"world/records/FEED.md": "".join(lines)})
    build("world", "-o", "www", cwd=tmp_path)
    with served(tmp_path / "www") as url:
        assert results(page, url, f'q="{" ".join(words)}"') == []
        expect(page.locator("#search-status")).to_contain_text("Rien pour l’instant")
        while page.locator("#search-more").is_visible():
            page.click("#search-more")
            page.wait_for_selector("#search-more:visible, #search-status:text('Aucun résultat.')")
        expect(page.locator("#search-status")).to_have_text("Aucun résultat.")


def test_a_long_query_starts_with_its_rarest_words(page, tmp_path):
    words = [f"mot{letter}x" for letter in "abcdefghijklmnop"]
    world = {"tous.md": " ".join(words), "epars.md": "\n## Suite\n".join(words), "bruit.md": "x " * 900_000}
    write(tmp_path / "world", world | {"presque.md": " ".join(words[:-1]), "a.md": "motpx " * 4})
    build("world", "-o", "www", cwd=tmp_path)
    loaded = []
    page.on("request", lambda request: "/terms/" in request.url and loaded.append(request.url))
    with served(tmp_path / "www") as url:
        assert results(page, url, f"q={' '.join(words)}") == ["files/tous/"]
        assert len(loaded) <= 3
        page.click("#search-more")
        expect(page.locator("#search-results a")).to_contain_text(["tous", "epars"])


def test_a_plain_build_opened_from_disk(browser, tmp_path):
    write(tmp_path, {"world/a.md": "## Loin\nUn albatros"})
    build("world", "-o", "www", cwd=tmp_path)
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.goto(f"{(tmp_path / 'www/search/index.html').as_uri()}?q=albatros")
        page.click("#search-results a")
        expect(page.locator(":target")).to_contain_text("Loin")


def test_an_open_page_follows_the_preview_without_a_reload(browser, tmp_path):
    feed = "- [2026-01-01 10:00] Un albatros\n"
    write(tmp_path, {"mkdocs.yml": f"{CONFIG}      audience: public", "docs/x.md": ""})
    write(tmp_path / "world", {"records/FEED.md": feed, "a.md": "Un fulmar"})
    with serving("agentic-site", cwd=tmp_path) as url, browser.new_context() as context:
        page = context.new_page()
        page.route("**/livereload/*", lambda route: route.abort())
        assert results(page, url, "q=fulmar")
        feed += "- [2026-01-02 10:00] Un cormoran\n"
        write(tmp_path / "world", {"a.md": front("Un fulmar", private="true"), "records/FEED.md": feed})

        def finds_the_new_word():
            assert page.evaluate(EVERY_URL, "albatros")
            return page.evaluate(EVERY_URL, "cormoran")

        eventually(finds_the_new_word)
        assert not page.evaluate(EVERY_URL, "fulmar")


def test_with_instant_navigation(page, tmp_path):
    config = CONFIG.replace("material", "material, features: [navigation.instant]")
    write(tmp_path, {"mkdocs.yml": config, "docs/x.md": "", "world/agents/iris.md": "Un albatros"})
    (tmp_path / "www").mkdir()
    with served(tmp_path / "www") as url:
        build("-o", "www/m", "--site-url", f"{url}m/", cwd=tmp_path)
        page.goto(f"{url}m/search/?q=albatros", wait_until="networkidle")
        page.evaluate("window.stays = true")
        page.click("#search-results a")
        expect(page.locator(".ag-page--agent")).to_be_visible()
        page.go_back()
        expect(page.locator("#search-results a")).to_have_count(1)
        assert page.evaluate("window.stays")


@pytest.mark.parametrize(
    ("query", "found"),
    [
        *((words, "files/appel/") for words in ("harbour", "relay", '"call fetchHarbourSchedule daily"')),
        *((word, "files/pain/") for word in ("sourdough", "levain")),
        *((handle, "agents/orso/") for handle in ("@orso-hwk", "@orso-hwk-term")),
    ],
)
def test_parts_of_words_other_names_and_signatures(page, varied, query, found):
    assert results(page, varied, f"q={query}")[:1] == [found]


def test_the_agent_filter_finds_a_letter_by_its_writer_and_knows_the_founder(page, tmp_path):
    letter = "agents/orso/mail/inbox/{}.md".format
    files = {
        letter(name): front("Excuses.", **{"from": f'"@{name}"'}, to="orso") for name in ("iris-hwk", "ego")
    }
    write(tmp_path / "world", files | {"agents/iris/identity.md": "x"})
    build("world", "-o", "www", "--audience", "private", cwd=tmp_path)
    with served(tmp_path / "www") as site:
        found = [results(page, site, f"q=excuses&agent={name}") for name in ("iris", "ego", "orso")]
    assert [[url.split("/")[-2] for url in urls] for urls in found] == [["iris-hwk"], ["ego"], []]
