import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from agentic_mkdocs_plugin.privacy.survey import survey
from agentic_mkdocs_plugin.settings import Settings

from ..helpers import front, write

MARKS = [
    "{} (1)", "{}(2)", "{} copy", "{} copy 2", "{} - Copy", "{} - Copie (2)", "{} copie", "Copy of {}",
    "Copie de {}", "Copy (2) of {}", "{} (copie)", "{} (autre copie)", "{} 2", "{}-old", "{}_backup",
    "{}.bak",
    "{}.orig", "old-{}", "{}-2026-07", "{}.2026-07-22T10:15:00", "{}_20260722", "{}-v2", "{}.1", "{}2",
    "{}.sync-conflict-20260722-101010-ABCDEFG", "{} (Jo's conflicted copy 2026-07-22)",
    "{} (copie en conflit de Jo 2026-07-22)", "{}-DESKTOP-4F2K9", "{}_BACKUP_1234", "{}_REMOTE_77",
    "{}-sauvegarde",
]  # fmt: skip
WITHHELD = [
    "agents/a/scratchpad.md", "agents/a/mail/x.md", "MYSECRETS.md", "records/chat/x.md", "todo/x.md",
    "USER.md",
    "CLAUDE.local.md", "flagged.md", "named.md", "ignored/x.md", "agents/closed/notes.md", "agents/listed.md",
]  # fmt: skip
WORLD = dict.fromkeys([*WITHHELD, "ok.md", "agents/a/identity.md"], "x") | {
    "flagged.md": front(private="true"),
    "agents/closed/identity.md": front(export="false"),
    "agents/CATALOG.yml": "- id: listed\n  export: false",
    ".gitignore": "ignored/",
}


def public(root, files, **options):
    return survey(write(root, files), (), Settings(**options)).public - {".gitignore", "agents/CATALOG.yml"}


def copy_of(path, mark):
    """Marks the step of the path for which it is withheld."""
    steps = path.removesuffix(".md").split("/")
    index = -2 if steps[-1] in ("x", "notes") else -1
    steps[index] = mark.format(steps[index])
    return "/".join(steps) + ".md"


def test_every_copy_of_a_withheld_file_or_folder_is_withheld(tmp_path):
    copies = [copy_of(path, mark) for path in WITHHELD for mark in MARKS]
    copies += [
        "records/chat-2026-07.md",
        "agents/a/.scratchpad.md",
        "2026-07-22-flagged.md",
        "todo copy/a.png",
    ]
    files = WORLD | dict.fromkeys(copies, "x")
    assert public(tmp_path, files, withhold=("named.md",)) == {"ok.md", "agents/a/identity.md"}


def test_other_names_are_no_copies(tmp_path):
    names = {
        "meta-analyse.md", "metal.md", "user-guide.md", "ok (1).md", "01-meta.md", "flagged-items.md",
        "todo-app/x.md", "mailing/x.md", "2026-07-a.md", "sessions/2026-07-01-meta.md", "local.md",
    }  # fmt: skip
    files = WORLD | dict.fromkeys(names, "x") | {"2026-07.md": front(draft="true")}
    assert public(tmp_path, files) >= names


def test_a_copy_is_withheld_where_its_ignored_original_is_absent(tmp_path):
    assert public(tmp_path, {".gitignore": "notes.md", "notes (1).md": "x", "a.md": "x"}) == {"a.md"}


def test_a_list_of_allowed_files_may_name_one_that_looks_like_a_copy(tmp_path):
    files = {".gitignore": "*\n!a-2.md", "a-2.md": "x"}
    assert public(tmp_path, files, withhold=("*.md", "!a-2.md")) == {"a-2.md"}


def test_publish_releases_a_copy_only_by_its_own_name(tmp_path):
    files = {"a.md": front(draft="true"), "a-2.md": "x", "a-3.md": "x", "meta 2.md": "x"}
    assert public(tmp_path, files, publish=("*.md",)) == set()
    assert public(tmp_path, files, publish=("a-2.md",)) == {"a-2.md"}


@pytest.mark.parametrize(
    ("folder", "expected"),
    [("agents", {"a/identity.md"}), ("agents/a", {"identity.md"}), ("records", {"FEED.md"}),
     ("agents/closed", set()), ("agents/listed", set())],
)  # fmt: skip
def test_a_world_is_judged_from_the_folders_above_it_too(tmp_path, folder, expected):
    write(
        tmp_path, WORLD | {"records/FEED.md": "x", "agents/listed/notes.md": "x", "agents/a/mail 2/x.md": "x"}
    )
    assert public(tmp_path / folder, {}) - {"CATALOG.yml"} == expected


@pytest.mark.parametrize("folder", ["workspace", "versions/v1", "memory", "agents/projet/monde"])
def test_another_folder_above_withholds_nothing(tmp_path, folder):
    assert public(tmp_path / folder, {"a.md": "x"}) == {"a.md"}


SPELLINGS = [
    "private: true",
    "Privé : oui",
    "published: no",
    '"draft": TRUE',
    "privte: true",
    "visibility: team",
    "password: x",
    "x:\n  export: false",
]
DISPLACEMENTS = [
    "{}", "\n{}", "# Titre\n\n{}", "Voici le fichier.\n{}", "- [2026-07-01 10:00] a · été\n\n{}",
    "<!-- a\nb -->\n{}",
    "---\ntitle: été\n---\n{}", "<<<<<<< HEAD\n{}\n=======\nautre\n>>>>>>> b",
]  # fmt: skip
ENCODINGS = st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"])


@given(
    st.sampled_from(SPELLINGS),
    st.lists(st.sampled_from(DISPLACEMENTS), max_size=3),
    st.booleans(),
    st.sampled_from(["\n", "\r\n"]),
    ENCODINGS,
    st.sampled_from([b"", "\nété".encode(), "\nété".encode("cp1252")]),
    st.sampled_from(WITHHELD),
    st.lists(st.sampled_from(MARKS), min_size=1, max_size=3),
)
def test_no_harmless_change_publishes_a_withheld_file(
    flag, displacements, is_fenced, line_end, encoding, appended, path, marks
):
    text = f"---\n{flag}\n---\nTexte"
    for displacement in displacements:
        text = displacement.format(text)
    text = f"```markdown\n{text}\n```" if is_fenced else text
    for mark in marks:
        path = copy_of(path, mark)
    changed = {"changed.md": text.replace("\n", line_end).encode(encoding) + appended, path: "x"}
    with tempfile.TemporaryDirectory() as folder:
        assert public(Path(folder), WORLD | changed, withhold=("named.md",)).isdisjoint(changed)
