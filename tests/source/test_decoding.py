import re
import unicodedata

import pytest

from agentic_mkdocs_plugin.source.decoding import decode

CLEAN = "---\ntitle: LIBERTÉ : « cœur »\n---\n### @éole scoring:pour\nL’été — déjà.\n"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        b"\xfe\xff" + CLEAN.encode("utf-16-be"),
        CLEAN.encode("cp1252"),
        CLEAN.replace(" ", "\u00a0").encode("cp1252"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("\n", " \t\n").encode(),
        CLEAN.replace(" ", "\u202f").encode(),
        CLEAN.replace("### ", "\x1b[32m### \x1b[0m").encode(),
        unicodedata.normalize("NFD", CLEAN).encode(),
        CLEAN[:40].encode() + CLEAN[40:].encode("utf-8-sig"),
    ],
)
def test_every_way_of_saving_gives_the_same_text(saved):
    assert decode(saved) == CLEAN


@pytest.mark.parametrize(
    "damage", ["hâte\n".encode("cp1252"), "é".encode()[:1], "é".encode()[:1] + b" suite\n", "\ufffd".encode()]
)
def test_a_mixed_or_cut_file_gets_a_finding_with_its_line(load, damage):
    loaded = load({"a.md": "été\n\n".encode() + damage})
    assert (loaded.paths, loaded.problems) == ({"a.md"}, [("damaged-text", 3)])


def test_a_mixed_file_is_withheld_where_a_flag_or_a_redaction_could_be_missed(load):
    tail = "hâte".encode("cp1252")
    flagged = load({"a.md": "---\nscope: privée\n---\n".encode() + tail, "b.md": "b"})
    assert (flagged.paths, flagged.problems) == ({"b.md"}, [("damaged-text", 4)])
    assert load({"a.md": "Hélène\n".encode() + tail, "b.md": "b"}, redact=(re.compile("Hélène"),)).paths == {
        "b.md"
    }


@pytest.mark.parametrize("sign", ["❌", "🚫"])
def test_a_scribe_map_in_a_mixed_file_still_withholds(load, sign):
    table = f"| Scribe | Exportable |\n|---|---|\n| a | {sign} |\n| b | ✅ |\n\n".encode() + b"h\xe2te"
    assert load({"map.md": table, "agents/a.md": "a", "agents/b.md": "b"}).paths == {"map.md", "agents/b.md"}


def test_a_binary_file_is_named_and_the_rest_builds(load):
    loaded = load({"a.md": b"un\ndeux\n\0\1", "b.md": "b"}, audience="private")
    assert (loaded.paths, loaded.problems) == ({"b.md"}, [("unreadable-file", 3)])


def test_nuls_left_by_a_crash_do_not_make_a_text_binary():
    assert decode((CLEAN * 3).encode() + b"\0" * 4096 + b"fin") == CLEAN * 3 + "fin"
