"""How our own format and other tools arrange their files: one row of data for each."""

from dataclasses import dataclass, replace

from .kinds import Kind


@dataclass(frozen=True, eq=False)
class Convention:
    """Patterns are regular expressions. All but `sign` see a path in lower case, without accents."""

    name: str
    sign: str
    """Matches the whole path of a file that shows this layout. Its first group is the layout's root."""
    paths: tuple[tuple[Kind, str], ...]
    """Matched from a root, against a path without its suffix. The first that matches decides."""
    public: tuple[str, ...] = ("readme", r"(?:skills|agents)/(?:.+/)?(?:skill|readme)")
    """Matched like `paths`. Of a root, the public gets only these and what `paths` gives a kind."""
    paths_outside: tuple[tuple[Kind, str], ...] = ()
    """Matched from the top of the world, for a file to which no layout gives a kind."""
    personal: tuple[str, ...] = ()
    """Searched in any path. The folder or file in which a match ends is withheld by default."""
    personal_inside: tuple[str, ...] = ()
    """The same, matched from a root."""
    pack: str = ""
    """Matched from a root against a path without its suffix; its first group is the agent's folder."""
    root_is_a_pack: bool = False
    """If so, `pack` is only for a root that is the whole world, most of which is not the agent's."""
    identity_names: tuple[str, ...] = ()
    """The best first."""
    alumni: str = ""
    """What the path of a former agent's pack holds."""
    groups_by_folder: bool = False
    """Whether agents that share a parent folder are a guild."""
    team_file: str = ""
    """From a root: a file whose tables give each agent's role and status."""
    dot_folders: tuple[str, ...] = ()
    parts: tuple[str, ...] = ()
    """If given, only these folders of a root are read, and none where `include` already reads the root."""
    rivals: tuple[str, ...] = ()
    """The files, by stem, that make a folder another layout's."""
    needs: str = ""
    """A file that the world must have too."""
    bare_root: tuple[str, ...] = ()
    """Paths that all occur in a world that is the dot-folder itself."""


# Our own format: packs under `agents/`, streams under `records/`, and `sessions/`.
_IN_PACK = r"(?:.*/)?agents/[^/]+/"
_IN_RECORDS = r"(?:.*/)?records/"
_DATED = r"\d{4}-\d\d-\d\d[^/]*"
_DIARY = r"(?:notes|journals?|journaux|diary|daily(?:.notes)?|memory|(?:work)?logs?)/"
_AT_A_ROOT = r"(?:^|(?:^|/)brain[-/])"

DAILY_NOTE = rf"((?:.*?/)??{_DIARY})(?:.+/)?{_DATED}|((?:.*/)?)\d{{4}}[-_]\d\d[-_]\d\d"
"""In any layout. The group that matches is the folder that keeps such notes."""
OURS_IN_A_CLOSED_PLACE = (
    r"(?:user|memory|system|records|agents/[^/]+)/.+|sessions/[\d-]{13}:.+|(?:.*/)?proto[^/]*"
)
"""Where one of our kinds counts there: other tools have a `sessions/` too, and clone whole repositories."""

AGENTIC = Convention(
    name="agentic",
    sign=r"()(?:.*/)?(?:agents/[^/]+/(?:identity\.md|user/.+|mail/.+)|agents/CATALOG\.yml"
    r"|records/(?i:home|feed|log)\.md|PROTOCOLS\.md|proto-p-\d+\.md|sessions/\d{4}-\d\d-\d\d-\d\d:.+)",
    paths=(
        (Kind.VERSION, r"(?:.*/)?versions/.+"),
        (Kind.MAIL, _IN_PACK + r"mail/.+"),
        (Kind.CHAT, _IN_RECORDS + r"chat/.+"),
        (Kind.SCRATCHPAD, r"(?:.*/)?scratchpad"),
        (Kind.META, r"(?:.*/)?meta"),
        (Kind.IDENTITY, _IN_PACK + r"(?:identity|charter)"),
        (Kind.IDENTITY, r"(?:.*/)?agents/(?!_|(?:index|readme|agents)\Z)[^/]+"),
        (Kind.REGARD, _IN_PACK + r"(?:user|memory)/(?:core|regard(?:[-.][^/]+)?|profile(?:\.[^/]+)?)"),
        (Kind.RELATIONAL, _IN_PACK + r"(?:user|memory)/relational(?:\.[^/]+)?"),
        (Kind.EVOLUTION, _IN_PACK + r"user/evolution"),
        (Kind.LOG, _IN_PACK + r"user/log|" + _IN_RECORDS + "log"),
        (Kind.FEED, _IN_RECORDS + r"(?:feed|feed[-_./]\d{4}-\d\d|(?:archives?|feed)/feed[^/]*)"),
        (Kind.REGISTER, _IN_RECORDS + r"(?:decisions|ideas|bookmarks|solutions)"),
        (Kind.REGISTER, _IN_PACK + r"system/decisions"),
        (Kind.SESSION, r"(?:.*/)?sessions/.+"),
        (Kind.PROTOCOL, r"(?:.*/)?(?:proto-p-\d+(?:[-_ ][^/]*)?|protocols)"),
    ),
    public=("readme", "identity|charter|soul", r"(?:.*/)?skill"),
    personal=(
        _AT_A_ROOT
        + r"(?:profil|projets|progression|todo|infrastructure|memory-global|agent-memory|workspace)/",
        _AT_A_ROOT + r"focus\.(?:md|markdown)\Z",
        r"(?:^|/)(?:paths|user|contacts|capital)\.md\Z",
        r"(?:^|/)system/human(?:\.md\Z|/)",  # Letta's profile of its user.
        r"\.local\.(?:md|markdown)\Z",
        r"^(?:(?!docs/|agents/)[^/]+/)*memory/",
        r"^(?:(?!docs/)[^/]+/)*memory\.md\Z",
    ),
    identity_names=("identity", "charter"),
)

# OpenClaw: each agent has a workspace, with `IDENTITY.md`, `SOUL.md` and a daily note in `memory/`.
OPENCLAW = Convention(
    name="openclaw",
    sign=r"((?:(?!_|(?i:templates?|examples?)/)[^/]+/)*)(?:IDENTITY|SOUL)\.md",
    paths=(
        (Kind.IDENTITY, "identity|soul"),
        (Kind.JOURNAL, r"memory/(?:.+/)?\d{4}-\d\d-\d\d[^/]*"),
        (Kind.DOCUMENT, "user|tools|heartbeat|memory|bootstrap|boot"),
    ),
    public=AGENTIC.public,
    personal=(r"(?:^|/)memory/", r"(?:^|/)(?:memory|user|tools|heartbeat)\.md\Z"),
    pack=r"()(?:identity|soul|agents|user|tools|heartbeat|bootstrap|boot|memory|memory/.+)",
    root_is_a_pack=True,
    identity_names=("identity", "soul"),
    groups_by_folder=True,
)
OPENCLAW_STATE = Convention(
    name="openclaw",
    sign=r"()openclaw\.json",
    paths=(),
    personal_inside=(r"(?:workspace[^/]*|sandboxes)/",),
)

# Squad: a team under `.squad/`, which older versions named `.ai-team/`.
_MEMBER = r"agents/(?:_alumni/)?(?!_)[^/]+"

SQUAD = Convention(
    name="squad",
    sign=r"((?:.*/)?\.(?:squad|ai-team)/)(?:team|decisions|agents/.+/charter)\.md",
    paths=(
        (Kind.DOCUMENT, r"(?:templates|skills|sessions)/.+|(?:.*/)?readme"),
        (Kind.IDENTITY, rf"{_MEMBER}/charter"),
        (Kind.EVOLUTION, rf"{_MEMBER}/history[^/]*"),
        (Kind.REGISTER, r"decisions[^/]*|decisions/.+"),
        (Kind.EVENT, r"(?:orchestration-)?log/.+"),
    ),
    personal_inside=("sessions/", "decisions/inbox/", r"(?:.*/)?(?:raw|run)[-_][^/]*output"),
    public=(*Convention.public, "team"),
    pack=rf"({_MEMBER})/.+",
    identity_names=("charter",),
    alumni="/_alumni/",
    team_file="team",
    dot_folders=(".squad", ".ai-team"),
    bare_root=(r"team\.md", r"agents/.+/charter\.md", r"(?:routing|ceremonies|decisions)\.md"),
)

# Claude Code: one file for each subagent, under `.claude/agents/`.
_SUBAGENT = r"agents/(?:(?!_|templates?/)[^/]+/)*(?!_|(?:readme|index|agents|claude)\Z)[^/]+"

CLAUDE_CODE = Convention(
    name="claude-code",
    sign=r"((?:.*/)?\.claude/)agents/.+\.md",
    paths=(
        (Kind.IDENTITY, _SUBAGENT),
        (Kind.JOURNAL, rf"(?:.*/)?{_DATED}"),
        (Kind.DOCUMENT, ".+"),
    ),
    paths_outside=((Kind.JOURNAL, rf"(?:.*/)?{_DIARY}(?:.+/)?{_DATED}"),),
    personal=(r"(?:^|/)agent-memory(?:-local)?/", r"\.local\.[^/]*\Z"),
    personal_inside=("(?:projects|sessions|plans|todos)/",),
    pack=rf"({_SUBAGENT})",
    groups_by_folder=True,
    dot_folders=(".claude",),
)


def _subagents(name: str, dot_folder: str, suffix: str = "md") -> Convention:
    """One file for each agent, as in Claude Code. OpenCode also reads `agent/` and `skill/`."""
    agent = _SUBAGENT.replace("agents/", "agents?/", 1)
    return Convention(
        name=name,
        sign=rf"((?:.*/)?\{dot_folder}/)agents?/.+\.{suffix}",
        paths=((Kind.IDENTITY, agent), (Kind.DOCUMENT, ".+")),
        public=(r"(?:skills?|agents?)/(?:.+/)?(?:skill|readme)",),
        pack=rf"({agent})",
        groups_by_folder=True,
        dot_folders=(dot_folder,),
        parts=("agents/", "agent/", "skills/", "skill/"),
    )


SUBAGENTS = (
    _subagents("copilot", ".github"),
    _subagents("codex", ".codex", "toml"),
    _subagents("opencode", ".opencode"),
    _subagents("gemini", ".gemini"),
)

# Skills in a dot-folder that has no agents. They have their own name, so that no other layout's opens them.
_WITH_SKILLS = (".agents", ".claude", ".codex", ".copilot", ".gemini", ".github", ".opencode")

SKILLS = Convention(
    name="skills",
    # The skill that `init --agents` writes must not change how a world is read.
    sign=rf"((?:.*/)?\.(?:{'|'.join(name[1:] for name in _WITH_SKILLS)})/)"
    r"skills?/(?!agentic-site/).+/SKILL\.md",
    paths=((Kind.DOCUMENT, ".+"),),
    public=(r"skills?/(?:.+/)?(?:skill|readme)",),
    dot_folders=_WITH_SKILLS,
    parts=("skills/", "skill/"),
)

# Paperclip: `agents/{slug}/AGENTS.md`. Beside a `SOUL.md` it is a workspace's rules, except in a company.
PAPERCLIP = Convention(
    name="paperclip",
    sign=r"((?:(?![_.]|(?i:templates?|examples?)/)[^/]+/)*agents/(?![_.]|templates?/)[^/]+/)AGENTS\.md",
    paths=((Kind.IDENTITY, "agents"),),
    public=AGENTIC.public,
    root_is_a_pack=True,
    rivals=("identity", "charter", "soul"),
)
PAPERCLIP_COMPANY = replace(PAPERCLIP, rivals=("identity", "charter"), needs="COMPANY.md")

TOOLS = (OPENCLAW, OPENCLAW_STATE, SQUAD, CLAUDE_CODE, *SUBAGENTS, SKILLS, PAPERCLIP, PAPERCLIP_COMPANY)
