import json
import shlex

import pytest
import yaml
from bs4 import BeautifulSoup

from ..helpers import CONFIG, PROJECT, build, front, read_site, run, write

WORLD = {
    "a,b:c%.md": "[x](absent.md) ![x](vu.png)",
    "note.md": front(date="22/07/2026"),
    "meta.md": "",
    "vu.png": "",
    "seul.png": "",
    ".env": "",
}


@pytest.fixture
def project(tmp_path):
    write(tmp_path / "world", WORLD)
    return tmp_path


def check(project, *arguments):
    return run("agentic-site", "check", "world", *arguments, cwd=project, GITHUB_WORKSPACE=str(project))


def test_exit_status(project):
    assert (check(project).returncode, check(project, "--strict").returncode) == (0, 1)
    write(project, {"world/x.md": b"\0"})
    assert check(project).returncode == 1


def test_the_three_formats(project):
    found = json.loads(check(project, "--format", "json").stdout)
    assert [(f["rule"], f["severity"], f["path"], f["line"]) for f in found] == [
        ("broken-link", "warning", "a,b:c%.md", 1), ("date-form", "note", "note.md", 2),
    ]  # fmt: skip
    assert check(project).stdout.splitlines()[1:] == [
        f"note.md:2: note: {found[1]['message']} [date-form]", "",
        "     1  warning broken-link", "     1  note    date-form", "0 errors, 1 warning, 1 note",
    ]  # fmt: skip
    assert [line.split("::")[1] for line in check(project, "--format", "github").stdout.splitlines()] == [
        "warning file=world/a%2Cb%3Ac%25.md,line=1,title=broken-link",
        "notice file=world/note.md,line=2,title=date-form",
    ]  # fmt: skip


def test_a_name_cannot_drive_the_terminal(project):
    write(project, {"world/\x1b[2J\n::error::x.md": "[x](absent.md)"})
    for output in (check(project).stdout, check(project, "--format", "github").stdout):
        assert "\x1b" not in output
        assert "\n::error" not in output


def test_the_hook_runs_with_the_projects_configuration(project):
    (hook,) = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())
    write(project, {"mkdocs.yml": f"{CONFIG}      ignore_rules: [date-form]", "docs/x.md": ""})
    assert run(*shlex.split(hook["entry"]), cwd=project).stdout.endswith("1 warning, 0 notes\n")


def test_a_build_prints_a_few_warnings_a_rule_and_no_note(project):
    write(project, {"world/many.md": "[x](absent.md)\n" * 30})
    lines = build("world", "-o", "out", cwd=project).stderr.splitlines()
    ending = [
        "Markdown files withheld: 1. `agentic-site audit --verbose` names them.",
        "     1  its kind is meta",
    ]
    assert lines[10:] == ["warning: … and 21 more; --verbose lists them [broken-link]", *ending]
    assert build("world", "-o", "out", "-v", cwd=project).stderr.splitlines()[31:] == ending


def test_the_audit_lists_every_file_with_its_reason(project):
    files = json.loads(run("agentic-site", "audit", "world", "--format", "json", cwd=project).stdout)
    assert {file["path"]: file["public"] for file in files} == {
        "a,b:c%.md": True, "note.md": True, "meta.md": False, "vu.png": True, "seul.png": False,
        ".env": False,
    }  # fmt: skip
    lines = [
        " ".join(line.split())
        for line in run("agentic-site", "audit", "world", "--verbose", cwd=project).stdout.splitlines()
    ]
    assert {
        "public vu.png", "withheld meta.md (its kind is meta)", "withheld seul.png (no public page links it)",
        "Public: 3 files. Withheld: 3.",
    } <= set(lines)  # fmt: skip


def test_only_the_private_site_has_the_audit(demo):
    assert "agents/soupirail/identity.md" in (demo / "private/audit/index.html").read_text("utf-8")
    assert "verdict-differs" in (demo / "private/audit/findings/index.html").read_text("utf-8")
    assert not (demo / "public/audit").exists()


def test_audit_check_and_build_agree_on_a_docs_dir_in_the_world(tmp_path):
    files = {
        "docs/a.md": "[i](../i.txt)",
        "docs/b.md": front("zzsecret [j](../j.txt)", private="true"),
        "mkdocs.yml": CONFIG.replace("world: world", "world: .\n      redact: [Dupont]"),
        **dict.fromkeys(("i.txt", "Dupont.txt"), "Joint"),
        "j.txt": "zzsecret",
        "docs/cut.md": "---\nprivate: true\nzzsecret",
        "c.md": "",
    }
    world = write(tmp_path / "world", files)
    audit = {f["path"]: f for f in json.loads(run("agentic-site", "audit", world, "--format", "json").stdout)}
    assert {path for path in audit if audit[path]["public"]} == {"c.md", "docs/a.md", "i.txt"}
    assert ("private" in audit["docs/b.md"]["reason"], "redact" in audit["Dupont.txt"]["reason"]) == (
        True,
        True,
    )
    build(world, "-o", tmp_path / "site")
    site = read_site(tmp_path / "site").values()
    assert (b"Joint" in site, any(b"zzsecret" in content for content in site)) == (True, False)
    write(world, {"i.txt": "postgres://moi:h7Kq2x@db/x"})
    assert "i.txt:1" in run("agentic-site", "check", world).stdout


def test_check_folds_a_rule_past_twenty_findings(project):
    write(project, {"world/many.md": "[x](absent.md)\n" * 30})
    lines = check(project).stdout.splitlines()
    assert sum(line.endswith("[broken-link]") for line in lines) == 20
    assert "    31  warning broken-link  (11 more; --verbose lists them)" in lines
    assert check(project, "-v").stdout.count("[broken-link]") == 31


def test_the_audits_pages_show_code_and_no_backtick(demo):
    for path in ("audit/index.html", "audit/findings/index.html"):
        page = BeautifulSoup((demo / "private" / path).read_text("utf-8"), "html.parser")
        assert page.select(".ag-rows code")
        assert "`" not in page.article.text
