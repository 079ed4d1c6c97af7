"""What holds for any input. `--hypothesis-profile long` runs these for much longer."""

import re
import tempfile
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from agentic_mkdocs_plugin.findings import Report
from agentic_mkdocs_plugin.source.front_matter import split_front_matter
from agentic_mkdocs_plugin.world.handles import HANDLE, Handles

from .helpers import Loaded, broken_links, build, front, read_site, write

WORD = "\0"
"""Stands for a word that occurs nowhere else."""
STARTS = [
    "", "", "", "# ", "## ", "### ", "#### ", "- ", "  - ", "1. ", "> ", "    ", "| ", "- [ ] ",
    "### @a ", "### @b ",
    "## Guilde ", "## Verdict ", "## P-001 — ", "### P-002 ", "## I. ", "## — Log ",
    "## Phrase-clé ", "## Amend. ",
    "### [2026-07-22 20:42:33] ", "- [2026-07-23 08:00] ", "[2026-07-24] ", "- [2026-02-30] ",
    "[^n]: ", "[r]: ", "> [!tip]- ", "> > [!x] ",
]  # fmt: skip
PIECES = [
    WORD, WORD, WORD, WORD, "@a", "·", "—", "pivot", "`pivot`", "scoring:pour", f"`#1 {WORD}`",
    f"`{WORD}`", "`", "**",
    "*", "_", "~~", "|", "[", "]", "[[", "]]", f"[{WORD}](a.md#x)", f"![{WORD}](a.png)",
    f"<{WORD}>", "<", ">", "<div>",
    "</div>", "<details>", "</details>", "<table>", "</table>", "<b>", "</b>", "<script>", "<br>",
    "[^n]", "\\", "&",
    "**Statut :**", "**Niveau :**", f"**{WORD} :**", "Gagnant", "1/2", "P-001", "⚡",
    f"https://a.b/{WORD}", ":",
    f"=={WORD}==", "==", f"$\\text{{{WORD}}}$", "$", "$$", "^cle", "{#nom}", "[[#^cle]]", "[x](#nom)",
    '<a id="nom">', "![[#^cle]]", f"[[doc|{WORD}]]",
]  # fmt: skip
WHOLE_LINES = [
    "",
    "",
    "---",
    "===",
    "***",
    "```",
    "~~~",
    "```sh",
    "$$",
    "|---|---|",
    "<div>",
    "</div>",
    "<!-- ouvert",
]
PATHS = [
    "doc.md", "sessions/s.md", "records/FEED.md", "records/chat/c.md", "records/HOME.md", "PROTOCOLS.md",
    "proto-p-001.md", "agents/a/identity.md", "agents/a/user/relational.g25.md", "agents/a/user/regard.md",
]  # fmt: skip

line = st.builds(
    lambda start, pieces: start + " ".join(pieces),
    st.sampled_from(STARTS),
    st.lists(st.sampled_from(PIECES), max_size=6),
)
markdown = st.lists(line | st.sampled_from(WHOLE_LINES), max_size=14).map("\n".join)


def numbered(text):
    first, *rest = text.split(WORD)
    return first + "".join(f"mot{number}z{part}" for number, part in enumerate(rest))


def loaded(files, **options):
    with tempfile.TemporaryDirectory() as folder:
        return Loaded(write(Path(folder), files), **options)


@pytest.mark.parametrize("path", PATHS)
@given(text=markdown.map(numbered))
def test_no_word_is_lost_and_no_link_is_broken(path, text):
    output = loaded({path: text}, audience="private").output
    pages = "".join(content for name, content in output.items() if name.endswith(".html"))
    shown = re.sub(r'<[^<>]*?(?:alt="([^"]*)"[^<>]*)?>', r" \1 ", pages)
    if "[r]" not in text.replace("[r]:", ""):  # A link's own definition is markup.
        assert [word for word in re.findall(r"mot\d+z", text) if word not in shown] == []
    assert broken_links(output) == []
    assert not re.search("[\ufdd0-\ufdef]", pages)


@given(
    st.sampled_from(PATHS),
    st.binary() | st.text().map(str.encode) | markdown.map(lambda text: f"---\na: {text}".encode()),
)
def test_no_file_makes_a_build_raise(path, content):
    assert "files/ok/index.html" in loaded({path: content, "ok.md": "ok"}, audience="private").output


KEYS = ["title: ", "tags: ", "a:", "brain:", "  b: ", "\tc: ", "- ", "  - ", "  ", "", "# ", "description: "]
VALUES = [
    WORD,
    WORD,
    "@a",
    ":",
    ": ",
    '"',
    "'",
    "[",
    "]",
    "{",
    "}",
    ",",
    "|",
    ">",
    "&x ",
    "*x",
    "!",
    "\\",
    " ",
    "%",
    "`",
]
yaml_lines = st.lists(
    st.builds(
        lambda key, values: key + "".join(values),
        st.sampled_from(KEYS),
        st.lists(st.sampled_from(VALUES), max_size=5),
    ),
    max_size=6,
)


@given(
    yaml_lines, yaml_lines, st.sampled_from(["private: true", "export: false", "brain:\n  scope: personal"])
)
def test_no_slip_around_a_privacy_flag_publishes(before, after, flag):
    block = numbered("\n".join(["lang: fr", *before, flag, *after]))
    assert loaded({"a.md": f"---\n{block}\n---\nx", "ok.md": "ok"}).paths == {"ok.md"}


@given(
    st.lists(st.sampled_from([*VALUES, " #"]), max_size=6).map(lambda parts: numbered("".join(parts)).strip())
)
def test_a_title_keeps_its_words(value):
    result = split_front_matter(f"---\ntitle: {value}\n---\nCorps", Report("a.md", []))
    kept = value.partition(" #")[0] if value[:1] in "\"'|>" else value  # A comment may follow these.
    assert result.readable
    assert all(word in result.fields.text("title") for word in re.findall(r"mot\d+z", kept))


@given(st.text("ab.-@é2 hwkui", max_size=20))
def test_a_handle_is_read_whole_and_splits_back_into_itself(text):
    for name in HANDLE.findall(text):
        signature = Handles([], ["hwk"]).signature(name)
        assert "-".join(filter(None, (signature.seat, signature.node, signature.channel))) == name
        assert name[-1].isalnum()


PUBLIC = {
    "agents/a/identity.md": front(
        "@x P-002 [m](mail/m.md) [[secret]] ![i](/todo/i.png)", alliés="x", tags="commun"
    ),
    "agents/a/user/regard.g25.md": "Je vois @x.",
    "agents/b.md": "b",
    "sessions/2026-07-22-s.md": "### @a scoring:pour\n### @x scoring:contre\n### @a-hwk scoring:nuance",
    "PROTOCOLS.md": "## P-001 — Un\n**Statut :** actif",
    "records/LOG.md": "- [2026-07-22 20:42:33] @a · pivot",
}
FLAGGED = [
    "secret.md", "proto-p-001.md", "proto-p-002.md", "sessions/2027-01-01-t.md", "records/HOME.md",
    "records/FEED.md",
    "agents/a/user/evolution.md", "agents/a/user/regard.s46.md",
    "agents/a/charter.md", "agents/x.md",
    "agents/a-hwk.md", "brain/agents/a.md",
]  # fmt: skip
UNFLAGGED = [
    "agents/a/mail/m.md",
    "agents/a/user/versions/regard.g25.2026-01-01-101010.md",
    "meta.md",
    "todo/i.png",
]
withheld_files = st.dictionaries(st.sampled_from(FLAGGED + UNFLAGGED), markdown.map(numbered)).map(
    lambda files: {
        path: front(text, draft="true", tags="commun, caché", date="2030-01-01", guildes="Ombre")
        if path in FLAGGED
        else text
        for path, text in files.items()
    }
)
ALL_WITHHELD = dict.fromkeys(FLAGGED, front("## Guilde Z\n### @b", draft="true")) | dict.fromkeys(
    UNFLAGGED, "x"
)


@given(withheld_files)
@example({"README.md": front("# Ombre", status="draft")})  # A flag there would withhold the whole world.
def test_withheld_files_change_no_page(files):
    assert loaded(PUBLIC | files).output == loaded(PUBLIC).output


@pytest.fixture(scope="module")
def built():
    def site(files):
        with tempfile.TemporaryDirectory() as folder:
            build(
                write(Path(folder, "world"), files),
                "-o",
                Path(folder, "out"),
                "--site-url",
                "https://example.org/",
            )
            return read_site(Path(folder, "out"))

    return site, site(PUBLIC)


@settings(max_examples=4)
@given(files=withheld_files)
@example(files=ALL_WITHHELD)
def test_withheld_files_change_no_byte_of_a_whole_build(built, files):
    site, alone = built
    assert site(PUBLIC | files) == alone
