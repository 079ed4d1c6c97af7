"""Each word of an entry shows under its own author."""

import re
import tempfile
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from ..helpers import Loaded, write

BLOCKS = [
    "W", "W\nW", "- W\n- W", "> W", "```\nW\n```", "---\n\nW", "## W\nW", "---\n# W\n\nW", "#### W\n- W",
    "***\nW", "| W | W |\n|---|---|\n| W | W |", "W[^1]\n\n[^1]: W", "> - [2026-01-01] @autre · W",
    "> **Niveau :** pivot W",
]  # fmt: skip
STARTS = {
    "records/chat/c.md": ["### [T] @A — W"],
    "records/FEED.md": ["### [T] @A — W", "- [T] @A · W", "[T] @A · W"],
    "records/DECISIONS.md": ["## [T] @A"],
}
entries = st.tuples(st.integers(0, 2), st.lists(st.sampled_from(BLOCKS), max_size=4), st.booleans())


@given(st.sampled_from(list(STARTS)), st.lists(entries, min_size=1, max_size=4))
def test_each_word_of_an_entry_shows_under_its_author(path, written):
    text = ""
    for number, (form, blocks, is_closed) in enumerate(written):
        start = STARTS[path][form % len(STARTS[path])].replace("T", f"2026-07-01 10:0{number}")
        entry = "\n\n".join([start, *blocks, *["---"] * is_closed])
        text += entry.replace("@A", f"@a{number}").replace("W", f"mot{number}z") + "\n\n"
    with tempfile.TemporaryDirectory() as folder:
        files = {path: f"{text}### [2026-07-02] @fin"}
        page = Loaded(write(Path(folder), files), audience="private").page("timeline/2026-07-01/")
    for number in range(len(written)):
        shown = re.findall(r"mot\dz", page.select_one(f"[data-agent=a{number}]").get_text(" "))
        assert shown == [f"mot{number}z"] * text.count(f"mot{number}z")
