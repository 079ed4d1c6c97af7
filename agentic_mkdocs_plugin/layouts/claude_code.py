"""Claude Code: one file for each subagent, under `.claude/agents/`."""

from .convention import Convention
from .kinds import Kind

_AGENT = r"agents/(?:(?!_|templates?/)[^/]+/)*(?!_|(?:readme|index|agents|claude)\Z)[^/]+"
_DATED = r"\d{4}-\d\d-\d\d[^/]*"

CLAUDE_CODE = Convention(
    name="claude-code",
    sign=r"((?:.*/)?\.claude/)agents/.+\.md",
    paths=(
        (Kind.IDENTITY, _AGENT),
        (Kind.JOURNAL, rf"(?:.*/)?{_DATED}"),
        (Kind.DOCUMENT, ".+"),
    ),
    paths_outside=(
        (Kind.JOURNAL, rf"(?:.*/)?(?:notes|journals?|diary|daily|memory|(?:work)?logs?)/(?:.+/)?{_DATED}"),
    ),
    personal=(r"(?:^|/)agent-memory(?:-local)?/", r"\.local\.[^/]*\Z"),
    personal_inside=("(?:projects|sessions|plans|todos)/",),
    pack=rf"({_AGENT})",
    groups_by_folder=True,
    dot_folders=(".claude",),
)
