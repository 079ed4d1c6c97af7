"""A stream that has grown is parsed only from its last entry, and reads as if it were parsed whole."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agentic_mkdocs_plugin.build.build import Caches
from agentic_mkdocs_plugin.source import markdown

from ..helpers import Loaded, write

LINES = [
    *["- [2026-07-01 10:00] @a · pivot · x", "### [2026-07-02] @b — T", "[2026-07-03] y"] * 4, "", "", "",
    "texte", "- puce", "  - sous-puce", "  suite", "---", "## Août", "### 2026-07-04: T", "```", "<!--",
    "-->", "%%", "[r]", "[r]: /a", "[^1]", "[^1]: n", "<b>", "</b>", "> c", "**Niveau :** pivot",
    "[#](#aout)", "1. un", "===",
]  # fmt: skip
texts = st.lists(st.sampled_from(LINES), min_size=1, max_size=6).map(lambda lines: "\n".join(lines) + "\n")


@pytest.mark.parametrize("path", ["records/FEED.md", "records/chat/c.md"])
@settings(max_examples=max(20, settings().max_examples // 3))
@given(additions=st.lists(texts, min_size=2, max_size=4))
def test_it_reads_as_if_parsed_whole(path, additions):
    cache, text = Caches(), ""
    with tempfile.TemporaryDirectory() as folder:
        for addition in additions:
            root = write(Path(folder), {path: (text := text + addition)})
            again, afresh = Loaded(root, cache, audience="private"), Loaded(root, audience="private")
            assert again.findings == afresh.findings
            for url in ("timeline/", again.url(path)):
                assert again.page(url) == afresh.page(url)


@pytest.mark.parametrize(
    "entry",
    ["- [2026-07-01 10:00] @a · mot{}\n", "### [2026-07-01] @a — T{}\nx\n\n---\n\n", "- [2026-07-01] {}\n\n"],
)
def test_only_the_end_is_parsed(tmp_path, monkeypatch, entry):
    cache, parsed, events = Caches(), [], markdown.events
    Loaded(write(tmp_path, {"records/FEED.md": "".join(map(entry.format, range(500)))}), cache)
    monkeypatch.setattr(markdown, "events", lambda text: parsed.append(len(text)) or events(text))
    grown = Loaded(write(tmp_path, {"records/FEED.md": "".join(map(entry.format, range(501)))}), cache)
    assert (len(grown.world.feed), 0 < sum(parsed) < 200) == (501, True)
    assert grown.world.documents[0].earlier is None
