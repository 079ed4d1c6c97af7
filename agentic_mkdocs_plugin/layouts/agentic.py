"""Our own format: packs under `agents/`, streams under `records/`, and `sessions/`."""

from .convention import Convention
from .kinds import Kind

_IN_PACK = r"(?:.*/)?agents/[^/]+/"
_IN_RECORDS = r"(?:.*/)?records/"
_AT_A_ROOT = r"(?:^|(?:^|/)brain[-/])"

AGENTS_FOLDER = "agents"
CATALOG_NAMES = ("catalog.yml", "catalog.yaml")
HOME, FEED, GROUPS = "records/home", "records/feed", "groups"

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
        (Kind.PROTOCOL, r"(?:.*/)?(?:proto-p-\d+|protocols)"),
    ),
    personal=(
        _AT_A_ROOT
        + r"(?:profil|projets|progression|todo|infrastructure|memory-global|agent-memory|workspace)/",
        _AT_A_ROOT + r"focus\.(?:md|markdown)\Z",
        r"(?:^|/)(?:paths|user|contacts|capital)\.md\Z",
        r"^(?:(?!docs/|agents/)[^/]+/)*memory/",
        r"^(?:(?!docs/)[^/]+/)*memory\.md\Z",
    ),
    identity_names=("identity", "charter"),
)
