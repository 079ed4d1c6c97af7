import pytest

from agentic_mkdocs_plugin.site.context import SiteContext
from agentic_mkdocs_plugin.site.language import Language

from ..helpers import broken_links, front, text_of

CLAUDE = {"layout": ("claude-code",)}


@pytest.mark.parametrize(
    ("lines", "named", "denied", "has_all"),
    [
        ("model: x", [], [], True),
        ("tools: Read, Bash(git add:*, git diff:*)", ["Read", "Bash(git add:*, git diff:*)"], [], False),
        ("tools: Read Grep", ["Read", "Grep"], [], False),
        ("tools: ['read', 'edit/files']", ["read", "edit/files"], [], False),
        ("tools: []", [], [], False),
        ("tools: ['*']", [], [], True),
        ("disallowedTools: Bash, Edit", [], ["Bash", "Edit"], True),
        ("tools: Read, Bash\ndisallowedTools: Bash", ["Read"], ["Bash"], False),
        ("tools:\n  read: true\n  bash: false", ["read"], ["bash"], True),
        ("tools:\n  '*': false\n  read: true", ["read"], [], False),
        ("permission:\n  edit: deny\n  bash:\n    '*': deny\n    ls: allow", ["bash"], ["edit"], True),
        ("permission:\n  bash:\n    'rm *': deny", [], [], True),
        ("permissions:\n  - {action: shell, resource: '*', effect: deny}", [], ["shell"], True),
    ],
)
def test_tools(load, lines, named, denied, has_all):
    (agent,) = load({".claude/agents/a.md": f"---\n{lines}\n---\nx"}, **CLAUDE).api("agents")
    assert (agent["tools"], agent["denied_tools"], agent["all_tools"]) == (named, denied, has_all)


def test_skills_and_the_agents_that_use_them(load):
    files = {
        ".claude/agents/a.md": front(skills="[ship, elsewhere]", model="haiku", tools="Read"),
        ".claude/agents/b.md": "Read the `tidy-up` skill. Never ship.",
        ".claude/skills/ship/SKILL.md": front(name="ship", description="Ships it."),
        "skills/tidy-up/SKILL.md": "# Tidy\nSweeps.",
        "crew/cy/IDENTITY.md": "- **Name:** Cy",
        "crew/cy/skills/row/SKILL.md": "Rows.",
        "templates/skills/blank/SKILL.md": "{what}",
    }
    loaded = load(files, audience="private")
    assert [(s["name"], s["description"], s["agents"]) for s in loaded.api("skills")] == [
        ("row", "Rows.", ["cy"]), ("ship", "Ships it.", ["a"]), ("tidy-up", "Sweeps.", ["b"]),
    ]  # fmt: skip
    assert [text_of(row) for row in loaded.page("agents/").select(".ag-abilities tbody tr")] == [
        "a haiku Read ship, elsewhere", "b Tous les outils tidy-up", "Cy row",
    ]  # fmt: skip
    assert (len(loaded.page("skills/").select("li")), broken_links(loaded.output)) == (3, [])
    assert "map/" not in loaded.site.pages


def test_a_withheld_skill_is_in_no_public_list(load):
    files = {"agents/a.md": "Use skills/zz/SKILL.md", "skills/zz/SKILL.md": front(private="true")}
    loaded = load(files)
    assert (loaded.api("skills"), loaded.api("agents")[0]["skills"]) == ([], [])


def test_an_agent_is_named_with_or_without_an_at_sign(load):
    named = {
        "1.md": "Ask Zoé's help.",
        "2.md": "Ask @zoe.",
        "3.md": "The `zoe` tool",
        "4.md": "the zoe agent",
    }
    others = {"5.md": "Zoéphile, zoe, Zoé-like", "6.md": "<!-- Zoé -->x", "7.md": "```\nZoé\n```"}
    world = load({"agents/zoe/identity.md": front("Zoé", name="Zoé"), **named, **others}).world
    cited = SiteContext(world, Language("en"), "").references.to(world.agents[0])
    assert sorted(citation.document.path for citation in cited) == list(named)


def test_an_agents_page_lists_what_it_decided_once(load):
    decisions = "### 2026-01-02: Use tabs\n**By:** Ada\n\nx\n\n### 2026-01-03: Ship\n**By:** Bob\n\ny"
    files = {".squad/agents/ada/charter.md": "# Ada", ".squad/decisions.md": f"# Decisions\n{decisions}"}
    page = load(files, layout=("squad",)).page("agents/ada/")
    assert [link.text for link in page.select("#agent_decisions + ul a")] == ["Use tabs"]
    assert not page.select("#agent_entries")


EXAMPLES = '<example>\nContext: A table.\nuser: "Right?"\nNote: slow\n</example>'


@pytest.mark.parametrize("examples", [EXAMPLES, EXAMPLES.replace("\n", "\\n")])
def test_a_description_with_examples(load, examples):
    gap = "\n\n" if "\n" in examples else "\\n\\n"
    text = front(description=f"Checks tides, e.g. Brest's. Examples:{gap}{examples}", model="sonnet")
    loaded = load({".claude/agents/a.md": text}, **CLAUDE)
    assert text_of(loaded.page("agents/").select_one(".ag-agent")) == "A a Checks tides, e.g. Brest's."
    assert EXAMPLES in loaded.page("agents/a/").select_one(".ag-lines").text
    assert loaded.world.agents[0].model == "sonnet"


@pytest.mark.parametrize(
    "flag", ["private: true", "  publish: false", "- visibility: private", "CONFIDENTIAL"]
)
@pytest.mark.parametrize("place", ["<example>\n{}\n</example>", "<example>\n</example>\n{}"])
def test_examples_never_swallow_a_privacy_flag(load, flag, place):
    text = front(description=f"Checks.\n{place.format(flag)}")
    assert load({".claude/agents/a.md": text, "b.md": "x"}, **CLAUDE).paths == {"b.md"}


def test_namesakes_keep_their_own_guilds(load):
    paths = ("front/tester", "front/ui", "back/tester", "back/db")
    guilds = load({f".claude/agents/{path}.md": "x" for path in paths}, **CLAUDE).world.guilds
    assert {name: len(guild.members) for name, guild in guilds.items()} == {"back": 2, "front": 2}


@pytest.mark.parametrize(("avatar", "shown"), [("me.svg", 1), ("gone.png", 0), ("https://a.test/b.png", 0)])
def test_openclaws_theme_and_avatar(load, avatar, shown):
    identity = f"- Name: Bob\n- Creature: Fox\n- Theme: space lobster\n- Avatar: {avatar}"
    loaded = load({"b/IDENTITY.md": identity, "b/me.svg": "<svg/>"}, audience="private")
    assert loaded.api("agents")[0]["role"] == "space lobster"
    assert len(loaded.page("agents/").select(".ag-avatar img")) == shown
