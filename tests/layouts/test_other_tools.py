import json

import pytest

from ..helpers import broken_links, front, spawn, text_of, write

CODEX = '''name = "ada"
description = "Reads diffs."
model = "m1"
sandbox_mode = "read-only"
developer_instructions = """
Be **exact**.
"""
[[skills.config]]
path = "../../skills/ship/SKILL.md"
[[skills.config]]
path = "../../skills/off/SKILL.md"
enabled = false
'''
AGENT = front("Be **exact**.", name="ada", description="Reads diffs.", model="m1", skills="[ship]")
TOOLS = {
    "copilot": {".github/agents/ada.agent.md": AGENT},
    "codex": {".codex/agents/ada.toml": CODEX},
    "opencode": {".opencode/agent/ada.md": AGENT},
    "gemini": {".gemini/agents/ada.md": AGENT},
}
README = {"README.md": "# Kite"}


def world_of(name):
    folder = next(iter(TOOLS[name])).partition("/")[0]
    secrets = ("README.md", "notes.md", "sessions/a.md", "skills/ship/notes.md", "x/.claude/agents/b.md")
    return {
        **README,
        **TOOLS[name],
        f"{folder}/skills/ship/SKILL.md": front(description="Ships."),
        **{f"{folder}/{path}": "zzsecret" for path in secrets},
    }


@pytest.mark.parametrize("name", TOOLS)
def test_a_named_tool_gives_its_agents_and_skills_and_nothing_else(load, name):
    loaded = load(world_of(name), layout=(name, "claude-code"))
    (agent,), (skill,) = loaded.api("agents"), loaded.api("skills")
    assert [agent[key] for key in ("slug", "model", "all_tools", "skills")] == ["ada", "m1", True, ["ship"]]
    assert skill["agents"] == ["ada"]
    assert "exact" in map(text_of, loaded.page("agents/ada/").select("strong"))
    assert ("zzsecret" in str(loaded.output), broken_links(loaded.output)) == (False, [])


@pytest.mark.parametrize("name", TOOLS)
def test_a_world_that_already_publishes_gains_no_file(load, name):
    options = {"layout": ("claude-code", "squad"), "publish": ("*.md", "*.toml"), "include": (".notes",)}
    more = {".claude/skills/a/SKILL.md": "x", ".agents/skills/b/SKILL.md": "x", ".github/.notes/c.md": "x"}
    assert load(world_of(name) | more, **options).paths == set(README)


def test_links_into_a_newly_read_folder_stay_notes(load):
    links = "[a](.github/agents/ada.agent.md) [b](.github/CONTRIBUTING.md) [c](.github/agents/)"
    files = {"README.md": links, ".github/CONTRIBUTING.md": "x"} | TOOLS["copilot"]
    for audience in ("public", "private"):
        assert [each.rule for each in load(files, audience=audience).findings] == ["link-to-skipped"] * 3


def test_only_agents_and_skills_are_read_even_for_the_owner(load):
    read = {path for path in load(world_of("codex"), audience="private").paths if path.count("/") < 3}
    assert read == {"README.md", ".codex/agents/ada.toml"}


def test_lettas_profile_of_its_user_is_withheld(load):
    files = dict.fromkeys(["system/human.md", "system/human/a.md", "system/persona.md"], "x")
    assert load(files).paths == {"system/persona.md"}


def test_include_keeps_a_folder_ordinary(load):
    files = README | TOOLS["copilot"] | TOOLS["codex"] | {".github/CONTRIBUTING.md": "x"}
    assert load(files, include=(".github", ".codex")).paths == set(files) - set(TOOLS["codex"])


def test_skills_without_agents_have_a_layout_of_their_own(load):
    skills = {".claude/skills/a/SKILL.md": "x", ".agents/skills/b/SKILL.md": "x"}
    assert load(skills | {".claude/CLAUDE.md": "x"}, layout=("skills",)).paths == set(skills)


@pytest.mark.parametrize("text", [f"private = true\n{CODEX}", 'name = "ada', f"a = {'[' * 5000}"])
def test_a_private_or_broken_toml_agent_is_withheld(load, text):
    assert load(README | {".codex/agents/ada.toml": text}, layout=("codex",)).paths == set(README)


@pytest.mark.parametrize(
    ("beside", "role"),
    [
        ((), "Chief"),
        (("agents/ada/SOUL.md", "COMPANY.md"), "Chief"),
        (("agents/ada/SOUL.md",), ""),
        (("agents/ada/IDENTITY.md", "COMPANY.md"), ""),
    ],
)
def test_agents_md_is_an_agent_unless_it_is_the_rules_of_a_workspace(load, beside, role):
    files = {"agents/ada/AGENTS.md": front(name="Ada", title="Chief"), "agents/ada/life/a.md": "x"}
    loaded = load(files | dict.fromkeys(beside, "x"))
    assert [agent.role for agent in loaded.world.agents] == [role]
    assert loaded.paths == {*beside, *["agents/ada/AGENTS.md"] * bool(role)}


@pytest.mark.parametrize("hidden", ["AGENTS", "SOUL"])
def test_either_identity_of_a_company_withholds_its_agent(load, hidden):
    files = dict.fromkeys(["COMPANY.md", "agents/ada/AGENTS.md", "agents/ada/SOUL.md"], "x")
    assert load(files | {f"agents/ada/{hidden}.md": front(private="true")}).paths == {"COMPANY.md"}


@pytest.mark.parametrize(
    ("files", "language"),
    [({}, "en"), ({"records/FEED.md": "x"}, "fr"), ({"records/FEED.md": front(private="true")}, "en")],
)
def test_only_a_public_sign_of_our_format_makes_the_site_french(load, files, language):
    assert load(README | files).world.layout.language == language


@pytest.mark.parametrize(
    ("config", "is_told"),
    [
        ({"stateLocation": "external"}, True),
        ({"stateBackend": "orphan"}, True),
        ({"stateBackend": "local"}, False),
    ],
)
def test_the_command_says_what_it_did_not_read(tmp_path, config, is_told):
    unread = (".planning/a/STATE.md", "app/.kiro/a.md", ".cache/a.txt", ".venv/a.md", ".venv/pyvenv.cfg")
    files = README | TOOLS["gemini"] | dict.fromkeys(unread, "x") | {".squad/config.json": json.dumps(config)}
    write(tmp_path / "w", files)
    said = spawn("agentic-site", "audit", "w", cwd=tmp_path).stderr
    assert "Skipped Markdown files in .planning/, app/.kiro/. " in said
    assert ("Squad keeps its state outside the work tree" in said) == is_told
