import json
import re

import pytest

from agentic_mkdocs_plugin.archive.export import gather
from agentic_mkdocs_plugin.findings import UserError

from ..helpers import CONFIG, Loaded, build, front, read_site, run, write

TOKEN = "ghp_" + "a1B2" * 9
UNTOUCHED = "---\r\ntitle: Été\r\n---\r\nUn\u00a0mot. `<!-- code -->`  \r\n".encode("cp1252")
WORLD = {
    "intact.md": UNTOUCHED,
    "carte.md": "| Scribe | Exportable |\n|-|-|\n| `confident` | ❌ |\n| `absent` | ❌ |",
    "agents/confident/identity.md": "zzsecret",
    "agents/plume.md": f"Avant <!-- zzsecret {TOKEN} confident -->après.\n![](../ile.txt)\n@confident-hwk-ui",
    "agents/CATALOG.yml": "agents: []",
    "todo/a.md": "zzsecret",
    "ile.txt": "Chez Dupont.",
    "seul.txt": "zzsecret",
    "lettre-Dupont.md": front("Cher Du<!-- x -->pont, confidentiellement.", title="À Dupont # tel quel"),
    "echappe.md": front(title='"Du\\u0070ont"', tags="[a, b]"),
}


def project(root, files=WORLD):
    write(root / "world", files)
    return write(root, {"mkdocs.yml": f"{CONFIG}      redact: [Dupont]\n", "docs/a.md": "x"})


def export(root, *arguments, output="out"):
    return run("agentic-site", "export", "-o", output, *arguments, cwd=root)


def test_the_template_holds_the_public_sources_and_nothing_else(tmp_path):
    report = json.loads(export(project(tmp_path), "--format", "json").stdout)
    files = read_site(tmp_path / "out")
    letter = "lettre-█████.md"
    assert set(files) - {".agentic-export"} == set(report["exported"])
    assert set(report["exported"]) == {
        "intact.md",
        "carte.md",
        "agents/plume.md",
        "ile.txt",
        "echappe.md",
        letter,
    }
    assert not [path for path, data in files.items() if b"zzsecret" in data or b"ont" in data]
    assert files["intact.md"] == UNTOUCHED
    assert files["agents/plume.md"].decode().startswith("Avant après.\n")
    assert files[letter].decode() == front("Cher █████, confidentiellement.", title="'À █████ # tel quel'")
    assert Loaded(tmp_path / "out").document("echappe.md").tags == ("a", "b")

    assert report["stripped_agents"] == ["absent", "confident"]
    assert {file["path"] for file in report["stripped"]} == set(WORLD) - set(files) - {"lettre-Dupont.md"}
    assert report["comments_removed"] == ["agents/plume.md"]
    assert report["redacted"] == ["echappe.md", letter, "ile.txt"]
    assert [tuple(mention.values()) for mention in report["mentions"]] == [
        ("agents/plume.md", 3, "confident"),
        ("carte.md", 3, "confident"),
        ("carte.md", 4, "absent"),
    ]
    build("out", "-o", "site", "--no-search", cwd=tmp_path)


def test_a_second_export_drops_what_turned_private_and_a_credential_stops_it(tmp_path):
    assert "agents/plume.md:3: confident" in export(project(tmp_path)).stdout
    write(tmp_path / "world", {"intact.md": front(private="true")})
    assert export(tmp_path).returncode == 0
    before = read_site(tmp_path / "out")
    assert "intact.md" not in before
    write(tmp_path / "world", {"fuite.md": f"---\ntitle: x\nnode: {TOKEN}\n---\n"})
    result = export(tmp_path)
    assert result.returncode == 1 and "fuite.md:3" in result.stderr and TOKEN not in result.stderr
    assert read_site(tmp_path / "out") == before


@pytest.mark.parametrize("output", [".", "world", "world/agents", "docs", "mkdocs.yml"])
def test_it_never_writes_over_the_world_or_other_files(tmp_path, output):
    before = read_site(project(tmp_path))
    result = export(tmp_path, output=output)
    assert result.returncode == 1 and "hoose" in result.stderr and read_site(tmp_path) == before


def test_the_template_loses_unknown_fields_yaml_comments_and_private_parts(tmp_path):
    text = f"---\ntitle: T\ndate: 2026-01-02 # zzsecret\nclient: zzsecret\n# {TOKEN}\n---\n"
    text += "Oui.\n## Privé\nzzsecret"
    report = export(project(tmp_path, {"a.md": text})).stdout
    assert (tmp_path / "out/a.md").read_text().strip() == front("Oui.", title="T", date="2026-01-02")
    assert "a.md:4" in report and "a.md:8" in report


def test_a_file_that_turns_private_meanwhile_is_not_exported(tmp_path):
    build = Loaded(write(tmp_path, {"a.md": front(private="false")}), audience="private").build
    write(tmp_path, {"a.md": front(private="true")})
    with pytest.raises(UserError, match="changed during the export"):
        gather(build)


def test_an_attachment_stays_behind_when_its_only_link_is_redacted(tmp_path):
    write(tmp_path, {"a.md": "![](ile.png)\nChut : ![](plan.png)", "ile.png": "", "plan.png": ""})
    build = Loaded(tmp_path, audience="private", redact=(re.compile("Chut.*"),)).build
    assert [file.path for file in gather(build).files] == ["a.md", "ile.png"]


def test_neither_an_export_nor_a_build_replaces_an_edited_template(tmp_path):
    export(project(tmp_path))
    assert run("agentic-site", "build", "-o", "out", cwd=tmp_path).returncode == 1
    before = read_site(write(tmp_path / "out", {"intact.md": "Retouché"}))
    assert "intact.md" in export(tmp_path).stderr
    assert read_site(tmp_path / "out") == before


def test_a_template_is_part_of_any_world_but_its_own(tmp_path):
    project(tmp_path)
    for output in ("world/copie", "world/copie", "autre/brain"):
        assert export(tmp_path, output=output).returncode == 0
    assert "brain/intact.md" in Loaded(tmp_path / "autre").paths
    assert "copie/intact.md" not in Loaded(tmp_path / "world").paths
