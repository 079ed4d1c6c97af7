"""OpenClaw: each agent has a workspace, with `IDENTITY.md`, `SOUL.md` and a daily note in `memory/`."""

from .convention import Convention
from .kinds import Kind

OPENCLAW = Convention(
    name="openclaw",
    sign=r"((?:(?!_|(?i:templates?|examples?)/)[^/]+/)*)(?:IDENTITY|SOUL)\.md",
    paths=(
        (Kind.IDENTITY, "identity|soul"),
        (Kind.JOURNAL, r"memory/(?:.+/)?\d{4}-\d\d-\d\d[^/]*"),
        (Kind.DOCUMENT, "user|tools|heartbeat|memory|bootstrap|boot"),
    ),
    personal=(r"(?:^|/)memory/", r"(?:^|/)(?:memory|user|tools|heartbeat)\.md\Z"),
    pack=r"()(?:identity|soul|agents|user|tools|heartbeat|bootstrap|boot|memory|memory/.+)",
    root_is_a_pack=True,
    identity_names=("identity", "soul"),
    groups_by_folder=True,
)
