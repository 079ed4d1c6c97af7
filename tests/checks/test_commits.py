import json
import shutil
import subprocess

import pytest

from agentic_mkdocs_plugin.checks.commits import audit_commits
from agentic_mkdocs_plugin.findings import COMMIT_RULES

from ..helpers import Loaded, front, git, run, write

A, B, C = (f"- [2026-07-0{n} 10:00:00] @guet · routine · Relevé numéro {n}\n" for n in (1, 2, 3))
LONG = "".join(f"### [2026-06-{n:02} 10:00:00] Jour {n}\nVent de {n} nœuds.\n\n---\n\n" for n in range(1, 21))
OLD_FORM = (
    "### [2026-05-01 08:00:00] Brume\n**Niveau :** `pivot`\n**Signal détecté :** la corne\n"
    "**Observation :** La brume est tombée, très vite.\n*Mis à jour par @guet*\n"
)
NEW_FORM = "### [2026-05-01 08:00:00] @guet — Brume\n`pivot` — La brume est tombée.\n"
LOG, FEED, IDEAS = "records/LOG.md", "records/FEED.md", "records/IDEAS.md"
REGARD, RELATIONAL = "agents/guet/user/regard.g25.md", "agents/guet/user/relational.g25.md"
VERSION = "agents/guet/user/versions/regard.g25.2026-07-01-101010.md"
MAIL = "agents/guet/mail/inbox/plume-to-guet-2026-07-01-10:00:00.md"
ONE, TWO = (f"## P-00{n} — Nom\nRègle.\n\n**Statut :** actif\n\n" for n in (1, 2))
INDEX = "# Index\n## Avis\nun\n## Marées\ndeux\n"


def declaring(*rows):
    return "## Écrit où\n| Repo | Fichiers |\n|-|-|\n" + "".join(f"| {row} |\n" for row in rows)


MEMORY = {
    "agents/guet/identity.md": "Il guette.",
    "agents/guet/memory/scratchpad.md": A,
    "agents/guet/user/evolution.md": OLD_FORM,
    "agents/guet/user/regard.s46.md": "Pas encore.",
    REGARD: front("Je vois un marin.\n", version=1),
    RELATIONAL: f"Un lien.\n## — Log\n{A}",
    MAIL: front("Bonjour.", status="unread"),
    LOG: A + B,
    FEED: A + B,
    IDEAS: front(LONG, version=1),
    "PROTOCOLS.md": ONE + TWO,
    "docs/proto-p-003.md": "**Statut :** actif",
}
SCRIBES = {
    "agents/plume.md": declaring(
        "`brain/` | `notes/<X>.md`, `INDEX.md ## Avis`", "`brain-cave/` | `vins.md`"
    ),
    "agents/vigie.md": declaring("Tous repos | Des commits"),
    "INDEX.md": INDEX,
}


def commit(root, files, message="Essai", author="Camille"):
    write(root, {path: text for path, text in files.items() if text is not None})
    for path in (path for path, text in files.items() if text is None):
        (root / path).unlink()
    git(root, "add", "-A")
    assert git(root, "commit", "-m", message, f"--author={author} <a@example.org>").returncode == 0
    return git(root, "rev-parse", "HEAD").stdout.strip()


def repository(root, files):
    git(write(root, {}), "init", "-b", "main")
    commit(root, files)
    return root


def breaches(root, revisions="HEAD~..", **options):
    world = Loaded(root, audience="private", **options).world
    return [(f.rule, f.path) for f in audit_commits(root, revisions, world).findings]


MEMORY_CASES = [
    ("append-only", {LOG: A}),
    ("append-only", {LOG: None}),
    ("append-only", {LOG: A + B.replace("Relevé", "Faux relevé") + C}),
    ("append-only", {LOG: A + B.replace("guet", "plume")}),
    ("append-only", {LOG: A + B.replace("routine", "pivot")}),
    ("append-only", {LOG: A + B.replace("10:00", "11:00")}),
    ("append-only", {LOG: f"{A}  et autre chose\n{B}"}),
    ("append-only", {LOG: f"{A}<!--\n{B}-->\n"}),
    ("append-only", {LOG: (A + C).encode("utf-16")}),
    ("append-only", {FEED: B + C}),
    ("append-only", {IDEAS: front(LONG.replace("de 9 nœuds.", "de 9 nœuds.\nOu pas."), version=1)}),
    ("append-only", {RELATIONAL: "Un lien.\n## — Log\n"}),
    ("append-only", {"agents/guet/user/evolution.md": NEW_FORM.replace("tombée", "levée")}),
    ("unversioned-rewrite", {REGARD: "Je vois un terrien."}),
    ("unversioned-rewrite", {REGARD: "Je vois un terrien.", VERSION: "Un autre texte."}),
    ("unversioned-rewrite", {RELATIONAL: f"Une brouille.\n## — Log\n{A}"}),
    ("unversioned-rewrite", {"agents/guet/identity.md": "Il dort."}),
    ("deleted-mail", {MAIL: None}),
    ("deleted-protocol", {"PROTOCOLS.md": ONE}),
    ("deleted-protocol", {"docs/proto-p-003.md": None}),
    (None, {LOG: A + B + C}),
    (None, {LOG: C + B + A}),
    (None, {LOG: f"# Log\r\n### [2026-07-01 10:00] @guet — Relevé\r\n`routine` — **numéro** 1.\r\n{B}"}),
    (None, {IDEAS: front(LONG + C, version=2)}),
    (None, {"agents/guet/user/evolution.md": NEW_FORM}),
    (None, {"agents/guet/user/evolution.md": f"## Mai\n{OLD_FORM}## Juillet\n{A}"}),
    (None, {FEED: C, "records/feed/2026-07.md": A + B}),
    (None, {"agents/guet/user/evolution.md": None, "agents/phare/user/evolution.md": OLD_FORM}),
    (None, {"agents/guet/memory/scratchpad.md": ""}),
    (None, {REGARD: "Je vois un terrien.", VERSION: MEMORY[REGARD]}),
    (None, {REGARD: "Je vois un terrien.", VERSION: front("# Copie\nJe vois un marin.", archived="oui")}),
    (None, {REGARD: front("Je vois un *marin*.\n\nEt la mer.", version=2)}),
    (None, {"agents/guet/user/regard.s46.md": "Je vois enfin."}),
    (None, {RELATIONAL: MEMORY[RELATIONAL] + B}),
    (None, {MAIL: front("Bonjour.", status="read")}),
    (None, {MAIL: None, MAIL.replace("inbox", "archive"): front("Bonjour.", status="read")}),
    (None, {"PROTOCOLS.md": TWO + ONE.replace("actif", "déprécié")}),
    (None, {"PROTOCOLS.md": ONE, "docs/proto-p-002.md": TWO}),
    (None, {"toolkit/a.md": "x", "b.md": "x"}),
]
SCOPE_CASES = [
    ("scope-violation", {"autre.md": "x"}, "Agent: plume", "Camille"),
    ("scope-violation", {"autre é\n.png": b"\0"}, "agent: @plume-hwk-ui (le soir)", "Camille"),
    ("scope-violation", {"autre.md": "x"}, "", "Plume"),
    ("scope-violation", {"notes/a.md": "x"}, "Agent: guet", "plume"),
    ("scope-violation", {"notes/a.md": "x"}, "Agent: inconnu", "Camille"),
    ("scope-violation", {"INDEX.md": INDEX.replace("deux", "trois")}, "Agent: plume", "Camille"),
    ("scope-violation", {"agents/plume.md": SCRIBES["agents/plume.md"] + "\nx"}, "Agent: plume", "Camille"),
    ("mixed-commit", {"cave/vins.md": "x", "notes/a.md": "x"}, "Agent: plume", "Camille"),
    ("mixed-commit", {"a.md": "x", "toolkit/a.md": "x"}, "", "Camille"),
    (None, {"notes/a.md": "x", "INDEX.md": INDEX.replace("un", "un\n### Détail\nx")}, "Agent: plume", "guet"),
    (None, {"brain-cave/vins.md": "x"}, "Agent: plume", "Camille"),
    (None, {"autre.md": "x"}, "Agent: plume, dit-on.\n\nMais ce n'est pas une signature.", "Plume Dupont"),
    (None, {"autre.md": "x"}, "Agent: @ego", "plume"),
    (None, {"autre.md": "x"}, "Agent: vigie", "Camille"),
    (None, {"agents/guet/notes.md": "x", ".github/a.yml": "x"}, "Agent: guet", "Camille"),
]


@pytest.mark.parametrize(("rule", "files"), MEMORY_CASES)
def test_memory_is_kept(tmp_path, rule, files):
    commit(repository(tmp_path, MEMORY), files, author="guet")
    assert breaches(tmp_path) == [(rule, next(iter(files)))] * bool(rule)


@pytest.mark.parametrize(("rule", "files", "trailer", "author"), SCOPE_CASES)
def test_one_commit_is_one_agent_in_one_scope(tmp_path, rule, files, trailer, author):
    commit(repository(tmp_path, MEMORY | SCRIBES), files, f"Essai\n\n{trailer}", author)
    assert breaches(tmp_path) == [(rule, next(iter(files)))] * bool(rule)
    assert breaches(tmp_path, ignore_rules={rule}) == []


def test_every_rule_has_a_history():
    assert {case[0] for case in MEMORY_CASES + SCOPE_CASES} == {*COMMIT_RULES, None} - {"shallow-clone"}


def test_a_copy_or_a_rotation_may_take_its_own_commit(tmp_path):
    commit(repository(tmp_path, MEMORY), {VERSION: MEMORY[REGARD], "records/FEED-2026-07.md": A + B})
    commit(tmp_path, {REGARD: "Je vois un terrien.", FEED: C})
    assert breaches(tmp_path) == []
    commit(tmp_path, {REGARD: "Je ne vois plus rien."})
    assert breaches(tmp_path, "HEAD") == [("unversioned-rewrite", REGARD)]


def test_a_world_in_a_folder_sees_its_own_files_on_every_branch(tmp_path):
    repository(tmp_path, {f"monde/{path}": text for path, text in (MEMORY | SCRIBES).items()} | {LOG: A})
    git(tmp_path, "switch", "-c", "autre")
    commit(tmp_path, {f"monde/{LOG}": A})
    git(tmp_path, "switch", "main")
    commit(tmp_path, {LOG: None}, author="plume")
    assert git(tmp_path, "merge", "autre", "-m", "Fusion\n\nAgent: plume").returncode == 0
    assert breaches(tmp_path / "monde", "HEAD") == [("append-only", LOG)]


def test_the_command_names_commit_file_and_line_and_changes_nothing(tmp_path):
    sha = commit(repository(tmp_path, {LOG: A + B}), {LOG: A})
    git(tmp_path, "config", "log.showSignature", "true")
    result = run("agentic-site", "check", tmp_path, "--commits", "HEAD", "--format", "json")
    (finding,) = json.loads(result.stdout)
    assert (result.returncode, finding["commit"], finding["path"], finding["line"]) == (0, sha, LOG, 2)
    assert f"commit {sha[:10]} (unattributed)" in finding["message"]
    assert result.stderr == "Read 2 commits, 2 unattributed.\n"
    assert run("agentic-site", "check", tmp_path, "--commits", "HEAD", "--strict").returncode == 1
    assert git(tmp_path, "status", "--porcelain").stdout == ""


@pytest.mark.parametrize("revisions", ["absent..HEAD", "--output=fichier", ""])
def test_a_bad_range_is_refused(tmp_path, revisions):
    result = run("agentic-site", "check", repository(tmp_path, {"a.md": "x"}), f"--commits={revisions}")
    assert result.returncode == 1 and "Give a range" in result.stderr
    assert not (tmp_path / "fichier").exists()


def test_no_repository_is_said_plainly(tmp_path):
    result = run("agentic-site", "check", write(tmp_path, {"a.md": "x"}), "--commits", "HEAD")
    assert result.returncode == 1 and "no git repository" in result.stderr


def test_a_shallow_clone_is_said_plainly_and_its_edge_accuses_no_one(tmp_path):
    origin = repository(tmp_path / "origin", MEMORY | SCRIBES)
    commit(origin, {"notes/a.md": "x"}, author="plume")
    git(tmp_path, "clone", "--depth=1", origin.as_uri(), "clone")
    assert breaches(tmp_path / "clone", "HEAD") == [("shallow-clone", ".")]
    for revisions, status in (("HEAD", 0), ("HEAD~..", 1)):
        result = run("agentic-site", "check", tmp_path / "clone", "--commits", revisions)
        assert result.returncode == status and "shallow" in result.stderr and "--unshallow" in result.stderr


def test_ten_thousand_commits_take_no_more_processes_than_one(tmp_path):
    root = repository(tmp_path / "world", {LOG: A})
    script = []
    for number in range(10_000):
        path, text = (LOG, B) if number == 9_000 else (f"notes/{number % 50}.md", f"{number}\n")
        script += ["commit refs/heads/main\ncommitter a <a@example.org> 0 +0000\ndata 1\nx\n"]
        script += [
            "from refs/heads/main^0\n" * (number == 0),
            f"M 644 inline {path}\ndata <<FIN\n{text}FIN\n",
        ]
    subprocess.run(["git", "fast-import", "--quiet"], cwd=root, input="".join(script).encode(), check=True)
    calls = tmp_path / "calls"
    spy = write(tmp_path / "bin", {"git": f'#!/bin/sh\necho >> "{calls}"\nexec {shutil.which("git")} "$@"\n'})
    (spy / "git").chmod(0o755)
    result = run("agentic-site", "check", root, "--commits", "HEAD", PATH=str(spy))
    assert "Read 10001 commits" in result.stderr and result.stdout.count("[append-only]") == 1
    for_all = calls.read_text()
    assert len(for_all) == 5
    calls.unlink()
    assert (
        "Read 1 commit"
        in run("agentic-site", "check", root, "--commits", "HEAD~1000..HEAD~999", PATH=str(spy)).stderr
    )
    assert for_all == calls.read_text()


@pytest.mark.parametrize("day", [1, 2, 10, 19, 20])
def test_a_change_is_found_anywhere_in_a_long_stream(tmp_path, day):
    commit(repository(tmp_path, {LOG: LONG}), {LOG: LONG.replace(f"de {day} nœuds", f"de {day} nœud")})
    world = Loaded(tmp_path, audience="private").world
    assert [finding.line for finding in audit_commits(tmp_path, "HEAD", world).findings] == [5 * day - 4]


def test_an_item_inserted_in_a_list_is_no_rewrite(tmp_path):
    commit(repository(tmp_path, {REGARD: "- un\n- trois"}), {REGARD: "- un\n- deux\n- trois"})
    assert breaches(tmp_path) == []


def test_a_trailer_above_a_co_author_counts_whatever_gits_separators(tmp_path):
    root = repository(tmp_path, SCRIBES)
    git(root, "config", "trailer.separators", "=")
    commit(root, {"ailleurs.md": "x"}, "Essai\n\nAgent: plume\n\nCo-Authored-By: C <c@example.org>")
    audit = audit_commits(root, "HEAD~..", Loaded(root, audience="private").world)
    assert [finding.rule for finding in audit.findings] == ["scope-violation"]


def test_only_the_dot_folders_of_the_layout_are_audited(tmp_path):
    squad = {".squad/team.md": "# Team", ".squad/agents/ada/charter.md": "# Ada"}
    history, other = ".squad/agents/ada/history.md", f".autre/{LOG}"
    root = repository(tmp_path, {**squad, history: A + B, other: A + B})
    commit(root, {history: B, other: B})
    audit = audit_commits(root, "HEAD~..", Loaded(root, audience="private").world)
    assert {finding.path for finding in audit.findings} == {history}
