"""Search on the demo: its ranking, and its whole vocabulary."""

import re

from bs4 import BeautifulSoup

from agentic_mkdocs_plugin.site.search.words import Spelling

from ..helpers import PROJECT
from .search_queries import QUERIES
from .test_search import results

MISSED = """async (words) => {
  const fold = (text) => text.toLowerCase().normalize("NFKD").replace(/\\p{M}/gu, "").replaceAll("œ", "oe");
  async function isFound(word) {
    const next = await agentic.search(word, {});
    for (let batch = { hasMore: true }; batch.hasMore; ) {
      batch = await next();
      const parts = batch.hits.flatMap((hit) => [...hit.label, ...hit.excerpt]);
      if (parts.some((part) => part.isMatch && fold(part.text) === fold(word))) return !batch.corrected;
    }
  }
  const found = [];
  while (found.length < words.length) {
    found.push(...await Promise.all(words.slice(found.length, found.length + 100).map(isFound)));
  }
  return words.filter((_, number) => !found[number]);
}"""


def test_the_right_answer_comes_first(page, demo_url):
    wrong = []
    for query, start, end in QUERIES:
        first, *_ = *results(page, f"{demo_url}public/", query), "nothing"
        if not (first.startswith(start) and first.endswith(end)):
            wrong.append((query, first))
    assert (len(QUERIES), wrong) == (40, [])


def test_every_word_is_found_as_written(page, demo, demo_url):
    """A word that is both in the text of a file and on a page. Old versions are not searched."""
    written, shown = set(), set()
    for file in (*PROJECT.glob("site_src/world/**/*.md"), *PROJECT.glob("site_src/pages/**/*.md")):
        if file.parent.name != "versions":
            text = re.sub(r"(?s)\A---.*?\n---|<!--.*?-->|\]\(.*?\)|```\w+", " ", file.read_text())
            written.update(re.findall(r"[^\W\d_]+", text))
    for file in (demo / "private").rglob("index.html"):
        article = re.search(r"(?s)<article.*</article>", file.read_text())
        shown.update(re.findall(r"[^\W\d_]+", BeautifulSoup(article[0], "html.parser").get_text(" ")))
    words = sorted({word.lower() for word in written & shown})
    assert {"confrère", "paraît", "doré"} < set(words) and len(words) > 1500
    page.goto(f"{demo_url}private/search/")
    assert page.evaluate(MISSED, words) == []


def test_the_browser_and_the_index_cut_words_alike(page, demo_url):
    codes = [*range(0x20, 0x800), *range(0x900, 0x980), *range(0xE00, 0xE80), *range(0x1E00, 0x2200)]
    codes += [*range(0x3000, 0x3100), *range(0xFB00, 0xFB07), *range(0xFF00, 0xFFA0), 0x4E00, 0xAC01, 0x20000]
    texts = [f"a{chr(code)}b" for code in codes] + ["𝐀" * 50, "readHTTPHeader", "un étéIndien x2Fois"]
    page.goto(f"{demo_url}public/search/")
    script = """async (texts) => {
      const { tokens, partsOf } = (await agentic.load("assets/agentic/search/words.js"))({});
      return texts.map((text) => [
        ...tokens(text).map(({ word }) => word),
        ...tokens(text).flatMap(({ start, end }) => partsOf(text.slice(start, end))),
      ]);
    }"""
    assert page.evaluate(script, texts) == [words.split() for words in map(Spelling().words, texts)]
