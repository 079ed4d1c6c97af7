import gc
import json
import os
import string
import types
from random import Random

import pytest

from agentic_mkdocs_plugin.build.artifacts import Artifacts
from agentic_mkdocs_plugin.build.build import Caches
from agentic_mkdocs_plugin.git.log import Commit
from agentic_mkdocs_plugin.git.tree import Blobs
from agentic_mkdocs_plugin.privacy.survey import Survey, survey
from agentic_mkdocs_plugin.settings import Settings
from agentic_mkdocs_plugin.source import sources

from ..helpers import Loaded, front, git, run, spawn, write
from ..history.repository import Repository

WORLDS = {
    "packs": (
        ["agents/a/identity.md", "agents/a/user/regard.md", "agents/b/README.md"],
        ["agents/a/", "agents/b/"],
    ),
    "openclaw": (["SOUL.md", "IDENTITY.md", "README.md", "skills/x/SKILL.md"], ["", "skills/x/", "agents/"]),
    "soul": (["README.md", "team/ada/SOUL.md"], ["team/ada/"]),
    "squad": (
        [".squad/team.md", ".squad/agents/a/charter.md"],
        [".squad/", ".squad/agents/a/", ".squad/templates/"],
    ),
    "claude-code": ([".claude/agents/a.md", ".claude/skills/x/SKILL.md"], [".claude/", ".claude/skills/x/"]),
}
"""The public files of each, and its closed places."""


def public(root, files, **options):
    files = files if isinstance(files, dict) else dict.fromkeys(files, "Texte.")
    return {path for path in survey(write(root, files), (), Settings(**options)).public if ".git" not in path}


def random_path(random):
    names = ("".join(random.choices(string.ascii_letters + "é -_", k=7)).strip() for _ in range(3))
    return "/".join([*names][: random.randint(1, 3)]) + random.choice(
        [".md", ".md", ".markdown", ".txt", ".png"]
    )


@pytest.mark.parametrize("name", WORLDS)
def test_files_of_any_name_in_closed_places_and_new_folders_change_no_public_byte(tmp_path, name):
    (listed, closed), random = WORLDS[name], Random(name)
    reviewed = tuple({"/" + path.partition("/")[0] for path in (*listed, *closed) if path})
    options = {"reviewed": reviewed, "layout": (name,) * (name in ("squad", "claude-code"))}
    before = Loaded(write(tmp_path, dict.fromkeys(listed, "# Titre\n\nTexte.")), **options)
    assert before.paths == set(listed)
    expected = before.output
    places = [*closed, "nouveau/"]
    added = {
        place + random_path(random): f"# Autre\n\n@a [[SOUL]] zz{n}" for n in range(15) for place in places
    }
    assert Loaded(write(tmp_path, added), **options).output == expected
    # The closed places need no `reviewed`.
    opened = Loaded(tmp_path, **options | {"reviewed": None}).paths - set(listed)
    assert all(path.startswith("nouveau/") for path in opened)
    assert bool(opened) == ("" not in closed)


@pytest.mark.parametrize(
    ("folder", "listed", "others"),
    [
        (
            ".claude",
            ["agents/a.md", "skills/x/SKILL.md"],
            ["plans/a.md", "plugins/p/agents/z.md", "CLAUDE.md"],
        ),
        (
            ".squad",
            ["team.md", "agents/a/charter.md", "log/a.md"],
            ["decisions/inbox/a.md", "templates/a/SKILL.md"],
        ),
        (".openclaw", [], ["openclaw.json", "wiki/a.md", "workspace/SOUL.md", "agents/main/sessions/a.md"]),
    ],
)
def test_a_tools_folder_is_closed_where_it_is_the_world(tmp_path, folder, listed, others):
    assert public(tmp_path / folder, [*listed, *others]) == set(listed)


def test_daily_notes_and_archived_private_places_are_withheld(tmp_path):
    notes = ["diary/2026-03-03.md", "2026-03-04.md", "archive/todo/a.md", "records/archive/chat/2026-01.md"]
    assert public(tmp_path, [*notes, "archive/a.md"]) == {"archive/a.md"}
    assert public(tmp_path, [], publish=("diary/",)) == {"archive/a.md", "diary/2026-03-03.md"}


@pytest.mark.parametrize(
    ("pattern", "opened"),
    [
        ("docs/", None), ("*.md", None), ("agents/", None), ("docs/USER.md", "docs/USER.md"),
        ("docs/local/", "docs/local/a.md"), ("docs/drafts/", "docs/drafts/a.md"),
        ("agents/a/notes/", "agents/a/notes/a.md"), ("docs/b.md", "docs/b.md"), ("docs/c.md", None),
    ],
)  # fmt: skip
def test_publish_lifts_only_what_it_names(tmp_path, pattern, opened):
    files = dict.fromkeys(["docs/USER.md", "docs/local/a.md", "docs/drafts/a.md", "agents/a/notes/a.md"], "x")
    files |= {".gitignore": "local/", "docs/b.md": front(status="draft"), "docs/c.md": front(private="true")}
    assert public(tmp_path, files | {"a.md": "x"}, publish=(pattern,)) == {"a.md", opened} - {None}


def test_reviewed_lifts_no_rule_and_yields_to_none(tmp_path):
    files = ["docs/a.md", "docs/USER.md", "todo/a.md", "new/a.md"]
    assert public(tmp_path, files, reviewed=("docs/", "todo/"), publish=("new/",)) == {"docs/a.md"}
    assert public(tmp_path, files, reviewed=()) == set()


LABELLED = {
    "Privé/a.md": "x", "_drafts/a.md": "x", "budget.confidentiel.md": "x", "mots-de-passe.md": "x",
    "a.md": front(status="draft"), "b.md": front(rangement="confidentiel"), "c.md": "# Budget (privé)\n\nx",
    "d.md": "> **Ne pas diffuser**\n\n# Budget\n\nx", "e.md": front(title="'[PRIVATE] Budget'"),
    "todo-perso.md": "x", "h.md": "# Dette\n#private #argent\n\nx", "i.md": "Tout ceci est privé.",
    "j.md": "*Ceci reste entre nous, vraiment.*", "k.md": "Mine. Please keep this file off the website.",
    "🔒 Coffre/a.md": "x", "pas pour le site.md": "x", "n.md": "#perso/santé\n\nx",
    "o.md": "_For Ada's eyes only._",
    "p.md": "# T\n\nTexte.\n\nTags : #idée #confidentiel", "q.md": "À ne surtout pas mettre en ligne.",
    "clients/README.md": front(private="true"), "clients/acme/offre.md": "x",
    "founder-only/a.md": "x", "fin-SECRET-bis.md": "x", "tiroir/.nopublish": "", "tiroir/a.md": "x",
    "desk/index.md": "None of these files are meant to be public.", "desk/a.md": "x",
    "r.md": "```\n****\n* USAGE INTERNE *\n```\nx", "s.md": "Hello, this one's just for me, so skip it.",
    "t.md": "# T\n> [!warning] Confidential\n> For the board.\n\nx", "u.md": "# T\n> [!private]\n\nx",
    "v.md": "# T\n<!-- private -->\nx", "w.md": "# T\n<span class=private>Confidential</span>\nx",
}  # fmt: skip
INNOCENT = {
    "private-keys.md": "# Private keys\n\nNever share your key.", "secretariat/a.md": "x",
    "privacy-policy.md": front(tags="[privacy, secrets]"), "f.md": "# Le jardin secret\n\nUn lieu privé.",
    "l.md": "Ne pas publier un texte sans relecture.", "m.md": "> Cette note n'est plus confidentielle.",
    "public-vs-private.md": "x", "g.md": "# Notes\n\nPrivate: no\n\nx",
    "read-only/a.md": "x", "x.md": "Nothing here is confidential.",
    "y.md": "This post tells why we do not share.", "z.md": "# Tree\n```\ndrafts/\n```",
}  # fmt: skip


def test_a_label_withholds_and_a_mere_word_does_not(tmp_path):
    assert public(tmp_path, LABELLED | INNOCENT) == set(INNOCENT)


@pytest.mark.parametrize("history", [False, True])
def test_what_writes_a_public_site_holds_no_withheld_text(tmp_path, history):
    Repository(tmp_path).commit(1, {"a.md": "zzpublic", "todo/b.md": "zz" + "withheld"})
    loaded = Loaded(tmp_path, history=history)
    artifacts = Artifacts(loaded.build.site(loaded.site.context), shell=None)
    assert ("changes/" in artifacts.site.pages) == bool(artifacts.site.context.story.days) == history
    seen, pending = {}, [artifacts]
    while pending:
        if id(each := pending.pop()) not in seen and not isinstance(each, type | types.ModuleType):
            seen[id(each)] = each
            is_function = isinstance(each, types.FunctionType)  # Its globals lead to every module.
            pending += (each.__closure__ or ()) if is_function else gc.get_referents(each)
    assert {each.body for each in seen.values() if isinstance(each, sources.Source)} == {"zzpublic"}
    assert not any(isinstance(each, Survey | Blobs | Commit) for each in seen.values())


@pytest.mark.parametrize("place", [".gitignore", "d/.gitignore", ".git/info/exclude"])
def test_a_preview_obeys_an_ignore_list_that_changes(tmp_path, place):
    git(write(tmp_path, {"a.md": "a", "d/b.md": "b", place: "c.md"}), "init")
    cache = Caches()
    assert Loaded(tmp_path, cache).paths == {"a.md", "d/b.md"}
    assert Loaded(write(tmp_path, {place: "b.md"}), cache).paths == {"a.md"}


def test_a_preview_sees_a_flag_that_keeps_the_files_size_and_date(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "_COARSEST_CLOCK_NS", 0)
    cache = Caches()
    file = write(tmp_path, {"a.md": "a", "b.md": front(private="non")}) / "b.md"
    before = file.stat()
    assert Loaded(tmp_path, cache).paths == {"a.md", "b.md"}
    write(tmp_path, {"b.md": front(private="oui")})
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert Loaded(tmp_path, cache).paths == {"a.md"}


def test_init_lists_what_is_public_and_a_new_folder_waits(tmp_path):
    write(tmp_path, dict.fromkeys(["README.md", "docs/a.md", "docs/b.md", "é [1]/a.md", "todo/a.md"], "x"))
    assert "     2  /docs/" in run("agentic-site", "init", cwd=tmp_path).stdout
    write(tmp_path, {"clients/a.md": "x", "docs/c.md": "x"})
    listed = json.loads(run("agentic-site", "audit", "--format", "json", cwd=tmp_path).stdout)
    withheld = {file["path"] for file in listed if not file["public"] and file["path"].endswith(".md")}
    assert withheld == {"clients/a.md", "todo/a.md"}


def test_nothing_is_withheld_in_silence(tmp_path):
    passage = "La propriétaire sera absente tout le mois de mars, et la clé de la porte du jardin reste "
    passage += "sous le pot bleu, à gauche du banc de pierre."
    files = {"agents/a/identity.md": "x", "agents/a/zznom.md": passage, "docs/a.md": f"# T\n\n> {passage}"}
    write(tmp_path / "w", files)
    told = spawn("agentic-site", "build", "w", "-o", "out", "--strict", cwd=tmp_path).stderr
    assert "1  its pack, workspace or tool's folder does not list it" in told
    assert "To open: " in told and "zznom" not in told
    write(tmp_path / "w", {"docs/b.md": "postgres://moi:h7Kq2x@db/x"})
    lines = run("agentic-site", "audit", "w", cwd=tmp_path).stdout.splitlines()
    assert lines[0] == "These would stop a public build" and "docs/b.md:1" in lines[1]
    assert any("docs/a.md:3" in line and "`agents/a/zznom.md`" in line for line in lines)
    assert "In docs/: 2 files" in lines and not any(line.startswith("withheld") for line in lines)
