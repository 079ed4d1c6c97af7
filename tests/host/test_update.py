"""A preview's next build, made from the paths of its events, is the one that a cold start would make."""

import re
from random import Random

import pytest

from agentic_mkdocs_plugin.build.build import Build
from agentic_mkdocs_plugin.preview.update import has_missed_a_change, next_build
from agentic_mkdocs_plugin.privacy import survey
from agentic_mkdocs_plugin.settings import Settings
from agentic_mkdocs_plugin.site.context import SiteContext
from agentic_mkdocs_plugin.site.language import Language

from .. import edits
from ..helpers import front, git, write

WORLD = {
    "agents/iris/identity.md": "Elle veille.",
    "agents/iris/user/regard.md": "Caché",
    "notes/README.md": "# Notes",
    "notes/a.md": "Caché",
    "carte.md": "Rien encore.",
    ".gitignore": "",
}
MAP = "| Scribe | Exportable |\n|---|---|\n| iris | non |"


def files_of(build):
    site = build.site(SiteContext(build.world, Language("fr"), "Essai"))
    pages = {url: site.render(page) for url, page in site.pages.items()}
    return pages | {path: make() for path, make in site.data_files().items()}


def contents(root):
    return {str(file): (file.read_bytes(), file.stat().st_mtime_ns) for file in edits.files_in(root)}


@pytest.mark.parametrize("seed", range(3))
def test_after_each_edit_every_file_is_that_of_a_cold_build(tmp_path, seed):
    options = [{"audience": "private"}, {}, {"redact": (re.compile(r"mot\d*[05]\b"),)}][seed]
    random, settings, quick = Random(seed), Settings(**options), 0
    for arguments in (("init",), ("add", "."), ("commit", "-m", "un")):
        git(edits.start(tmp_path, random), *arguments)
    warm = Build(tmp_path, settings)
    files_of(warm)
    for _ in range(16):
        before = contents(tmp_path)
        random.choice([edits.append, edits.append, edits.edit])(tmp_path, random)
        warm = next_build(warm, {path for path, _ in before.items() ^ contents(tmp_path).items()}, None)
        cold = Build(tmp_path, settings)
        assert (warm.survey, warm.findings) == (cold.survey, cold.findings)
        assert files_of(warm) == files_of(cold)
        quick += bool(warm.kept.survey)
    assert 8 <= quick < 16


@pytest.mark.parametrize(
    "change",
    [
        {"notes/a.md": front("Caché", private="true")},
        {"notes/a.md": "# Brouillon\nCaché"},
        {"notes/a.md": front("Caché", section_type="scratchpad")},
        {"notes/a.md": "---\ntitle: [x\n: ::\n\t\0\n---\nCaché"},
        {"notes/README.md": front(private="true")},
        {"agents/iris/identity.md": front(private="true")},
        {"carte.md": MAP},
        {".gitignore": "notes/"},
        {"agents/CATALOG.yml": "- id: iris\n  export: false"},
        {"notes/a.md": "Caché encore", "notes/a.md.gitignore": "", "notes/.gitignore": "a.md"},
    ],
    ids=lambda change: next(iter(change)),
)
def test_a_change_of_what_the_rules_read_withholds_at_once(tmp_path, change):
    last = Build(write(tmp_path, WORLD), Settings())
    assert {"notes/a.md", "agents/iris/user/regard.md"} <= last.survey.public
    write(tmp_path, change)
    warm = next_build(last, {str(tmp_path / path) for path in change}, None)
    assert sum("Caché" in (document.source.body or "") for document in warm.world.documents) == 1


def test_a_file_that_became_a_link_or_has_one_is_judged_with_it(tmp_path):
    write(tmp_path, WORLD | {"agents/iris/scratchpad.md": "Il pleut ce matin."})
    (tmp_path / "lien.md").symlink_to("carte.md")
    last = Build(tmp_path, Settings())
    assert "notes/a.md" in last.survey.public
    write(tmp_path, {"carte.md": "Autre"})
    last = next_build(last, {str(tmp_path / "carte.md")}, None)
    assert last.survey.sources["lien.md"].body == "Autre"
    (tmp_path / "notes/a.md").unlink()
    (tmp_path / "notes/a.md").symlink_to("../agents/iris/scratchpad.md")
    assert "notes/a.md" not in next_build(last, {str(tmp_path / "notes/a.md")}, None).survey.public


def test_an_edit_lists_no_folder_and_keeps_the_timeline_that_it_does_not_touch(tmp_path, monkeypatch):
    last = Build(write(tmp_path, WORLD | {"records/FEED.md": "- [2026-07-01 10:00] @iris · Un"}), Settings())
    timeline = last.world.timeline
    write(tmp_path, {"notes/a.md": "Autre"})
    with monkeypatch.context() as patch:
        patch.delattr(survey, "find_files")
        warm = next_build(last, {str(tmp_path / "notes" / name) for name in ("a.md", "a.md.tmp.1")}, None)
        assert (warm.survey.sources["notes/a.md"].body, warm.world.timeline is timeline) == ("Autre", True)
    assert not has_missed_a_change(warm)
    write(tmp_path, {"carte.md": "Sans événement"})
    assert has_missed_a_change(warm)
