import re

import pytest

from agentic_mkdocs_plugin.findings import Report
from agentic_mkdocs_plugin.source.comments import without_comments
from agentic_mkdocs_plugin.source.dialect import PROSE, STREAM

from ..helpers import run, write

ENTRY = "- [2026-07-01 11:00] a ·"


def stripped(text, dialect=PROSE):
    findings = []
    bare = without_comments(text, 1, dialect, Report("a.md", findings))
    assert bare.count("\n") == text.count("\n")
    return bare, [finding.line for finding in findings]


def only_the_secret_is_gone(text, bare):
    return "secret" not in bare and re.findall(r"vu\d", bare) == re.findall(r"vu\d", text)


@pytest.mark.parametrize(
    "text",
    [
        "vu1 %% secret %% vu2 %%secret%% vu3",
        "vu1%%secret%%vu2",
        "vu1\n\n%%\nsecret\n\n## secret\n\n```mermaid\n%% secret\n```\n%%\n\nvu2",
        "vu1 %% secret\n\nsecret %% vu2",
        "> %% secret\n> secret %%\n> vu1",
        "- vu1\n\t- %%secret%% vu2",
        "| vu1 |\n|---|\n| %%secret%% vu2 |",
        "50%% vu1 %%secret 30%% vu2",
        "50%% vu1\n\n%% secret %% vu2 60%%",
        "vu1 2024%% secret %% vu2",
        "vu1 50 %% secret 30 %% vu2",
        "5 %% vu1 %%secret%% vu2",
        "5 %% vu1\n\n%% secret %% vu2",
        "`%%` vu1 %% secret `%%` secret %% vu2",
        "<!-- 5 %% 2 --> vu1 %% secret %% vu2",
        "<div>\n%% secret %% vu1\n</div>",
        "vu1 %%% secret %%% vu2",
        "<div hidden>secret</div> vu1",
        "<DIV class='a' HIDDEN=''>\n\n<div>secret</div>\n\nsecret\n\n</div>\n\nvu1",
        'vu1 <span hidden="until-found">secret</span> vu2',
        '<section style="color:red; display: none">secret</section>vu1',
        '<p style="visibility:hidden">secret</p>vu1',
        '<img hidden src="secret.png"> vu1',
        "<details>\n<summary>vu1</summary>\n\n    <!-- secret -->\n    <p hidden>secret</p>\n</details>",
        "vu1\n\n\t\t<!--\n\t\tsecret\n\t\t-->\nvu2",
        "<!-- secret <!-- secret --> secret -->\nvu1 --> vu2",
        "<!-- secret\n\n## secret\n\nsecret --> Et vu1",
    ],
)
def test_hidden_text_is_dropped(text):
    bare, warnings = stripped(text)
    assert only_the_secret_is_gone(text, bare)
    assert warnings == []


@pytest.mark.parametrize(
    "text",
    [
        "de 10%% à 20%%, ou 30 % et 40 %",
        "10%% ici\n\n20%% là\n\net 30%%",
        "5 %% 2 vaut 1",
        "\\%% a \\%%",
        "`%% a %%` et `<p hidden>b</p>`",
        "```mermaid\n%%{init: {}}%%\n%% note\ngraph TD\n```",
        "    %% code %%",
        "%%%%%%%%\n\ntitre\n\n%%%%%%%%",
        '<p aria-hidden="true" class="hidden" title="display:none">a</p> <input type="hidden">',
        "<a hidden file> et <the hidden one>",
        "a <!-- à finir\n\n## Titre\n\nA --> B",
    ],
)
def test_what_only_looks_hidden_stays(text):
    assert stripped(text) == (text, [])


@pytest.mark.parametrize(
    ("text", "dialect"),
    [
        ("vu1\n%%\nsecret\n\nsecret", PROSE),
        ("vu1\n<div hidden>\n\nsecret", PROSE),
        ("\nvu1 <span hidden>secret\n\nvu2", PROSE),
        ("\nvu1 <!-- secret\n\n## secret\n\nsecret --> vu2", PROSE),
        (f"{ENTRY} vu1\n%% secret\n{ENTRY} vu2", STREAM),
        (f"{ENTRY} vu1\n%%\n{ENTRY} secret\n%%\n{ENTRY} vu2", STREAM),
        (f"{ENTRY} vu1\n<!--\n{ENTRY} secret\n--> vu2", STREAM),
        (f"{ENTRY} vu1\n<!--\n{ENTRY} secret --> vu2", STREAM),
        (f"{ENTRY} vu1\n<!-- secret\n{ENTRY} secret <!-- secret -->\n{ENTRY} vu2", STREAM),
        (f"{ENTRY} vu1\n<!-- secret\n{ENTRY} secret\n<!-- secret -->\n{ENTRY} secret\n-->\nvu2", STREAM),
    ],
)
def test_what_may_hide_too_much_hides_and_warns(text, dialect):
    bare, warnings = stripped(text, dialect)
    assert only_the_secret_is_gone(text, bare)
    assert warnings == [2]


def test_a_comment_left_open_in_an_earlier_entry_reveals_no_later_one():
    text = f"<!-- vu1\n{ENTRY} vu2 <!-- secret --> vu3\n<!-- secret -->"
    assert only_the_secret_is_gone(text, stripped(text, STREAM)[0])


def test_a_fence_left_open_in_an_earlier_entry_reveals_no_comment():
    text = f"{ENTRY} vu1\n```\nvu2\n{ENTRY} vu3 <!-- secret --> %%secret%%"
    assert stripped(text, STREAM) == (f"{ENTRY} vu1\n```\nvu2\n{ENTRY} vu3  ", [])


def test_hidden_text_and_its_attachments_reach_no_site_and_no_export(tmp_path):
    files = {
        "a.md": "Visible %%zzcache%%\n\n%%\n![](zzcache.png)\n%%\n\n<p hidden>[l](zzcache.txt)</p>",
        "records/FEED.md": f"{ENTRY} brume %%zzcache%%",
        "zzcache.png": "zzcache",
        "zzcache.txt": "zzcache",
    }
    world = write(tmp_path / "world", files)
    for action in ("build", "export"):
        assert run("agentic-site", action, world, "-o", tmp_path / action).returncode == 0
        written = b"".join(file.read_bytes() for file in (tmp_path / action).rglob("*") if file.is_file())
        assert b"Visible" in written
        assert b"zzcache" not in written
