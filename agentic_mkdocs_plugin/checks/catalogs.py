"""Rules for the lists of agents: `AGENTS.md`, `agents/index.md` and `agents/CATALOG.yml`."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from ..findings import Finding
from ..privacy.flags import consents
from ..privacy.survey import Survey
from ..source.fields import Fields
from ..source.names import fold, without_suffix
from ..source.tree import walk
from ..world.agents import Agent
from ..world.assembly import World
from ..world.documents import Document
from ..world.handles import NAME_PATTERN
from ..world.scribes.signals import inner

_NAME = re.compile(NAME_PATTERN)


def unlisted_agents(world: World) -> Iterator[Finding]:
    for index in (d for d in world.documents if d.path[-9:].lower() in ("agents.md", "/index.md")):
        is_inside = fold(index.folder).rpartition("/")[2] == "agents"
        if not is_inside and fold(index.stem) != "agents":
            continue
        folder = fold(index.folder if is_inside else f"{index.folder}/agents".lstrip("/"))
        agents = [agent for agent in world.agents if fold(agent.pack.rpartition("/")[0]) == folder]
        named = _names_in(index) if agents else set()
        missing = [agent for agent in agents if fold(agent.slug) not in named]
        # Beside `agents/`, an AGENTS.md may be instructions for a coding tool, and list no one.
        if not is_inside and 2 * len(missing) > len(agents):
            continue
        for agent in missing:
            if agent.identity and (index.withheld or not agent.withheld):  # A public list must not name it.
                message = f"{agent.slug} ({agent.identity.path}) is missing from this list. Add it."
                yield Finding(index.path, 1, "unlisted-agent", message)


def _names_in(index: Document) -> set[str]:
    texts = (
        " ".join(child.value for child in node.children).replace(" _ ", "_") + f" {unquote(node.value)}"
        for node in walk(index.body)
        if node.kind != "heading"
    )
    return {fold(without_suffix(name)) for text in texts for name in _NAME.findall(text)}


def export_mismatches(world: World, survey: Survey) -> Iterator[Finding]:
    for catalog in (catalog for way, catalog in survey.inputs.catalogs if catalog.entries and not way):
        for agent in world.agents:
            yield from _mismatch(agent, catalog.exports(f"{agent.pack}.md"), catalog.file)
    for writer in world.scribes.whole.writers.values():
        if writer.agent and writer.is_unexportable:
            yield from _mismatch(writer.agent, False, f"the scribe map of {writer.entries[0].document.path}")


def _mismatch(agent: Agent, elsewhere: bool | None, source: str) -> Iterator[Finding]:
    if agent.identity and elsewhere is not None:
        for fields in (agent.identity.fields, inner(agent.identity.fields, "brain")):
            own = Fields(tuple(field for field in fields if fold(field.key) == "export"))
            if any(own) and consents(own) != elsewhere:
                said = "exports" if elsewhere else "withholds"
                message = f"{source} {said} {agent.slug}, unlike this line. Make them agree; it is withheld."
                yield Finding(agent.identity.path, fields.line("export"), "export-mismatch", message)
