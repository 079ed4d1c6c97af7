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


def test_a_line_appended_in_another_encoding_spoils_nothing():
    assert decode("été\n".encode() + "hâte\n".encode("cp1252")) == "été\nhâte\n"


def test_a_half_written_last_character_spoils_only_itself():
    assert decode("été é".encode()[:-1]) == "été \ufffd"


def test_a_binary_file_is_named_and_the_rest_builds(load):
    loaded = load({"a.md": b"un\ndeux\n\0\1", "b.md": "b"}, audience="private")
    assert (loaded.paths, loaded.problems) == ({"b.md"}, [("unreadable-file", 3)])


def test_nuls_left_by_a_crash_do_not_make_a_text_binary():
    assert decode((CLEAN * 3).encode() + b"\0" * 4096 + b"fin") == CLEAN * 3 + "fin"
