"""Squad: a team under `.squad/`, which older versions named `.ai-team/`."""

from .convention import Convention
from .kinds import Kind

_AGENT = r"agents/(?:_alumni/)?(?!_)[^/]+"

SQUAD = Convention(
    name="squad",
    sign=r"((?:.*/)?\.(?:squad|ai-team)/)(?:team|agents/.+/charter)\.md",
    paths=(
        (Kind.DOCUMENT, r"(?:templates|skills|sessions)/.+|(?:.*/)?readme"),
        (Kind.IDENTITY, rf"{_AGENT}/charter"),
        (Kind.EVOLUTION, rf"{_AGENT}/history[^/]*"),
        (Kind.REGISTER, r"decisions[^/]*|decisions/.+"),
        (Kind.EVENT, r"(?:orchestration-)?log/.+"),
    ),
    personal_inside=("sessions/", r"(?:.*/)?(?:raw|run)[-_][^/]*output"),
    pack=rf"({_AGENT})/.+",
    identity_names=("charter",),
    alumni="/_alumni/",
    team_file="team",
    dot_folders=(".squad", ".ai-team"),
    bare_root=(r"team\.md", r"agents/.+/charter\.md", r"(?:routing|ceremonies|decisions)\.md"),
)
