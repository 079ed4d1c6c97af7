"""What agents ask and are told. Each command runs as a process."""

import json
import os
import re
import shutil
import subprocess
from contextlib import nullcontext
from urllib.parse import parse_qsl

import pytest

from agentic_mkdocs_plugin.host.project import Project

from ..browser.search_queries import QUERIES
from ..helpers import CONFIG, DEMO, PROJECT, build, command, front, git, run, spawn, write

SESSION = "sessions/2026-07-22-21:00:00-lampe.md"
TOKEN = "ghp_" + "a1B2" * 9
WORLD = {
    "agents/iris/identity.md": "# Iris\nElle veille.",
    "agents/orso/identity.md": "# Orso",
    "agents/orso/mail/inbox/iris-to-orso-2026-07-01.md": front(
        "zzlettre", **{"from": "iris"}, to="orso", subject="Huile", status="unread"
    ),
    "records/FEED.md": "# Fil\n\n- [2026-06-30 09:00] @iris · La lampe est rallumée, quel cœur.\n"
    "- [2026-07-02 09:00] @orso · pivot · Deux lampes <b>de</b> plus <!-- zzcache --> & zzbarre.\n",
    "records/chat/corpus.md": "### [2026-07-03 10:00] @ego — Question\n@iris, zzcause ?",
    SESSION: "### @iris scoring:pour\nPour la lampe.\n\n### @orso scoring:peut-être\n",
    "notes/port.md": "# Port\n\nLe quai.\n\n## Marées\nElles montent.\n\n[vieux](nulle-part.md)\n",
    "notes/cache.md": front("zzcache", private="true"),
}


@pytest.fixture
def world(tmp_path):
    root = write(tmp_path / "monde", WORLD)
    for arguments in ("init -b main", "add .", "commit -m un"):
        git(root, *arguments.split())
    return root


def asked(*arguments, cwd=None, runner=spawn):
    return json.loads(runner("agentic-site", *arguments, "--format", "json", cwd=cwd).stdout)


def hook(event, cwd, **environment):
    env = {name: value for name, value in os.environ.items() if name != "CLAUDE_PROJECT_DIR"} | environment
    text = event if isinstance(event, str) else json.dumps(event)
    result = subprocess.run(
        command("agentic-site", "hook"), input=text, cwd=cwd, env=env, capture_output=True, text=True
    )
    assert (result.returncode, result.stdout) == (2 if result.stderr else 0, ""), result.stderr
    return result.stderr


def wrote(file, cwd):
    """As Claude Code's reference gives the event."""
    tool = {"tool_name": "Write", "tool_input": {"file_path": str(file)}, "tool_response": {"success": True}}
    return {"session_id": "a", "cwd": str(cwd), "hook_event_name": "PostToolUse", **tool}


def told(world, path, text):
    write(world, {path: text})
    return hook(wrote(world / path, world), world)


def test_search_gives_the_place_of_each_passage(world):
    assert asked("search", "marée", world) == [
        {
            "source": "notes/port.md",
            "line": 5,
            "label": "port › Marées",
            "url": "files/notes/port/#marees",
            "excerpt": "Elles montent. vieux",
        }
    ]
    assert spawn("agentic-site", "search", "coeur rallumer", cwd=world).stdout == (
        "records/FEED.md:3: 2026-06-30 09:00 · @iris\n  La lampe est rallumée, quel cœur.\n"
    )


@pytest.mark.parametrize(
    ("arguments", "places"),
    [
        (["lampe", "--kind", "feed"], ["FEED.md:3", "FEED.md:4"]),
        (["lampe", "--kind", "feed", "--limit", "1"], ["FEED.md:3"]),
        (["lampe", "--kind", "feed", "--since", "2026-07-02"], ["FEED.md:4"]),
        (["lampe", "--kind", "session", "--agent", "@iris-hwk-ui"], ["lampe.md:1"]),
        (['"lampe est"'], ["FEED.md:3"]),
        (['"est lampe"'], []),
        (["port montent"], ["port.md:5"]),
        (["zzlettre"], ["01.md:7"]),
        (["zzlettre", "--audience", "public"], []),
        (["zzcache", "--audience", "public"], []),
        (['NEAR( * " ^ OR [ -'], []),
        ([""], []),
    ],
)
def test_queries_and_filters(world, arguments, places):
    hits = asked("search", *arguments, cwd=world, runner=run)
    assert [re.split("[/-]", f"{hit['source']}:{hit['line']}")[-1] for hit in hits] == places


def test_the_ranking_queries_without_a_typo_have_their_answer_among_the_first_three(monkeypatch):
    with Project(config_file=DEMO, audience="public").asked() as (context, records, _):
        read_once = nullcontext((context, list(records), 1))
    monkeypatch.setattr(Project, "asked", lambda _: read_once)
    wrong = []
    for query, start, end in QUERIES[:34] + QUERIES[38:]:
        (_, words), *filters = parse_qsl(query)
        options = [f"--{name}={value}" for name, value in filters]
        hits = asked("search", words, "-f", DEMO, "--audience=public", "--limit=3", *options, runner=run)
        if not any(hit["url"].startswith(start) and hit["url"].endswith(end) for hit in hits):
            wrong.append((query, [hit["url"] for hit in hits]))
    assert wrong == []


def test_a_withheld_page_of_docs_dir_is_not_found_for_the_public(tmp_path):
    pages = {"docs/a.md": front("# A\n\n## Fond\nzzmot", private="true"), "b.md": "b"}
    write(tmp_path, pages | {"mkdocs.yml": CONFIG.replace("world: world", "world: .")})
    assert [(h["source"], h["line"]) for h in asked("search", "zzmot", tmp_path)] == [("docs/a.md", 6)]
    assert asked("search", "zzmot", tmp_path, "--audience", "public") == []


def test_attention_for_the_founder_an_agent_and_the_public(world):
    def waiting(*options):
        items = asked("attention", world, *options, runner=run)
        return [(item["group"], item["line"], item["label"]) for item in items]

    mail, prompt = ("mail", 1, "Huile"), ("prompts", 1, "Question")
    assert {mail, prompt} < set(waiting())
    assert {mail, prompt}.intersection(waiting("--agent", "orso")) == {mail}
    assert waiting("--agent", "@iris") == [prompt]
    assert {mail, prompt}.isdisjoint(waiting("--audience", "public"))
    assert "  records/chat/corpus.md:1: Question\n" in spawn("agentic-site", "attention", world).stdout


def test_only_gives_what_the_whole_check_gives_for_those_files(world):
    slips = {
        "a.md": f"{TOKEN}\n\n[x](notes/cache.md) [y](notes/port.md#absent) [z](clé.txt) [w](notes/port.md)",
        "b.md": "[[Sans nom]] [[Rien]]",
        "c.md": "[x](ancien.md)",
        "d.md": front("", private="true", title="Sans nom"),
        "e.md": front("", aliases="ancien"),
        "notes/cache copy.md": TOKEN,
        "agents/muet/identity.md": front(private="true"),
        "agents/muet/user/log.md": f"- [2026-02-30] {TOKEN}",
        "clé.txt": TOKEN,
        "seule.txt": TOKEN,
    }
    whole = asked("check", write(world, slips), runner=run)
    assert {"credential", "link-to-withheld", "broken-fragment", "invalid-date"} < {f["rule"] for f in whole}
    for path in (*slips, SESSION):
        own = [finding for finding in whole if finding["path"] == path]
        assert asked("check", world, "--only", path, runner=run) == own
    both = asked("check", "..", "--only", "port.md", "--only", world / "a.md", cwd=world / "notes")
    assert {finding["path"] for finding in both} == {"notes/port.md", "a.md"}
    missing = spawn("agentic-site", "check", world, "--only", "absent.md")
    assert (missing.returncode, "absent.md is no file of the world" in missing.stderr) == (1, True)


def test_the_loop_of_the_manual(world):
    page = (PROJECT / "docs/agents.md").read_text("utf-8")
    wrong, said = re.findall(r"^```(?:markdown|text)\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    assert told(world, "sessions/lamp.md", wrong) == said
    assert told(world, "sessions/lamp.md", wrong.replace("oui", "pour")) == ""


@pytest.mark.parametrize(
    ("path", "added", "rule", "form"),
    [
        (SESSION, "\n### @zoe scoring:oui\n", "invalid-ballot", "pour"),
        (SESSION, "\n## Verdict\n1 pour, 3 contre\n", "verdict-differs", "contre"),
        ("records/FEED.md", "- [2026-13-45 09:00] @iris · Rien.\n", "invalid-date", "YYYY-MM-DD"),
        ("records/FEED.md", "\n### 2026-07-04 09:00 @iris — Rien\nNon.\n", "unstamped-heading", "[YYYY"),
        ("records/FEED.md", "\n### [4 juillet 2026] @iris — Rien\n", "unstamped-heading", "[YYYY"),
        ("records/FEED.md", "- [2026-07-04 09:00 @iris · Rien.\n", "unstamped-heading", "[YYYY"),
        ("records/FEED.md", "\nFin.### [2026-07-04 09:00] @iris\n", "unstamped-heading", "its own"),
        ("notes/port.md", f"\n{TOKEN}\n", "credential", "revoke"),
        ("notes/port.md", "\n[vieux](nulle-part.md)\n", "broken-link", "Mend"),
    ],
)
def test_the_hook_tells_only_what_the_file_gained(world, path, added, rule, form):
    (line,) = [each for each in told(world, path, WORLD[path] + added).splitlines() if f"[{rule}]" in each]
    assert (line.startswith(f"{path}:"), form in line, TOKEN in line) == (True, True, False)
    git(world, "commit", "-am", "deux")
    assert told(world, path, f"\n\n{WORLD[path]}{added}".replace("\n", "\r\n")) == ""


def test_a_second_secret_is_told_though_the_public_gets_a_bar(world):
    first = "API_KEY=u7Hq2Lx9Vb4Nz8Rt5Kd1\n"
    assert "revoke" in told(world, "notes/port.md", first)
    git(world, "commit", "-am", "deux")
    said = told(world, "notes/port.md", f"{first}\nDB_PASSWORD=Zk4m77Pwc0Xetq91\n")
    assert (said.startswith("notes/port.md:3:"), said.count("\n")) == (True, 1)


def test_a_credential_is_told_in_a_file_whose_path_is_redacted(world):
    write(world, {"mkdocs.yml": CONFIG.replace(": world", ": .") + "      redact: [port]", "docs/a.md": ""})
    assert "[credential]" in told(world, "notes/port.md", TOKEN)


def test_a_credential_is_gained_when_its_file_turns_public(world):
    assert told(world, "notes/cache.md", front(TOKEN, private="true")) == ""
    git(world, "commit", "-am", "deux")
    assert "[credential]" in told(world, "notes/cache.md", front(TOKEN))


def test_the_hook_finds_the_world_wherever_the_agent_stands(world, tmp_path):
    event = wrote(write(world, {"sessions/b.md": "### @iris scoring:oui"}) / "sessions/b.md", world / "notes")
    assert hook(event, tmp_path, CLAUDE_PROJECT_DIR=str(world)).startswith("sessions/b.md:1: warning")
    write(tmp_path, {"mkdocs.yml": CONFIG.replace("world: world", "world: monde"), "docs/index.md": ""})
    shutil.rmtree(world / ".git")
    assert hook(event, world / "notes").startswith("sessions/b.md:1: warning")


def test_the_hook_is_silent_on_what_is_not_its_business(world, tmp_path):
    slip = write(world, {"sessions/b.md": "### @iris scoring:oui", ".notes/a.md": "[x](y.md)", "a.py": "1"})
    event = wrote(slip / "sessions/b.md", world)
    outside = write(tmp_path, {"sessions/b.md": "### @iris scoring:oui"}) / "sessions/b.md"
    others = [wrote(file, world) for file in (outside, world / ".notes/a.md", world / "a.py", world / "x.md")]
    others += [event | {"hook_event_name": "Stop"}, event | {"tool_name": "Read"}, event | {"tool_input": 3}]
    assert [each for each in (*others, "", "[]", "{") if hook(each, world)] == []
    assert hook(event, world)


def test_init_adds_the_hook_once_and_loses_nothing(world):
    theirs = {"matcher": "Bash", "hooks": [{"type": "command", "command": "échos"}]}
    settings = {"permissions": {"deny": ["Read(.env)"]}, "hooks": {"Stop": [], "PostToolUse": [theirs]}}
    file = write(world, {".claude/settings.json": "\ufeff" + json.dumps(settings)}) / ".claude/settings.json"
    file.chmod(0o600)
    for _ in range(2):
        assert spawn("agentic-site", "init", world, "--agents").returncode == 0
    now = json.loads(file.read_bytes())
    ours = now["hooks"]["PostToolUse"].pop()
    assert (now, file.stat().st_mode & 0o777) == (settings, 0o600)
    assert ours == {
        "matcher": "Write|Edit|MultiEdit",
        "hooks": [{"type": "command", "command": "agentic-site hook"}],
    }
    assert not (world / ".github").exists()


@pytest.mark.parametrize("settings", ['{"a": 1,}', "[]", '{"hooks": {"PostToolUse": {}}}'])
def test_init_leaves_settings_that_it_cannot_read(world, settings):
    result = run("agentic-site", "init", write(world, {".claude/settings.json": settings}), "--agents")
    assert (result.returncode, "Mend it" in result.stderr) == (1, True)
    assert [file.read_text() for file in (world / ".claude").iterdir()] == [settings]


@pytest.mark.parametrize(
    ("files", "examples"),
    [
        ({"sessions/a.md": "### @a scoring:pour"}, 5),
        ({".squad/team.md": "# Team"}, 2),
        ({"SOUL.md": "Kind.", "AGENTS.md": "Rules."}, 2),
    ],
)
def test_each_example_of_the_skill_passes_check(tmp_path, files, examples):
    before = asked("audit", write(tmp_path, files), runner=run)
    run("agentic-site", "init", tmp_path, "--agents")
    assert asked("audit", tmp_path, runner=run) == before
    skill = (tmp_path / ".claude/skills/agentic-site/SKILL.md").read_text("utf-8")
    found = dict(re.findall(r'^```markdown title="(.*?)"\n(.*?)^```', skill, re.MULTILINE | re.DOTALL))
    assert len(found) == examples == skill.count("```") / 2
    findings = asked("check", write(tmp_path, found), runner=run)
    assert [f for f in findings if f["severity"] != "note" or f["rule"] == "no-entry"] == []


def test_a_site_gives_its_entries_by_month_as_its_pages_do(world, tmp_path):
    write(tmp_path, {"mkdocs.yml": f"{CONFIG}      redact: [zzbarre]\n".replace(": world", ": monde")})
    build(write(tmp_path, {"docs/a.md": ""}), "-o", site := tmp_path / "site")
    months = re.findall(r"\((api/entries/.*?)\)", (site / "llms.txt").read_text("utf-8"))
    assert months == ["api/entries/2026-07.json", "api/entries/2026-06.json"]
    assert "zz" not in "".join(file.read_text("utf-8") for file in (site / "api/entries").iterdir())
    assert json.loads((site / months[1]).read_bytes()) == [
        {
            "source": "records/FEED.md",
            "line": 3,
            "date": "2026-06-30T09:00:00+02:00",
            "author": "@iris",
            "level": None,
            "title": "",
            "text": "La lampe est rallumée, quel cœur.",
            "url": "timeline/2026-06-30/#feed_20260630-090000-iris",
        }
    ]
