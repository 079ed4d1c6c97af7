import json

import pytest

from ..helpers import front, git, run, spawn, write

CONFIG = "site_name: s\ndocs_dir: pages\ntheme: material\n"
CONFIG += "plugins:\n  - agentic: {world: w, withhold: [clients/]}\n"
WORLD = {
    "a.md": "# A\n\n<!--\nun\ndeux\n-->\n\n## Notes privées\n\ntrois\n\n## Suite\n\n[l](lu.txt)",
    "e.md": front(lieu="Brest"),
    "b.md": front(private="true"), "todo/c.md": "c", "clients/d.md": "d", "lu.txt": "x", "autre.txt": "x",
}  # fmt: skip


@pytest.fixture
def project(tmp_path):
    write(tmp_path / "w", WORLD)
    git(write(tmp_path, {"mkdocs.yml": CONFIG, "pages/i.md": "i"}), "init")
    commit(tmp_path)
    git(tmp_path, "tag", "start")
    return tmp_path


def commit(folder):
    git(folder, "add", "-A")
    git(folder, "commit", "-m", "x")


def test_an_edit_of_what_is_withheld_opens_nothing(project):
    write(
        project / "w", {"todo/c.md": "cc", "autre.txt": "y", "a.md": WORLD["a.md"].replace("trois", "quatre")}
    )
    result = spawn("agentic-site", "audit", "--since", "start", "--strict", cwd=project)
    assert (result.returncode, result.stdout) == (0, "Nothing has turned public since start.\n")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"w/b.md": front()}, ["b.md: the whole file"]),
        ({"mkdocs.yml": CONFIG.replace("w,", "w, public_fields: [lieu],")}, ["e.md:2: lieu: Brest"]),
        ({"w/c.md": "c"}, ["c.md: the whole file"]),
        ({"mkdocs.yml": CONFIG.replace("clients/", "")}, ["clients/d.md: the whole file"]),
        ({"w/a.md": WORLD["a.md"].replace("<!--", "").replace("-->", "")}, ["a.md:4: un", "a.md:5: deux"]),
        ({"w/a.md": WORLD["a.md"].replace(" privées", "")}, ["a.md:8: ## Notes", "a.md:10: trois"]),
        (
            {"w/a.md": WORLD["a.md"] + "\n[m](autre.txt)"},
            ["a.md:15: [m](autre.txt)", "autre.txt: the whole file"],
        ),
        ({"w/lu.txt": "y", "pages/i.md": "j"}, ["../pages/i.md: the whole file", "lu.txt: the whole file"]),
    ],
)
def test_what_has_turned_public_is_named_before_and_after_its_commit(project, files, expected):
    before = run("agentic-site", "audit", "--since", "start", cwd=write(project, files))
    assert (before.returncode, before.stdout.splitlines()) == (0, expected)
    commit(project)
    after = run("agentic-site", "audit", "--since", "start", "--strict", "--format", "json", cwd=project)
    assert after.returncode == 1
    assert [row["path"] for row in json.loads(after.stdout)] == [line.partition(":")[0] for line in expected]


@pytest.mark.parametrize("arguments", [["--since", "nowhere"], ["--strict"]])
def test_a_question_that_cannot_be_answered_fails(project, arguments):
    result = run("agentic-site", "audit", *arguments, cwd=project)
    assert (result.returncode, "--since" in result.stderr) == (1, True)
