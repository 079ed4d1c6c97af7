import json

import pytest

from ..helpers import build, front, read_site, run, write
from .test_pictures import picture

HEAD = "site_name: s\ndocs_dir: pages\ntheme: {name: material}\n"
OPTIONS = "{world: ., withhold: [prive.md], redact: [zznom]}"
CONFIG = f"{HEAD}plugins:\n  - agentic: {OPTIONS}\n"
WORLD = {"a.md": "zznom", "prive.md": "zzprive", "notes/b.md": "zznom", "pages/i.md": "i"}


def public(*arguments, cwd):
    listed = json.loads(run("agentic-site", "audit", *arguments, "--format", "json", cwd=cwd).stdout)
    return {file["path"] for file in listed if file["public"]}


@pytest.mark.parametrize(
    ("name", "config"),
    [
        ("properdocs.yml", CONFIG),
        ("mkdocs.yml", f"{HEAD}plugins:\n- group:\n    enabled: false\n    plugins: [agentic: {OPTIONS}]"),
        (
            "mkdocs.yaml",
            f"{HEAD}plugins:\n  material/group: {{enabled: true, plugins: {{agentic: {OPTIONS}}}}}",
        ),
    ],
)
def test_the_configuration_is_read(tmp_path, name, config):
    build(write(tmp_path / "world", {**WORLD, name: config}), "-o", tmp_path / "out")
    assert "█████" in (tmp_path / "out/files/a/index.html").read_text("utf-8")
    assert not (tmp_path / "out/files/prive").exists()


@pytest.mark.parametrize("folder", [".", "monde/notes"])
def test_a_folder_too_high_or_too_low_is_refused(tmp_path, folder):
    write(tmp_path / "monde", {**WORLD, "mkdocs.yml": CONFIG})
    refused = run("agentic-site", "build", folder, "-o", "out", cwd=tmp_path)
    assert (refused.returncode, "`-f monde/mkdocs.yml`" in refused.stderr) == (1, True)
    shifted = run("agentic-site", "build", folder, "-f", "monde/mkdocs.yml", "-o", "out", cwd=tmp_path)
    assert (shifted.returncode, "without a folder" in shifted.stderr) == (1, True)


def test_two_configurations_that_hide_different_things_are_refused(tmp_path):
    write(tmp_path, {**WORLD, "properdocs.yml": CONFIG, "mkdocs.yml": CONFIG.replace("prive.md", "")})
    assert "`-f properdocs.yml`" in run("agentic-site", "audit", cwd=tmp_path).stderr


@pytest.mark.parametrize(
    "files",
    [
        {"mkdocs.yml": f"INHERIT: base.yml\n{CONFIG}", "base.yml": "theme: ["},
        {"mkdocs.yml": "INHERIT: base.yml"},
    ],
)
def test_a_configuration_that_inherits_a_broken_or_missing_one_is_not_passed_over(tmp_path, files):
    write(tmp_path, WORLD | files)
    refused = run("agentic-site", "build", "-o", "out", cwd=tmp_path)
    assert (refused.returncode, "base.yml" in refused.stderr, (tmp_path / "out").exists()) == (1, True, False)


def test_mkdocs_exclusions_hold_where_the_world_is_docs_dir(tmp_path):
    config = "site_name: s\ntheme: material\nplugins: [agentic: {world: docs}]\n"
    config += "exclude_docs: /x/\ndraft_docs: '*.wip.md'"
    write(tmp_path / "docs", dict.fromkeys(["a.md", "x/b.md", "c.wip.md", "templates/d.md"], "x"))
    assert public(cwd=write(tmp_path, {"mkdocs.yml": config})) == {"a.md", "templates/d.md"}


def test_a_docs_dir_in_the_world_obeys_its_rules(tmp_path):
    withheld = [
        "MYSECRETS.md",
        "scratchpad.md",
        "prive.md",
        "ig.md",
        "f (1).md",
        "f.md~",
        "f.md.bak",
        "zznom.md",
    ]
    pages = dict.fromkeys(withheld, "zzprive") | {"f.md": "# T\n" + front("zzprive", draft="true")}
    write(tmp_path / "pages", pages | {"i.md": "zznom", "p.jpg": picture("JPEG"), "a.css": "a {}"})
    write(tmp_path, {"a.md": "a", ".gitignore": "ig.md", "mkdocs.yml": CONFIG})
    assert public(cwd=tmp_path) == {"a.md", "pages/i.md", "pages/p.jpg", "pages/a.css"}
    assert run("mkdocs", "build", "--strict", "-d", "out", cwd=tmp_path).returncode == 0
    site = read_site(tmp_path / "out")
    assert {"p.jpg", "a.css", "i/index.html"} <= set(site)
    secrets = (b"zzprive", b"zznom", b"zzauteur")
    assert [path for path, content in site.items() if any(secret in content for secret in secrets)] == []
    write(tmp_path, {"pages/i.md": "postgres://moi:h7Kq2x@db/x"})
    assert "pages/i.md:1" in run("agentic-site", "check", cwd=tmp_path).stdout
    assert run("agentic-site", "build", "-o", "out", cwd=tmp_path).returncode == 1
    write(tmp_path, {"mkdocs.yml": CONFIG.replace("world: .", "world: ., explicit: true")})
    assert public(cwd=tmp_path) == {"pages/a.css"}


def test_what_withholds_nothing_gets_a_warning(tmp_path):
    options = "world: world\nwithhold:\n- clients/\n- .cache/\n- kind:log\n- b.md"
    config = f"{HEAD}plugins:\n  agentic:\n    " + options.replace("\n", "\n    ")
    catalog = "- id: b\n  export: false\n- id: b.\n  export: false\n- id: gone\n  export: true"
    write(tmp_path / "world", {"a.md": "", "agents/b.md": "", ".cache/x": "", "agents/CATALOG.yml": catalog})
    write(tmp_path, {"mkdocs.yml": config, "pages/i.md": "i"})
    found = json.loads(run("agentic-site", "check", "--format", "json", cwd=tmp_path).stdout)
    assert [(f["path"], f["line"], f["rule"]) for f in found if f["severity"] == "warning"] == [
        ("../mkdocs.yml", 8, "unmatched-pattern"), ("agents/CATALOG.yml", 3, "unmatched-catalog-id"),
    ]  # fmt: skip
    write(tmp_path, {"world/agents/CATALOG.yml": ""})
    assert run("agentic-site", "build", "--strict", "-o", "out", cwd=tmp_path).returncode == 1


@pytest.mark.parametrize(
    ("config", "said"),
    [
        ("", "mkdocs.yml holds no option"),
        (f"{CONFIG}plugins: [agentic: {{world: .}}]", "mkdocs.yml:6: `plugins:` is given again"),
        (CONFIG.replace("redact:", "withhold:"), "mkdocs.yml:5: `withhold:` is given again"),
        (f"{CONFIG}withhold: [a.md]", "mkdocs.yml:6: `withhold:` would be ignored"),
        (f"{HEAD}plugins:\n  - agentic:\n    withhold: [a.md]", "mkdocs.yml:6: `withhold:` would be ignored"),
        (CONFIG.replace("agentic", "agentic-mkdocs-plugin"), "would be ignored here"),
        (CONFIG.replace("prive.md", "note/"), "nearly matches `notes/`"),
    ],
)
def test_a_configuration_that_would_lose_a_rule_stops_the_command(tmp_path, config, said):
    refused = run("agentic-site", "build", "-o", "out", cwd=write(tmp_path, {**WORLD, "mkdocs.yml": config}))
    assert (refused.returncode, said in refused.stderr, (tmp_path / "out").exists()) == (1, True, False)


@pytest.mark.parametrize(("world", "way"), [("pages/w", "../"), ("w", "../pages/")])
def test_a_docs_dir_outside_the_world_obeys_flags_comments_redact_and_credentials(tmp_path, world, way):
    pages = {
        "s.md": front("zzprive", private="true"),
        "i.md": "zznom <!-- zzprive -->",
        "user.md": "zzpublic",
    }
    write(tmp_path / "pages", pages)
    write(tmp_path, {f"{world}/a.md": "a", "mkdocs.yml": CONFIG.replace("world: .", f"world: {world}")})
    assert public(cwd=tmp_path) == {"a.md", f"{way}i.md", f"{way}user.md"}
    assert run("mkdocs", "build", "-d", "out", cwd=tmp_path).returncode == 0
    site = b"".join(read_site(tmp_path / "out").values())
    assert (b"zzpublic" in site, b"zzprive" in site, b"zznom" in site) == (True, False, False)
    assert "Withheld: 1 file." in run("agentic-site", "snapshot", "-o", "a.zip", cwd=tmp_path).stdout
    write(tmp_path, {"pages/i.md": "postgres://moi:h7Kq2x@db/x"})
    assert run("agentic-site", "build", "-o", "other", cwd=tmp_path).returncode == 1


def test_a_blog_keeps_its_excerpts_and_loses_its_comments(tmp_path):
    post = front("# Billet\n\nzzdebut zznom <!-- zzprive -->\n\n<!-- more -->\n\nzzsuite", date="2026-03-01")
    config = f"{HEAD}plugins:\n  - blog\n  - agentic: {{world: w, redact: [zznom]}}"
    write(tmp_path, {"w/a.md": "a", "pages/blog/posts/p.md": post, "mkdocs.yml": config})
    assert run("mkdocs", "build", "-d", "out", cwd=tmp_path).returncode == 0
    site = read_site(tmp_path / "out")
    assert b"zzdebut" in site["blog/index.html"] and b"zzsuite" not in site["blog/index.html"]
    assert not any(b"zzprive" in content or b"zznom" in content for content in site.values())
