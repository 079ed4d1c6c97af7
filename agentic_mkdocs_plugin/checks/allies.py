"""The rule for `allies:`."""

from ..layouts.kinds import Kind
from ..source.names import fold
from ..world.assembly import World
from ..world.documents import Document
from ..world.handles import FOUNDER_NAMES
from .problem import Problems


def unknown(document: Document, world: World) -> Problems:
    """Only the private world can tell: for the public, a withheld agent is a missing one."""
    is_checked = document.kind is Kind.IDENTITY and world.settings.audience == "private"
    agent = world.owner_of.get(document) if is_checked else None
    for name in agent.allies if agent else ():
        seat = world.handles.seat(name)
        if (
            seat not in world.handles
            and seat not in (*FOUNDER_NAMES, "all")
            and fold(name) not in world.guilds
        ):
            message = f"`allies:` names {name}, which is no agent. Mend the name, or add the agent."
            yield "unknown-ally", document.fields.line("allies"), message
