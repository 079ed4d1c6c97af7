import unicodedata
from pathlib import Path

import pytest

from agentic_mkdocs_plugin.layouts.layout import Layout

from ..helpers import front, write

KINDS = {
    "identity": ["agents/a/identity.md", "agents/a/charter.md", "agents/a.md", "agents/mail.md"],
    "regard": [
        "agents/a/memory/core.md", "agents/a/user/regard.md", "agents/a/user/regard.g25.md",
        "agents/a/memory/regard-soi.s46.md", "agents/a/user/profile.md", "agents/a/user/profile.c25.md",
    ],
    "relational": ["agents/a/user/relational.md", "agents/a/memory/relational.g25.md"],
    "evolution": ["agents/a/user/evolution.md", "agents/a/user/évolution.md"],
    "log": ["agents/a/user/log.md", "records/LOG.md"],
    "feed": ["records/FEED.md", "records/FEED-2026-07.md", "records/feed/2026-07.md",
    "records/archive/FEED-x.md"],
    "register": ["records/DECISIONS.md", "records/IDEAS.md", "records/BOOKMARKS.md", "records/SOLUTIONS.md",
                 "agents/a/system/decisions.md"],
    "session": ["sessions/a.md", "sessions/2026/b.md"],
    "protocol": ["docs/proto-p-020.md", "PROTOCOLS.md", "agents/a/memory/protocols.md"],
    "document": ["records/HOME.md", "records/STATUS.md", "agents/index.md", "agents/README.md",
    "agents/AGENTS.md",
                 "agents/_template.md", "docs/FEED.md", "docs/regard.md", "docs/sessions.md", "mail/a.md"],
    "mail": ["agents/a/mail/inbox/x.md", "agents/a/mail/protocols.md"],
    "scratchpad": ["scratchpad.md", "sessions/scratchpad.md"],
    "meta": ["agents/a/meta.md", "agents/meta.md"],
    "chat": ["records/chat/corpus.md"],
    "version": ["agents/a/user/versions/regard.g25.2026-07-01-101010.md", "sessions/versions/a.md"],
}  # fmt: skip


@pytest.mark.parametrize(("kind", "path"), [(kind, path) for kind, paths in KINDS.items() for path in paths])
def test_a_kind_is_known_at_any_depth_in_any_spelling(kind, path):
    for spelling in (path, f"brain/{path}", path.upper(), unicodedata.normalize("NFD", path)):
        assert Layout().locate(spelling).kind == kind, spelling


def test_section_type_names_only_a_documents_kind():
    assert Layout().locate("notes/a.md", "Session").kind == "session"
    assert Layout().locate("notes/a.md", "doc").kind == "document"
    assert Layout().locate("agents/a/mail/x.md", "identity").kind == "mail"
    assert Layout().locate("agents/_template.md", "identity").kind == "document"


def test_skipped_folders(load):
    skipped = [".git/a.md", "a/.cache/b.md", "node_modules/x/README.md", "env/a.md", "._a.md"]
    assert load(dict.fromkeys([*skipped, "env/pyvenv.cfg", "a.md"], "x"), audience="private").paths == {
        "a.md"
    }


def test_a_charter_is_the_identity_only_when_alone(load):
    files = {
        "agents/a/identity.md": "x",
        "agents/a/charter.md": front(draft="true"),
        "agents/b/charter.md": "x",
    }
    kinds = {item["source"]: item["kind"] for item in load(files, audience="private").api("pages")}
    assert list(kinds.values()) == ["document", "identity", "identity"]
    assert "agents/a/identity.md" in load(files).paths


def test_links_that_leave_dangle_or_loop_are_named_and_not_followed(load, tmp_path):
    outside = write(tmp_path / "outside", {"secret.md": "x"})
    links = {
        "out.md": outside / "secret.md",
        "out": outside,
        "no.md": Path("gone"),
        "loop.md": Path("loop.md"),
    }
    loaded = load(
        {"a.md": "a", "d/up": Path(".."), ".git/x": "x", "git.md": Path(".git/x"), **links},
        audience="private",
    )
    assert loaded.paths == {"a.md"}
    assert {f.path for f in loaded.findings if f.rule == "unfollowed-link"} == {*links, "d/up", "git.md"}


def test_an_earlier_site_inside_the_world_is_no_part_of_it(load):
    loaded = load(
        {"a.md": "[x](old/index.html)", "old/index.html": "privé", "old/.agentic-site": "index.html"}
    )
    assert [file.path for file in loaded.build.audit] == ["a.md"]
