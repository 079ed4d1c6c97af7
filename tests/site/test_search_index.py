"""The files of the search index, as a world changes. tests/browser/ tests what they answer."""

import json
import random
from dataclasses import replace

import pytest

from agentic_mkdocs_plugin.build.build import Caches
from agentic_mkdocs_plugin.site.search.files import FOLDER
from agentic_mkdocs_plugin.site.search.index import Index

from ..helpers import Loaded, broken_links, front, read_site, unpacked, write


def prose(seed, count):
    generator = random.Random(seed)
    return " ".join("".join(generator.choices("abcdefgh", k=4)) for _ in range(count))


FEED = "".join(f"- [2026-03-{1 + n // 10:02} 10:0{n % 10}] @iris · {prose(n, 20)}\n" for n in range(200))
WORLD = {f"notes/{n}.md": prose(n, 2000) for n in range(100)} | {"records/FEED.md": FEED}


@pytest.fixture
def index():
    return Index()


def previewed(root, cache):
    return replace(Loaded(root, cache).site.context, on_demand=True)


def indexed(index, root, cache=None):
    """The number of steps that the update took, and the files."""
    steps = len(list(index.update(previewed(root, cache), ())))
    return steps, {path.removeprefix(FOLDER): make() for path, make in index.files().items()}


def test_a_new_line_changes_one_block_and_the_shards_of_its_words(index, tmp_path):
    _, before = indexed(index, write(tmp_path, WORLD))
    write(tmp_path, {"records/FEED.md": f"{FEED}- [2026-03-20 11:00] abcd\n"})
    _, after = indexed(Index(), tmp_path)
    changed = [path.partition("/")[0] for path in after if after[path] != before.get(path)]
    # Its terms are its word, the three numbers of its day, and its kind.
    assert changed.count("text") == 1 and 0 < changed.count("terms") <= 5
    assert sum(path.startswith("terms/") for path in after) == 16


def test_an_updated_index_redoes_little_and_equals_a_new_one(index, tmp_path):
    cache = Caches()
    assert indexed(index, write(tmp_path, WORLD), cache)[0] == 32
    assert indexed(index, tmp_path, cache)[0] == 0
    write(tmp_path, {"notes/1.md": "Un fulmar", "notes/2.md": "Un albatros"})
    next(index.update(previewed(tmp_path, cache), ()))  # The next edit interrupts it.
    steps, files = indexed(index, tmp_path, cache)
    assert steps <= 1 and any(b"fulmar" in unpacked(content) for content in files.values())

    write(tmp_path, {"notes/1.md": front("Un fulmar", private="true")})
    steps, files = indexed(index, tmp_path, cache)
    assert steps == 1 and not any(b"fulmar" in unpacked(content) for content in files.values())
    assert files == indexed(Index(), tmp_path)[1]


def test_every_passage_of_the_demo_leads_to_an_anchor_that_exists(demo):
    site = read_site(demo / "private")
    blocks = (json.loads(content) for path, content in site.items() if path.startswith(f"{FOLDER}text/"))
    links = [f'<a href="{url or "./"}">' for block in blocks for url, *_ in block]
    assert len(links) > 500
    assert broken_links(site | {"results.html": "".join(links)}) == []


def test_no_block_grows_with_its_document(index, tmp_path):
    world = {"long.md": prose(0, 50_000), "word.md": "x" * 100_000, "many.md": "## a\n" * 1000}
    _, files = indexed(index, write(tmp_path, world))
    blocks = [unpacked(content) for path, content in files.items() if path.startswith("text/")]
    assert max(map(len, blocks)) < 30_000 and max(block.count(b"],[") for block in blocks) < 256
    assert sum(block.count(b"x") for block in blocks) == 100_000
